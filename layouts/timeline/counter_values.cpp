#include "counter_values.hpp"

#include <orrery/base/text.hpp>

#include <cmath>

namespace orrery::timeline {

CounterValues::CounterValues(const RowLayout& rows, const Track& track)
    : id_(getTrackCounter(rows.getTrace(), track.id)), counter_(rows.getTrace().counters[id_]),
      pyramid_(*track.counterPyramid) {}

std::size_t CounterValues::countSamplesUpTo(const TimelineTransform& transform, double x, std::size_t minCount) const {
    const std::span times = counter_.times.span().subspan(minCount);
    const auto isReached = [&](Time time) { return transform.timeToX(time) <= x; };
    // Galloping, since the result is usually near `minCount`.
    std::size_t searchLength = 1;
    while (searchLength < times.size() && isReached(times[searchLength - 1])) {
        searchLength *= 8;
    }
    const std::span candidates = times.first(std::min(searchLength, times.size()));
    return minCount +
           static_cast<std::size_t>(std::ranges::partition_point(candidates, isReached) - candidates.begin());
}

std::vector<ValueRange> CounterValues::queryColumns(const TimelineTransform& transform, double left, double columnWidth,
                                                    std::size_t columnCount) const {
    std::vector<ValueRange> ranges(columnCount);
    std::size_t sampleCount = countSamplesUpTo(transform, left);
    for (std::size_t column = 0; column < columnCount; ++column) {
        const std::size_t first = std::max<std::size_t>(1, sampleCount) - 1;
        sampleCount = countSamplesUpTo(transform, left + (columnWidth * static_cast<double>(column + 1)), sampleCount);
        ranges[column] = pyramid_.queryRange(first, sampleCount);
    }
    return ranges;
}

std::string CounterValues::formatRange(ValueRange range) const {
    if (range.empty()) {
        return "";
    }
    const std::string unit = truncateText(counter_.unit, 30);
    if (range.minimum == range.maximum) {
        // Enough digits to tell the value from its neighbors, if they differ by a thousandth of the whole range.
        const double minResolution = range.minimum == std::round(range.minimum) ? 1 : 0;
        return formatQuantity(range.minimum, unit,
                              std::max(minResolution, (getRange().maximum - getRange().minimum) / 1000));
    }
    const double resolution = range.maximum - range.minimum;
    return formatQuantity(range.minimum, unit, resolution) + " to " + formatQuantity(range.maximum, unit, resolution);
}

} // namespace orrery::timeline
