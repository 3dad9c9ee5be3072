#include "paint/raster.hpp"
#include "session/panes/pipeline_form.hpp"
#include "session_fixture.hpp"

#include <orrery/base/names.hpp>

#include <set>

using namespace orrery;
using namespace orrery::test;

namespace {

const View polarView{.layout = {"polar"}};

std::vector<std::uint32_t> renderPixels(Session& session) {
    Raster raster;
    rasterize(session.getViewport().getDrawList(), 1, raster);
    return {raster.pixels.begin(), raster.pixels.end()};
}

std::vector<std::string> listTransformNames(const Session& session) {
    return collectNames(session.getPipeline().getConfig().view.transforms);
}

void setFormValue(Session& session, FormSection::Kind kind, const std::string& key, const std::string& text) {
    const std::vector<FormSection> form = buildPipelineForm(session);
    const FormSection& section = *std::ranges::find(form, kind, &FormSection::kind);
    setParameter(session, section, *std::ranges::find(section.stage.parameters, key, &Parameter::name), text);
}

} // namespace

TEST_CASE("Stepping backward gives the same pixels as stepping forward") {
    SessionFixture fixture;
    fixture.openPath(getExamplePath("ring.st"), {.style = {{"messages", "all"}}});
    fixture.runCommand("replay.start");
    std::vector<std::vector<std::uint32_t>> forwardFrames;
    for (int step = 0; step < 6; ++step) {
        forwardFrames.push_back(renderPixels(fixture.session));
        fixture.runCommand("replay.step-forward");
    }
    CHECK(std::set(forwardFrames.begin(), forwardFrames.end()).size() == forwardFrames.size());
    for (; !forwardFrames.empty(); forwardFrames.pop_back()) {
        fixture.runCommand("replay.step-back");
        CHECK((renderPixels(fixture.session) == forwardFrames.back()));
    }
}

TEST_CASE("A layout change keeps the selection and the time, and animates the marks to their new positions") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openPath(getExamplePath("fib_list.st"), polarView);
    session.getSelectionModel().select({.node = 5});
    session.getReplay().updatePlayback([](Playback& playback) { playback.seek(20); });
    const Point before = fixture.getNodePosition(5);

    getCommand(fixture.commands, "layout.use.christmas-tree").run();
    while (session.getActiveJobStatus()) {
        session.getJobRunner().dispatchCompletions(std::chrono::milliseconds(100));
    }
    CHECK(fixture.getNodePosition(5) == before);
    session.advanceTime(0.175);
    const Point halfway = fixture.getNodePosition(5);
    fixture.waitUntilIdle();
    CHECK(session.getView().resolvedView.layout.name == "christmas-tree");
    CHECK(getLength(fixture.getNodePosition(5) - before) > 20);
    CHECK(getLength(halfway - interpolatePoint(before, fixture.getNodePosition(5), 0.5)) < 1e-6);
    CHECK(session.getSelectionModel().getSelectedNode() == 5);
    CHECK(session.getViewport().getDrawList().time == 20);
}

TEST_CASE("A double click re-roots, and going back restores the exact camera") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, polarView);
    session.getNavigator().zoom(0, fixture.getNodePosition(4), 2);
    const Camera zoomedCamera = session.getViewport().getCamera();
    session.getNavigator().activateMarkAt(0, fixture.getNodePosition(4));
    fixture.waitUntilIdle();
    CHECK(session.getView().composer.getRoot() == 4);
    CHECK(session.getViewport().getCamera() == Camera());
    fixture.runCommand("go.back");
    CHECK(session.getView().composer.getRoot() == 0);
    CHECK(session.getViewport().getCamera() == zoomedCamera);
    fixture.runCommand("go.forward");
    fixture.runCommand("go.root-to-parent");
    CHECK(session.getView().composer.getRoot() == 1);
    fixture.runCommand("view.reset-zoom");
    CHECK(session.getView().composer.getRoot() == 0);
}

