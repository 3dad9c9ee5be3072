#include "session_fixture.hpp"
#include "support/scope_inputs.hpp"
#include "support/trees.hpp"
#include "view/view_file.hpp"

namespace orrery::test {
namespace {

View loadSelectionView(const std::string& name) {
    const std::vector<SelectionView> views = listSelectionViews(getRegistry());
    const auto found = std::ranges::find(views, name, &SelectionView::name);
    REQUIRE(found != views.end());
    return found->view;
}

std::string getImageTitle(Session& session) {
    return session.getView().composer.composeFrame({.size = {800, 600}}).title;
}

TEST_CASE("a selection opens as a flame graph, and undo restores the whole trace") {
    SessionFixture fixture;
    Session& session = fixture.session;
    LivePipeline& pipeline = session.getPipeline();
    fixture.openContent("trace.json", twoThreadTrace);
    const std::shared_ptr<const Trace> loaded = session.getTrace();
    Scope selection{.from = 35'000, .to = 50'000, .lanes = std::vector<bool>(loaded->lanes.size())};
    selection.lanes[loaded->nodes.lane[findNodeByLabel(*loaded, "task")]] = true;
    pipeline.showSelection(loadSelectionView("flame"), selection);
    fixture.waitUntilIdle();
    CHECK_THAT(formatTree(*session.getTrace()), Catch::Matchers::EndsWith("(task(inner))"));
    CHECK(session.getTrace()->nodes.value[0] == 15'000);
    CHECK(getImageTitle(session) == "Flame graph: 35.0 µs to 50.0 µs (15 µs), 1 lane");

    pipeline.clearScope();
    fixture.waitUntilIdle();
    CHECK(session.getTrace()->nodes.value[0] == 180'000);
    pipeline.undo();
    fixture.waitUntilIdle();
    CHECK(session.getTrace()->nodes.value[0] == 15'000);
    pipeline.undo();
    fixture.waitUntilIdle();
    CHECK(session.getTrace() == loaded);
}

TEST_CASE("the flame graph of a selection has only the subtree of the root") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("trace.json", twoThreadTrace);
    const Scope selection{.from = 0, .to = 35'000, .root = findNodeByLabel(*session.getTrace(), "task")};
    session.getPipeline().showSelection(loadSelectionView("flame"), selection);
    fixture.waitUntilIdle();
    CHECK(formatTree(*session.getTrace()) == "task(inner)");
    CHECK(session.getTrace()->nodes.value[0] == 15'000);
}

TEST_CASE("the window starts with the scope and the root of the flags") {
    SessionFixture fixture;
    Session& session = fixture.session;
    LivePipeline& pipeline = session.getPipeline();
    const NodeId task = findNodeByLabel(loadContent(twoThreadTrace), "task");
    pipeline.openConfig({.inputs = {fixture.directory.write("trace.json", twoThreadTrace)}, .scope = {.from = "35us"}},
                        task);
    fixture.waitUntilIdle();
    const std::shared_ptr<const Trace> scoped = session.getTrace();
    CHECK(scoped->getLabel(session.getView().composer.getRoot()) == "task");
    CHECK(computeTimeSpan(scoped->time).first == 35'000);

    pipeline.switchLayout("polar");
    fixture.waitUntilIdle();
    CHECK(session.getTrace() == scoped);

    // The scope must be applied once, before the first of these transforms.
    for (const char* transform : {"merge", "sort"}) {
        pipeline.editView([&](View& view) { view.transforms.push_back({transform}); });
        fixture.waitUntilIdle();
        CHECK(pipeline.getError().empty());
        CHECK(session.getTrace()->nodes.value[0] == 120'000);
    }
}

TEST_CASE("a layout that needs times gets the flame chart of a profile") {
    SessionFixture fixture;
    Session& session = fixture.session;
    LivePipeline& pipeline = session.getPipeline();
    const Layout& timeline = *getRegistry().getLayout("timeline").stage;
    fixture.openContent("stacks.folded", smallProfile);
    CHECK_FALSE(session.getView().canUseLayout(timeline));

    fixture.openContent("profile.json", timedProfile);
    const std::shared_ptr<const Trace> profile = session.getTrace();
    CHECK(session.getView().canUseLayout(timeline));
    pipeline.switchLayout("timeline");
    fixture.waitUntilIdle();
    CHECK(session.getTrace()->hasNodeTimes());
    pipeline.splitByLayout("icicle");
    fixture.waitUntilIdle();
    CHECK(session.getView(1).stageOutputs.back() == profile);

    pipeline.showSelection(loadSelectionView("polar"), {.from = 1'030'000, .to = 1'045'000});
    fixture.waitUntilIdle();
    CHECK(session.getActiveView().getTrace().nodes.value[0] == 2);
    CHECK_FALSE(session.getActiveView().getTrace().hasNodeTimes());
    CHECK(session.getTrace()->hasNodeTimes());
}

} // namespace
} // namespace orrery::test
