#include "../session/samples.hpp"
#include "session/panes/list_model.hpp"
#include "support/catch.hpp"
#include "support/run.hpp"
#include "window_driver.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

using namespace orrery;
using namespace orrery::test;

namespace {

/// A named pipe whose load blocks until this object is destroyed.
class BlockingInput {
public:
    explicit BlockingInput(const TempDirectory& directory) : path_(directory.getPath("pipe")) {
        REQUIRE(mkfifo(path_.c_str(), 0600) == 0);
        pipe_.open(path_, std::ios::in | std::ios::out);
        pipe_ << "main;work 1\n" << std::flush;
    }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    std::fstream pipe_;
};

std::string waitForLayoutName(WindowDriver& driver) {
    driver.waitUntilIdle();
    return driver.getSession().getView().resolvedView.layout.name;
}

Point locateGroup(WindowDriver& driver, GroupId group) {
    const DrawList& drawList = driver.getSession().getViewport().getDrawList();
    for (const Mark& mark : drawList.scene.marks) {
        if (mark.kind == Mark::Kind::Event &&
            driver.getSession().getNavigator().hitTest(0, mark.position).groups == std::vector{group}) {
            return driver.mapViewToScreen(mark.position);
        }
    }
    throw std::logic_error("no event of the group is in view");
}

} // namespace

TEST_CASE("An example opens from the start page, and is zoomed, panned, hovered over and clicked") {
    const TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.click(driver.locateItem("fib_naive.st"));
    driver.waitUntilIdle();
    CHECK(driver.getTitle() == "fib_naive.st - Orrery");
    CHECK(session.getTrace()->tree.size() == 65'672);
    CHECK_FALSE(driver.locateMinimap());
    const auto initialPixels = driver.getPixels();

    // The first of the root's two calls; the three assignments come before it.
    constexpr NodeId callNode = 4;
    const Point initialPosition = driver.locateNode(callNode);
    driver.scrollWheel(initialPosition, 2);
    CHECK(session.getViewport().getCamera().zoom == Approx(1.69));
    CHECK(getLength(driver.locateNode(callNode) - initialPosition) < 1.5);
    driver.drag(initialPosition, initialPosition + Point{40, -30});
    CHECK(getLength(driver.locateNode(callNode) - initialPosition - Point{40, -30}) < 1.5);
    CHECK(session.getSelectionModel().getSelection().empty());

    driver.click(driver.locateNode(callNode));
    driver.waitUntilIdle();
    CHECK(session.getSelectionModel().getSelectedNode() == callNode);
    CHECK_THAT(driver.getTooltip().at(0), containsText("fib"));
    CHECK(driver.getListModel(Pane::Inspector).getRow(0).cells.front() == "fib/2");

    driver.pressShortcut("view.zoom-in");
    CHECK(session.getViewport().getCamera().zoom == Approx(1.69 * 1.4));
    const Point positionBeforePan = driver.locateNode(callNode);
    driver.pressShortcut("view.pan-right");
    CHECK(driver.locateNode(callNode).x == Approx(positionBeforePan.x - 70));

    driver.click(driver.locateMinimap().value_or(Point()));
    driver.waitUntilIdle();
    CHECK(getLength(driver.locateNode(0) - driver.mapViewToScreen(session.getViewport().getPlotArea().getCenter())) <
          1);
    driver.pressShortcut("edit.cancel");
    driver.pressShortcut("view.reset-zoom");
    driver.waitUntilIdle();
    CHECK((driver.getPixels() == initialPixels));
}

TEST_CASE("A double click re-roots, and the breadcrumb and the history navigate back") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(home.write("p.folded", smallProfile));
    driver.pressShortcut("layout.use.christmas-tree");
    CHECK(waitForLayoutName(driver) == "christmas-tree");
    driver.doubleClick(driver.locateNode(4));
    driver.waitUntilIdle();
    CHECK(session.getView().composer.getRoot() == 4);
    driver.click(driver.locateItem("main"));
    driver.waitUntilIdle();
    CHECK(session.getView().composer.getRoot() == 1);
    driver.pressShortcut("go.back");
    driver.waitUntilIdle();
    CHECK(session.getView().composer.getRoot() == 4);
    driver.pressShortcut("layout.use.polar");
    CHECK(waitForLayoutName(driver) == "polar");
    CHECK(session.getSelectionModel().getSelectedNode() == 4);
}

