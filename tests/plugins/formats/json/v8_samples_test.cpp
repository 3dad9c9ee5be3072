#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/lanes_and_counters.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"
#include "trace_queries.hpp"

#include <orrery/model/samples.hpp>

#include <fmt/format.h>

#include <random>

namespace orrery::test {
namespace {

/// The ids 1 to 4 are (root), f, g (called from f) and (idle).
constexpr std::string_view chunkNodes = R"json("nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},
    {"id":2,"parent":1,"callFrame":{"functionName":"f","url":"app.js","lineNumber":4}},
    {"id":3,"parent":2,"callFrame":{"functionName":"g"}},{"id":4,"parent":1,"callFrame":{"functionName":"(idle)"}}])json";

/// The profile starts on thread 1.
std::string formatProfileEvent(int pid, int time) {
    return fmt::format(R"({{"name":"Profile","ph":"P","id":"0x1","pid":{},"tid":1,"ts":{},)"
                       R"("args":{{"data":{{"startTime":999999}}}}}},)",
                       pid, time);
}

/// The chunk is on thread 2. `profile` and `data` are the members of cpuProfile and of the object around it.
std::string formatChunkEvent(int pid, int time, const std::string& profile, const std::string& data) {
    return fmt::format(R"({{"name":"ProfileChunk","ph":"P","id":"0x1","pid":{},"tid":2,"ts":{},)"
                       R"("args":{{"data":{{"cpuProfile":{{{}}},{}}}}}}},)",
                       pid, time, profile, data);
}

std::string formatFirstChunkEvent(int pid, int time, const std::string& samples, const std::string& data) {
    return formatChunkEvent(pid, time, std::string(chunkNodes) + R"(,"samples":)" + samples, data);
}

Trace loadEventsBesideSlice(const std::string& events) {
    return loadContent('[' + events + R"({"name":"task","ph":"X","ts":0,"dur":1000,"pid":1,"tid":1}])");
}

/// Returns "label@start-end", in microseconds, for each frame of a flame chart.
Strings listSampledSlices(const Trace& trace) {
    Strings entries;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (trace.hasFlag(node, NodeFlag::sampled) && !trace.hasFlag(node, NodeFlag::synthetic)) {
            entries.push_back(fmt::format("{}@{}-{}", trace.getLabel(node), trace.time.starts[node] / 1000,
                                          trace.time.ends[node] / 1000));
        }
    }
    return entries;
}

const StackFrame& getLeafFrame(const SampleSet& samples, std::size_t sample) {
    return samples.frames[samples.callSites[samples.callSite[sample]].frame];
}

} // namespace

TEST_CASE("chrome: profile chunks are a flame chart under the thread of the Profile event") {
    // The samples are at 110 (f), 140 (idle), 130 (g) and 160 (g).
    const Trace trace = loadEventsBesideSlice(
        formatChunkEvent(1, 190, "", R"("endTime":999999)") +
        formatChunkEvent(1, 170, R"("samples":[3,3])", R"("timeDeltas":[-10,30])") + formatProfileEvent(1, 100) +
        formatFirstChunkEvent(1, 150, "[2,4]", R"("timeDeltas":[10,30],"lines":[7,0])"));
    CHECK(listSampledSlices(trace) == Strings{"f@110-140", "g@130-140", "f@160-190", "g@160-190"});
    CHECK(listLanePaths(trace) ==
          Strings{"[process 1]", "[process 1] > thread 1", "[process 1] > thread 1 > thread 1 / samples"});
    CHECK(trace.nodes.value[0] == 1'000'000);
    REQUIRE(trace.samples->size() == 4);
    CHECK(getLeafFrame(*trace.samples, 0).functionLine == 5);
    CHECK(getLeafFrame(*trace.samples, 0).line == 7);
    CHECK(listProblems(trace).empty());
}

