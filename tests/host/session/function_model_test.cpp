#include "session/panes/function_model.hpp"

#include "pane_samples.hpp"

namespace orrery::test {

TEST_CASE("The function pane lists the callers and callees of the selection, and moves to them") {
    SessionFixture fixture;
    FunctionModel model(fixture.session);
    fixture.openContent("p.folded", smallProfile);
    fixture.session.getSelectionModel().select({.node = findFirstNode(fixture, "lex")});
    syncUntilIdle(fixture, model);
    CHECK(model.getTitle() == "lex");
    CHECK(formatRows(*model.getCallers()) == "|parse|1|30 samples|85.7%\n|emit|1|5 samples|14.3%\n");
    CHECK(model.getCallees()->size() == 0);
    CHECK(model.getBins().empty());

    model.getCallers()->activateRow(1);
    syncUntilIdle(fixture, model);
    CHECK(model.getTitle() == "emit");
    CHECK(formatRows(*model.getCallees()) == "|write|1|35 samples|87.5%\n|lex|1|5 samples|12.5%\n");
}

TEST_CASE("The histogram follows the scope, and a bin selects its longest node") {
    SessionFixture fixture;
    FunctionModel model(fixture.session);
    fixture.openContent("trace.json", taskTrace);
    fixture.session.getSelectionModel().selectLabel("parse");
    syncUntilIdle(fixture, model);
    CHECK_THAT(model.getSummary(), containsText("3 nodes") && containsText("max 20 ms"));
    REQUIRE(model.getBins().size() == 5);
    CHECK(model.getBins().front().description == "1 ms to 2 ms: 1 node");
    model.selectBin(1);
    CHECK(fixture.session.getSelectionModel().getSelectedNode() == noNode);
    model.selectBin(4);
    CHECK(fixture.session.getSelectionModel().getSelectedNode() == findFirstNode(fixture, "parse"));

    selectMilliseconds(fixture, 50, 100);
    syncUntilIdle(fixture, model);
    CHECK(model.getBins().size() == 1);
    CHECK(formatRows(*model.getCallers()) == "|draw|1|1 ms|100%\n");
    selectMilliseconds(fixture, 150, 250);
    syncUntilIdle(fixture, model);
    CHECK(model.getSummary() == "No calls in this scope.");
}

} // namespace orrery::test