TEST_CASE("Playback runs in both directions, by keyboard and by scrubber") {
    const TempDirectory home;
    WindowDriver driver(home);
    const Playback& playback = driver.getSession().getReplay().getPlayback();
    driver.openPath(getExamplePath("fib_list.st"));
    const auto endPixels = driver.getPixels();
    driver.pressShortcut("replay.start");
    driver.pressShortcut("replay.step-forward", 3);
    driver.waitUntilIdle();
    CHECK(playback.getTime() == playback.getSpan().first + 3);
    const auto forwardPixels = driver.getPixels();
    CHECK((forwardPixels != endPixels));

    driver.pressShortcut("replay.play");
    WindowDriver::waitUntil([&] { return playback.getTime() > playback.getSpan().first + 4; });
    driver.pressShortcut("replay.play");
    CHECK_FALSE(playback.isPlaying());
    driver.drag(driver.locateScrubber(0.9), driver.locateScrubber(0.1));
    CHECK(playback.getFraction() == Approx(0.1).margin(0.02));
    driver.pressShortcut("replay.play-backward");
    driver.waitUntilIdle();
    CHECK(playback.getTime() == playback.getSpan().first);

    driver.pressShortcut("replay.step-forward", 5);
    driver.pressShortcut("replay.step-back", 2);
    driver.waitUntilIdle();
    CHECK((driver.getPixels() == forwardPixels));
    driver.pressShortcut("replay.end");
    driver.waitUntilIdle();
    CHECK((driver.getPixels() == endPixels));
}

TEST_CASE("The search field captures keyboard input, and steps through its matches") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(home.write("p.folded", smallProfile));
    driver.pressShortcut("search.find");
    // W, T and the period are keyboard shortcuts outside the search field.
    driver.typeText("w.it");
    driver.waitUntilIdle();
    CHECK(session.getSearchModel().formatMatchSummary() == "no matches");
    CHECK(session.getViewport().getCamera() == Camera());
    driver.click(driver.locateItem("search.regex"));
    driver.waitUntilIdle();
    driver.pressKey("Enter");
    CHECK(session.getSelectionModel().getSelectedNode() == 5);
    CHECK(session.getSearchModel().formatMatchSummary() == "1 of 1");
    driver.pressKey("Esc");
    driver.pressShortcut("edit.cancel");
    CHECK(session.getSearchModel().getMatches().empty());
}

TEST_CASE("The panes sort, highlight and select") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(home.write("p.folded", smallProfile));
    driver.click(driver.locateCell(Pane::Statistics, {}));
    driver.waitUntilIdle();
    driver.click(driver.locateCell(Pane::Statistics, 2));
    driver.waitUntilIdle();
    CHECK(session.getSearchModel().getHighlight().text == "lex");
    CHECK(session.getSearchModel().getMatches().size() == 2);

    driver.click(driver.locateItem("pane.toggle.outline"));
    driver.waitUntilIdle();
    driver.click(driver.locateCell(Pane::Outline, 1));
    driver.pressKey("Right");
    driver.pressKey("Down");
    CHECK(session.getSelectionModel().getSelectedNode() == 2);

    driver.openPath(getExamplePath("mergesort_bug.st"));
    REQUIRE(driver.isShown(Pane::Tables));
    driver.click(driver.locateCell(Pane::Tables, 0));
    const NodeId first = session.getSelectionModel().getSelectedNode();
    driver.pressKey("Down");
    CHECK(session.getSelectionModel().getSelectedNode() != first);
    CHECK(session.getTrace()->getLabel(session.getSelectionModel().getSelectedNode()) == "split/3");
}

TEST_CASE("The pipeline is edited from the context menu and in its pane, and undone") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(home.write("p.folded", smallProfile));
    driver.pressShortcut("layout.use.polar");
    driver.pressShortcut("pane.toggle.pipeline");
    driver.waitUntilIdle();
    driver.chooseFromMenu(driver.locateNode(4), "context.copy-label");
    CHECK(WindowDriver::getClipboardText() == "emit");
    driver.chooseFromMenu(driver.locateNode(4), "transform.focus.subtree");
    driver.waitUntilIdle();
    CHECK(session.getTrace()->tree.size() == 3);
    CHECK(session.getSelectionModel().getSelectedNode() == 0);

    driver.click(driver.locateControl("Remove focus"));
    driver.waitUntilIdle();
    CHECK(session.getSelectionModel().getSelectedNode() == 4);
    driver.click(driver.locateControl("style.color"));
    driver.pressKey("Ctrl+A");
    driver.typeText("depth");
    driver.pressKey("Enter");
    driver.waitUntilIdle();
    CHECK(session.getStyleValue("color") == "depth");
    driver.pressShortcut("edit.undo");
    driver.pressShortcut("edit.undo");
    driver.waitUntilIdle();
    CHECK(session.getTrace()->tree.size() == 3);
}

