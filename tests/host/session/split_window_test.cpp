#include "session/image_controller.hpp"
#include "session/panes/pipeline_form.hpp"
#include "session_fixture.hpp"
#include "view/view_file.hpp"

namespace orrery::test {
namespace {

void openTwoProcesses(SessionFixture& fixture, View view = {}) {
    fixture.openPath(getExamplePath("two_processes.jsonl"), std::move(view));
}

std::size_t countFormTransforms(const Session& session) {
    return std::ranges::count(buildPipelineForm(session), FormSection::Kind::Transform, &FormSection::kind);
}

TEST_CASE("Logical time, the layout and the pipeline form follow the active half") {
    SessionFixture fixture;
    Session& session = fixture.session;
    openTwoProcesses(fixture);
    fixture.runCommand("layout.split");
    fixture.runCommand("view.logical-time");
    CHECK_FALSE(session.getView(0).getTrace().logicalTime);
    CHECK(session.getView(1).getTrace().logicalTime);
    CHECK(session.getView(0).stageOutputs.front() == session.getView(1).stageOutputs.front());
    CHECK(session.getPipeline().getDocument()->areViewsStacked);
    CHECK(countFormTransforms(session) > 0);

    const Arrangement* const secondArrangement = &session.getView(1).composer.getArrangement();
    ImageController(session, 0).handlePress({300, 300}, false);
    CHECK(countFormTransforms(session) == 0);
    fixture.runCommand("layout.use.topology");
    CHECK(session.getView(0).resolvedView.layout.name == "topology");
    CHECK(&session.getView(1).composer.getArrangement() == secondArrangement);
    CHECK_FALSE(session.getPipeline().getDocument()->areViewsStacked);

    fixture.runCommand("layout.split");
    CHECK(session.getViewCount() == 1);
    fixture.runCommand("edit.undo");
    REQUIRE(session.getViewCount() == 2);
    CHECK(session.getView(1).getTrace().logicalTime);
}

TEST_CASE("Removing a shared transform from the active half leaves it in the other") {
    SessionFixture fixture;
    fixture.openContent("p.folded", smallProfile, {.transforms = {{"invert"}}, .panels = {{}, {}}});
    const std::shared_ptr<const Trace> inverted = fixture.session.getTrace();
    removeTransform(fixture.session, 0);
    fixture.waitUntilIdle();
    CHECK(fixture.session.getView(0).resolvedView.transforms.empty());
    CHECK(fixture.session.getView(1).stageOutputs.back() == inverted);
}

TEST_CASE("A selected event is found in a half that has fewer events") {
    SessionFixture fixture;
    Session& session = fixture.session;
    const StageConfig filter{"filter", {{"lanes", Value::List{"process 2"}}}};
    openTwoProcesses(fixture, {.panels = {{}, {.transforms = {filter}}}});
    const Trace& filtered = session.getView(1).getTrace();
    for (std::uint32_t row = 4; row < 10; ++row) {
        session.getSelectionModel().select({.event = EventId::instant(row)});
        const EventId event = session.getViewport(1).getRenderState().selectedEvent;
        REQUIRE(event != noEvent);
        CHECK(filtered.formatEventId(event) == session.getTrace()->formatEventId(EventId::instant(row)));
    }
}

TEST_CASE("A selected event is found in a half whose nodes are renumbered") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openPath(getExamplePath("fib_list.st"), {.panels = {{}, {.transforms = {{"sort", {{"by", "label"}}}}}}});
    const Trace& sorted = session.getView(1).getTrace();
    for (NodeId node = 0; node < sorted.tree.size(); node += 7) {
        session.getSelectionModel().select({.node = node, .event = EventId::endOf(node), .viewIndex = 1});
        CHECK(session.getViewport(0).getRenderState().selectedEvent == EventId::endOf(sorted.nodes.origin[node]));
    }
}

TEST_CASE("Halves replay the same recorded time, and the same fraction of logical time") {
    SessionFixture fixture;
    Session& session = fixture.session;
    const StageConfig filter{"filter", {{"lanes", Value::List{"process 2"}}}};
    openTwoProcesses(fixture, {.panels = {{}, {.transforms = {filter}}, {.transforms = {{"synchronize"}}}}});
    // The recorded times are 1 to 12.
    session.getReplay().updatePlayback([](Playback& playback) { playback.seek(8); });
    const TimeSpan steps = session.getView(2).composer.getTimeSpan();
    CHECK(session.getReplay().getViewTime(0) == 8);
    CHECK(session.getReplay().getViewTime(1) == 8);
    CHECK(session.getReplay().getViewTime(2) == steps.first + ((steps.last - steps.first) * 7 / 11));
}

TEST_CASE("Save view and Export image include both halves") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, {.layout = {"polar"}});
    fixture.runCommand("layout.right.icicle");
    addDefaultTransform(session, "invert");
    fixture.waitUntilIdle();
    REQUIRE(session.getPipeline().saveView(fixture.directory.getPath("v.yaml")));
    const View saved = loadView(getRegistry(), fixture.directory.getPath("v.yaml"));
    REQUIRE(saved.panels.size() == 2);
    CHECK(saved.panels[0] == Panel{.layout = {"polar"}});
    CHECK(saved.panels[1].layout.name == "icicle");
    CHECK(saved.panels[1].transforms == std::vector<StageConfig>{{"invert"}});

    session.getViewport(0).resize({300, 250});
    session.getViewport(1).resize({310, 250});
    session.exportImage(fixture.directory.getPath("both.svg"));
    fixture.waitUntilIdle();
    CHECK_THAT(fixture.directory.read("both.svg"), containsText(R"(viewBox="0 0 610 250")"));
}

TEST_CASE("A second run replaces the second panel, and shares the transforms of the first") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, loadView(getRegistry(), "two-trees"));
    fixture.dialogPaths = {fixture.directory.write("q.folded", "main;emit 3\n")};
    fixture.runCommand("compare.side-by-side");
    ImageController(session, 1).handlePress({300, 300}, false);
    addDefaultTransform(session, "invert");
    fixture.waitUntilIdle();
    CHECK(session.getView(1).getTrace().name == "q.folded");
    CHECK(session.getView(1).resolvedView.layout.name == "polar");
    CHECK(session.getView(0).resolvedView.transforms.size() == 1);
    CHECK(session.getView(1).resolvedView.transforms.size() == 1);
}

} // namespace
} // namespace orrery::test
