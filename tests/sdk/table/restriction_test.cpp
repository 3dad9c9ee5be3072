#include "support/catch.hpp"
#include "support/trees.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/model/node_state_index.hpp>
#include <orrery/model/validation.hpp>
#include <orrery/table/restriction.hpp>
#include <orrery/table/time_range.hpp>

#include <algorithm>
#include <random>

namespace orrery::test {
namespace {

/// main(ask serve(work)): main and ask are on the lane 0, serve and work on the lane 1. ask is suspended from 20 to 70.
Trace buildRequestTrace() {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    builder.setValues(ValueRule::Duration, "ms");
    const auto addSlice = [&](NodeId parent, const char* label, const char* lane, Time start, Time end) {
        const NodeId node = builder.addNode(parent, builder.intern(label));
        builder.setLane(node, builder.laneNamed(lane, true));
        builder.setStart(node, start);
        builder.setEnd(node, end);
        return node;
    };
    const NodeId main = addSlice(noNode, "main", "front", 0, 100);
    const NodeId ask = addSlice(main, "ask", "front", 10, 80);
    const NodeId serve = addSlice(main, "serve", "back", 30, 60);
    addSlice(serve, "work", "back", 35, 45);
    builder.setCpuTime(main, 50);
    builder.addInstant(EventKind::Suspend, 0, 20, ask);
    builder.addMessage(builder.addInstant(EventKind::Send, 0, 15, ask), EventId::startOf(serve));
    builder.addMessage(EventId::endOf(serve), builder.addInstant(EventKind::Resume, 0, 70, ask));
    const CounterId heap = builder.getOrAddCounter("heap", 0);
    for (const Time time : {0, 40, 55, 90}) {
        builder.addCounterSample(heap, time, static_cast<double>(time + 1));
    }
    return std::move(builder).finish({});
}

/// main(parse sort), sampled in parse at 0 and 10, and in sort at 20, 30 and 40.
Trace buildTimedProfile() {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    builder.setValues(ValueRule::Own, "samples");
    SampleBuilder& samples = builder.getSampleBuilder();
    const CallSiteId main = samples.getOrAddCallSite(noCallSite, samples.getOrAddFrame({.function = "main"}));
    for (const Time time : {0, 10, 20, 30, 40}) {
        const FrameId frame = samples.getOrAddFrame({.function = time < 20 ? "parse" : "sort"});
        samples.addSample(samples.getOrAddCallSite(main, frame), 1, time);
    }
    return std::move(builder).finish({});
}

template <typename T> std::vector<T> copyToVector(const Column<T>& column) {
    return {column.begin(), column.end()};
}

TEST_CASE("a time range cuts slices, CPU times, counters, suspensions and messages") {
    const Trace trace = restrictToScope(buildRequestTrace(), {.from = 50, .to = 90}, {});
    validateTrace(trace);
    CHECK(formatTree(trace) == "main(ask serve)");
    CHECK(copyToVector(trace.time.starts) == std::vector<Time>{50, 50, 50});
    CHECK(copyToVector(trace.time.ends) == std::vector<Time>{90, 80, 60});
    CHECK(copyToVector(trace.nodes.value) == std::vector<double>{40, 30, 10});
    CHECK(trace.getSelfValue(0) == 10);
    CHECK(trace.nodes.cpuTime[0] == 20);
    CHECK(copyToVector(trace.counters.at(0).times) == std::vector<Time>{50, 55});
    CHECK(copyToVector(trace.counters.at(0).values) == std::vector<double>{41, 56});
    CHECK(NodeStateIndex(trace).countSuspended({0, 3}, 55) == 1);
    CHECK(NodeStateIndex(trace).countSuspended({0, 3}, 75) == 0);
    REQUIRE(trace.messages.size() == 1);
    CHECK(trace.time[trace.messages[0].from] == 60);
}

TEST_CASE("a send whose receive is outside the scope does not appear as never received") {
    const auto countSends = [](Time to) {
        return std::ranges::count(restrictToScope(buildRequestTrace(), {.to = to}, {}).instants.kind, EventKind::Send);
    };
    CHECK(countSends(31) == 1);
    CHECK(countSends(30) == 0);
}

TEST_CASE("an ancestor on another lane is kept without a self value, or omitted") {
    const Scope scope{.lanes = {false, true}};
    const Trace kept = restrictToScope(buildRequestTrace(), scope, {});
    CHECK(formatTree(kept) == "main(serve(work))");
    CHECK(kept.hasFlag(NodeId{0}, NodeFlag::synthetic));
    CHECK(kept.nodes.value[0] == 30);
    CHECK(kept.getSelfValue(0) == 0);
    CHECK(kept.lanes.size() == 1);
    CHECK(kept.counters.empty());
    CHECK(kept.messages.empty());
    CHECK(formatTree(restrictToScope(buildRequestTrace(), scope, {}, ScopeContext::Omit)) == "all(serve(work))");
}

TEST_CASE("a profile is the aggregate of the samples in the half-open range") {
    const Trace trace = restrictToScope(buildTimedProfile(), {.from = 20, .to = 40}, {});
    validateTrace(trace);
    CHECK(formatTree(trace) == "main(sort)");
    CHECK(copyToVector(trace.nodes.value) == std::vector<double>{2, 2});
    CHECK(lookupValue(trace.details, "samples").integer() == 2);

    const Trace empty = restrictToScope(buildTimedProfile(), {.from = 21, .to = 22}, {});
    validateTrace(empty);
    CHECK(copyToVector(empty.nodes.value) == std::vector<double>{0});
    CHECK(lookupValue(empty.details, "samples").integer() == 0);
}

TEST_CASE("a restricted trace is valid, and has exactly the nodes of the scope") {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Trace trace = generateRandomTrace(seed, 60);
        const Time lastTime = computeTimeSpan(trace.time).last;
        Scope scope{.from = static_cast<Time>(random() % 1000) * lastTime / 1000,
                    .root = seed % 3 == 0 ? static_cast<NodeId>(random() % trace.tree.size()) : 0};
        scope.to = scope.from + 1 + (lastTime / 4);
        for (std::size_t lane = 0; seed % 2 == 0 && lane < trace.lanes.size(); ++lane) {
            scope.lanes.push_back(random() % 3 != 0);
        }
        std::vector<NodeId> expectedNodes;
        for (NodeId node = scope.root; node < trace.tree.getSubtreeEnd(scope.root); ++node) {
            const Time start = trace.time.starts[node];
            const bool overlaps = start < scope.to && (trace.time.ends[node] > scope.from || start >= scope.from);
            if (overlaps && scope.containsLane(trace.nodes.lane[node]) && !trace.hasFlag(node, NodeFlag::synthetic)) {
                expectedNodes.push_back(node);
            }
        }
        for (const ScopeContext context : {ScopeContext::Keep, ScopeContext::Omit}) {
            const Trace restricted = restrictToScope(trace, scope, {}, context);
            validateTrace(restricted);
            std::vector<NodeId> actualNodes;
            for (NodeId node = 0; node < restricted.tree.size(); ++node) {
                if (!restricted.hasFlag(node, NodeFlag::synthetic)) {
                    actualNodes.push_back(restricted.nodes.origin[node]);
                }
            }
            REQUIRE(actualNodes == expectedNodes);
            REQUIRE(computeTimeSpan(restricted.time).first >= scope.from);
            REQUIRE(computeTimeSpan(restricted.time).last <= scope.to);
        }
    }
}

TEST_CASE("a time range is parsed in recorded time, also for a profile") {
    const Scope scope = parseTimeRange(buildTimedProfile(), {"from", "+0.01s"}, {"to", "30"});
    CHECK(scope.from == 10);
    CHECK(scope.to == 30);
    CHECK(parseTimeRange(buildChain(2), {"from", ""}, {"to", ""}).isWholeTrace());
}

} // namespace
} // namespace orrery::test
