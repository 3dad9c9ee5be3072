#include "compose/replay_clock.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Keeps a product that is an integer, but for rounding errors, from being rounded down to the previous one.
constexpr long double roundingTolerance = 1e-6L;

long double getSpanLength(TimeSpan span) {
    return static_cast<long double>(span.last) - span.first;
}

/// Returns the time units of `panel` per time unit of `reference`.
long double computeClockRate(const FrameComposer& reference, const FrameComposer& panel) {
    const Trace& referenceTrace = reference.getTrace();
    if (referenceTrace.logicalTime != panel.getTrace().logicalTime) {
        return std::max(getSpanLength(panel.getTimeSpan()), 1.0L) /
               std::max(getSpanLength(reference.getTimeSpan()), 1.0L);
    }
    const double referenceSeconds = getSecondsPerUnit(referenceTrace.timeUnit);
    const double panelSeconds = getSecondsPerUnit(panel.getTrace().timeUnit);
    return referenceTrace.logicalTime || referenceSeconds == 0 || panelSeconds == 0 ? 1
                                                                                    : referenceSeconds / panelSeconds;
}

} // namespace

ReplayClock::ReplayClock(std::span<const FrameComposer> composers, bool areSeparateRuns) {
    constexpr long double maxDuration = 4e18L;
    const FrameComposer* reference = nullptr;
    for (const FrameComposer& composer : composers) {
        const TimeSpan panelSpan = composer.getTimeSpan();
        if (composer.getTrace().at.empty()) {
            scales_.push_back({.panelSpan = panelSpan, .rate = 0});
            continue;
        }
        if (reference == nullptr) {
            reference = &composer;
            span_ = panelSpan;
        }
        const bool hasSameClock =
            !areSeparateRuns && composer.getTrace().logicalTime == reference->getTrace().logicalTime;
        const Time start = (hasSameClock ? panelSpan : reference->getTimeSpan()).first;
        const long double rate = computeClockRate(*reference, composer);
        scales_.push_back({panelSpan, start, rate});
        const Time duration = std::llround(std::min(getSpanLength(panelSpan) / rate, maxDuration));
        span_ = {std::min(span_.first, start), std::max(span_.last, start + duration)};
    }
}

ReplayPosition ReplayClock::convertPosition(std::size_t panelIndex, ReplayPosition position) const {
    const PanelScale& scale = scales_.at(panelIndex);
    if (position.time >= span_.last || scale.rate == 0) {
        return {};
    }
    const long double elapsed = (static_cast<long double>(position.time) - scale.start + position.phase) * scale.rate;
    const long double wholeUnits = std::floor(elapsed + roundingTolerance);
    if (wholeUnits >= getSpanLength(scale.panelSpan)) {
        return {};
    }
    const long double time = std::max<long double>(scale.panelSpan.first + wholeUnits, -never);
    return {static_cast<Time>(time), static_cast<double>(std::max(elapsed - wholeUnits, 0.0L))};
}

} // namespace orrery