TEST_CASE("A double click opens a fold") {
    SessionFixture fixture;
    fixture.openPath(getExamplePath("fib_naive.st"));
    const DrawList drawList = fixture.session.getViewport().getDrawList();
    const auto fold = std::ranges::find_if(drawList.scene.marks, [&](const Mark& mark) {
        return mark.kind == Mark::Kind::Fold && mark.counts.nodeCount > 20 &&
               &drawList.scene.marks.at(findMarkAt(drawList, mark.position)) == &mark;
    });
    REQUIRE(fold != drawList.scene.marks.end());
    fixture.session.getNavigator().activateMarkAt(0, fold->position);
    fixture.waitUntilIdle();
    CHECK(fixture.session.getViewport().isNodeUnfolded(fold->node));
}

TEST_CASE("Matches are counted, badged and stepped through, also outside the root") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, polarView);
    session.getNavigator().setRoot(2);
    session.getSearchModel().setHighlight({Highlight::Mode::Text, "LEX"});
    fixture.waitUntilIdle();
    CHECK(session.getSearchModel().formatMatchSummary() == "2 matches");
    CHECK(session.getViewport()
              .getDrawList()
              .markStyles.at(session.getViewport().getDrawList().scene.findMark(3))
              .hasBadge(Badge::Match));
    fixture.runCommand("search.next");
    CHECK(session.getSearchModel().formatMatchSummary() == "1 of 2");
    fixture.runCommand("search.next");
    CHECK(session.getSelectionModel().getSelectedNode() == 6);
    CHECK(session.getViewport().isNodeUnfolded(6));
    fixture.runCommand("search.next");
    CHECK(session.getSelectionModel().getSelectedNode() == 3);

    session.getSearchModel().setHighlight({Highlight::Mode::Regex, "le("});
    fixture.waitUntilIdle();
    CHECK(session.getSearchModel().getMatches().empty());
    CHECK_THAT(session.getSearchModel().formatMatchSummary(), containsText("parenthesis"));
}

TEST_CASE("The wake-up chain of a node is followed back one message at a time") {
    SessionFixture fixture;
    fixture.openContent("run.jsonl", R"({"lane":"0","time":0,"kind":"spawn","node":1,"label":"main"}
{"lane":"1","time":1,"kind":"spawn","node":2,"parent":1,"label":"early"}
{"lane":"2","time":1,"kind":"spawn","node":3,"parent":1,"label":"late"}
{"lane":"3","time":1,"kind":"spawn","node":4,"parent":1,"label":"sleeper"}
{"lane":"1","time":2,"kind":"send","node":2,"message":"a"}
{"lane":"3","time":3,"kind":"receive","node":4,"message":"a"}
{"lane":"2","time":4,"kind":"send","node":3,"message":"b"}
{"lane":"3","time":5,"kind":"receive","node":4,"message":"b"}
{"lane":"3","time":6,"kind":"send","node":4,"message":"c"}
{"lane":"2","time":7,"kind":"receive","node":3,"message":"c"}
)",
                        polarView);
    fixture.session.getSelectionModel().select({.node = 3});
    fixture.runCommand("go.waker");
    CHECK(fixture.getSelectedLabel() == "late");
    // The message that "late" received afterwards cannot be the cause.
    fixture.runCommand("go.waker");
    CHECK(fixture.getSelectedLabel() == "main");
    CHECK(fixture.session.getViewport().getRenderState().emphasizedMessages.size() == 2);
    fixture.runCommand("go.waker");
    CHECK(fixture.session.getStatusMessage() == "No earlier waker found");

    fixture.session.getReplay().updatePlayback([](Playback& playback) { playback.seek(4); });
    fixture.session.getSelectionModel().select({.node = 3});
    fixture.runCommand("go.waker");
    CHECK(fixture.getSelectedLabel() == "early");
}

