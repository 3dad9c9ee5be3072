#include <orrery/scene/min_max_pyramid.hpp>

#include <orrery/base/parallel.hpp>

#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t pyramidBlockSize = 8;

} // namespace

MinMaxPyramid::MinMaxPyramid(Column<double> values) : values_(std::move(values)) {
    for (std::size_t blockCount = values_.size() / pyramidBlockSize; blockCount > 0; blockCount /= pyramidBlockSize) {
        auto blocks = Buffer<ValueRange>::uninitialized(blockCount);
        parallelFor(blockCount, std::size_t{1} << 14U, [&](std::size_t first, std::size_t last) {
            for (std::size_t block = first; block < last; ++block) {
                blocks[block] = scanLevel(levels_.size(), block * pyramidBlockSize, (block + 1) * pyramidBlockSize);
            }
        });
        levels_.push_back(std::move(blocks));
    }
}

ValueRange MinMaxPyramid::scanLevel(std::size_t level, std::size_t first, std::size_t last) const {
    ValueRange range;
    for (std::size_t index = first; index < last; ++index) {
        if (level > 0) {
            range.extend(levels_[level - 1][index]);
        } else if (const double value = values_[index]; std::isfinite(value)) {
            range.extend({value, value});
        }
    }
    return range;
}

ValueRange MinMaxPyramid::queryRange(std::size_t first, std::size_t last) const {
    ValueRange range;
    for (std::size_t level = 0;; ++level) {
        const std::size_t firstBlock = (first + pyramidBlockSize - 1) / pyramidBlockSize;
        const std::size_t lastBlock = last / pyramidBlockSize;
        if (firstBlock >= lastBlock) {
            range.extend(scanLevel(level, first, last));
            return range;
        }
        range.extend(scanLevel(level, first, firstBlock * pyramidBlockSize));
        range.extend(scanLevel(level, lastBlock * pyramidBlockSize, last));
        first = firstBlock;
        last = lastBlock;
    }
}

} // namespace orrery
