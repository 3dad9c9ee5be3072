#include "support/event_log.hpp"
#include "support/sampled_traces.hpp"
#include "trace_text.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/flame_chart.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/model/sample_queries.hpp>

namespace orrery::test {
namespace {

/// Returns nested slices with the labels `letters`. The one at depth d has a CPU time of 80 - 10 * d, of 100 - 10 * d.
Trace buildNestedSlices(std::string_view letters) {
    TraceBuilder builder;
    builder.setTimeUnit("ms");
    builder.setValues(ValueRule::Duration, "ms");
    for (NodeId depth = 0; depth < letters.size(); ++depth) {
        builder.addNode(depth == 0 ? noNode : depth - 1, builder.intern(letters.substr(depth, 1)));
        builder.setStart(depth, 0);
        builder.setEnd(depth, 100 - (10 * Time{depth}));
        builder.setCpuTime(depth, 80 - (10.0 * depth));
    }
    return std::move(builder).finish({});
}

} // namespace

TEST_CASE("after a transform, a range of samples gives the values of a profile of only that range") {
    const std::string transform = GENERATE("merge", "invert", "sort", "collapse-recursion");
    std::vector<std::string> stacks = generateStacks(GENERATE(range(0U, 10U)));
    CAPTURE(transform, stacks);
    const Trace result = runTransform(buildProfile(stacks), transform);
    stacks.resize((stacks.size() + 1) / 2);
    const Trace expected = runTransform(buildProfile(stacks), transform);
    const Trace actual = aggregateSamples(result, [&](std::size_t sample) {
        return result.samples->time[sample] < static_cast<Time>(10 * stacks.size());
    });
    CHECK(collectSelfValues(actual) == collectSelfValues(expected));
    std::map<Labels, double> differences;
    for (NodeId node = 0; node < actual.tree.size(); ++node) {
        differences[getPathLabels(actual, node)] += actual.nodes.value[node];
    }
    for (NodeId node = 0; node < expected.tree.size(); ++node) {
        differences[getPathLabels(expected, node)] -= expected.nodes.value[node];
    }
    CHECK(std::ranges::all_of(differences, [](const auto& entry) { return entry.second == 0; }));
    CHECK(buildFlameChart(result, {}).nodes.value[0] == result.nodes.value[0]);
}

TEST_CASE("merged and inverted nodes keep their source locations") {
    const Trace trace = runTransform(buildSampledTrace({"ab", "", "ab"}), GENERATE("merge", "invert"));
    CHECK(trace.findColumn("file")->value(findNodeByLabel(trace, "b")) == Value("b.js"));
}

TEST_CASE("merge and invert keep a flame chart apart from the slices") {
    const Trace trace = buildSampledTrace({"ab", "ab", "a", "", "a"});
    CHECK(formatTotalsAndSelfValues(runTransform(trace, "merge", {{"across-lanes", true}})) ==
          "all=150/0 task=100/100 (samples)=0/0 a=40/20 b=20/20 job=50/50");
    const Trace inverted = runTransform(trace, "invert");
    CHECK(formatTotalsAndSelfValues(inverted) ==
          "all=150/0 (samples)=0/0 a=20/20 b=20/20 a=20/0 task=100/100 job=50/50");
    CHECK_FALSE(isSampledProfile(inverted));
    CHECK(inverted.nodes.cpuTime.empty());
}

TEST_CASE("a flame chart makes up the total once no slice remains") {
    const Trace trace = buildSampledTrace({"ab", "a"});
    CHECK(formatNodeValues(runTransform(trace, "focus", {{"label", "(samples)"}})) == "(samples)=20 a=20 b=10");
    CHECK(formatNodeValues(runTransform(trace, "filter", {{"label", "a"}})) == "all=20 main=20 (samples)=20 a=20 b=10");
}

TEST_CASE("CPU time counts a recursive call once, and follows the totals") {
    CHECK(std::ranges::equal(runTransform(buildNestedSlices("aab"), "collapse-recursion").nodes.cpuTime,
                             std::vector{80.0, 60.0}));
    const Trace indirect = runTransform(buildNestedSlices("abac"), "collapse-recursion");
    CHECK(formatNodeValues(indirect) == "a=100 b=10 c=70");
    CHECK(std::ranges::equal(indirect.nodes.cpuTime, std::vector{80.0, 10.0, 50.0}));

    const Trace merged = runTransform(buildSampledTrace({"a"}), "merge");
    CHECK(merged.nodes.cpuTime[findNodeByLabel(merged, "task")] == 60);
    CHECK(std::isnan(merged.nodes.cpuTime[findNodeByLabel(merged, "main")]));
}

TEST_CASE("ordering transforms treat neither samples nor containers as events or lanes") {
    const Trace trace = buildSampledTrace({"ab", "a"});
    CHECK(std::ranges::equal(runTransform(trace, "causal").at.ends, trace.time.ends));
    const Trace critical = runTransform(trace, "critical-path");
    CHECK(std::ranges::find(critical.tables, "load", &ExtraTable::name)->make({}).rows == 2);
    const Trace grouped = runTransform(trace, "group", {{"by", "lane"}});
    CHECK(grouped.groups.size() == 2);
    CHECK(runTransform(grouped, "synchronize").counters.at(0).times[0] == 5);
    CHECK(formatTree(runTransform(grouped, "perspective", {{"lanes", Value::List{"other"}}})) == "all(worker(job))");
}

TEST_CASE("a saved log has no stack, lane or counter of removed content") {
    const std::string profileLog = convertToLog(runTransform(buildProfile({"xyw", "xz"}), "focus", {{"label", "y"}}));
    CHECK_THAT(profileLog, containsText("w.js") && !containsText("x.js") && !containsText("z.js"));
    CHECK(loadContent(profileLog).samples->size() == 1);

    const std::string traceLog = convertToLog(runTransform(buildSampledTrace({"a"}), "focus", {{"label", "job"}}));
    CHECK_THAT(traceLog, containsText("queue") && !containsText("heap") && !containsText("main") &&
                             !containsText("app") && !containsText("a.js"));
}

} // namespace orrery::test
