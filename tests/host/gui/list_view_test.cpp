#include "gui/widgets/list_view.hpp"

#include "../session/list_queries.hpp"
#include "../session/samples.hpp"
#include "gui/panes/pane_view.hpp"
#include "window_driver.hpp"

namespace orrery::test {

TEST_CASE("Rows are selected with Shift, and Ctrl+C copies them or the inspector's text") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    driver.click(driver.locateCell(Pane::Statistics, 0));
    driver.click(driver.locateCell(Pane::Statistics, 1), true);
    driver.pressKey("Shift+Down");
    driver.pressKey("Ctrl+C");
    const std::string text = WindowDriver::getClipboardText();
    CHECK(text.starts_with("label\tnodes\tself (samples)\t"));
    CHECK_THAT(text, containsText("\nlex\t2\t35\t") && containsText("\nwrite\t") && containsText("\nidle\t"));
    CHECK(std::ranges::count(text, '\n') == 4);

    driver.click(driver.locateCell(Pane::Inspector, 0));
    driver.pressKey("Ctrl+C");
    CHECK_THAT(WindowDriver::getClipboardText(),
               containsText("Run summary\n") && containsText("\ntotal\t100 samples\n"));
}

TEST_CASE("A resized column keeps its width when the rows are filtered") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    const Point center = driver.locateCell(Pane::Statistics, {});
    const ListView& list = driver.getListView(Pane::Statistics);
    const double width = list.getCellArea({}, 0).getWidth();
    const Point edge{center.x + (width / 2) - 1, center.y};
    driver.drag(edge, edge + Point{40, 0});
    driver.click(driver.locateControl("statistics.filter"));
    driver.typeText("it");
    driver.waitUntilIdle();
    CHECK(driver.getListModel(Pane::Statistics).size() == 2);
    CHECK(list.getCellArea({}, 0).getWidth() == Approx(width + 40).margin(3));
}

TEST_CASE("A list of ten million rows scrolls to its end and selects everything") {
    TempDirectory home;
    WindowDriver driver(home);
    driver.openPath(home.write("p.folded", smallProfile));
    const Palette palette(getTheme("light"));
    ClipboardText copied;
    ListView list(&driver.getPaneView(Pane::Inspector), palette, std::make_shared<HugeListModel>(), {},
                  [&](const ClipboardText& text) { copied = text; });
    list.SetSize(0, 0, 200, 200);
    list.SetFocus();
    driver.waitUntilIdle();
    driver.pressKey("End");
    driver.pressKey("Ctrl+C");
    CHECK(copied.text == "index\n9999999\n");
    CHECK(Rect{0, 0, 200, 200}.contains(list.getCellArea(9'999'999, 0).getCenter()));
    driver.pressKey("Ctrl+A");
    driver.pressKey("Ctrl+C");
    CHECK_THAT(copied.statusMessage, containsText("of 10,000,000 rows"));
}

} // namespace orrery::test
