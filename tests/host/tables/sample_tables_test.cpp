#include "slice_fixture.hpp"
#include "support/catch.hpp"
#include "support/random_execution.hpp"
#include "support/trees.hpp"

#include "tables/line_statistics.hpp"
#include "tables/summary.hpp"

#include <orrery/build/sample_builder.hpp>

namespace orrery::test {
namespace {

using SampleRows = std::vector<std::string>;

/// main calls walk on line 2. walk calls itself on line 6, and hash, which has 1 of 49 hits on line 12 and the others
/// on line 13. There is one sample at each of the times 0, 1 and 2.
Trace buildLineProfile() {
    TraceBuilder builder;
    builder.setTimeUnit("us");
    builder.setValues(ValueRule::Own, "samples");
    SampleBuilder& samples = builder.getSampleBuilder();
    const auto addCall = [&](CallSiteId parent, const FrameDescription& frame) {
        return samples.getOrAddCallSite(parent, samples.getOrAddFrame(frame));
    };
    const FrameDescription walk{.function = "walk", .file = "a.c", .line = 6};
    const CallSiteId outerWalk = addCall(addCall(noCallSite, {.function = "main", .file = "a.c", .line = 2}), walk);
    const CallSiteId unknown = addCall(noCallSite, {.function = "(program)"});
    const CallSiteId innerWalk = addCall(outerWalk, walk);
    const CallSiteId hash = addCall(innerWalk, {.function = "hash", .file = "b.c", .functionLine = 10});
    samples.addSample(innerWalk, 5, 0);
    samples.addSample(hash, 49, 1);
    samples.addSample(unknown, 3, 2);
    samples.addLineHits(hash, 12, 1, 49);
    samples.addLineHits(hash, 13, 48, 49);
    return std::move(builder).finish({});
}

TEST_CASE("the table lines splits self values by line, and counts recursion once") {
    const Trace trace = buildLineProfile();
    const std::vector<std::string> columns{"label", "file", "line", "own", "total"};
    CHECK(formatTableRows(trace, "lines", columns) ==
          SampleRows{"hash b.c 13 48 48", "walk a.c 6 5 54", "hash b.c 12 1 1", "main a.c 2 0 54"});
    CHECK(formatTableRows(trace, "lines", columns, {}, {.to = 1}) == SampleRows{"walk a.c 6 5 5", "main a.c 2 0 5"});
}

TEST_CASE("without samples, the costs by line come from the columns with the source roles") {
    Trace trace = buildTree({noNode, 0, 1});
    CHECK_FALSE(hasSourceLocations(trace));
    trace.columns = {
        {.name = "path", .value = [](NodeId) { return "a.st"; }, .role = ExtraColumn::Role::SourceFile},
        {.name = "row", .value = [](NodeId node) { return node == 1 ? 4 : 9; }, .role = ExtraColumn::Role::SourceLine}};
    CHECK(formatTableRows(trace, "lines", {"label", "line", "own", "total"}) ==
          SampleRows{"n0 9 1 3", "n1 4 1 2", "n2 9 1 1"});
    const std::vector<LineStatistics> lines = computeFileLineStatistics(trace, {}, "a.st", {});
    REQUIRE(lines.size() == 2);
    CHECK(std::tuple(lines[1].line, lines[1].selfValue, lines[1].totalValue) == std::tuple(9U, 2.0, 3.0));
    CHECK(computeFileLineStatistics(trace, {}, "b.st", {}).empty());
}

std::string formatSummaryFields(const Trace& trace, const Scope& scope, const std::vector<std::string>& names) {
    const Value::Map fields = TraceSummary(trace, scope).exportFields();
    std::string text = "samples=" + lookupValue(lookupValue(fields, "details").map(), "samples").display();
    for (const std::string& name : names) {
        text += ' ' + name + '=' + lookupValue(fields, name).display();
    }
    return text;
}

TEST_CASE("the summary of a profile counts the samples in the scope, whatever their weights") {
    const Trace trace = buildLineProfile();
    CHECK(formatSummaryFields(trace, {}, {"total"}) == "samples=3 total=57");
    CHECK(formatSummaryFields(trace, {.from = 1}, {"total", "start"}) == "samples=2 total=52 start=1");
    CHECK(formatTableRows(trace, "labels", {"label", "own"}, {}, {.from = 2}) == SampleRows{"(program) 3"});
}

TEST_CASE("container lanes and samples among slices change no count and no sum") {
    SliceFixture slices;
    const LaneId process = slices.builder.addContainerLane("process");
    slices.builder.lane(0).parent = process;
    const NodeId thread = slices.builder.addNode(noNode, slices.builder.intern("a"), NodeFlag::synthetic);
    slices.builder.setLane(thread, 0);
    slices.builder.setCpuTime(slices.addSlice(thread, "task", 0, 100), 20);
    slices.addSlice(noNode, "other", 0, 30, 1);
    SampleBuilder& samples = slices.builder.getSampleBuilder();
    const CallSiteId script = samples.getOrAddCallSite(noCallSite, samples.getOrAddFrame({.function = "script"}));
    samples.addSample(script, 1, 10, 0);
    samples.addIdleSample(20, 0);
    samples.addSample(script, 1, 60, 0);
    samples.addIdleSample(70, 0);
    const Trace trace = slices.finish();

    const std::vector<std::string> names{"items", "lanes", "total", "cpu"};
    CHECK(formatSummaryFields(trace, {}, names) == "samples=2 items=2 lanes=2 total=130 cpu=20");
    CHECK(formatSummaryFields(trace, {.from = 50}, names) == "samples=1 items=1 lanes=1 total=50 cpu=10");
    CHECK(formatSummaryFields(trace, {.lanes = {true, false, true, true}}, names) ==
          "samples=2 items=1 lanes=1 total=100 cpu=20");
    CHECK(formatTableRows(trace, "lanes", {"lane", "id", "parent", "nodes", "own", "samples"}) ==
          SampleRows{"a 0 2 1 100 2", "b 1 - 1 30 0", "process 2 - 0 0 0"});
    CHECK(formatTableRows(trace, "gaps", {"duration"}).empty());
}

} // namespace
} // namespace orrery::test
