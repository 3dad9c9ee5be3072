#include "trace_text.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>

namespace orrery::test {
namespace {

std::string rewriteOneLabel(const std::string& label, const std::string& pattern, const std::string& replacement) {
    const Trace trace = loadContent(label + " 1\n", "folded");
    return formatTree(runTransform(trace, "relabel", {{"pattern", pattern}, {"replacement", replacement}}));
}

TEST_CASE("relabel replaces every match, with references to groups") {
    CHECK(rewriteOneLabel("a1b22", R"(\d+)", "") == "ab");
    CHECK(rewriteOneLabel("file:name", "(.*):(?<function>.*)", "${function}@$1 $$ $0") == "name@file $ file:name");
    CHECK(rewriteOneLabel("abc", ".*", "x") == "x");
    CHECK(rewriteOneLabel("äb", "x*", "-") == "-ä-b-");
    CHECK(rewriteOneLabel("ab", "(x)?b", "${1}0$") == "a0$");
    CHECK_THROWS_WITH(rewriteOneLabel("a", "(a)", "$2"), containsText("`pattern` has 1 capture group"));
    CHECK_THROWS_WITH(rewriteOneLabel("a", "", "b"), containsText("needs a `pattern`"));
}

TEST_CASE("relabel merges the siblings of a profile whose labels become equal") {
    const Trace trace = loadContent("main;f:1;g 1\nmain;h 8\nmain;f:2;g 2\nmain;f 4\n", "folded");
    CHECK(formatNodeValues(runTransform(trace, "relabel", {{"pattern", R"(:\d+)"}})) == "main=15 f=7 g=3 h=8");
}

TEST_CASE("relabel labels the nodes that have an attribute by its value") {
    const Trace trace =
        loadContent(R"([{"ph":"X","name":"Source","pid":1,"tid":1,"ts":0,"dur":9,"args":{"detail":"a.h"}},
                                        {"ph":"X","name":"Parse","pid":1,"tid":1,"ts":1,"dur":2}])");
    CHECK_THAT(formatTree(runTransform(trace, "relabel", {{"key", "detail"}})), containsText("a.h(Parse)"));
    CHECK_THROWS_WITH(runTransform(trace, "relabel", {{"key", "absent"}}),
                      containsText("no node has the attribute 'absent'"));
}

TEST_CASE("relabel keeps the frames of samples consistent with their nodes") {
    TraceBuilder builder;
    builder.setValues(ValueRule::Own, "samples");
    SampleBuilder& sampleBuilder = builder.getSampleBuilder();
    const CallSiteId main = sampleBuilder.getOrAddCallSite(noCallSite, sampleBuilder.getOrAddFrame({"main", "main.c"}));
    for (const char* function : {"parse1", "parse2"}) {
        const FrameId frame = sampleBuilder.getOrAddFrame({function, "parser.c"});
        sampleBuilder.addSample(sampleBuilder.getOrAddCallSite(main, frame), 1);
    }
    const Value::Map settings = GENERATE(Value::Map{{"pattern", R"(\d)"}}, Value::Map{{"key", "file"}});
    const Trace trace = runTransform(std::move(builder).finish({}), "relabel", settings);
    CHECK(trace.tree.size() == 2);
    const SampleSet& samples = *trace.samples;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        CHECK(samples.node[sample] == 1);
        CHECK(samples.frames[samples.callSites[samples.callSite[sample]].frame].label == trace.nodes.label[1]);
    }
}

} // namespace
} // namespace orrery::test
