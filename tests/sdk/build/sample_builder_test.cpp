#include "support/catch.hpp"
#include "support/sampled_traces.hpp"
#include "support/trees.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/flame_chart.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/model/input_counts.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/model/validation.hpp>

namespace orrery::test {
namespace {

/// Returns the tree of a profile in which "main" calls each of `frames`.
std::string formatCalleeTree(std::initializer_list<FrameDescription> frames) {
    TraceBuilder builder;
    SampleBuilder& samples = builder.getSampleBuilder();
    const CallSiteId caller = samples.getOrAddCallSite(noCallSite, samples.getOrAddFrame({.function = "main"}));
    for (const FrameDescription& frame : frames) {
        samples.addSample(samples.getOrAddCallSite(caller, samples.getOrAddFrame(frame)), 1);
    }
    return formatTree(std::move(builder).finish({}));
}

/// Returns the labels of the sampled frames that run at `time`, outermost first.
std::string formatStackAtTime(const Trace& chart, Time time) {
    std::string stack;
    for (NodeId node = 0; node < chart.tree.size(); ++node) {
        if (chart.hasFlag(node, NodeFlag::sampled) && !isSampleGrouping(chart, node) &&
            chart.time.starts[node] <= time && time < chart.time.ends[node]) {
            stack += chart.getLabel(node);
        }
    }
    return stack;
}

} // namespace

TEST_CASE("samples are aggregated in the order of their call sites, with source columns") {
    const Trace profile = buildProfile({"ba", "a", "", "bc", "ba"});
    CHECK(formatTotalsAndSelfValues(profile) == "(root)=4/0 b=3/0 a=2/2 c=1/1 a=1/1");
    CHECK(profile.valueUnit == "samples");
    CHECK(std::ranges::equal(profile.samples->node, std::vector<NodeId>{2, 4, 3, 2}));
    CHECK(std::ranges::equal(profile.samples->endTime, std::vector<Time>{10, 20, 40, 50}));
    CHECK(profile.findColumn("file")->value(3) == Value("c.js"));
    CHECK(profile.findColumn("line")->value(3) == Value(7));
    CHECK(profile.findColumn("line")->value(0).isNull());
}

TEST_CASE("different functions get different labels, and executing lines do not matter") {
    CHECK(formatCalleeTree({{"f", "a.js", "", 1, 2}, {"f", "a.js", "", 1, 3}}) == "main(f)");
    CHECK(formatCalleeTree({{"f", "x/a.js"}, {"f", "y/a.js"}, {"f", "y/b.js"}, {"g", "y/b.js"}}) ==
          "main(f (x/a.js) f (y/a.js) f (b.js) g)");
    CHECK(formatCalleeTree({{"f", "", "lib/a.so"}, {"f", "", "lib/b.so"}}) == "main(f (a.so) f (b.so))");
    CHECK(formatCalleeTree({{"f", "f.c", "a.so"}, {"f", "f.c", "b.so"}}) == "main(f (f.c in a.so) f (f.c in b.so))");
    CHECK(formatCalleeTree({{"", "a.js", "", 4}}) == "main((anonymous))");
    CHECK(formatCalleeTree({{"", "a.js", "", 4}, {"", "a.js", "", 9}}) ==
          "main((anonymous) a.js:4 (anonymous) a.js:9)");
}

TEST_CASE("added call sites keep their own nodes, even without samples") {
    TraceBuilder builder;
    SampleBuilder& samples = builder.getSampleBuilder();
    const FrameId frame = samples.getOrAddFrame({.function = "f"});
    const CallSiteId root = samples.addCallSite(noCallSite, frame);
    samples.addCallSite(root, frame);
    samples.addCallSite(root, frame);
    CHECK_THROWS_WITH(samples.addSample(3, 1), containsText("callSite 3 is out of range"));
    const Trace trace = std::move(builder).finish({});
    CHECK(formatTree(trace) == "f(f f)");
    CHECK(trace.samples == nullptr);
}

TEST_CASE("samples without slices are aggregated under their threads") {
    TraceBuilder builder;
    builder.setValues(ValueRule::Duration, "ns");
    SampleBuilder& samples = builder.getSampleBuilder();
    const CallSiteId site = samples.getOrAddCallSite(noCallSite, samples.getOrAddFrame({.function = "f"}));
    for (const char* name : {"x", "y"}) {
        const LaneId lane = builder.addLane(name);
        builder.setLane(builder.addNode(noNode, builder.intern(name), NodeFlag::synthetic), lane);
        samples.addSample(site, 1 + lane, 5, lane);
    }
    const Trace trace = std::move(builder).finish({});
    CHECK(formatTotalsAndSelfValues(trace) == "all=3/0 x=1/0 f=1/1 y=2/0 f=2/2");
    CHECK(trace.valueUnit == "samples");
}

TEST_CASE("samples among slices have times of their own, but add to no total or count") {
    const Trace trace = buildSampledTrace({"ab", "ab", "a", "", "a"});
    CHECK(formatTotalsAndSelfValues(trace) ==
          "all=150/0 main=100/0 task=100/100 (samples)=0/0 a=30/10 b=20/20 a=10/10 worker=50/0 job=50/50");
    CHECK(getInputCounts(trace).eventCount == 4);
    CHECK(getInputCounts(trace).laneCount == 2);
    CHECK(trace.lanes[trace.nodes.lane[4]].kind == LaneKind::Samples);
    CHECK_FALSE(isSampledProfile(trace));
    CHECK_FALSE(canBuildFlameChart(trace));
}

TEST_CASE("consecutive equal frames are one slice of a profile's flame chart") {
    const Trace profile = buildProfile({"ab", "ab", "a", "", "a"});
    REQUIRE(canBuildFlameChart(profile));
    const Trace chart = buildFlameChart(profile, {});
    CHECK(formatTotalsAndSelfValues(chart) == "(root)=4/0 a=3/1 b=2/2 a=1/1");
    CHECK(std::ranges::equal(chart.nodes.origin, std::vector<NodeId>{0, 1, 2, 1}));
    CHECK(chart.findColumn("file")->value(3) == Value("a.js"));
}

TEST_CASE("a flame chart shows each sample's stack until the next sample") {
    const std::vector<std::string> stacks = generateStacks(GENERATE(range(0U, 20U)));
    for (const Trace& chart : {buildFlameChart(buildProfile(stacks), {}), buildSampledTrace(stacks)}) {
        validateTrace(chart);
        for (std::size_t index = 0; index < stacks.size(); ++index) {
            CHECK(formatStackAtTime(chart, static_cast<Time>((10 * index) + 9)) == stacks[index]);
        }
    }
}

TEST_CASE("the aggregate of selected samples keeps the node ids") {
    const Trace aggregate =
        aggregateSamples(buildProfile({"ab", "c", "a", "ab"}), [](std::size_t sample) { return sample >= 2; });
    CHECK(formatTotalsAndSelfValues(aggregate) == "(root)=2/0 a=2/1 b=1/1 c=0/0");
}

TEST_CASE("invalid samples and counters are rejected") {
    Trace trace = buildSampledTrace({"a"});
    SampleSet samples = *trace.samples;
    samples.node = Buffer<NodeId>(1, trace.tree.size());
    trace.samples = std::make_shared<const SampleSet>(samples);
    CHECK_THROWS_WITH(validateTrace(trace), containsText("a sample has a call site, node or lane"));
    trace.counters[0].values = {};
    CHECK_THROWS_WITH(validateTrace(trace), containsText("counter heap has different numbers"));
}

} // namespace orrery::test
