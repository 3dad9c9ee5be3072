#include "support/catch.hpp"

#include <orrery/scene/min_max_pyramid.hpp>

#include <array>
#include <cmath>
#include <random>

namespace orrery::test {

TEST_CASE("MinMaxPyramid agrees with a linear scan on random ranges") {
    const std::size_t valueCount = GENERATE(1U, 7U, 8U, 64U, 65U, 511U, 5000U);
    std::mt19937 random(1);
    Buffer<double> values;
    for (std::size_t index = 0; index < valueCount; ++index) {
        values.push_back(static_cast<double>(random() % 2'000'000) - 1e6);
    }
    const Column<double> column(std::move(values));
    const MinMaxPyramid pyramid(column);
    for (int query = 0; query < 200; ++query) {
        const std::size_t first = query == 0 ? 0 : random() % valueCount;
        const std::size_t count = query == 0 ? valueCount : 1 + (random() % (valueCount - first));
        const auto [minimum, maximum] = std::ranges::minmax(column.span().subspan(first, count));
        REQUIRE(pyramid.queryRange(first, first + count) == ValueRange{minimum, maximum});
    }
}

TEST_CASE("MinMaxPyramid ignores non-finite values, and an empty index range has no extremes") {
    const std::array values{std::nan(""), 2.0, HUGE_VAL, -3.0};
    const MinMaxPyramid pyramid{Buffer<double>(values)};
    CHECK(pyramid.queryRange(0, 4) == ValueRange{-3, 2});
    CHECK(pyramid.queryRange(0, 1).empty());
    CHECK(pyramid.queryRange(3, 3).empty());
}

} // namespace orrery::test
