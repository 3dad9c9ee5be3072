#include "../session/list_queries.hpp"
#include "gui/panes/source_pane.hpp"
#include "window_driver.hpp"

#include <wx/stc/stc.h>

namespace orrery::test {
namespace {

/// Opens a copy of the faulty merge sort.
struct MergeSortFixture {
    TempDirectory home;
    WindowDriver driver{home};
    std::string program = readFile(getExamplePath("mergesort_bug.st"));

    MergeSortFixture() { driver.openPath(home.write("mergesort_bug.st", program)); }

    void clickItem(const std::string& id) {
        driver.click(driver.locateItem(id));
        driver.waitUntilIdle();
    }
    [[nodiscard]] wxStyledTextCtrl& getEditor() const {
        return dynamic_cast<SourcePane&>(driver.getPaneView(Pane::Source)).getEditor();
    }
};

} // namespace

TEST_CASE_METHOD(MergeSortFixture, "One click leads from a deadlock to the faulty rule") {
    CHECK_THAT(driver.getBannerText(), containsText("ended without binding") && containsText("mergesort_bug.st:10"));
    clickItem("banner.source");
    REQUIRE(driver.isShown(Pane::Source));
    wxStyledTextCtrl& editor = getEditor();
    const int faultyRow = 9;
    CHECK(editor.GetCurrentLine() == faultyRow);
    CHECK(editor.GetLine(faultyRow).StartsWith("split([X]"));
    CHECK(editor.GetFirstVisibleLine() <= faultyRow);
    CHECK(editor.GetFirstVisibleLine() + editor.LinesOnScreen() > faultyRow);

    const wxPoint position = editor.ClientToScreen(editor.PointFromPosition(editor.PositionFromLine(faultyRow) + 3));
    driver.click({position.x + 1.0, position.y + 5.0});
    driver.waitUntilIdle();
    const SearchMatches matches = driver.getSession().getSearchModel().getMatches();
    const Trace& trace = *driver.getSession().getTrace();
    CHECK(std::ranges::count(matches.nodes, "split/3", [&](NodeId node) { return trace.getLabel(node); }) == 5);
}

TEST_CASE_METHOD(MergeSortFixture, "Fixing the program and reloading keeps the position of the source pane") {
    clickItem("banner.source");
    wxStyledTextCtrl& editor = getEditor();
    editor.SetFirstVisibleLine(2);
    REQUIRE(editor.GetFirstVisibleLine() == 2);
    home.write("mergesort_bug.st", program.insert(program.find("L := [X]"), "R := [], "));
    driver.pressShortcut("file.reload");
    driver.waitUntilIdle();
    CHECK(driver.getBannerText().empty());
    CHECK_THAT(fromWx(editor.GetLine(9)), containsText("R := []"));
    CHECK(editor.GetFirstVisibleLine() == 2);
    CHECK(editor.GetCurrentLine() == 9);
}

TEST_CASE_METHOD(MergeSortFixture, "The banner selects the variable, and keys run the replay to its uses") {
    clickItem("banner.variable");
    CHECK_THAT(formatRows(driver.getListModel(Pane::Inspector)),
               containsText("|value|unbound\n") && containsText("|created by split("));
    driver.pressShortcut("replay.next-match");
    driver.waitUntilIdle();
    CHECK_THAT(driver.getSession().getStatusMessage(), containsText("match in split("));
    driver.pressShortcut("replay.next-suspension");
    driver.waitUntilIdle();
    CHECK_THAT(driver.getSession().getStatusMessage(), containsText("which waits for"));
}

} // namespace orrery::test
