#include "session/panes/source_model.hpp"

#include "pane_samples.hpp"
#include "session/panes/inspector/inspector_model.hpp"
#include "session/panes/table_model.hpp"

namespace orrery::test {
namespace {

/// Ten samples. main, defined on line 1, has 2 on that line. It calls hash, defined on line 2, which has 6 on
/// line 3 and 2 on line 4.
constexpr const char* lineProfile = R"json({"startTime":0,"endTime":10000,"nodes":[
{"id":1,"callFrame":{"functionName":"(root)","url":"","lineNumber":-1},"children":[2]},
{"id":2,"callFrame":{"functionName":"main","url":"file:///moved/app.js","lineNumber":0},"hitCount":2,"children":[3],
 "positionTicks":[{"line":1,"ticks":2}]},
{"id":3,"callFrame":{"functionName":"hash","url":"file:///moved/app.js","lineNumber":1},"hitCount":8,
 "positionTicks":[{"line":3,"ticks":6},{"line":4,"ticks":2}]}],
"samples":[2,2,3,3,3,3,3,3,3,3],"timeDeltas":[0,1000,1000,1000,1000,1000,1000,1000,1000,1000]})json";

std::string formatCosts(const SourceListing& listing) {
    std::string text;
    for (const SourceListing::LineCost& cost : listing.costs) {
        text += std::to_string(cost.row) + ':' + cost.selfText + '/' + cost.totalText + ' ';
    }
    return text;
}

struct SourceFixture {
    SessionFixture fixture;
    SourceModel model{fixture.session};

    SourceFixture() { fixture.openContent("p.cpuprofile", lineProfile); }

    const SourceListing& loadListing() {
        syncUntilIdle(fixture, model);
        return model.getListing();
    }
    void addSourceFile(std::string_view text) {
        fixture.directory.write("src/app.js", text);
        model.addSourceDirectory(fixture.directory.getPath("src"));
    }
};

} // namespace

TEST_CASE_METHOD(SourceFixture, "Without its file, the source pane lists the costs and names the path") {
    const SourceListing& listing = loadListing();
    CHECK_THAT(listing.message, containsText("/moved/app.js") && containsText("not found"));
    CHECK(listing.text == "line 1: main\nline 3: hash\nline 4: hash\n");
    CHECK(formatCosts(listing) == "0:2 samples/10 samples 1:6 samples/6 samples 2:2 samples/2 samples ");
    CHECK(listing.targetRow == 1U);
}

TEST_CASE_METHOD(SourceFixture, "The source pane shows the costliest line of the selected function") {
    addSourceFile("one\r\ntwo\rthree\nfour");
    const SourceListing& listing = loadListing();
    CHECK(listing.message.empty());
    CHECK(listing.text == "one\ntwo\nthree\nfour\n");
    CHECK(formatCosts(listing) == "0:2 samples/10 samples 2:6 samples/6 samples 3:2 samples/2 samples ");
    CHECK(listing.costs[1].heat == 1);
    CHECK(listing.targetRow == 2U);

    const std::uint64_t scrollGeneration = model.getScrollGeneration();
    fixture.session.getSelectionModel().select({.node = findFirstNode(fixture, "main")});
    CHECK(loadListing().targetRow == 0U);
    CHECK(model.getScrollGeneration() > scrollGeneration);
}

TEST_CASE_METHOD(SourceFixture, "A row of a table with source roles selects its line, and opens the pane") {
    addSourceFile("one\ntwo\nthree\nfour\n");
    TableModel table(fixture.session, TableModel::Kind::Others);
    std::optional<Pane> requestedPane;
    table.setPaneRequestHandler([&](Pane pane) { requestedPane = pane; });
    table.sync();
    table.selectTable("lines");
    fixture.waitUntilIdle(&table);
    REQUIRE(table.getRow(2).cells[2] == "4");
    table.selectRow(2, 0, false);
    table.activateRow(2);
    CHECK(requestedPane == Pane::Source);
    CHECK(loadListing().targetRow == 3U);
}

TEST_CASE_METHOD(SourceFixture, "The inspector's link opens the source of its node, even after a label was selected") {
    InspectorModel inspector(fixture.session);
    std::optional<Pane> requestedPane;
    inspector.setPaneRequestHandler([&](Pane pane) { requestedPane = pane; });
    fixture.session.getSelectionModel().select({.node = findFirstNode(fixture, "main")});
    fixture.session.getSelectionModel().selectLabel("hash");
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(formatRows(inspector), containsText("/moved/app.js:1\n") && !containsText("|file|"));
    inspector.selectRow(findRowIndex(inspector, "source"), 1, false);
    CHECK(requestedPane == Pane::Source);
    CHECK(loadListing().location.line == 1);
}

TEST_CASE_METHOD(SourceFixture, "A reload reads the source again without scrolling") {
    addSourceFile("one\ntwo\nthree\nfour\n");
    loadListing();
    const std::uint64_t scrollGeneration = model.getScrollGeneration();
    fixture.directory.write("src/app.js", std::string(100'000, 'x') + "\ntwo\nthree\n");
    fixture.runCommand("file.reload");
    const SourceListing& listing = loadListing();
    CHECK(listing.text.ends_with("x…\ntwo\nthree\nline 4: hash\n"));
    CHECK(listing.text.size() < 10'000);
    CHECK_THAT(listing.message, containsText("has changed"));
    CHECK(model.getScrollGeneration() == scrollGeneration);
}

TEST_CASE_METHOD(SourceFixture, "The source pane says when a trace has no source locations") {
    fixture.openContent("p.folded", smallProfile);
    CHECK(loadListing().message == "This trace records no source locations.");
}

} // namespace orrery::test
