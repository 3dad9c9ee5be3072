#include "loader/plugin_registry.hpp"
#include "support/files.hpp"
#include "tables/label_statistics.hpp"
#include "tables/lane_statistics.hpp"
#include "tables/statistics.hpp"
#include "trace_text.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>
#include <array>

namespace orrery::test {
namespace {

using ValuesByLabel = std::map<std::string, double>;

/// Labels with the value 0 are omitted.
ValuesByLabel sumByLabel(const Trace& trace, double LabelStatistics::* field) {
    ValuesByLabel sums;
    for (const LabelStatistics& row : computeLabelStatistics(trace)) {
        if (row.*field != 0) {
            sums[std::string(trace.strings[row.label])] = row.*field;
        }
    }
    return sums;
}

/// request (100 us, front) calls two overlapping queries (back), of which the first calls render (front).
Trace loadParallelSpans(int secondQueryDuration = 60) {
    return loadContent(R"([
        {"traceId":"1","id":"1","name":"request","timestamp":1000,"duration":100,"localEndpoint":{"serviceName":"front"}},
        {"traceId":"1","id":"2","parentId":"1","name":"query","timestamp":1010,"duration":70,
         "localEndpoint":{"serviceName":"back"}},
        {"traceId":"1","id":"3","parentId":"2","name":"render","timestamp":1020,"duration":5,
         "localEndpoint":{"serviceName":"front"}},
        {"traceId":"1","id":"4","parentId":"1","name":"query","timestamp":1020,"localEndpoint":{"serviceName":"back"},
         "duration":)" +
                       std::to_string(secondQueryDuration) + "}]");
}

Trace compareWithBaseline(const Trace& current, const Trace& baseline) {
    const LoadedStage<Transform>& compare = getRegistry().getTransform("compare");
    Settings settings(compare.info.parameters, {});
    settings.setInput("baseline", std::make_shared<const Trace>(baseline));
    return compare.stage->apply(current, settings, {});
}

/// One slice "work" of `duration` us for each {pid, tid, duration}.
Trace loadThreads(const std::vector<std::array<int, 3>>& threads) {
    std::string text = "[";
    for (const auto& [pid, tid, duration] : threads) {
        text += R"({"ph":"X","name":"work","ts":1,"pid":)" + std::to_string(pid) + R"(,"tid":)" + std::to_string(tid) +
                R"(,"dur":)" + std::to_string(duration) + "},";
    }
    text.back() = ']';
    return loadContent(text, "chrome");
}

std::vector<double> listWorkDeltas(const Trace& trace) {
    std::vector<double> deltas;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (trace.getLabel(node) == "work") {
            deltas.push_back(trace.findColumn("delta")->value(node).real());
        }
    }
    std::ranges::sort(deltas);
    return deltas;
}

/// A stack of `depth` frames under "main", each with the self value 1, that cycles through `labelCount` labels.
Trace buildDeepStack(NodeId depth, NodeId labelCount) {
    TraceBuilder builder;
    NodeId parent = builder.addNode(noNode, builder.intern("main"));
    for (NodeId level = 0; level < depth; ++level) {
        parent = builder.addNode(parent, builder.intern('f' + std::to_string(level % labelCount)));
    }
    return std::move(builder).finish({});
}

TEST_CASE("invert keeps the self value and the total of each label") {
    const Trace trace = generateRandomTrace(GENERATE(range(0U, 10U)), 120);
    const Trace inverted = runTransform(runTransform(trace, "invert"), GENERATE("sort", "merge", "focus"));
    CHECK(sumByLabel(inverted, &LabelStatistics::selfValue) == sumByLabel(trace, &LabelStatistics::selfValue));
    CHECK(sumByLabel(inverted, &LabelStatistics::totalValue) == sumByLabel(trace, &LabelStatistics::totalValue));
}

TEST_CASE("transforms keep the self times of parallel children") {
    const std::string first = GENERATE("sort", "merge", "invert");
    const std::string second = GENERATE("sort", "merge", "invert", "collapse-recursion");
    CHECK(sumByLabel(runTransform(runTransform(loadParallelSpans(), first), second), &LabelStatistics::selfValue) ==
          ValuesByLabel{{"request", 30'000}, {"query", 125'000}, {"render", 5000}});
}

TEST_CASE("merged parallel calls do not exceed their caller") {
    CHECK(formatNodeValues(runTransform(loadParallelSpans(), "merge")) == "request=160000 query=130000 render=5000");
}

TEST_CASE("values that cancel out keep their sizes through invert") {
    const Trace trace = runTransform(loadFile(getDataPath("dialects/negative.json")), "invert");
    CHECK(sumByLabel(trace, &LabelStatistics::selfValue) == ValuesByLabel{{"a", 5}, {"b", -8}, {"d", 4}, {"e", -4}});
    CHECK(trace.nodes.layoutWeight[0] == 5 + 8 + 4 + 4);
}

TEST_CASE("the critical path counts no annotation as work") {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    builder.setValues(ValueRule::Duration, "ms");
    const LaneId thread = builder.addLane("thread");
    const auto addSlice = [&](NodeId parent, Time start, Time end, std::uint8_t flags, LaneId lane) {
        const NodeId node = builder.addNode(parent, 0, flags);
        builder.setLane(node, lane);
        builder.setStart(node, start);
        builder.setEnd(node, end);
        return node;
    };
    const NodeId work = addSlice(addSlice(noNode, 0, 100, NodeFlag::weightless, thread), 20, 50, 0, thread);
    addSlice(work, 30, 40, NodeFlag::weightless, thread);
    addSlice(noNode, 20, 50, NodeFlag::weightless, builder.addLane("async", true));
    const Trace trace = runTransform(std::move(builder).finish({}), "critical-path");
    CHECK(lookupValue(lookupValue(trace.details, "critical_path").map(), "work").real() == 30);
}

TEST_CASE("invert keeps a child that starts after its parent has ended") {
    CHECK(sumByLabel(runTransform(loadFile(getDataPath("dialects/late-child.json")), "invert"),
                     &LabelStatistics::selfValue) == ValuesByLabel{{"publish", 2000}, {"consume", 10e9}});
}

TEST_CASE("invert bounds its output and keeps the values of a deep stack") {
    constexpr NodeId depth = 3000;
    const NodeId labelCount = GENERATE(true, false) ? 2 : depth;
    const Trace trace = buildDeepStack(depth, labelCount);
    const Trace inverted = runTransform(trace, "invert");
    CHECK(inverted.tree.size() <= 1'000'000 + (256 * trace.tree.size()));
    CHECK(sumByLabel(inverted, &LabelStatistics::selfValue) == sumByLabel(trace, &LabelStatistics::selfValue));
    if (labelCount == depth) {
        CHECK_THAT(inverted.notes.at(0).text, containsText("lower bounds"));
    } else {
        CHECK(sumByLabel(inverted, &LabelStatistics::totalValue) ==
              ValuesByLabel{{"main", depth + 1}, {"f0", depth}, {"f1", depth - 1}});
    }
}

TEST_CASE("the time of a hidden child is not self time of its parent") {
    const Trace filtered = runTransform(loadFile(getDataPath("dialects/hidden-child.json")), "filter",
                                        {{"label", "work"}, {"exclude", true}});
    CHECK(filtered.nodes.value[0] == 100'000);
    CHECK(sumByLabel(runTransform(filtered, GENERATE("sort", "merge", "invert", "collapse-recursion")),
                     &LabelStatistics::selfValue) == ValuesByLabel{{"frame", 10'000}});
}

TEST_CASE("overlapping slices of one label and lane count once in the label's total") {
    const Trace trace = loadContent(R"([{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":100},
                                 {"ph":"X","name":"a","pid":1,"tid":1,"ts":50,"dur":100}])");
    CHECK(sumByLabel(trace, &LabelStatistics::totalValue) == ValuesByLabel{{"a", 150'000}});
    CHECK(computeLaneStatistics(trace).at(0).selfValue == 150'000);
}

TEST_CASE("a lane filter removes the other lanes, also that of an ancestor") {
    const Value::Map settings =
        GENERATE(Value::Map{{"lanes", "back"}}, Value::Map{{"lanes", "front"}, {"exclude", true}});
    const Trace trace = runTransform(loadParallelSpans(), "filter", settings);
    REQUIRE(trace.lanes.size() == 1);
    CHECK(trace.lanes[0].name == "back");
    CHECK(computeTraceCounts(trace).itemCount == 2);
    // Two starts, two ends, and the send of the call to render.
    CHECK(computeTraceCounts(trace).eventCount == 5);
    CHECK(sumByLabel(trace, &LabelStatistics::selfValue) == ValuesByLabel{{"query", 125'000}});
}

TEST_CASE("causal order through a removed lane still holds") {
    TraceBuilder builder;
    const auto addEvent = [&](EventKind kind, const char* lane, Time time) {
        return builder.addInstant(kind, builder.laneNamed(lane), time);
    };
    // The receiver's clock is behind, so only the chain through the relay orders the two ends.
    const EventId source = addEvent(EventKind::Send, "sender", 50);
    builder.addMessage(source, addEvent(EventKind::Receive, "relay", 60));
    const EventId target = addEvent(EventKind::Receive, "receiver", 10);
    builder.addMessage(addEvent(EventKind::Send, "relay", 70), target);
    const Trace trace = runTransform(std::move(builder).finish({}), "filter", {{"lanes", "relay"}, {"exclude", true}});
    CHECK(trace.lanes.size() == 2);
    CHECK(computeTraceCounts(trace).eventCount == 2);
    CHECK(computeTraceCounts(trace).messageCount == 0);
    const Trace logical = runTransform(trace, "synchronize");
    CHECK(logical.at[source] < logical.at[target]);
}

TEST_CASE("a lane filter adds no causal cycle") {
    CHECK_NOTHROW(
        runTransform(runTransform(loadFile(getExamplePath("sor.st")), "filter", {{"lanes", "1"}}), "synchronize"));
}

TEST_CASE("a bottom-up comparison shows the change of each self time") {
    const Trace trace = runTransform(compareWithBaseline(loadParallelSpans(75), loadParallelSpans(60)), "invert");
    const NodeId query = findNodeByLabel(trace, "query");
    CHECK(trace.findColumn("delta")->value(query).real() == 15'000);
    CHECK(trace.findColumn("baseline")->value(query).real() == 125'000);
    CHECK(trace.findColumn("baseline")->value(findNodeByLabel(trace, "request")).real() == 30'000);
    CHECK(trace.findColumn("delta")->value(findNodeByLabel(trace, "request")).real() == -15'000);
}

TEST_CASE("compare pairs processes and threads that differ only in their ids") {
    using Deltas = std::vector<double>;
    const Trace baseline = loadThreads({{99, 99, 10}, {99, 100, 20}});
    CHECK(listWorkDeltas(compareWithBaseline(loadThreads({{100, 101, 22}, {100, 100, 11}}), baseline)) ==
          Deltas{1000, 2000});
    CHECK(listWorkDeltas(compareWithBaseline(loadThreads({{99, 100, 22}}), baseline)) == Deltas{-10'000, 2000});
    CHECK(listWorkDeltas(compareWithBaseline(loadThreads({{7, 7, 11}, {7, 8, 22}, {9, 9, 5}}), baseline)) ==
          Deltas{1000, 2000, 5000});
}

} // namespace
} // namespace orrery::test
