#include "support/catch.hpp"

#include <orrery/base/text.hpp>
#include <orrery/base/truncation.hpp>

namespace orrery::test {

TEST_CASE("truncation never splits a number") {
    const auto [text, maxLength, expectedText] = GENERATE(table<std::string, std::size_t, std::string>({
        {"f(713,708)", 5, "f(…"},
        {"f(713,708)", 6, "f(…"},
        {"f(713,708)", 7, "f(713,…"},
        {"f(713,708)", 10, "f(713,708)"},
        {"é 12.345 ms", 6, "é …"},
        {"é 12.345 ms", 9, "é 12.345…"},
        {"\x1b"
         "123456",
         4, "\\x1b…"},
        {"abcdef", 4, "abc…"},
    }));
    CHECK(truncateText(text, maxLength) == expectedText);
}

TEST_CASE("the remaining end of a text starts outside a number") {
    CHECK(findTruncationOffsetAfter("[713,708]", 2) == 5);
    CHECK(findTruncationOffsetAfter("[713,708]", 5) == 5);
    CHECK(findTruncationOffsetAfter("713", 1) == 3);
}

TEST_CASE("a very long run of digits is truncated like other text") {
    CHECK(truncateText(std::string(100, '7'), 51) == std::string(50, '7') + "…");
}

} // namespace orrery::test
