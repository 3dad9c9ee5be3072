#include "session/commands/layout_actions.hpp"
#include "session/image_controller.hpp"
#include "session_fixture.hpp"

// Scrolling, layout actions, arrow keys and context menus.
namespace orrery::test {
namespace {

double getScrollOffset(Session& session) {
    return session.getViewport().getScrollRange().value_or(ScrollRange{.offset = -1}).offset;
}

void runGlobalAction(SessionFixture& fixture, std::string_view id, std::size_t viewIndex = 0) {
    const std::vector<Command> commands = buildLayoutActionCommands(fixture.session, fixture, viewIndex, {});
    getCommand(commands, id).run();
    fixture.waitUntilIdle();
}

bool hasOwnMark(Session& session, std::string_view laneName, std::size_t viewIndex = 0) {
    return session.getViewport(viewIndex).isNodeUnfolded(findSlice(*session.getTrace(), laneName, "inner"));
}

/// Returns the label that is selected after each move, separated by spaces.
std::string moveSelection(SessionFixture& fixture, std::initializer_list<const char*> directions) {
    std::string labels;
    for (const char* const direction : directions) {
        fixture.runCommand(std::string("selection.move-") + direction);
        labels += (labels.empty() ? "" : " ") + fixture.getSelectedLabel();
    }
    return labels;
}

bool hasContextCommand(SessionFixture& fixture, NodeId node, std::string_view id) {
    fixture.session.getSelectionModel().select({.node = node});
    const std::vector<Command> menu = fixture.buildContextMenu();
    return findCommand(menu, id) != nullptr;
}

} // namespace

TEST_CASE("The wheel scrolls content that is taller than the view, and otherwise zooms") {
    using WheelMode = ImageController::WheelMode;
    SessionFixture fixture;
    Session& session = fixture.session;
    ImageController controller(session, 0);
    fixture.openContent("tall.json", makeProcessTrace(30), {.layout = {"timeline", {{"mode", "rows"}}}});
    controller.handleWheel({500, 300}, -1.5, WheelMode::Default);
    CHECK(getScrollOffset(session) == Approx(90));
    CHECK(session.getViewport().getCamera().zoom == 1);
    controller.handleWheel({500, 300}, 1, WheelMode::Zoom);
    CHECK(getScrollOffset(session) == Approx(90));
    CHECK(session.getViewport().getCamera().zoom == Approx(1.3));
    fixture.runCommand("view.page-down");
    CHECK(getScrollOffset(session) > 300);
    fixture.runCommand("view.page-up");
    CHECK(getScrollOffset(session) == Approx(90));

    fixture.openContent("short.json", makeProcessTrace(1));
    CHECK_FALSE(getCommand(fixture.commands, "view.page-down").isEnabled());
    controller.handleWheel({500, 300}, 1, WheelMode::Default);
    CHECK(session.getViewport().getCamera().zoom == Approx(1.3));
}

TEST_CASE("A click on a header collapses it as an undoable edit that keeps the camera") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(2));
    session.getNavigator().zoom(0, {300, 300}, 1.5);
    const Camera camera = session.getViewport().getCamera();
    const std::vector<Guide>& guides = session.getViewport().getDrawList().scene.guides;
    const auto header = std::ranges::find_if(guides, [](const Guide& guide) { return guide.text.starts_with("p0"); });
    REQUIRE(header != guides.end());
    ImageController(session, 0).handleClick(header->textPosition, false);
    fixture.waitUntilIdle();
    CHECK_FALSE(hasOwnMark(session, "p0 / a"));
    CHECK(hasOwnMark(session, "p1 / a"));
    CHECK(session.getViewport().getCamera() == camera);
    fixture.runCommand("edit.undo");
    CHECK(hasOwnMark(session, "p0 / a"));
}

