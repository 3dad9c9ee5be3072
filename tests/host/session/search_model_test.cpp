#include "session_fixture.hpp"

namespace orrery::test {

TEST_CASE("The search steps through matching nodes and then events, and totals the nodes") {
    SessionFixture fixture;
    fixture.openContent("trace.json", R"([{"ph":"X","name":"idle","pid":1,"tid":1,"ts":0,"dur":30},
{"ph":"X","name":"fetch","pid":1,"tid":1,"ts":30,"dur":10,"args":{"status":404}},
{"ph":"i","name":"retry","pid":1,"tid":1,"ts":6,"args":{"status":503}}])");
    SearchModel& search = fixture.session.getSearchModel();
    search.setHighlight({.text = "status"});
    fixture.waitUntilIdle();
    CHECK(search.formatMatchSummary() == "2 matches");
    CHECK(search.formatMatchTotal() == "10 µs (25%)");
    for (const char* expectedSummary : {"1 of 2", "2 of 2", "1 of 2"}) {
        fixture.runCommand("search.next");
        CHECK(search.formatMatchSummary() == expectedSummary);
    }
    search.setHighlight({});
    CHECK(search.formatMatchTotal().empty());
}

} // namespace orrery::test
