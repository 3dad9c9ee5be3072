#include "pane_samples.hpp"
#include "session/panes/banner_model.hpp"
#include "session/panes/inspector/inspector_model.hpp"
#include "session/panes/outline_model.hpp"
#include "session/panes/pane_models.hpp"
#include "session/panes/source_model.hpp"
#include "session/panes/table_model.hpp"

namespace orrery::test {
namespace {

/// show waits for Value, which is bound a few ticks later. Then it waits for Lost, which forget never binds.
constexpr const char* lostBindingProgram = R"(main :- relay(Value), show(Value, Lost), forget(Lost).
relay(Out) :- produce(Out).
produce(Out) :- Out := 42.
show(42, Other) :- consume(Other).
consume(1).
forget(_).
)";

struct DebuggingFixture {
    SessionFixture fixture;
    Session& session = fixture.session;

    DebuggingFixture() { fixture.openContent("lost.st", lostBindingProgram); }

    void searchText(const std::string& text) {
        session.getSearchModel().setHighlight({Highlight::Mode::Text, text});
        fixture.waitUntilIdle();
    }
    /// Returns the labels of the highlighted nodes, each followed by a space.
    std::string formatMatchLabels() {
        fixture.waitUntilIdle();
        std::string text;
        for (const NodeId node : session.getSearchModel().getMatches().nodes) {
            text += std::string(session.getTrace()->getLabel(node)) + ' ';
        }
        return text;
    }
    std::string formatSyncedRows(ListModel& model) {
        fixture.waitUntilIdle(&model);
        return formatRows(model);
    }
    std::vector<Command> loadLinks(BannerModel& banner) {
        banner.sync();
        fixture.waitUntilIdle();
        return banner.buildLinks();
    }
    void insertTransform(const StageConfig& transform) {
        session.getPipeline().editView([&](View& view) { view.transforms.push_back(transform); });
        fixture.waitUntilIdle();
        REQUIRE(session.getPipeline().getError().empty());
    }
};

} // namespace

TEST_CASE_METHOD(DebuggingFixture, "The source pane shows the rule of a process, and a line highlights its processes") {
    SourceModel model(session);
    session.getSelectionModel().select({.node = findFirstNode(fixture, "produce/1")});
    syncUntilIdle(fixture, model);
    CHECK(model.getListing().targetRow == 2U);
    const auto getWaitingText = [&](std::size_t row) {
        const std::vector<SourceListing::LineCost>& costs = model.getListing().costs;
        const auto cost = std::ranges::find(costs, row, &SourceListing::LineCost::row);
        REQUIRE(cost != costs.end());
        return cost->waitingText;
    };
    CHECK(getWaitingText(2).empty());
    CHECK_THAT(getWaitingText(3), containsText("ticks"));

    model.highlightRow(2);
    CHECK(formatMatchLabels() == "produce/1 :=/2 ");
    model.highlightRow(4);
    CHECK(formatMatchLabels().empty());
}

TEST_CASE_METHOD(DebuggingFixture, "The banner links to the cells of a note's row, also after a transform") {
    if (GENERATE(false, true)) {
        insertTransform({"filter", {{"label", "relay/1"}, {"exclude", true}}});
    }
    BannerModel banner(session, fixture);
    const std::vector<Command> links = loadLinks(banner);
    CHECK(getCommand(links, "banner.source").title == "Open lost.st:6");
    getCommand(links, "banner.node").run();
    CHECK(fixture.getSelectedLabel() == "forget/1");
    getCommand(links, "banner.variable").run();
    CHECK_THAT(formatMatchLabels(), containsText("consume/1") && containsText("forget/1"));
    getCommand(links, "banner.table.deadlock").run();
    CHECK(session.takeTableToShow() == "deadlock");

    getCommand(links, "banner.dismiss").run();
    fixture.runCommand("view.logical-time");
    banner.sync();
    CHECK_THAT(banner.formatText(), !containsText("Lost"));
    fixture.runCommand("file.reload");
    banner.sync();
    CHECK_THAT(banner.formatText(), containsText("Lost"));
}

TEST_CASE_METHOD(DebuggingFixture, "A suggestion in the banner adds its transform") {
    fixture.openPath(getExamplePath("two_processes.jsonl"), {.transforms = {{"synchronize"}}});
    BannerModel banner(session, fixture);
    getCommand(loadLinks(banner), "banner.suggestion.1").run();
    fixture.waitUntilIdle();
    CHECK(session.getPipeline().getError().empty());
    CHECK(session.getView().resolvedView.transforms.front().name == "perspective");
    CHECK(findCommand(loadLinks(banner), "banner.suggestion.1") == nullptr);
}

TEST_CASE_METHOD(DebuggingFixture, "The inspector links to the variables of a node, and lists their uses") {
    InspectorModel inspector(session);
    session.getSelectionModel().select({.node = findFirstNode(fixture, "show/2")});
    CHECK_THAT(formatSyncedRows(inspector),
               containsText("|Variables\n|Value|42\n|Lost|unbound\n") && !containsText("priority"));
    inspector.selectRow(findRowIndex(inspector, "Value"), 0, false);
    CHECK_THAT(formatSyncedRows(inspector),
               containsText("|Variable Value\n|value|42\n") && containsText("|created by main") &&
                   containsText("|passed to produce(42)") && containsText("|awaited by show(42,Lost)") &&
                   containsText("|bound by "));
    CHECK(formatMatchLabels() == "main/0 relay/1 produce/1 :=/2 show/2 ");
    inspector.selectRow(2, 0, false);
    CHECK(fixture.getSelectedLabel() == "main/0");
    CHECK(formatSyncedRows(inspector).starts_with("|Variable Value\n"));
}