TEST_CASE("chrome: profile ids are local to a process, and may be reused") {
    const std::string timeDeltas = R"("timeDeltas":[1,1])";
    const Trace trace = loadEventsBesideSlice(
        formatProfileEvent(1, 100) + formatProfileEvent(2, 200) + formatProfileEvent(1, 500) +
        formatFirstChunkEvent(1, 300, "[2,2]", timeDeltas) + formatFirstChunkEvent(2, 300, "[2,4]", timeDeltas) +
        formatFirstChunkEvent(1, 600, "[2,2]", timeDeltas));
    CHECK(listSampledSlices(trace) == Strings{"f@101-102", "f@501-502", "f@201-202"});
    CHECK(listProblems(trace).empty());
}

TEST_CASE("chrome: duplicate, invalid and unmatched profile chunks are counted") {
    const std::string start = formatProfileEvent(1, 100);
    const std::string chunk = formatFirstChunkEvent(1, 150, "[2,9,2]", R"("timeDeltas":[10,10,10])");
    const Trace trace = loadEventsBesideSlice(start + chunk + start + chunk +
                                              formatChunkEvent(1, 160, R"("samples":[2,2])", R"("timeDeltas":[1])") +
                                              formatFirstChunkEvent(2, 150, "[2]", R"("timeDeltas":[1])"));
    CHECK(listSampledSlices(trace) == Strings{"f@110-120", "f@130-130"});
    CHECK(listProblems(trace) ==
          Strings{"bad_record 1", "duplicate_record 1", "missing_node 1", "unmatched_profile_chunk 1"});
}

TEST_CASE("chrome: a CpuProfile event becomes samples instead of an attribute") {
    const Trace trace = loadEventsBesideSlice(
        R"({"name":"CpuProfile","ph":"I","pid":1,"tid":1,"ts":900,"args":{"data":{"cpuProfile":{)" +
        std::string(chunkNodes) + R"(,"startTime":100,"endTime":150,"samples":[3,2],"timeDeltas":[10,10]}}}},)");
    CHECK(listSampledSlices(trace) == Strings{"f@110-150", "g@110-120"});
    CHECK(trace.instants.kind.empty());
}

TEST_CASE("chrome: samples survive the removal of duplicate slices") {
    const Trace trace = loadEventsBesideSlice(R"({"name":"task","ph":"X","ts":0,"dur":1000,"pid":1,"tid":1},)" +
                                              formatProfileEvent(1, 100) +
                                              formatFirstChunkEvent(1, 150, "[3,3]", R"("timeDeltas":[10,10])"));
    CHECK(formatTree(trace) == "process 1(thread 1(task (samples)(f(g))))");
    CHECK(trace.nodes.value[0] == 1'000'000);
    CHECK(trace.samples->node[0] == findNodeByLabel(trace, "g"));
}

TEST_CASE("chrome: samples refer to stackFrames, with or without slices") {
    const std::string members = R"("stackFrames":{"b":{"name":"g","parent":"a"},"a":{"name":"f"}},
        "samples":[{"ts":"10","tid":"7","sf":"b","weight":"2"},{"ts":20,"tid":7,"sf":"a"},{"tid":7,"sf":"a"}],)";
    const Trace profile = loadContent('{' + members + R"("traceEvents":[]})");
    CHECK(formatTree(profile) == "process(thread 7(f(g)))");
    CHECK(profile.nodes.value[0] == 3);
    CHECK(listProblems(profile) == Strings{"missing_time 1"});

    const Trace trace = loadContent('{' + members + R"("traceEvents":[{"name":"task","ph":"X","ts":0,"dur":50,"pid":3,
        "tid":7},{"name":"cycles","ph":"P","ts":30,"pid":3,"tid":7,"sf":"a"}]})");
    CHECK(formatTree(trace) == "process 3(thread 7(task (samples)(f(g))))");
    CHECK(listSampledSlices(trace) == Strings{"f@10-30", "g@10-20"});
}

