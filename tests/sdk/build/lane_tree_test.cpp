#include "support/catch.hpp"
#include "support/sampled_traces.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/build/lane_order.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/model/input_counts.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/validation.hpp>

#include <map>
#include <random>

namespace orrery::test {
namespace {

using LaneNames = std::vector<std::string>;

void addThreadLane(TraceBuilder& builder, const std::string& name, const std::string& systemId, LaneId parent) {
    Lane& lane = builder.lane(builder.addLane(name));
    lane.systemId = systemId;
    lane.parent = parent;
}

} // namespace

TEST_CASE("only colliding lane names get a system id, and the base name selects all of them") {
    TraceBuilder builder;
    const LaneId first = builder.addContainerLane("io", "1");
    const LaneId second = builder.addContainerLane("gpu", "2");
    addThreadLane(builder, "main", "10", first);
    addThreadLane(builder, "main", "20", second);
    addThreadLane(builder, "io", "11", first);
    addThreadLane(builder, "pool", "5", first);
    addThreadLane(builder, "pool", "5", second);
    const Trace trace = std::move(builder).finish({});
    CHECK(collectNames(trace.lanes) ==
          LaneNames{"io", "gpu", "main (10)", "main (20)", "io", "pool (1:5)", "pool (2:5)"});
    CHECK(getInputCounts(trace).laneCount == 5);
    CHECK(resolveLaneNames(trace, LaneNames{"main"}) == std::vector{false, false, true, true, false, false, false});
    CHECK(resolveLaneNames(trace, LaneNames{"gpu"}) == std::vector{false, true, false, true, false, false, true});
    CHECK_THROWS_WITH(resolveLaneNames(trace, LaneNames{"main", "disk"}), containsText("no lane 'disk'"));
}

TEST_CASE("a cycle of lane parents is rejected with the name of a lane on it") {
    TraceBuilder builder;
    builder.addContainerLane("below", "", 1);
    builder.addContainerLane("loop", "", 1);
    CHECK_THROWS_WITH(std::move(builder).finish({}), containsText("'loop' is its own ancestor"));

    Trace trace = buildSampledTrace({"a"});
    trace.lanes[0].parent = 1;
    CHECK_THROWS_WITH(validateTrace(trace), containsText("parent cycle"));
}

TEST_CASE("parents and counters follow reordered lanes") {
    TraceBuilder builder;
    const LaneId process = builder.addContainerLane("process");
    addThreadLane(builder, "thread", "", process);
    builder.addCounterSample(builder.getOrAddCounter("heap", process), 0, 1);
    reorderLanes(builder, {1, 0});
    const Trace trace = std::move(builder).finish({});
    CHECK(collectNames(trace.lanes) == LaneNames{"thread", "process"});
    CHECK(trace.lanes[0].parent == 1);
    CHECK(trace.counters.at(0).lane == 1);
}

TEST_CASE("an erased lane loses its counters and samples, and a container stays while it has a descendant") {
    Trace trace = buildSampledTrace({"a"});
    REQUIRE(collectNames(trace.lanes) == LaneNames{"app", "main", "other", "worker", "main / samples"});
    eraseLanes(trace, std::array{true, false, false, true, true});
    validateTrace(trace);
    CHECK(collectNames(trace.lanes) == LaneNames{"app", "main", "other"});
    CHECK(collectNames(trace.counters) == LaneNames{"queue"});
    CHECK(trace.samples == nullptr);
}

TEST_CASE("counter samples are sorted, and the last one added for a time remains") {
    std::mt19937 random(GENERATE(range(0U, 10U)));
    TraceBuilder builder;
    builder.getOrAddCounter("unused", noLane);
    std::map<Time, double> expected;
    for (int index = 0; index < 100; ++index) {
        const Time time = static_cast<Time>(random() % 60) - 30;
        builder.addCounterSample(builder.getOrAddCounter("heap", noLane, "bytes"), time, expected[time] = index);
    }
    builder.addCounterSample(builder.getOrAddCounter("heap", noLane), 99, std::numeric_limits<double>::infinity());
    const Trace trace = std::move(builder).finish({});
    REQUIRE(trace.counters.size() == 1);
    CHECK(trace.counters[0].unit == "bytes");
    CHECK(std::ranges::equal(trace.counters[0].times, expected, {}, {}, &std::pair<const Time, double>::first));
    CHECK(std::ranges::equal(trace.counters[0].values, expected, {}, {}, &std::pair<const Time, double>::second));
    CHECK(collectNames(trace.problems) == LaneNames{"invalid_counter_sample"});
}

} // namespace orrery::test
