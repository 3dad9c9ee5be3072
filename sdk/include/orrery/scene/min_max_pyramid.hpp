#pragma once

#include <orrery/base/column.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace orrery {

/// The closed interval [`minimum`, `maximum`]. The default is empty.
struct ValueRange {
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -std::numeric_limits<double>::infinity();

    [[nodiscard]] bool empty() const { return minimum > maximum; }
    void extend(ValueRange other) {
        minimum = std::min(minimum, other.minimum);
        maximum = std::max(maximum, other.maximum);
    }
    bool operator==(const ValueRange&) const = default;
};

/// Finds the extremes of any index range of a column in logarithmic time, so that a counter is drawn at a cost
/// proportional to the pixel count. Takes about 2 bytes per value.
class MinMaxPyramid {
public:
    explicit MinMaxPyramid(Column<double> values);

    /// Returns the range of the finite values at the indexes [`first`, `last`).
    [[nodiscard]] ValueRange queryRange(std::size_t first, std::size_t last) const;

private:
    /// Level 0 is `values_`; each element of the next level covers a whole block of elements.
    [[nodiscard]] ValueRange scanLevel(std::size_t level, std::size_t first, std::size_t last) const;

    Column<double> values_;
    /// From level 1.
    std::vector<Buffer<ValueRange>> levels_;
};

} // namespace orrery
