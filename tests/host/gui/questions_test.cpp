#include "../session/list_queries.hpp"
#include "gui/panes/source_pane.hpp"
#include "window_driver.hpp"

#include <wx/stc/stc.h>

#include <cstdlib>

// Each test answers a question about a real recording, in at most five actions after opening it. The recordings are not
// part of the project, so the tests need the environment variable ORRERY_SHARED_DIRECTORY.
namespace orrery::test {
namespace {

struct QuestionFixture {
    TempDirectory home;
    WindowDriver driver{home};
    std::string sharedDirectory;

    /// Returns false, with a warning, if the recordings are not available.
    bool openRecording(const std::string& relativePath) {
        const char* const directory = std::getenv("ORRERY_SHARED_DIRECTORY");
        if (directory == nullptr) {
            WARN("Skipped, because ORRERY_SHARED_DIRECTORY is not set");
            return false;
        }
        sharedDirectory = directory;
        driver.openPath(sharedDirectory + '/' + relativePath);
        return true;
    }
    void clickAndWait(Point point) {
        driver.click(point);
        driver.waitUntilIdle();
    }
    /// Takes two actions.
    void filterRows(const std::string& controlName, const std::string& text) {
        driver.click(driver.locateControl(controlName));
        driver.typeText(text);
        driver.waitUntilIdle();
    }
    /// Takes at most two actions.
    void showTable(const std::string& name) {
        if (!driver.isShown(Pane::Tables)) {
            clickAndWait(driver.locateItem("pane.toggle.tables"));
        }
        clickAndWait(driver.locateItem("table." + name));
    }
    [[nodiscard]] std::string getFirstCell(Pane pane, const std::string& columnTitle) const {
        const ListModel& model = driver.getListModel(pane);
        return model.getRow(0).cells[findColumnIndex(model, columnTitle)];
    }
    [[nodiscard]] std::string getInspectorText() const { return formatRows(driver.getListModel(Pane::Inspector)); }
};

} // namespace

TEST_CASE_METHOD(QuestionFixture, "The longest renderer task, its CPU time and its hottest JavaScript function") {
    if (!openRecording("recordings/chromium.json.gz")) {
        return;
    }
    clickAndWait(driver.locateItem("pane.toggle.tables"));
    filterRows("tables.filter", "renderer task");
    clickAndWait(driver.locateCell(Pane::Tables, {}, findColumnIndex(driver.getListModel(Pane::Tables), "value")));
    clickAndWait(driver.locateCell(Pane::Tables, 0));
    CHECK(getInspectorText().starts_with("|RunTask\n"));
    CHECK_THAT(getInspectorText(), containsText("|CPU time|211 ms of 1.37 s") && containsText("CrRendererMain"));
    const ListModel& inspector = driver.getListModel(Pane::Inspector);
    CHECK(inspector.getRow(findRowIndex(inspector, "Sampled functions, by self time") + 1).label == "thrash");
}

TEST_CASE_METHOD(QuestionFixture, "The hot line of a CPU profile") {
    if (!openRecording("recordings/before.cpuprofile")) {
        return;
    }
    clickAndWait(driver.locateItem("pane.toggle.source"));
    driver.setDialogPath(sharedDirectory + "/recordings/sources");
    clickAndWait(driver.locateItem("source.choose-directory"));
    wxStyledTextCtrl& editor = dynamic_cast<SourcePane&>(driver.getPaneView(Pane::Source)).getEditor();
    CHECK(editor.GetCurrentLine() == 2);
    CHECK_THAT(fromWx(editor.GetLine(2)), containsText("hot line 3"));
    CHECK_THAT(fromWx(editor.MarginGetText(2)), containsText("477 samples"));
}

TEST_CASE_METHOD(QuestionFixture, "The costliest header of a compilation") {
    if (!openRecording("recordings/clang-regex.json.gz")) {
        return;
    }
    const std::size_t sourceRow = findRowIndex(driver.getListModel(Pane::Statistics), "Source");
    driver.doubleClick(driver.locateCell(Pane::Statistics, sourceRow));
    driver.waitUntilIdle();
    CHECK_THAT(getInspectorText(), containsText("|duration|498 ms") && containsText("/include/c++/12/regex\n"));

    const std::size_t detailRow = findRowIndex(driver.getListModel(Pane::Inspector), "detail");
    driver.chooseFromMenu(driver.locateCell(Pane::Inspector, detailRow), "transform.relabel", "detail");
    driver.waitUntilIdle();
    CHECK_THAT(formatRows(driver.getListModel(Pane::Statistics)), containsText("/include/c++/12/regex|1|"));
}

TEST_CASE_METHOD(QuestionFixture, "The largest gap on a GPU") {
    if (!openRecording("corpus/chrome/kineto-alexnet.json.gz")) {
        return;
    }
    showTable("gaps");
    filterRows("tables.filter", "gpu");
    CHECK_THAT(getFirstCell(Pane::Tables, "lane"), containsText("stream 20"));
    CHECK(getFirstCell(Pane::Tables, "duration") == "11.9 s");
}

TEST_CASE_METHOD(QuestionFixture, "The slowest request") {
    if (!openRecording("corpus/spans/otlp-demo-mixed-signals.jsonl.gz")) {
        return;
    }
    showTable("traces");
    clickAndWait(driver.locateCell(Pane::Tables, 0));
    CHECK(getFirstCell(Pane::Tables, "trace") == "8f2e9d887dc12a3a28a26c47945d52fb");
    CHECK(getInspectorText().starts_with("|schema.v1.Service/EventStream\n"));
    CHECK_THAT(getInspectorText(), containsText("|duration|48.5 s"));
}

} // namespace orrery::test
