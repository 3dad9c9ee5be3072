#include "slice_fixture.hpp"
#include "support/catch.hpp"
#include "support/random_execution.hpp"

#include <algorithm>
#include <random>

namespace orrery::test {
namespace {

using GapRows = std::vector<std::string>;

TEST_CASE("gaps lie between the outermost slices of a lane, longest first") {
    SliceFixture slices;
    slices.addSlice(slices.addSlice(noNode, "load", 0, 10), "read", 5, 10);
    slices.addSlice(slices.addSlice(noNode, "solve", 15, 20), "setup", 15, 16);
    slices.addSlice(noNode, "save", 50, 60);
    slices.builder.addFlags(slices.addSlice(noNode, "annotation", 25, 45), NodeFlag::weightless);
    slices.addSlice(noNode, "wait", 0, 30, 1);
    slices.addSlice(noNode, "exit", 40, 41, 1);
    const Trace trace = slices.finish();
    const std::vector<std::string> columns{"lane", "start", "duration", "before", "after"};
    CHECK(formatTableRows(trace, "gaps", columns) ==
          GapRows{"a 20 30 solve save", "b 30 10 wait exit", "a 10 5 load solve"});
    CHECK(formatTableRows(trace, "gaps", columns, {}, {.from = 22, .to = 33}) ==
          GapRows{"a 22 11 solve save", "b 30 3 wait exit"});
}

TEST_CASE("the gaps of unordered, overlapping slices match a count of every microsecond") {
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        const auto pick = [&](std::size_t limit) { return static_cast<Time>(random() % limit); };
        // The first trace has several chunks, and more gaps than are sorted eagerly.
        const std::size_t sliceCount = seed == 0 ? 40'000 : 12;
        std::string busyTicks(sliceCount * 10 + 10, ' ');
        SliceFixture slices;
        for (std::size_t slice = 0; slice < sliceCount; ++slice) {
            const Time start = pick(sliceCount * 10);
            const Time duration = 1 + pick(9);
            slices.addSlice(noNode, "work", start, start + duration);
            std::fill_n(busyTicks.begin() + start, duration, '#');
        }
        const Scope scope = seed % 2 == 0 ? Scope() : Scope{.from = pick(60), .to = 60 + pick(60)};
        // Pairs of the negated duration and the start.
        std::vector<std::pair<Time, Time>> gaps;
        const auto lastTick = std::min(static_cast<Time>(busyTicks.rfind('#')), scope.to);
        for (Time tick = std::max(static_cast<Time>(busyTicks.find('#')), scope.from); tick < lastTick; ++tick) {
            if (busyTicks[static_cast<std::size_t>(tick)] == ' ') {
                if (gaps.empty() || gaps.back().second - gaps.back().first != tick) {
                    gaps.emplace_back(0, tick);
                }
                --gaps.back().first;
            }
        }
        std::ranges::sort(gaps);
        GapRows expected(gaps.size());
        std::ranges::transform(gaps, expected.begin(), [](const std::pair<Time, Time>& gap) {
            return std::to_string(gap.second) + ' ' + std::to_string(-gap.first);
        });
        CAPTURE(seed);
        REQUIRE(formatTableRows(slices.finish(), "gaps", {"start", "duration"}, {}, scope) == expected);
    }
}

} // namespace
} // namespace orrery::test
