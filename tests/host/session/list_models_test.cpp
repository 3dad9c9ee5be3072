#include "session/panes/inspector/inspector_model.hpp"
#include "session/panes/outline_model.hpp"
#include "session/panes/pane_models.hpp"
#include "session/panes/table_model.hpp"
#include "session_fixture.hpp"

#include <random>
#include <set>

using namespace orrery;
using namespace orrery::test;

namespace {

/// Returns a CSV table of ids and parents for `nodeCount` nodes.
template <typename GetParent> std::string buildTreeCsv(NodeId nodeCount, GetParent getParent) {
    std::string text = "id,parent\n0,\n";
    for (NodeId node = 1; node < nodeCount; ++node) {
        text += std::to_string(node) + ',' + std::to_string(getParent(node)) + '\n';
    }
    return text;
}

} // namespace

TEST_CASE("The outline and the view share the selection") {
    SessionFixture fixture;
    OutlineModel outline(fixture.session);
    fixture.openContent("p.folded", smallProfile);
    fixture.session.getSelectionModel().select({.node = 5});
    outline.sync();
    CHECK_THAT(formatRows(outline), containsText("|main|0|80|80%\n|parse|10|40|40%\n|emit|0|40|40%\n|write|35|35|35%\n"
                                                 "|lex|5|5|5%\n|idle|20|20|20%\n"));
    CHECK(outline.getCurrentIndex() == 4U);
    outline.toggleRow(2);
    CHECK(outline.getCurrentIndex() == 5U);
    outline.selectRow(3, 0, false);
    CHECK(fixture.session.getSelectionModel().getSelectedNode() == 3);
}

TEST_CASE("The outline's rows are the nodes whose ancestors are all expanded") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    SessionFixture fixture;
    OutlineModel outline(fixture.session);
    fixture.openContent("tree.csv", buildTreeCsv(120, [&](NodeId node) { return random() % node; }));
    outline.sync();
    outline.sortByColumn(0);
    const Tree& tree = fixture.session.getTrace()->tree;
    std::set<NodeId> expanded{0};
    for (int iteration = 0; iteration < 60; ++iteration) {
        const std::size_t index = 1 + (random() % (outline.size() - 1));
        if (const NodeId node = outline.getNodeAtRow(index); expanded.erase(node) == 0) {
            expanded.insert(node);
        }
        outline.toggleRow(index);
        std::vector<NodeId> expected;
        for (NodeId node = 0; node < tree.size();
             node = expanded.contains(node) ? node + 1 : tree.getSubtreeEnd(node)) {
            expected.push_back(node);
        }
        std::vector<NodeId> actual(outline.size());
        for (std::size_t row = 0; row < actual.size(); ++row) {
            actual[row] = outline.getNodeAtRow(row);
        }
        REQUIRE(actual == expected);
    }
}

