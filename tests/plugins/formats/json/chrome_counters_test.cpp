#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/lanes_and_counters.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"
#include "trace_queries.hpp"

#include <cmath>

namespace orrery::test {

TEST_CASE("chrome: lanes are children of their process, and equal names get the pid or tid") {
    const Trace trace = loadContent(R"([
        {"name":"a","ph":"X","ts":0,"dur":1,"pid":1,"tid":10}, {"name":"b","ph":"X","ts":0,"dur":1,"pid":2,"tid":20},
        {"name":"load","ph":"b","id":1,"ts":0,"pid":1,"tid":10}, {"name":"load","ph":"e","id":1,"ts":5,"pid":1},
        {"name":"process_name","ph":"M","pid":1,"args":{"name":"app"}},
        {"name":"process_name","ph":"M","pid":2,"args":{"name":"app"}},
        {"name":"process_name","ph":"M","pid":3,"args":{"name":"unused"}},
        {"name":"process_sort_index","ph":"M","pid":2,"args":{"sort_index":-1}},
        {"name":"thread_name","ph":"M","pid":1,"tid":10,"args":{"name":"main"}},
        {"name":"thread_name","ph":"M","pid":2,"tid":20,"args":{"name":"main"}}])");
    CHECK(listLanePaths(trace) == Strings{"[app (2)]", "[app (2)] > app / main (20)", "[app (1)]",
                                          "[app (1)] > app / main (10)", "[app (1)] > app / async"});
}

TEST_CASE("chrome: each key of a counter event is a counter of its process") {
    const Trace trace = loadContent(R"([
        {"name":"pets","ph":"C","ts":2,"pid":1,"tid":5,"args":{"cats":"1.5","dogs":null}},
        {"name":"pets","ph":"C","ts":1,"pid":1,"tid":6,"args":{"cats":3,"dogs":-7,"mood":"calm"}},
        {"name":"pets","ph":"C","ts":1,"pid":2,"args":{"cats":9}},
        {"name":"queue","ph":"C","id":"0x1","ts":1,"pid":1,"args":{"value":4}},
        {"name":"queue","ph":"C","id2":{"local":2},"ts":1,"pid":1,"args":{"value":5}},
        {"name":"task","ph":"X","ts":0,"dur":9,"pid":1,"tid":5}])");
    CHECK(listCounters(trace) == Strings{"process 1: pets cats 1000=3 2000=1.5", "process 1: pets dogs 1000=-7",
                                         "process 1: queue[0x1] 1000=4", "process 1: queue[2] 1000=5",
                                         "process 2: pets cats 1000=9"});
    CHECK(formatTree(trace) == "process 1(thread 5(task))");
    CHECK(listProblems(trace) == Strings{"value_not_a_number 1"});
}

TEST_CASE("chrome: counters and samples follow the base time of their file") {
    const auto formatFile = [](const std::string& baseTime) {
        return R"({"traceEvents":[{"name":"task","ph":"X","ts":1,"dur":9,"pid":1,"tid":1},
            {"name":"heap","ph":"C","ts":2,"pid":1,"args":{"value":7}}],
            "stackFrames":{"1":{"name":"f"}},"samples":[{"ts":3,"tid":1,"sf":1}],"baseTimeNanoseconds":)" +
               baseTime + '}';
    };
    TempDirectory directory;
    const Trace trace = loadFiles({directory.write("a", formatFile("500")), directory.write("b", formatFile("100"))});
    CHECK(listCounters(trace) == Strings{"process 1 (a): heap 2400=7", "process 1 (b): heap 2000=7"});
    CHECK(trace.time.starts[findNodeByLabel(trace, "f")] == 3400);
}

TEST_CASE("chrome: a counter sample at time 0 among Unix times has no time") {
    const Trace trace = loadContent(R"([{"name":"task","ph":"X","ts":1700000000000000,"dur":9},
        {"name":"heap","ph":"C","ts":0,"args":{"value":1}},
        {"name":"heap","ph":"C","ts":1700000000000001,"args":{"value":2}}])");
    CHECK(listCounters(trace) == Strings{"process: heap 1700000000000001000=2"});
    CHECK(listProblems(trace) == Strings{"missing_time 1"});
}

TEST_CASE("chrome: CPU time comes from tdur, or from the tts of a B and E pair") {
    const Trace trace = loadContent(R"([
        {"ph":"E","ts":90,"tts":530}, {"name":"outer","ph":"B","ts":0,"tts":500},
        {"name":"complete","ph":"X","ts":10,"dur":20,"tts":505,"tdur":"7.5"},
        {"name":"invalid tdur","ph":"X","ts":31,"dur":5,"tdur":"n/a"},
        {"name":"no end tts","ph":"B","ts":40,"tts":515}, {"ph":"E","ts":50},
        {"name":"decreasing tts","ph":"B","ts":60,"tts":520}, {"ph":"E","ts":70,"tts":519}])");
    const auto getCpuTime = [&](const std::string& label) {
        return trace.nodes.cpuTime[findNodeByLabel(trace, label)];
    };
    CHECK(getCpuTime("outer") == 30'000);
    CHECK(getCpuTime("complete") == 7500);
    for (const char* label : {"invalid tdur", "no end tts", "decreasing tts"}) {
        CHECK(std::isnan(getCpuTime(label)));
    }
    CHECK(loadContent(R"([{"name":"a","ph":"X","ts":0,"dur":1}])").nodes.cpuTime.empty());
}

} // namespace orrery::test
