#include "tables/distribution.hpp"

#include <orrery/base/buffer.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace orrery {
namespace {

/// Returns the value `percent` of the way from the one at `index` of the sorted `values` to the next. Reorders
/// `values`.
double selectAndInterpolate(std::span<double> values, std::size_t index, std::size_t percent) {
    const auto lower = values.begin() + static_cast<std::ptrdiff_t>(index);
    std::ranges::nth_element(values, lower);
    const double upper = percent == 0 ? *lower : *std::min_element(lower + 1, values.end());
    return *lower + (upper - *lower) * static_cast<double>(percent) / 100;
}

/// Returns two of `values` that probably enclose the quantile `fraction`, estimated from evenly spaced ones.
std::pair<double, double> estimateQuantileBounds(std::span<const double> values, double fraction) {
    constexpr std::size_t maxSampleSize = 4096;
    Buffer<double> sample(std::min(values.size() / 32, maxSampleSize));
    for (std::size_t index = 0; index < sample.size(); ++index) {
        sample[index] = values[index * values.size() / sample.size()];
    }
    std::ranges::sort(sample);
    const auto lastIndex = static_cast<double>(sample.size() - 1);
    const auto getSampleValue = [&](double offset) {
        return sample[static_cast<std::size_t>(std::clamp(fraction * lastIndex + offset, 0.0, lastIndex))];
    };
    // At least four standard deviations of the quantile's rank.
    const double margin = 2 * std::sqrt(lastIndex);
    return {getSampleValue(-margin), getSampleValue(margin)};
}

/// As in Floyd and Rivest's algorithm, one pass with predictable branches first discards most of the values.
double selectPercentile(std::span<double> values, std::size_t percent) {
    constexpr std::size_t minSizeForEstimate = 2048;
    const std::size_t index = (values.size() - 1) * percent / 100;
    const std::size_t remainder = (values.size() - 1) * percent % 100;
    if (values.size() >= minSizeForEstimate) {
        const auto [lowerBound, upperBound] = estimateQuantileBounds(values, static_cast<double>(percent) / 100);
        std::size_t smallerCount = 0;
        Buffer<double> candidates;
        for (const double value : values) {
            const bool isSmaller = value < lowerBound;
            smallerCount += isSmaller ? 1 : 0;
            if (isSmaller == (value > upperBound)) {
                candidates.push_back(value);
            }
        }
        if (smallerCount <= index && index + 1 < smallerCount + candidates.size()) {
            return selectAndInterpolate(candidates, index - smallerCount, remainder);
        }
    }
    return selectAndInterpolate(values, index, remainder);
}

} // namespace

Distribution computeDistribution(std::span<double> values) {
    return {.mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()),
            .median = selectPercentile(values, 50),
            .percentile95 = selectPercentile(values, 95),
            .maximum = std::ranges::max(values)};
}

} // namespace orrery