TEST_CASE("The outline reaches the end of a long chain without expanding all of it") {
    SessionFixture fixture;
    OutlineModel outline(fixture.session);
    fixture.openContent("chain.csv", buildTreeCsv(20'000, [](NodeId node) { return node - 1; }));
    fixture.session.getSelectionModel().select({.node = 19'999});
    outline.sync();
    CHECK(outline.size() < 1000);
    CHECK(outline.getNodeAtRow(outline.getCurrentIndex().value_or(0)) == 19'999);
}

TEST_CASE("Statistics sort by any column, and a row highlights its nodes") {
    SessionFixture fixture;
    TableModel statistics(fixture.session, TableModel::Kind::Statistics);
    fixture.openContent("p.folded", smallProfile);
    const auto joinLabels = [&] {
        fixture.waitUntilIdle(&statistics);
        std::string text;
        for (std::size_t index = 0; index < statistics.size(); ++index) {
            text += statistics.getRow(index).cells.front() + ' ';
        }
        return text;
    };
    CHECK(joinLabels() == "lex write idle parse main emit ");
    statistics.sortByColumn(0);
    CHECK(joinLabels() == "emit idle lex main parse write ");
    statistics.sortByColumn(0);
    CHECK(joinLabels() == "write parse main lex idle emit ");
    statistics.selectRow(3, 0, false);
    fixture.waitUntilIdle();
    const Column<NodeId> matches = fixture.session.getSearchModel().getMatches().nodes;
    CHECK(std::vector(matches.begin(), matches.end()) == std::vector<NodeId>{3, 6});
}

TEST_CASE("A deadlock shows its table, whose rows select the blocked processes") {
    SessionFixture fixture;
    TableModel tables(fixture.session, TableModel::Kind::Others);
    SuspendedListModel suspended(fixture.session);
    ProblemListModel problems(fixture.session);
    fixture.openPath(getExamplePath("deadlock.st"));
    tables.selectTable(fixture.session.takeTableToShow());
    fixture.waitUntilIdle(&tables);
    CHECK(tables.getCurrentTableName() == "deadlock-causes");
    tables.selectTable("deadlock");
    fixture.waitUntilIdle(&tables);
    // Five clerks, and the process that waits for the last of them.
    REQUIRE(tables.size() == 6);
    std::multiset<std::string> blockedLabels;
    for (std::size_t index = 0; index < tables.size(); ++index) {
        tables.selectRow(index, 1, false);
        blockedLabels.insert(fixture.getSelectedLabel());
    }
    CHECK(blockedLabels.count("clerk/2") == 5);
    CHECK(blockedLabels.count("finish/2") == 1);

    suspended.sync();
    CHECK(suspended.size() == 6);
    CHECK_THAT(formatRows(suspended), containsText("|finish(Last,Outcome)|Last|"));
    fixture.runCommand("replay.start");
    suspended.sync();
    CHECK(suspended.size() == 0);
    problems.sync();
    CHECK_THAT(formatRows(problems), containsText("Deadlock"));
}

TEST_CASE("The inspector describes the trace, or the selection") {
    SessionFixture fixture;
    InspectorModel inspector(fixture.session);
    fixture.openContent("p.folded", smallProfile);
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(formatRows(inspector), containsText("|nodes|8\n|leaves|4\n|height|3\n|total|100 samples\n"));

    fixture.session.getSelectionModel().select({.node = 2});
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(formatRows(inspector), containsText("|parse\n|total|40 samples  (40%)\n|self|10 samples  (10%)\n"));
    CHECK_THAT(formatRows(inspector), containsText("|Path\n|depth 1|main\n"));
    inspector.selectRow(inspector.size() - 2, 0, false);
    CHECK(fixture.getSelectedLabel() == "main");

    fixture.session.getSelectionModel().select({});
    fixture.dialogPaths = {fixture.directory.write("q.folded", "a;b 7\n")};
    fixture.runCommand("compare.side-by-side");
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(formatRows(inspector), containsText("|total|100 samples|7 samples\n"));
}

TEST_CASE("Selecting two groups shows their relation and its causal chain") {
    SessionFixture fixture;
    InspectorModel inspector(fixture.session);
    fixture.openContent("log.jsonl", threeGroupLog);
    fixture.session.getSelectionModel().select({.groups = {1}});
    fixture.session.getSelectionModel().select({.groups = {0}}, true);
    fixture.waitUntilIdle(&inspector);
    CHECK(inspector.getRow(0).cells.front() == "A precedes B");
    CHECK(fixture.session.getViewport().getRenderState().emphasizedMessages ==
          std::vector<Message>{{EventId::instant(0), EventId::instant(3)}});

    fixture.session.getSelectionModel().select({.groups = {2}}, true);
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(inspector.getRow(0).cells.front(), containsText("parallels"));
    CHECK(fixture.session.getViewport().getRenderState().emphasizedMessages.empty());
}

TEST_CASE("Problems are listed with their count and location") {
    SessionFixture fixture;
    ProblemListModel problems(fixture.session);
    fixture.openContent("run.jsonl", R"({"kind":"spawn","node":1}
{"kind":"spawn","node":2,"parent":7}
)");
    problems.sync();
    CHECK_THAT(formatRows(problems), containsText("|1 ×|") && containsText("run.jsonl:2"));
    CHECK_THAT(formatProblemSummary(*fixture.session.getTrace()), containsText("× 1"));
}