TEST_CASE("Transforms are added, reordered and undone without a reload, and the selection is kept") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, polarView);
    const auto originalTrace = session.getTrace();
    session.getSelectionModel().select({.node = 4});
    fixture.chooseFromMenu("transform.sort.label");
    CHECK(session.getSelectionModel().getSelectedNode() == 3);
    CHECK(fixture.getSelectedLabel() == "emit");
    addDefaultTransform(session, "merge");
    fixture.waitUntilIdle();
    moveTransformDown(session, 0);
    fixture.waitUntilIdle();
    CHECK(listTransformNames(session) == std::vector<std::string>{"merge", "sort"});
    removeTransform(session, 1);
    fixture.waitUntilIdle();
    for (int edit = 0; edit < 4; ++edit) {
        fixture.runCommand("edit.undo");
        CHECK(fixture.getSelectedLabel() == "emit");
    }
    CHECK(session.getTrace() == originalTrace);
    CHECK_FALSE(session.getPipeline().canUndo());
    fixture.runCommand("edit.redo");
    CHECK(listTransformNames(session) == std::vector<std::string>{"sort"});
}

TEST_CASE("A failed edit keeps the last valid view") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, polarView);
    const auto expectedPixels = renderPixels(session);

    SECTION("The invalid value stays in the form for correction") {
        setFormValue(session, FormSection::Kind::Style, "color", "no such column");
        fixture.waitUntilIdle();
        CHECK_THAT(session.getPipeline().getError(), containsText("no such column"));
        CHECK((renderPixels(session) == expectedPixels));
        CHECK(buildPipelineForm(session).back().values.front() == "no such column");
        setFormValue(session, FormSection::Kind::Style, "color", "depth");
        fixture.waitUntilIdle();
        CHECK(session.getPipeline().getError().empty());
        CHECK(session.getStyleValue("color") == "depth");
    }
    SECTION("A value out of range is rejected immediately") {
        setFormValue(session, FormSection::Kind::Layout, "detail", "1000");
        CHECK_THAT(session.getPipeline().getError(), containsText("detail"));
        CHECK(session.getPipeline().getConfig().view == polarView);
    }
    SECTION("A layout that does not apply to the trace is discarded") {
        session.getPipeline().switchLayout("timeline");
        fixture.waitUntilIdle();
        CHECK_FALSE(session.getPipeline().getError().empty());
        CHECK(session.getPipeline().getConfig().view == polarView);
        CHECK((renderPixels(session) == expectedPixels));
    }
}

TEST_CASE("A setting of the format runs the program again") {
    SessionFixture fixture;
    fixture.openPath(getExamplePath("fib_naive.st"));
    setFormValue(fixture.session, FormSection::Kind::Source, "goal", "fib(R,2)");
    fixture.waitUntilIdle();
    // The root, its five goals, and one assignment under each of the two calls.
    CHECK(fixture.session.getTrace()->tree.size() == 8);
}

