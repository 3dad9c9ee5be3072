#include "axis.hpp"

#include "range_selection.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace orrery::timeline {
namespace {

constexpr double minTickSpacing = 110;

/// Returns the smallest of 1, 2, 5, 10, 20, ... that is >= `minStep`.
double roundUpTickStep(double minStep) {
    const double power = std::pow(10.0, std::floor(std::log10(std::max(minStep, 1.0))));
    for (const double step : {power, 2 * power, 5 * power}) {
        if (step >= minStep) {
            return step;
        }
    }
    return 10 * power;
}

/// Chooses the unit from `lastTick`, and enough decimals to distinguish ticks that are `step` apart.
std::string formatTickSeconds(double seconds, double step, double lastTick) {
    std::pair<double, std::string_view> unit{1e-9, "ns"};
    for (const auto& larger : {decltype(unit){1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}}) {
        unit = lastTick >= larger.first ? larger : unit;
    }
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step / unit.first) - 1e-6)));
    return fmt::format("{:.{}f} {}", seconds / unit.first, decimals, unit.second);
}

std::string formatAxisTitle(const Trace& trace) {
    if (trace.logicalTime || trace.timeUnit == "steps") {
        return "Logical time, in steps";
    }
    const bool hasCustomUnit = !trace.timeUnit.empty() && getSecondsPerUnit(trace.timeUnit) == 0;
    return std::string(showsRecordedTime(trace) ? "Recorded time" : "Recorded time, adjusted") +
           (hasCustomUnit ? ", in " + truncateText(trace.timeUnit, 30) : "");
}

} // namespace

void addAxis(Scene& scene, const RowLayout& rows, const TimelineTransform& transform, const FrameParams& frame,
             Time runStart) {
    const Trace& trace = rows.getTrace();
    const Rect& plotArea = transform.getPlotArea();
    const double top = frame.viewport.top;
    const double axisY = std::round(top + TimelineTransform::axisHeight) - 3.5;
    const double bottom = transform.getRowsBottom();
    scene.guides.push_back({.kind = Guide::Kind::Axis,
                            .path = scene.addPath({{plotArea.left, axisY}, {plotArea.right, axisY}}),
                            .text = formatAxisTitle(trace),
                            .textPosition = {plotArea.left + 2, top + 7},
                            .anchor = Guide::Anchor::Left});

    const double secondsPerUnit = trace.logicalTime ? 0 : getSecondsPerUnit(trace.timeUnit);
    const Time origin = secondsPerUnit > 0 ? runStart : 0;
    // A long double holds any time exactly.
    const long double originOffset = static_cast<long double>(rows.getTimeRange().first) - origin;
    const double step =
        roundUpTickStep(minTickSpacing * (std::abs(originOffset) > 1e12 ? 1.5 : 1) / transform.getPixelsPerTimeUnit());
    const long double first =
        std::ceil((originOffset + std::max(0.0, transform.xToTimeOffset(plotArea.left))) / step) * step;
    const long double last = originOffset + transform.xToTimeOffset(plotArea.right);
    for (int index = 0; first + (index * step) <= last; ++index) {
        const long double value = first + (index * step) + 0.0L;
        const double timeFromLeft = static_cast<double>(value - originOffset) - transform.xToTimeOffset(plotArea.left);
        const double x = std::floor(plotArea.left + (timeFromLeft * transform.getPixelsPerTimeUnit())) + 0.5;
        const std::string text =
            secondsPerUnit > 0 ? formatTickSeconds(static_cast<double>(value) * secondsPerUnit, step * secondsPerUnit,
                                                   static_cast<double>(last) * secondsPerUnit)
                               : fmt::format("{:.0f}", value);
        scene.guides.push_back({.path = scene.addPath({{x, axisY - 14}, {x, bottom}}),
                                .text = (origin != 0 && value >= 0 ? "+" : "") + text,
                                .textPosition = {x + 4, axisY - 9},
                                .anchor = Guide::Anchor::Left});
    }

    if (frame.time != never) {
        const double x = transform.timeToX(frame.time) + (frame.phase * transform.getPixelsPerTimeUnit());
        if (x >= plotArea.left && x <= plotArea.right) {
            scene.guides.push_back({.kind = Guide::Kind::Cursor, .path = scene.addPath({{x, axisY - 4}, {x, bottom}})});
        }
    }
}

} // namespace orrery::timeline
