#include "../session/samples.hpp"
#include "support/catch.hpp"
#include "window_driver.hpp"

namespace orrery::test {
namespace {

Point locateSlice(WindowDriver& driver, std::string_view laneName, std::string_view label) {
    return driver.locateNode(findSlice(*driver.getSession().getTrace(), laneName, label));
}

void closeWindow(WindowDriver& driver) {
    driver.pressShortcut("file.quit");
    WindowDriver::waitUntil([&] { return driver.isClosed(); });
}

} // namespace

TEST_CASE("A drag selects a range, which opens as a flame graph and is removed by its chip") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(home.write("t.json", makeProcessTrace(2)));
    const double rulerY = driver.mapViewToScreen({0, session.getViewport().getPlotArea().top + 8}).y;
    driver.drag({locateSlice(driver, "p0 / a", "first").x, rulerY},
                {locateSlice(driver, "p0 / a", "second").x, rulerY});
    driver.waitUntilIdle();
    CHECK(session.getScope()->hasTimeRange());
    CHECK(session.getScope()->lanes.empty());

    driver.drag(locateSlice(driver, "p1 / a", "first"), locateSlice(driver, "p1 / b", "second"), true);
    driver.waitUntilIdle();
    const std::string rangeText = driver.getStatusText("status.range");
    CHECK_THAT(rangeText, containsText("2 lanes"));
    driver.pressShortcut("selection.open.flame");
    driver.waitUntilIdle();
    CHECK(session.getView().resolvedView.layout.name == "icicle");
    driver.pressShortcut("go.back");
    driver.waitUntilIdle();
    CHECK(driver.getStatusText("status.range") == rangeText);
    driver.click(driver.locateItem("range.clear"));
    CHECK(session.getScope()->isWholeTrace());
}

TEST_CASE("A tall timeline scrolls by wheel, keyboard and scroll bar, and zooms with Ctrl") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("short.json", makeProcessTrace(1)));
    CHECK_FALSE(driver.findScrollBarArea());
    driver.openPath(home.write("tall.json", makeProcessTrace(12)));
    const Viewport& viewport = driver.getSession().getViewport();
    const auto getScrollRange = [&] { return viewport.getScrollRange().value_or(ScrollRange()); };
    const Point center = driver.mapViewToScreen(viewport.getPlotArea().getCenter());
    driver.scrollWheel(center, -1);
    CHECK(getScrollRange().offset == Approx(60));
    driver.scrollWheel(center, 1, true);
    CHECK(viewport.getCamera().zoom == Approx(1.3));
    driver.pressShortcut("view.page-up");
    CHECK(getScrollRange().offset == 0);

    const Rect scrollBar = driver.findScrollBarArea().value_or(Rect());
    driver.drag({scrollBar.getCenter().x, scrollBar.top + 15}, {scrollBar.getCenter().x, scrollBar.bottom - 1});
    CHECK(getScrollRange().offset == Approx(getScrollRange().contentHeight - getScrollRange().pageHeight).margin(1));
}

TEST_CASE("Esc closes a menu and keeps the selection, which the arrow keys move and Ctrl+C copies") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("t.json", makeProcessTrace(2)));
    driver.click(locateSlice(driver, "p0 / a", "inner"));
    driver.pressKey("Alt+E");
    WindowDriver::waitUntil(WindowDriver::isMenuOpen);
    driver.pressKey("Up");
    driver.pressKey("Esc");
    CHECK_FALSE(WindowDriver::isMenuOpen());
    driver.pressShortcut("edit.copy");
    CHECK(WindowDriver::getClipboardText() == "inner");
    driver.pressShortcut("selection.move-up");
    driver.pressShortcut("selection.move-right");
    driver.pressShortcut("edit.copy");
    CHECK(WindowDriver::getClipboardText() == "second");
}

TEST_CASE("The context menu has the actions of the layout") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("t.json", makeProcessTrace(2)));
    driver.chooseFromMenu(locateSlice(driver, "p0 / b", "inner"), "layout-action.pin-lane");
    driver.waitUntilIdle();
    CHECK(locateSlice(driver, "p0 / b", "inner").y < locateSlice(driver, "p0 / a", "inner").y);
}

TEST_CASE("A pane is docked from the menu, and stays there after a restart") {
    TempDirectory home;
    const std::string input = home.write("p.folded", smallProfile);
    {
        WindowDriver driver(home);
        driver.openPath(input);
        driver.pressKey("Alt+P");
        WindowDriver::waitUntil(WindowDriver::isMenuOpen);
        // Panes > Move > Inspector > Dock left
        for (const char* const key : {"End", "Up", "Right", "Right", "Enter"}) {
            driver.pressKey(key);
        }
        closeWindow(driver);
    }
    WindowDriver driver(home);
    driver.openPath(input);
    CHECK(driver.getListArea(Pane::Inspector).right < driver.mapViewToScreen({}).x);
}

TEST_CASE("The Tables pane has a useful height on each launch") {
    TempDirectory home;
    for (int launchIndex = 0; launchIndex < 3; ++launchIndex) {
        WindowDriver driver(home);
        driver.openPath(home.write("p.folded", smallProfile));
        driver.pressShortcut("pane.toggle.tables");
        driver.waitUntilIdle();
        CHECK(driver.getListArea(Pane::Tables).getHeight() > 150);
        driver.pressShortcut("pane.toggle.tables");
        closeWindow(driver);
    }
}

TEST_CASE("A repaired problem is reported in the status bar, and lost data in the banner") {
    TempDirectory home;
    WindowDriver driver(home);
    const std::string start = R"([{"name":"a","ph":"B","ts":0,"pid":1,"tid":1})";
    driver.openPath(home.write("unclosed.json", start + "]"));
    CHECK_THAT(driver.getStatusText("status.problems"), containsText("unclosed slice"));
    CHECK(driver.getBannerText().empty());
    driver.openPath(home.write("truncated.json", start + R"(,{"name":"c","ph)"));
    CHECK_THAT(driver.getBannerText(), containsText("truncated.json"));
}

} // namespace orrery::test
