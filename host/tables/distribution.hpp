#pragma once

#include <span>

namespace orrery {

/// Percentiles interpolate linearly between the two nearest values.
struct Distribution {
    double mean = 0;
    double median = 0;
    double percentile95 = 0;
    double maximum = 0;
};

/// Returns the distribution of `values`, which must not be empty, in linear time. Reorders `values`.
Distribution computeDistribution(std::span<double> values);

} // namespace orrery
