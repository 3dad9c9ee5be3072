#include "slice_fixture.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/random_execution.hpp"

#include "tables/call_statistics.hpp"
#include "tables/distribution.hpp"
#include "tables/value_histogram.hpp"

#include <algorithm>
#include <random>

namespace orrery::test {
namespace {

using LabelRows = std::vector<std::string>;

/// f [0, 100) calls g [10, 50), which calls f [20, 30), which calls g [22, 26). f also runs in [200, 240) on lane b.
Trace buildRecursiveTrace() {
    SliceFixture slices;
    const NodeId outer = slices.addSlice(noNode, "f", 0, 100);
    const NodeId inner = slices.addSlice(slices.addSlice(outer, "g", 10, 50), "f", 20, 30);
    slices.addSlice(inner, "g", 22, 26);
    slices.builder.setCpuTime(outer, 50);
    slices.builder.setCpuTime(inner, 8);
    slices.builder.setCpuTime(slices.addSlice(noNode, "f", 200, 240, 1), 4);
    return slices.finish();
}

TEST_CASE("a recursive label counts once in total and cpu, and each time in the distribution") {
    const Trace trace = buildRecursiveTrace();
    const std::vector<std::string> columns{"label", "nodes", "own", "total", "cpu", "mean", "median", "p95", "max"};
    CHECK(formatTableRows(trace, "labels", columns) ==
          LabelRows{"f 3 106 140 54 50 40 94 100", "g 2 34 40 - 22 22 38.2 40"});
    CHECK(formatTableRows(trace, "labels", {"label", "total", "cpu", "max"}, {}, {.from = 50, .to = 220}) ==
          LabelRows{"f 70 27 50"});
    CHECK(formatTableRows(trace, "lanes", {"lane", "own", "cpu"}) == LabelRows{"a 100 50", "b 40 4"});
}

TEST_CASE("recursion counts once in a chain that is summed in several chunks") {
    constexpr Time depth = 70'000;
    SliceFixture slices;
    NodeId node = noNode;
    for (Time level = 0; level < depth; ++level) {
        node = slices.addSlice(node, "f", level, 2 * depth - level);
        slices.builder.setCpuTime(node, 7);
    }
    const Trace trace = slices.finish();
    CHECK(formatTableRows(trace, "labels", {"nodes", "own", "total", "cpu", "median"}) ==
          LabelRows{"70000 140000 140000 7 70001"});
    CHECK(formatTableRows(trace, "calls", {"caller", "callee", "value"}) == LabelRows{"f f 139998"});
    CHECK(formatTableRows(trace, "lanes", {"nodes", "own", "cpu"}).front() == "70000 140000 7");
}

TEST_CASE("percentiles equal those of the sorted values") {
    for (std::uint32_t seed = 0; seed < 24; ++seed) {
        std::mt19937 random(seed);
        // 20 n + 1 values have both percentiles at whole indexes. A period of 32 defeats the estimate.
        std::vector<double> values(1 + 20 * (random() % 500));
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::array<std::size_t, 3> choices{random() % 100'000, random() % 3, index % 32};
            values[index] = static_cast<double>(choices.at(seed % 3));
        }
        const Distribution distribution = computeDistribution(values);
        std::ranges::sort(values);
        CAPTURE(seed);
        CHECK(distribution.median == values[values.size() / 2]);
        CHECK(distribution.percentile95 == values[values.size() / 20 * 19]);
        CHECK(distribution.maximum == values.back());
    }
}

TEST_CASE("a comparison gives each label the baseline and the delta of its self value") {
    TempDirectory directory;
    const Trace comparison = runTransform(loadContent("main;parse 7\nmain;sort 2\nmain 1\n", "folded"), "compare",
                                          {{"baseline", directory.write("old.folded", "main;parse 3\nmain;io 5\n")}});
    const LabelRows expected{"parse 7 3 4", "sort 2 0 2", "main 1 0 1", "io 0 5 -5"};
    CHECK(formatTableRows(comparison, "labels", {"label", "own", "baseline", "delta"}) == expected);
    CHECK(formatTableRows(runTransform(comparison, "invert"), "labels", {"label", "own", "baseline", "delta"}) ==
          expected);
}

TEST_CASE("a comparison of shares gives each label its percentage of the baseline") {
    TempDirectory directory;
    const Trace comparison =
        runTransform(loadContent("main;parse 6\nmain;sort 2\n", "folded"), "compare",
                     {{"baseline", directory.write("old.folded", "main;parse 10\nmain;sort 30\n")}, {"shares", true}});
    CHECK(formatTableRows(comparison, "labels", {"label", "baseline", "delta"}) ==
          LabelRows{"parse 25 50", "sort 75 -50", "main 0 0"});
}

TEST_CASE("the table calls has one row for each pair, and follows the scope") {
    const Trace trace = buildRecursiveTrace();
    const std::vector<std::string> columns{"caller", "callee", "value", "nodes"};
    CHECK(formatTableRows(trace, "calls", columns) == LabelRows{"f g 40 2", "g f 10 1"});
    CHECK(formatTableRows(trace, "calls", columns, {}, {.from = 28}) == LabelRows{"f g 22 1", "g f 2 1"});
    CHECK(formatTableRows(trace, "calls", columns, {}, {.root = 2}) == LabelRows{"g f 10 1", "f g 4 1"});

    const LabelCalls calls = computeLabelCalls(trace, {}, trace.nodes.label[2], {});
    REQUIRE(calls.callers.size() == 1);
    REQUIRE(calls.callees.size() == 1);
    CHECK(calls.callers[0].value == 40);
    CHECK(calls.callees[0].value == 10);
}

TEST_CASE("a bottom-up tree has the same calls as its input") {
    const Trace profile = loadContent("main;parse;hash 7\nmain;hash 2\nmain;parse 1\nidle 4\n", "folded");
    const LabelRows expected{"main parse 8", "parse hash 7", "main hash 2"};
    CHECK(formatTableRows(profile, "calls", {"caller", "callee", "value"}) == expected);
    const Trace bottomUp = runTransform(profile, "invert");
    CHECK(formatTableRows(bottomUp, "calls", {"caller", "callee", "value"}) == expected);
    const Trace callersOfHash = runTransform(bottomUp, "focus", {{"path", Value::List{"hash"}}});
    CHECK(formatTableRows(callersOfHash, "calls", {"caller", "callee", "value"}) ==
          LabelRows{"parse hash 7", "main parse 7", "main hash 2"});
}

TEST_CASE("a histogram has contiguous bins from the shortest duration to the longest") {
    const Trace trace = buildRecursiveTrace();
    const auto formatBins = [&](const Scope& scope) {
        std::string text;
        for (const HistogramBin& bin : computeValueHistogram(trace, scope, trace.nodes.label[1], {})) {
            text += Value(Value::List{bin.lowerBound, bin.upperBound, bin.nodeCount}).display();
        }
        return text;
    };
    CHECK(formatBins({}) == "[10,20,1][20,50,1][50,100,0][100,200,1]");
    CHECK(formatBins({.from = 97, .to = 204}) == "[2,5,2]");
    CHECK(formatBins({.from = 100, .to = 200}).empty());
}

} // namespace
} // namespace orrery::test
