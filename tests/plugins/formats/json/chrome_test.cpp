#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"
#include "trace_queries.hpp"

namespace orrery::test {

TEST_CASE("chrome: slices nest by time, whatever their order in the file") {
    const Trace trace = loadContent(R"({"displayTimeUnit":"ms","stackFrames":{"1":{"name":"f"}},"traceEvents":[
        {"name":"scan","ph":"X","ts":1695835572943558.001,"dur":20,"pid":1,"tid":1,"cat":"io"},
        {"name":"read","ph":"X","ts":1695835572943558.001,"dur":40,"pid":1,"tid":"1","args":{"rows":3,"file":"a"}},
        {"ph":"E","ts":1695835572943658,"pid":1,"tid":1,"args":{"status":{"ok":true}}},
        {"name":"convert","ph":"B","ts":"1695835572943550","pid":1,"tid":1},
        {"name":"thread_name","ph":"M","pid":1,"tid":1,"args":{"name":"main"}},
        {"name":"thread_name","ph":"M","pid":1,"tid":2,"args":{"name":"idle"}},
        {}]})");
    CHECK(trace.format == "chrome");
    CHECK(formatTree(trace) == "process 1(main(convert(read(scan))))");
    CHECK(listLaneNames(trace) == Strings{"main"});
    CHECK(trace.time.starts[4] == 1'695'835'572'943'558'001);
    CHECK(trace.nodes.value[0] == 108'000);
    CHECK(getAttribute(trace, EventId::startOf(3), "rows") == "3");
    CHECK(getAttribute(trace, EventId::startOf(2), "status") == R"({"ok":true})");
    CHECK(trace.findColumn("category")->value(4) == Value("io"));
    CHECK(trace.findColumn("category")->value(3).isNull());
    CHECK(listProblems(trace).empty());
}

TEST_CASE("chrome: lanes are grouped by process and ordered by sort index") {
    const Trace trace = loadContent(R"([
        {"name":"a","ph":"X","ts":0,"dur":1,"pid":1,"tid":9}, {"name":"b","ph":"X","ts":0,"dur":1,"pid":"GPU","tid":1},
        {"name":"c","ph":"X","ts":0,"dur":1,"pid":1,"tid":8}, {"name":"d","ph":"i","ts":0,"pid":1,"tid":7},
        {"name":"thread_sort_index","ph":"M","pid":1,"tid":7,"args":{"sort_index":"5"}},
        {"name":"process_name","ph":"M","pid":1,"args":{"name":"app"}}])");
    CHECK(listLaneNames(trace) == Strings{"app / thread 8", "app / thread 9", "app / thread 7", "GPU / thread 1"});
    CHECK(trace.nodes.lane[findNodeByLabel(trace, "b")] == 3);
    CHECK(trace.instants.lane[0] == 2);
}

TEST_CASE("chrome: asynchronous slices nest by category, scope and id") {
    const Trace trace = loadContent(R"([
        {"name":"load","ph":"b","cat":"net","id":1,"ts":0,"pid":1,"tid":1},
        {"name":"dns","ph":"b","cat":"net","id":1,"ts":1,"pid":2,"tid":5},
        {"name":"other","ph":"b","cat":"net","id2":{"local":1},"ts":2,"pid":1,"tid":1},
        {"name":"other","ph":"e","cat":"net","id2":{"local":1},"ts":3,"pid":2,"tid":1},
        {"name":"other","ph":"e","cat":"net","id2":{"local":1},"ts":4,"pid":1,"tid":2},
        {"name":"dns","ph":"e","cat":"net","id":1,"ts":5,"pid":1,"tid":1},
        {"name":"load","ph":"e","cat":"net","id2":{"global":1},"ts":9,"pid":1,"tid":2}])");
    CHECK_THAT(formatTree(trace), containsText("process 1(async: net(load(dns) other))"));
    CHECK(trace.nodes.value[findNodeByLabel(trace, "other")] == 2000);
    CHECK(trace.lanes[0].concurrent);
    CHECK(listProblems(trace) == Strings{"unmatched_end 1"});
}

