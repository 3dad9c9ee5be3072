#pragma once

#include "timeline_transform.hpp"

#include <string>
#include <vector>

namespace orrery::timeline {

/// Queries the counter of a displayed track.
class CounterValues {
public:
    CounterValues(const RowLayout& rows, const Track& track);

    [[nodiscard]] CounterId getId() const { return id_; }
    [[nodiscard]] ValueRange getRange() const { return pyramid_.queryRange(0, counter_.values.size()); }
    /// Returns the range of the values that hold in each of `columnCount` adjacent columns from the x coordinate
    /// `left`. It is empty before the first sample.
    [[nodiscard]] std::vector<ValueRange> queryColumns(const TimelineTransform& transform, double left,
                                                       double columnWidth, std::size_t columnCount) const;
    /// Returns the number of samples at or to the left of `x`, which must be at least `minCount`.
    [[nodiscard]] std::size_t countSamplesUpTo(const TimelineTransform& transform, double x,
                                               std::size_t minCount = 0) const;

    /// Returns "2 MiB to 3 MiB", or one value if the bounds are equal, or "" if `range` is empty.
    [[nodiscard]] std::string formatRange(ValueRange range) const;

private:
    CounterId id_;
    const Counter& counter_;
    const MinMaxPyramid& pyramid_;
};

} // namespace orrery::timeline