TEST_CASE_METHOD(DebuggingFixture, "A search for its exact name, or a table cell, selects a variable") {
    searchText("Lost");
    CHECK(session.getSearchModel().getMatches().variableName == "Lost");
    searchText("Los");
    CHECK(session.getSearchModel().getMatches().variableName.empty());

    TableModel table(session, TableModel::Kind::Others);
    table.sync();
    table.selectTable("deadlock-causes");
    fixture.waitUntilIdle(&table);
    table.selectRow(0, findColumnIndex(table, "variable"), false);
    fixture.waitUntilIdle();
    CHECK(session.getSearchModel().getMatches().variableName == "Lost");
}

TEST_CASE_METHOD(DebuggingFixture, "The replay shows arguments as they were") {
    if (GENERATE(false, true)) {
        fixture.runCommand("view.logical-time");
    }
    InspectorModel inspector(session);
    OutlineModel outline(session);
    SuspendedListModel suspendedList(session);
    const NodeId node = findFirstNode(fixture, "show/2");
    session.getSelectionModel().select({.node = node});
    CHECK_THAT(formatSyncedRows(inspector), containsText("|call|show(42,Lost)"));

    fixture.runCommand("replay.next-suspension");
    CHECK(fixture.getSelectedLabel() == "show/2");
    CHECK_THAT(formatSyncedRows(inspector), containsText("|call|show(Value,Lost)") && containsText("|Value|unbound"));
    CHECK_THAT(formatSyncedRows(outline), containsText("|show(Value,Lost)|"));
    CHECK_THAT(formatSyncedRows(suspendedList), containsText("|show(Value,Lost)|Value|"));
    const DrawList& drawList = session.getViewport().getDrawList();
    CHECK(drawList.getLabel({.node = node}) == "show(Value,Lost)");
    CHECK(session.getView().composer.describeMark(drawList, drawList.scene.findMark(node)).front() ==
          "show(Value,Lost)");

    fixture.runCommand("replay.end");
    CHECK_THAT(formatSyncedRows(inspector), containsText("|call|show(42,Lost)") && containsText("|Path\n"));
}

TEST_CASE_METHOD(DebuggingFixture, "The replay runs to each suspension in both directions") {
    const auto runAndGetLabel = [&](std::string_view commandId) {
        fixture.runCommand(commandId);
        return fixture.getSelectedLabel();
    };
    CHECK(runAndGetLabel("replay.next-suspension") == "show/2");
    CHECK_THAT(session.getStatusMessage(), containsText("suspension of show(Value,Lost), which waits for Value"));
    CHECK(runAndGetLabel("replay.next-suspension") == "consume/1");
    const Time time = session.getReplay().getPlayback().getTime();
    CHECK(runAndGetLabel("replay.next-suspension") == "consume/1");
    CHECK(session.getStatusMessage() == "No later suspension");
    CHECK(session.getReplay().getPlayback().getTime() == time);
    CHECK(runAndGetLabel("replay.previous-suspension") == "show/2");
    fixture.runCommand("replay.previous-suspension");
    CHECK(session.getStatusMessage() == "No earlier suspension");
}

TEST_CASE_METHOD(DebuggingFixture, "The replay runs to the binding of the selected variable from either side") {
    CHECK_FALSE(getCommand(fixture.commands, "replay.binding").isEnabled());
    fixture.runCommand(GENERATE("replay.start", "replay.end"));
    searchText("Value");
    fixture.runCommand("replay.binding");
    CHECK(fixture.getSelectedLabel() == ":=/2");
    InspectorModel inspector(session);
    CHECK_THAT(formatSyncedRows(inspector), containsText("|value|42\n"));
    fixture.runCommand("replay.step-back");
    CHECK_THAT(formatSyncedRows(inspector), containsText("|value|unbound\n"));

    searchText("Lost");
    fixture.runCommand("replay.binding");
    CHECK(session.getStatusMessage() == "Lost is never bound");
}

TEST_CASE_METHOD(DebuggingFixture, "The replay runs to an error at the end of the run") {
    fixture.openContent("error.st", "main :- divide(0).\ndivide(N) :- _ is 1 / N.\n");
    fixture.runCommand(GENERATE("replay.next-error", "replay.previous-error"));
    CHECK(fixture.getSelectedLabel() == "is/2");
    fixture.runCommand("replay.next-error");
    CHECK(session.getStatusMessage() == "No later error");
}

TEST_CASE_METHOD(DebuggingFixture, "The replay runs to the matches of any trace in order of time") {
    fixture.openContent("tasks.json", taskTrace);
    searchText("parse");
    fixture.runCommand("replay.previous-match");
    CHECK(session.getStatusMessage().starts_with("Stopped at 60"));
    fixture.runCommand("replay.previous-match");
    CHECK(session.getStatusMessage().starts_with("Stopped at 40"));
    fixture.runCommand("replay.next-match");
    CHECK(session.getStatusMessage().starts_with("Stopped at 60"));
}

} // namespace orrery::test