TEST_CASE("chrome: samples without slices load beside instants and counters") {
    const Trace trace = loadContent(
        '[' + formatProfileEvent(1, 100) + formatFirstChunkEvent(1, 150, "[3,2]", R"("timeDeltas":[10,10])") +
        R"({"name":"TracingStarted","ph":"I","ts":99,"pid":1,"tid":1},{"ph":"C","ts":99,"pid":1,"args":{"heap":1}}])");
    CHECK(formatTree(trace) == "process 1(thread 1((root)(f(g))))");
    CHECK(trace.nodes.value[0] == 2);
    CHECK(listCounters(trace) == Strings{"process 1: heap 99000=1"});
}

TEST_CASE("cpuprofile: samples have times, files and line hits") {
    const Trace trace = loadContent(R"json({"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]},
        {"id":2,"callFrame":{"functionName":"f","url":"file:///my%20app/100%/a.js","lineNumber":0},"hitCount":4,
         "positionTicks":[{"line":2,"ticks":3},{"line":9,"ticks":1}]},
        {"id":3,"callFrame":{"functionName":"f","url":"file:///C:/b.js","lineNumber":6}}],
        "samples":[3,2],"timeDeltas":[20,-5.5],"startTime":1000,"endTime":1100})json");
    CHECK(formatTree(trace) == "(root)(f (a.js) f (b.js))");
    const SampleSet& samples = *trace.samples;
    CHECK(trace.timeUnit == "ns");
    CHECK(std::vector(samples.time.begin(), samples.time.end()) == std::vector<Time>{1'014'500, 1'020'000});
    CHECK(samples.endTime[1] == 1'100'000);
    CHECK(trace.strings[getLeafFrame(samples, 0).file] == "/my app/100%/a.js");
    CHECK(trace.strings[getLeafFrame(samples, 1).file] == "C:/b.js");
    REQUIRE(samples.lineFractions.size() == 2);
    CHECK(samples.lineFractions[0].line == 2);
    CHECK(samples.lineFractions[0].fraction == 0.75);
}

TEST_CASE("cpuprofile: each of several profiles has a lane") {
    const std::string profile = '{' + std::string(chunkNodes) + R"(,"samples":[2,3],"timeDeltas":[0,10],"endTime":30})";
    TempDirectory directory;
    const Trace trace = loadFiles({directory.write("main", profile), directory.write("worker", profile)});
    CHECK(listLanePaths(trace) == Strings{"main", "worker"});
    CHECK(std::vector(trace.samples->endTime.begin(), trace.samples->endTime.end()) ==
          std::vector<Time>{10'000, 30'000, 10'000, 30'000});
}

TEST_CASE("cpuprofile: random parent ids lose no node and no sample") {
    constexpr std::uint32_t nodeCount = 12;
    for (std::uint32_t seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Strings nodes;
        Strings sampleIds;
        std::vector<std::uint32_t> parentIds;
        for (std::uint32_t id = 0; id < nodeCount; ++id) {
            parentIds.push_back(static_cast<std::uint32_t>(random() % (nodeCount + 1)));
            nodes.push_back(
                fmt::format(R"({{"id":{0},"parent":{1},"callFrame":{{"functionName":"{0}"}}}})", id, parentIds.back()));
            sampleIds.push_back(std::to_string(id));
        }
        const Trace trace = loadContent(
            fmt::format(R"({{"nodes":[{}],"samples":[{}]}})", fmt::join(nodes, ","), fmt::join(sampleIds, ",")));
        CHECK(trace.nodes.value[0] == nodeCount);
        std::uint64_t unlinkedCount = 0;
        for (std::uint32_t id = 0; id < nodeCount; ++id) {
            const NodeId parent = trace.tree.parent(findNodeByLabel(trace, std::to_string(id)));
            unlinkedCount += parent != noNode && trace.getLabel(parent) == std::to_string(parentIds[id]) ? 0 : 1;
        }
        CHECK(unlinkedCount == getProblemCount(trace, "parent_cycle") + getProblemCount(trace, "missing_parent"));
    }
}

} // namespace orrery::test