TEST_CASE("chrome: flows become messages between the slices that they bind to") {
    const Trace trace = loadContent(R"([
        {"name":"post","ph":"s","id":1,"ts":1,"pid":1,"tid":1}, {"name":"post","ph":"t","id":1,"ts":12,"pid":1,"tid":2},
        {"name":"post","ph":"f","id":1,"ts":13,"pid":1,"tid":2},
        {"name":"post","ph":"s","id":1,"ts":22,"pid":1,"tid":2},
        {"name":"post","ph":"f","id":1,"ts":23,"pid":1,"tid":1,"bp":"e"},
        {"name":"post","ph":"f","id":2,"ts":23,"pid":1,"tid":1,"bp":"e"},
        {"name":"a","ph":"X","ts":0,"dur":30,"pid":1,"tid":1,"bind_id":"0x1","flow_out":true},
        {"name":"b","ph":"X","ts":10,"dur":5,"pid":1,"tid":2}, {"name":"c","ph":"X","ts":20,"dur":5,"pid":1,"tid":2},
        {"name":"d","ph":"X","ts":40,"dur":5,"pid":1,"tid":2,"bind_id":"0x1","flow_in":true}])");
    CHECK(listMessagesByNode(trace) == Strings{"a>b", "a>d", "b>c", "c>a"});
    CHECK(listProblems(trace) == Strings{"unmatched_receive 1"});
}

TEST_CASE("chrome: processes and complete flows are local to each file") {
    const auto makeTraceJson = [](const std::string& name, const std::string& crossFilePhase) {
        return R"([{"name":")" + name + R"(","ph":"X","ts":0,"dur":9,"pid":1,"tid":1},
            {"ph":"s","id":1,"ts":1,"pid":1,"tid":1}, {"ph":"f","bp":"e","id":1,"ts":5,"pid":1,"tid":1},
            {"ph":")" +
               crossFilePhase + R"(","bp":"e","id":2,"ts":6,"pid":1,"tid":1}])";
    };
    TempDirectory directory;
    const Trace trace = loadFiles(
        {directory.write("0.json", makeTraceJson("x", "s")), directory.write("1.json", makeTraceJson("y", "f"))});
    CHECK_THAT(formatTree(trace), containsText("(process 1 (0.json)(thread 1(x)) process 1 (1.json)(thread 1(y)))"));
    CHECK(listMessagesByNode(trace) == Strings{"x>x", "x>y", "y>y"});
}

TEST_CASE("chrome: every skipped or repaired record is reported") {
    const Trace trace = loadContent(R"([
        {"name":"never ends","ph":"B","ts":0}, {"name":"no dur","ph":"X","ts":1}, {"name":"no ts","ph":"X","dur":1},
        {"name":"memory","ph":"v","ts":2,"args":{"bytes":1}}, {"name":"odd","ph":"?","ts":2},
        {"name":"a","ph":"X","ts":0,"dur":5,"tid":2}, {"name":"b","ph":"X","ts":3,"dur":5,"tid":2},
        {"name":"cut","ph":"X","ts":)");
    CHECK(formatTree(trace) == "process(thread(never ends(no dur)) thread 2(a b))");
    CHECK(listProblems(trace) ==
          Strings{"cut_short 1", "missing_time 1", "overlapping_slice 1", "unclosed_slice 2", "unknown_phase 1"});
    CHECK(hasWarning(trace));
    CHECK(trace.notes.back().text == "Not shown: 1 memory dump.");
}

TEST_CASE("chrome: events may be given as JSON Lines") {
    CHECK(formatTree(loadContent("{\"name\":\"a\",\"ph\":\"B\",\"ts\":0}\n{\"ph\":\"E\",\"ts\":1}\n")) ==
          "process(thread(a))");
}

TEST_CASE("chrome: invalid input is rejected with its location") {
    CHECK_THROWS_WITH(loadContent("[\n{\"ph\":\"X\",\"ts\":\"soon\"}]"),
                      containsText("input:2: 'ts' should be a number"));
    CHECK_THROWS_WITH(loadContent("{\"traceEvents\":[\n\n7]}"), containsText("input:3: this should be an object"));
    CHECK_THROWS_WITH(loadContent(R"({"traceEvents":[]})"), containsText("empty trace: 0 nodes and 0 events"));
}

TEST_CASE("chrome: the Total slices of clang add no time") {
    const Trace trace = loadContent(R"([{"name":"Source","ph":"X","ts":1,"dur":9,"pid":1,"tid":1},
        {"name":"Total Source","ph":"X","ts":0,"dur":9,"pid":1,"tid":2,"args":{"count":1,"avg ms":0}}])");
    CHECK(formatTree(trace) == "process 1(thread 1(Source) Total Source(Total Source))");
    CHECK(trace.nodes.value[0] == 9000);
    CHECK(
        lookupValue(lookupValue(runTransform(trace, "critical-path").details, "critical_path").map(), "work").real() ==
        9000);
}

} // namespace orrery::test
