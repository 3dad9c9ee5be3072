#include "session/panes/inspector/inspector_model.hpp"

#include "pane_samples.hpp"
#include "session/panes/clipboard_text.hpp"

namespace orrery::test {
namespace {

struct InspectorFixture {
    SessionFixture fixture;
    InspectorModel inspector{fixture.session};

    void inspectFirstNode(std::string_view content, std::string_view label) {
        fixture.openContent("trace.json", content);
        fixture.session.getSelectionModel().select({.node = findFirstNode(fixture, label)});
        fixture.waitUntilIdle(&inspector);
    }
    void inspectArgument(const std::string& json) {
        inspectFirstNode(R"([{"ph":"X","pid":1,"tid":1,"name":"a","ts":0,"dur":1,"args":{"value":)" + json + "}}]",
                         "a");
    }
};

} // namespace

TEST_CASE_METHOD(InspectorFixture, "The inspector lists timings first, with CPU time beside wall time") {
    inspectFirstNode(taskTrace, "task");
    CHECK(formatRows(inspector).starts_with("|task\n|start|0 s\n|end|100 ms\n|duration|100 ms  (90.9%)\n"
                                            "|self|35 ms  (31.8%)\n|CPU time|25 ms of 100 ms  (25%)\n"));
}

TEST_CASE_METHOD(InspectorFixture, "Nested arguments form a tree that expands, and is copied with its indentation") {
    inspectFirstNode(taskTrace, "task");
    CHECK_THAT(formatRows(inspector), containsText("|Arguments\n|url|a.html\n|data|2 fields\n|frame|7\n|stack|2 items\n"
                                                   "|[0]|1 field\n|[1]|1 field\n"));
    const std::size_t itemIndex = findRowIndex(inspector, "[1]");
    inspector.toggleRow(itemIndex);
    CHECK(formatRowsForClipboard(inspector, std::array{RowRange{itemIndex, itemIndex + 2}}).text ==
          "    [1]\t{\"name\":\"g\"}\n      name\tg\n");
    inspector.toggleRow(findRowIndex(inspector, "data"));
    CHECK_THAT(formatRows(inspector), containsText("|data|2 fields\n|Tree\n"));
    CHECK(formatRowsForClipboard(inspector, {}).text.starts_with("task\nstart\t0 s\n"));
}

TEST_CASE_METHOD(InspectorFixture, "A huge or deep argument gives a bounded number of rows") {
    std::string longArray = "[0";
    for (int index = 1; index < 50'000; ++index) {
        longArray += ",0";
    }
    inspectArgument(longArray + ']');
    CHECK_THAT(formatRows(inspector), containsText("|value|50,000 items\n|Tree\n"));
    inspector.toggleRow(findRowIndex(inspector, "value"));
    CHECK_THAT(formatRows(inspector), containsText("|[199]|0\n||and 49,800 more\n"));

    fixture.session.getPipeline().close();
    inspectArgument(std::string(900, '[') + std::string(900, ']'));
    for (std::size_t index = 0; index < inspector.size(); ++index) {
        if (inspector.getRow(index).expander == Row::Expander::Collapsed) {
            inspector.toggleRow(index);
        }
    }
    CHECK(inspector.size() < 40);
}

TEST_CASE_METHOD(InspectorFixture, "Text that only resembles JSON stays text") {
    inspectArgument(R"("[warn] {x")");
    CHECK_THAT(formatRows(inspector), containsText("|value|[warn] {x\n"));
}

TEST_CASE_METHOD(InspectorFixture, "The inspector summarizes a selected range") {
    fixture.openContent("trace.json", taskTrace);
    selectMilliseconds(fixture, 20, 55);
    fixture.waitUntilIdle(&inspector);
    CHECK_THAT(formatRows(inspector),
               containsText("|Selected range\n|start|20 ms\n|end|55 ms\n|duration|35 ms\n|total|35 ms\n"));
}

TEST_CASE_METHOD(InspectorFixture, "The menu of an argument offers the transforms that take an attribute") {
    inspectFirstNode(taskTrace, "parse");
    const auto buildRowMenu = [&](std::string_view name) {
        return buildContextCommands(fixture.session, fixture,
                                    inspector.selectRowForMenu(findRowIndex(inspector, name), 0));
    };
    CHECK(std::ranges::count(buildRowMenu("start"), "transform.relabel", &Command::id) == 0);
    getCommand(buildRowMenu("detail"), "transform.relabel").run();
    fixture.waitUntilIdle();
    CHECK(fixture.getSelectedLabel() == "a.h");
}

} // namespace orrery::test