TEST_CASE("A layout action prompts for its parameter, and does nothing if the user cancels") {
    SessionFixture fixture;
    fixture.openContent("t.json", makeProcessTrace(2));
    runGlobalAction(fixture, "layout-action.filter-lanes");
    CHECK_FALSE(fixture.session.getPipeline().canUndo());
    fixture.dialogText = "p1";
    runGlobalAction(fixture, "layout-action.filter-lanes");
    CHECK_FALSE(hasOwnMark(fixture.session, "p0 / a"));
    CHECK(hasOwnMark(fixture.session, "p1 / a"));
    fixture.dialogText = "(";
    runGlobalAction(fixture, "layout-action.filter-lanes");
    CHECK_THAT(fixture.session.getPipeline().getError(), containsText("filter"));
    CHECK(hasOwnMark(fixture.session, "p1 / a"));
}

TEST_CASE("A layout action applies to the second layout of a split window") {
    SessionFixture fixture;
    fixture.openContent("t.json", makeProcessTrace(2), {.layout = {"icicle"}});
    fixture.runCommand("layout.right.timeline");
    runGlobalAction(fixture, "layout-action.collapse-all", 1);
    CHECK(fixture.session.getView().resolvedView.layout.name == "icicle");
    CHECK_FALSE(hasOwnMark(fixture.session, "p0 / a", 1));
    fixture.runCommand("edit.undo");
    CHECK(hasOwnMark(fixture.session, "p0 / a", 1));
}

TEST_CASE("Selecting a node from a pane shows it, although it is collapsed or scrolled out of view") {
    SessionFixture fixture;
    Session& session = fixture.session;
    const char* const collapseRule = GENERATE("all", "none");
    fixture.openContent("t.json", makeProcessTrace(30),
                        {.layout = {"timeline", {{"mode", "rows"}, {"collapse", collapseRule}}}});
    const std::string laneName = GENERATE("p1 / b", "p29 / b");
    const Selection selection{.node = findSlice(*session.getTrace(), laneName, "inner")};
    GENERATE(true, false) ? session.getNavigator().selectAndReveal(selection)
                          : session.getNavigator().selectAndKeepVisible(selection);
    fixture.waitUntilIdle();
    CHECK(hasOwnMark(session, laneName));
}

TEST_CASE("The arrow keys follow the direction of the tree on the screen") {
    SessionFixture fixture;
    fixture.openContent("p.folded", smallProfile, {.layout = {"icicle", {{"flip", false}}}});
    CHECK(moveSelection(fixture, {"down", "down", "down", "down", "right", "right", "right", "left", "up"}) ==
          "p.folded main parse lex write lex lex write emit");
    fixture.openContent("q.folded", smallProfile, {.layout = {"icicle", {{"flip", true}}}});
    CHECK(moveSelection(fixture, {"up", "up", "right", "down", "down"}) == "q.folded main idle q.folded q.folded");
}

TEST_CASE("On a timeline the arrow keys stay on the slices of one lane") {
    SessionFixture fixture;
    fixture.openContent("t.json", makeProcessTrace(2));
    CHECK(moveSelection(fixture, {"right", "up", "down", "right", "up", "right", "right", "left"}) ==
          "first first inner inner first second second first");
    CHECK(fixture.session.getSelectionModel().getSelectedNode() ==
          findSlice(*fixture.session.getTrace(), "p0 / a", "first"));
}

TEST_CASE("The context menu omits what would do nothing for the node") {
    SessionFixture fixture;
    fixture.openContent("p.folded", smallProfile);
    CHECK(hasContextCommand(fixture, 4, "go.root-to-selection"));
    CHECK_FALSE(hasContextCommand(fixture, 5, "go.root-to-selection"));
    CHECK_FALSE(hasContextCommand(fixture, 0, "transform.focus.subtree"));
    CHECK_FALSE(hasContextCommand(fixture, 4, "range.select-slice"));

    fixture.openContent("t.json", R"([{"name":"a","ph":"X","ts":0,"dur":9,"pid":1,"tid":1}])");
    const NodeId slice = fixture.session.getTrace()->tree.size() - 1;
    CHECK(hasContextCommand(fixture, slice, "range.select-slice"));
    CHECK_FALSE(hasContextCommand(fixture, slice, "go.waker"));
    CHECK_FALSE(hasContextCommand(fixture, slice, "transform.causal"));
    CHECK_FALSE(hasContextCommand(fixture, slice, "transform.filter.keep-lane"));
}

} // namespace orrery::test