TEST_CASE("Nodes of a directory scan have paths, and a rescan keeps the selection") {
    SessionFixture fixture;
    fixture.directory.write("tree/m & n/$(x)", "some bytes");
    fixture.openPath(fixture.directory.getPath("tree"));
    fixture.session.getSelectionModel().select({.node = 2});
    fixture.chooseFromMenu("context.copy-path");
    fixture.chooseFromMenu("context.show-in-file-manager");
    CHECK(fixture.clipboardText == fixture.directory.getPath("tree/m & n/$(x)"));
    CHECK(fixture.revealedPath == fixture.clipboardText);

    fixture.directory.write("tree/a/big", std::string(100'000, 'x'));
    fixture.runCommand("file.reload");
    CHECK(fixture.session.getTrace()->tree.size() == 5);
    CHECK(fixture.getSelectedLabel() == "$(x)");
}

TEST_CASE("Two layouts share their trace, selection and time") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openPath(getExamplePath("fib_list.st"), polarView);
    fixture.runCommand("layout.split");
    REQUIRE(session.getViewCount() == 2);
    CHECK(session.getView(1).resolvedView.layout.name == "christmas-tree");
    CHECK(session.getView(1).stageOutputs == session.getView().stageOutputs);
    session.getSelectionModel().select(session.getNavigator().hitTest(1, fixture.getNodePosition(0, 1)));
    fixture.runCommand("replay.step-back");
    CHECK(session.getViewport(0).getRenderState().selection == 0);
    CHECK(session.getViewport(1).getDrawList().time == session.getReplay().getPlayback().getTime());
    fixture.runCommand("layout.split");
    CHECK(session.getViewCount() == 1);
    CHECK(session.getSelectionModel().getSelectedNode() == 0);
}

TEST_CASE("Two runs in a split view share selection, zoom and root") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("p.folded", smallProfile, polarView);
    fixture.dialogPaths = {fixture.directory.write("q.folded", "idle 1\nboot 1\nmain;emit;write 3\n")};
    fixture.runCommand("compare.side-by-side");
    session.getSelectionModel().select({.node = 5});
    CHECK(fixture.getSelectedLabel(1) == "write");
    session.getNavigator().zoom(1, {300, 300}, 1.5);
    CHECK(session.getViewport(0).getCamera().zoom == Approx(1.5));
    session.getNavigator().setRoot(4);
    fixture.waitUntilIdle();
    CHECK(session.getView(1).getTrace().getLabel(session.getView(1).composer.getRoot()) == "emit");
}

TEST_CASE("A baseline adds the changes, and their table is offered") {
    SessionFixture fixture;
    fixture.openContent("p.folded", smallProfile);
    fixture.dialogPaths = {fixture.directory.write("q.folded", "main;parse;lex 10\nidle 20\n")};
    GENERATE(true, false) ? fixture.runCommand("compare.baseline") : fixture.chooseFromMenu("transform.compare");
    CHECK(fixture.session.getTrace()->findColumn("delta")->value(0).real() == 70);
    CHECK_FALSE(fixture.session.takeTableToShow().empty());
    CHECK(fixture.session.takeTableToShow().empty());
}

TEST_CASE("One key toggles logical time, and playback steps by group") {
    SessionFixture fixture;
    Session& session = fixture.session;
    fixture.openContent("log.jsonl", threeGroupLog);
    fixture.runCommand("view.logical-time");
    CHECK(session.getTrace()->logicalTime);
    fixture.runCommand("view.logical-time");
    CHECK_FALSE(session.getTrace()->logicalTime);
    fixture.runCommand("replay.start");
    fixture.runCommand("replay.next-group");
    CHECK(session.getReplay().getPlayback().getTime() == 70);
    fixture.runCommand("replay.next-group");
    CHECK(session.getReplay().getPlayback().getTime() == 90);

    fixture.runCommand("view.logical-time");
    session.getSelectionModel().select({.lane = 0});
    CHECK(getCommand(fixture.buildContextMenu(), "transform.perspective").title == "Use as perspective (lane front)");
    fixture.chooseFromMenu("transform.perspective");
    CHECK(listTransformNames(session) == std::vector<std::string>{"group", "perspective", "synchronize"});
    CHECK(session.getTrace()->hasFlag(EventId::instant(4), EventFlag::hidden));
}

TEST_CASE("An image is exported in the format of its extension, and never overwrites an input") {
    SessionFixture fixture;
    fixture.openContent("p.svg", smallProfile);
    fixture.dialogPaths = {fixture.directory.getPath("out.svg")};
    fixture.runCommand("file.export-image");
    CHECK_THAT(fixture.directory.read("out.svg"), containsText("<svg"));
    fixture.dialogPaths = {fixture.directory.getPath("p.svg")};
    fixture.runCommand("file.export-image");
    CHECK_FALSE(fixture.session.getPipeline().getError().empty());
    CHECK(fixture.directory.read("p.svg") == smallProfile);
}
