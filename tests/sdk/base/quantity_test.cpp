#include "support/catch.hpp"

#include <orrery/base/text.hpp>

#include <random>

namespace orrery::test {

TEST_CASE("a quantity has its unit, three significant digits and no exponent") {
    const auto [amount, unit, expected] = GENERATE(table<double, std::string, std::string>({
        {264'242'000, "ns", "264 ms"},
        {1536, "bytes", "1.5 KiB"},
        {-1'234'567.4, "samples", "-1,234,567 samples"},
        {99.96, "", "100"},
        {0.000123, "", "0.000123"},
        {2.07e-5, "", "0.0000207"},
        {-1e-5, "", "-0.00001"},
        {1e-17, "", "<0.000000001"},
        {2.07e-5, "%", "<0.01%"},
        {0, "us", "0 s"},
    }));
    CHECK(formatQuantity(amount, unit) == expected);
}

TEST_CASE("a quantity has the decimals that its resolution needs") {
    const auto [amount, unit, resolution, expected] = GENERATE(table<double, std::string, double, std::string>({
        {41'412'700, "us", 100, "41.4127 s"},
        {41'400'000, "us", 1000, "41.400 s"},
        {41'412'700, "us", 1e6, "41.4 s"},
        {732'794'347'000, "ns", 1000, "732.794347 s"},
        {86'400'001, "ms", 1, "86,400.001 s"},
        {7200, "s", 3600, "2 h"},
        {1234.5, "ticks", 0.1, "1,234.5 ticks"},
    }));
    CHECK(formatQuantity(amount, unit, resolution) == expected);
}

TEST_CASE("amounts that differ by the resolution have different texts") {
    std::mt19937_64 random(1);
    for (int round = 0; round < 2000; ++round) {
        const auto amount = static_cast<double>(random() >> (20 + random() % 44));
        const auto resolution = static_cast<double>(1 + (random() >> (30 + random() % 34)));
        for (const char* const unit : {"ns", "ms", "bytes", "ticks"}) {
            CAPTURE(amount, resolution, unit);
            REQUIRE(formatQuantity(amount, unit, resolution) != formatQuantity(amount + resolution, unit, resolution));
        }
    }
}

TEST_CASE("a percentage has no exponent, and only none and all are 0% and 100%") {
    const auto [fraction, expected] = GENERATE(table<double, std::string>({
        {0, "0%"},
        {2.07e-7, "<0.01%"},
        {-2.07e-7, ">-0.01%"},
        {0.0003, "0.03%"},
        {0.125, "12.5%"},
        {0.9999, ">99.9%"},
        {1 - 1e-15, "100%"},
        {12.5, "1,250%"},
    }));
    CHECK(formatPercentage(fraction) == expected);
}

} // namespace orrery::test
