#include "support/catch.hpp"
#include "support/lanes_and_counters.hpp"
#include "support/plugins.hpp"
#include "trace_queries.hpp"

#include <orrery/model/lane_queries.hpp>

namespace orrery::test {

TEST_CASE("hand-written counter lines may be in any order, and fractions scale all times") {
    const Trace trace = loadContent(R"({"orrery":2,"unit":"ms"}
{"lane":"w","time":1}
{"orrery":"counter","name":"heap","time":2.5,"value":7}
{"orrery":"counter","name":"heap","time":1,"value":3,"unit":"bytes"}
{"orrery":"counter","name":"heap","time":1,"value":9,"lane":"w"}
{"orrery":"counter","name":"heap","time":3}
)");
    REQUIRE(trace.counters.size() == 2);
    CHECK(trace.timeUnit == "us");
    CHECK(trace.time.instants[0] == 1000);
    CHECK(trace.counters[0].unit == "bytes");
    CHECK(std::ranges::equal(trace.counters[0].times, std::vector<Time>{1000, 2500}));
    CHECK(std::ranges::equal(trace.counters[0].values, std::vector{3.0, 7.0}));
    CHECK(trace.counters[1].lane == 0);
    CHECK(listProblems(trace) == Strings{"bad_record 1"});
}

TEST_CASE("an undeclared parent lane is a container, and a lane with events is not") {
    const Trace trace = loadContent(R"({"orrery":"lane","lane":"w","parent":"host","kind":"container"}
{"lane":"w","time":1}
)");
    REQUIRE(listLanePaths(trace) == Strings{"[host]", "[host] > w"});
    CHECK(trace.lanes[0].parent == 1);
    CHECK(isEventLane(trace.lanes[0]));
    CHECK(trace.lanes[1].kind == LaneKind::Container);
}

TEST_CASE("a sample that refers to an undeclared stack or node is skipped") {
    const Trace trace = loadContent(R"({"node":0,"label":"f","value":1}
{"orrery":"frame","number":0,"label":"f"}
{"orrery":"stack","number":0,"frame":0}
{"orrery":"sample","stack":0,"node":0,"weight":1}
{"orrery":"sample","stack":1,"node":0,"weight":1}
{"orrery":"sample","stack":0,"node":1,"weight":1}
)");
    CHECK(listProblems(trace) == Strings{"bad_record 2"});
}

} // namespace orrery::test