TEST_CASE("A saved view is reloaded when edited, and an invalid edit keeps the current view") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    driver.pressShortcut("layout.use.christmas-tree");
    driver.waitUntilIdle();
    driver.answerFileDialog("file.save-view", home.getPath("mine.yaml"));
    CHECK_THAT(home.read("mine.yaml"), containsText("christmas-tree"));

    home.write("mine.yaml", "version: 1\nlayout: {use: polar}\n");
    WindowDriver::waitUntil([&] { return driver.getSession().getView().resolvedView.layout.name == "polar"; });
    home.write("mine.yaml", "version: 1\nlayout: {use: sunbrust}\n");
    WindowDriver::waitUntil([&] { return driver.getBannerText().find("sunburst") != std::string::npos; });
    CHECK_THAT(driver.getBannerText(), containsText("mine.yaml:2"));
    CHECK(waitForLayoutName(driver) == "polar");
    home.write("mine.yaml", "version: 1\nlayout: {use: icicle}\n");
    WindowDriver::waitUntil([&] { return driver.getSession().getView().resolvedView.layout.name == "icicle"; });
    CHECK(driver.getBannerText().empty());
}

TEST_CASE("An invalid file or a canceled load keeps the open trace") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    const auto initialPixels = driver.getPixels();

    driver.openPath(home.write("bad & <b>.st", "% Goal: main\nmain :- foo(.\n"));
    CHECK_THAT(driver.getBannerText(), containsText("bad & <b>.st:2"));
    driver.click(driver.locateItem("banner.dismiss"));
    {
        const BlockingInput blockingInput(home);
        driver.answerFileDialog("file.open", blockingInput.path());
        driver.click(driver.locateItem("status.cancel-job"));
        CHECK_FALSE(driver.getSession().getActiveJobStatus());
    }
    driver.waitUntilIdle();
    CHECK(driver.getTitle() == "p.folded - Orrery");
    CHECK(driver.getBannerText().empty());
    CHECK((driver.getPixels() == initialPixels));
}

TEST_CASE("The window closes during a load, and the next one has its panes, theme and recent files") {
    TempDirectory home;
    {
        WindowDriver driver(home);
        driver.openPath(home.write("p.folded", smallProfile));
        driver.pressShortcut("pane.toggle.outline");
        driver.pressShortcut("view.dark-theme");
        const BlockingInput blockingInput(home);
        driver.answerFileDialog("file.open", blockingInput.path());
        REQUIRE(driver.getSession().getActiveJobStatus());
        driver.pressShortcut("file.quit");
        WindowDriver::waitUntil([&] { return driver.isClosed(); });
    }
    WindowDriver driver(home);
    driver.click(driver.locateItem("p.folded"));
    driver.waitUntilIdle();
    CHECK(driver.isShown(Pane::Outline));
    CHECK((driver.getPixels().front() & 0xffffffU) == 0x14171d);
    driver.pressShortcut("help.shortcuts");
    CHECK(WindowDriver::isWindowShown("Keyboard shortcuts"));
}

TEST_CASE("In a split window a click on one side selects on both") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    driver.pressShortcut("layout.use.christmas-tree");
    driver.waitUntilIdle();
    driver.pressShortcut("layout.split");
    driver.waitUntilIdle();
    driver.click(driver.locateNode(6, 1));
    CHECK(driver.getSession().getViewport(0).getRenderState().selection == 6);
}

TEST_CASE("Logical time, the relation of two groups, and a lane's perspective") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("log.jsonl", threeGroupLog));
    driver.pressShortcut("view.logical-time");
    driver.waitUntilIdle();
    CHECK(driver.getSession().getTrace()->logicalTime);
    driver.click(locateGroup(driver, 1));
    driver.click(locateGroup(driver, 0), true);
    driver.waitUntilIdle();
    CHECK(driver.getListModel(Pane::Inspector).getRow(0).cells.front() == "A precedes B");
    driver.chooseFromMenu(locateGroup(driver, 0), "transform.perspective");
    driver.waitUntilIdle();
    CHECK(driver.getSession().getTrace()->hasFlag(EventId::instant(4), EventFlag::hidden));
}

TEST_CASE("The start page opens an example with its view") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.click(driver.locateItem("two_processes.jsonl"));
    driver.waitUntilIdle();
    CHECK(driver.getSession().getViewCount() == 2);
    CHECK(driver.getSession().getTrace()->logicalTime);
}

TEST_CASE("`orrery DIRECTORY` opens the window, and Ctrl+Q exits") {
    TempDirectory home;
    home.write("my files/a", "text");
    const ProcessResult result = runShell(home.getPath(), R"(
        XDG_CONFIG_HOME=$PWD NO_AT_BRIDGE=1 timeout 60 orrery 'my files' &
        timeout 60 xdotool search --sync --onlyvisible --name '^my files - Orrery$' windowfocus --sync
        xdotool key ctrl+q
        wait $!)");
    CHECK(result.exitStatus == 0);
    CHECK_THAT(home.read("orrery/window.ini"), containsText("my files"));
}
