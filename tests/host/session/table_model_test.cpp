#include "session/panes/table_model.hpp"

#include "pane_samples.hpp"
#include "session/panes/clipboard_text.hpp"
#include "session/panes/outline_model.hpp"

#include <map>
#include <random>

namespace orrery::test {
namespace {

/// Returns "LABEL=CELL " for each row, with the cell of the column `title`.
std::string joinColumn(SessionFixture& fixture, TableModel& model, const std::string& title) {
    fixture.waitUntilIdle(&model);
    std::string text;
    for (std::size_t index = 0; index < model.size(); ++index) {
        const Row row = model.getRow(index);
        text += row.cells.front() + '=' + row.cells[findColumnIndex(model, title)] + ' ';
    }
    return text;
}

} // namespace

TEST_CASE("A table follows the range and the root, and keeps its sort order and filter") {
    SessionFixture fixture;
    TableModel model(fixture.session, TableModel::Kind::Statistics);
    fixture.openContent("trace.json", taskTrace);
    CHECK(joinColumn(fixture, model, "self") == "task=45 ms draw=39 ms parse=26 ms ");
    model.sortByColumn(findColumnIndex(model, "nodes"));
    model.setFilter("S");
    CHECK(joinColumn(fixture, model, "nodes") == "parse=3 task=2 ");
    CHECK(model.formatRowCount() == "2 of 3 rows");

    selectMilliseconds(fixture, 20, 55);
    CHECK(joinColumn(fixture, model, "self") == "parse=15 ms task=15 ms ");
    CHECK(model.formatScopeNotice().empty());

    fixture.session.getScopeModel().selectRange({});
    fixture.session.getNavigator().setRoot(findFirstNode(fixture, "draw"));
    CHECK(joinColumn(fixture, model, "self") == "parse=1 ms ");
    model.setFilter("no such label");
    CHECK(joinColumn(fixture, model, "self").empty());
    CHECK(model.getPlaceholder() == "No row matches the filter.");
}

TEST_CASE("A table that ignores the scope says so") {
    SessionFixture fixture;
    TableModel model(fixture.session, TableModel::Kind::Others);
    fixture.openPath(getExamplePath("deadlock.st"));
    model.selectTable("deadlock");
    fixture.waitUntilIdle(&model);
    CHECK(model.formatScopeNotice().empty());
    fixture.session.getNavigator().setRoot(1);
    fixture.waitUntilIdle(&model);
    CHECK_THAT(model.formatScopeNotice(), containsText("whole trace"));
    CHECK(model.size() == 6);
}

TEST_CASE("The filter keeps the rows that contain each of its words, in sorted order") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto makeWord = [&](std::size_t length) {
        std::string word(length, ' ');
        std::ranges::generate(word, [&] { return "ab.("[random() % 4]; });
        return word;
    };
    std::map<std::string, int> values;
    std::string profile;
    for (int value = 200; value > 0; --value) {
        if (const std::string label = 'x' + makeWord(6) + 'y'; values.emplace(label, value).second) {
            profile += label + ' ' + std::to_string(value) + '\n';
        }
    }
    SessionFixture fixture;
    TableModel model(fixture.session, TableModel::Kind::Statistics);
    fixture.openContent("p.folded", profile);
    fixture.waitUntilIdle(&model);
    model.sortByColumn(0);
    for (int iteration = 0; iteration < 10; ++iteration) {
        const std::string firstWord = makeWord(2);
        const std::string secondWord = makeWord(2);
        std::string expected;
        for (const auto& [label, value] : values) {
            if (label.find(firstWord) != std::string::npos && label.find(secondWord) != std::string::npos) {
                expected += label + '=' + std::to_string(value) + ' ';
            }
        }
        model.setFilter(std::string(firstWord).append(" ").append(secondWord));
        REQUIRE(joinColumn(fixture, model, "self") == expected);
    }
}

TEST_CASE("Activating a label selects its longest node in the scope") {
    SessionFixture fixture;
    TableModel model(fixture.session, TableModel::Kind::Statistics);
    fixture.openContent("trace.json", taskTrace);
    const NodeId firstParse = findFirstNode(fixture, "parse");
    const auto activateParse = [&] {
        fixture.waitUntilIdle(&model);
        model.activateRow(findRowIndex(model, "parse"));
        fixture.waitUntilIdle(&model);
        return fixture.session.getSelectionModel().getSelectedNode();
    };
    CHECK(activateParse() == firstParse);
    selectMilliseconds(fixture, 35, 100);
    CHECK(activateParse() == firstParse + 1);
}

TEST_CASE("Copied rows have a header with units, exact numbers, and no formula") {
    SessionFixture fixture;
    TableModel model(fixture.session, TableModel::Kind::Statistics);
    fixture.openContent("p.folded", "=1+2 1234567\nplain 20\n\"=quoted\" 3\n");
    fixture.waitUntilIdle(&model);
    const ClipboardText copied = formatRowsForClipboard(model, std::array{RowRange{0, 1}, RowRange{2, 3}});
    CHECK(copied.text.starts_with("label\tnodes\tself (samples)\ttotal (samples)"));
    CHECK_THAT(copied.text, containsText("\n'=1+2\t1\t1234567\t1234567") &&
                                containsText("\n\"\"\"=quoted\"\"\"\t1\t3\t3") && !containsText("plain"));
    CHECK(copied.statusMessage == "Copied 2 rows");
}

TEST_CASE("Copying ten million rows is bounded, and says what it omits") {
    const HugeListModel model;
    const ClipboardText copied = formatRowsForClipboard(model, std::array{RowRange{0, model.size()}});
    CHECK(copied.text.ends_with("\n99999\n"));
    CHECK_THAT(copied.statusMessage, containsText("first 100,000 of 10,000,000 rows"));
}

TEST_CASE("The outline has self, total and percent in the scope, and sorts siblings") {
    SessionFixture fixture;
    OutlineModel outline(fixture.session);
    fixture.openContent("trace.json", taskTrace);
    fixture.session.getNavigator().setRoot(findFirstNode(fixture, "task"));
    fixture.waitUntilIdle(&outline);
    CHECK(formatRows(outline) == "|task|35 ms|100 ms|100%\n|parse|20 ms|20 ms|20%\n|parse|5 ms|5 ms|5%\n"
                                 "|draw|39 ms|40 ms|40%\n");
    outline.sortByColumn(findColumnIndex(outline, "total"));
    outline.toggleRow(1);
    selectMilliseconds(fixture, 20, 70);
    fixture.waitUntilIdle(&outline);
    CHECK(formatRows(outline) == "|task|15 ms|50 ms|100%\n|draw|19 ms|20 ms|40%\n|parse|1 ms|1 ms|2%\n"
                                 "|parse|10 ms|10 ms|20%\n|parse|5 ms|5 ms|10%\n");
}

} // namespace orrery::test
