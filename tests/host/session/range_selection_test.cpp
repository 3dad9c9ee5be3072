#include "session/image_controller.hpp"
#include "session_fixture.hpp"

namespace orrery::test {
namespace {

Point locateRuler(Session& session, double fraction) {
    const Rect plotArea = session.getViewport().getPlotArea();
    return {plotArea.left + (fraction * plotArea.getWidth()), plotArea.top + 8};
}

void dragPointer(Session& session, Point from, Point to, bool hasModifier = false) {
    ImageController controller(session, 0);
    controller.handlePress(from, hasModifier);
    controller.handleDrag(from, to);
}

std::vector<std::string> listScopeLaneNames(Session& session) {
    std::vector<std::string> names;
    for (LaneId lane = 0; lane < session.getScope()->lanes.size(); ++lane) {
        if (session.getScope()->containsLane(lane)) {
            names.push_back(session.getTrace()->lanes[lane].name);
        }
    }
    return names;
}

void selectSliceRange(SessionFixture& fixture, std::string_view laneName, std::string_view label) {
    fixture.session.getSelectionModel().select({.node = findSlice(*fixture.session.getTrace(), laneName, label)});
    fixture.runCommand("range.select-slice");
}

} // namespace

TEST_CASE("A drag on the ruler selects a range, and a click on it or Esc clears the range") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(2));
    dragPointer(session, locateRuler(session, 0.5), locateRuler(session, 0.8));
    CHECK(session.getScope()->hasTimeRange());
    CHECK(session.getScope()->lanes.empty());
    CHECK(session.getViewport().getCamera() == Camera());
    CHECK(session.getViewport().getRenderState().selectedScope != nullptr);
    GENERATE(true, false) ? ImageController(session, 0).handleClick(locateRuler(session, 0.6), false)
                          : fixture.runCommand("edit.cancel");
    CHECK(session.getScope()->isWholeTrace());
    CHECK(session.getViewport().getRenderState().selectedScope == nullptr);
}

TEST_CASE("A drag with a modifier selects the lanes that it crosses, and pans a layout without a time axis") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(2));
    dragPointer(session, fixture.getNodePosition(findSlice(*session.getTrace(), "p1 / a", "first")),
                fixture.getNodePosition(findSlice(*session.getTrace(), "p1 / b", "second")), true);
    CHECK(listScopeLaneNames(session) == std::vector<std::string>{"p1 / a", "p1 / b"});
    CHECK_THAT(session.getScopeModel().formatRange(), containsText("2 lanes"));

    fixture.runCommand("layout.use.polar");
    const std::shared_ptr<const Scope> scope = session.getScope();
    dragPointer(session, {300, 300}, {340, 300}, true);
    CHECK(session.getScope() == scope);
    CHECK(session.getViewport().getCamera() != Camera());
}

TEST_CASE("During a drag the image follows each event, and the scope only the first and the last") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(1));
    session.getScopeModel().selectRangeThrottled({.from = 0, .to = 1}, 0);
    for (Time end = 2; end <= 50; ++end) {
        session.getScopeModel().selectRangeThrottled({.from = 0, .to = end}, 0);
        session.advanceTime(0.001);
        CHECK(session.getViewport().getRenderState().selectedScope->to == end);
        CHECK(session.getScope()->to == 1);
    }
    session.advanceTime(1);
    CHECK(session.getScope()->to == 50);
}

TEST_CASE("The range survives zoom, layouts and transforms while its lanes and times exist") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(2));
    selectSliceRange(fixture, "p1 / b", "inner");
    const std::shared_ptr<const Scope> scope = session.getScope();
    CHECK(scope->from == 100'000);
    CHECK(scope->to == 300'000);
    for (const char* const id : {"range.zoom", "view.dark-theme", "layout.use.icicle", "layout.use.timeline"}) {
        fixture.runCommand(id);
        CHECK(session.getScope() == scope);
    }
    const auto appendTransform = [&](const StageConfig& transform) {
        session.getPipeline().editView([&](View& view) { view.transforms.push_back(transform); });
        fixture.waitUntilIdle();
        REQUIRE(session.getPipeline().getError().empty());
    };
    appendTransform({"filter", {{"lanes", Value::List{"p1 / b"}}}});
    CHECK(session.getScope() != scope);
    CHECK(listScopeLaneNames(session) == std::vector<std::string>{"p1 / b"});
    // This removes the times, so the timeline gives way to the default layout.
    appendTransform({"merge"});
    CHECK(session.getScope()->isWholeTrace());
    CHECK(session.getView().resolvedView.layout.name != "timeline");
    fixture.runCommand("edit.undo");
    CHECK(session.getView().resolvedView.layout.name == "timeline");
}

TEST_CASE("The scope includes the root, and is reset by another input") {
    SessionFixture fixture;
    fixture.openContent("t.json", makeProcessTrace(2));
    selectSliceRange(fixture, "p0 / a", "first");
    fixture.runCommand("go.root-to-selection");
    CHECK(fixture.session.getTrace()->getLabel(fixture.session.getScope()->root) == "first");
    CHECK(fixture.session.getScope()->to == 400'000);
    fixture.openContent("u.json", makeProcessTrace(2));
    CHECK(fixture.session.getScope()->isWholeTrace());
}

TEST_CASE("Back and Undo return from the view of a selection to the timeline as it was") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("t.json", makeProcessTrace(2));
    if (GENERATE(false, true)) {
        session.getNavigator().setRoot(1);
        fixture.waitUntilIdle();
    }
    selectSliceRange(fixture, "p0 / b", "inner");
    fixture.runCommand("range.zoom");
    const Camera camera = session.getViewport().getCamera();
    const Scope scope = *session.getScope();
    REQUIRE(camera != Camera());

    const std::string commandId = GENERATE("selection.open.flame", "selection.open.polar");
    fixture.runCommand(commandId);
    CHECK(session.getView().resolvedView.layout.name != "timeline");
    CHECK(session.getTrace()->nodes.value[0] == 200'000);
    CHECK(session.getScopeModel().getRange() == nullptr);

    fixture.runCommand(GENERATE("go.back", "edit.undo"));
    CHECK(session.getView().resolvedView.layout.name == "timeline");
    CHECK(session.getViewport().getCamera() == camera);
    CHECK(fixture.getSelectedLabel() == "inner");
    CHECK(session.getScope()->from == scope.from);
    CHECK(session.getScope()->lanes == scope.lanes);
    CHECK(session.getScope()->root == scope.root);
    CHECK_FALSE(session.getNavigator().canNavigate(Direction::Backward));
}

} // namespace orrery::test
