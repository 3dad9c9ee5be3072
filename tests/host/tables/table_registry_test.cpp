#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fixtures.hpp"
#include "support/plugins.hpp"
#include "support/trees.hpp"

#include "pipeline/pipeline.hpp"
#include "tables/cells.hpp"
#include "tables/table_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/plugin/transform.hpp>
#include <orrery/table/columns.hpp>

namespace orrery::test {
namespace {

using Role = TableColumn::Role;

Trace addTableToTrace(Trace trace, const Table& table) {
    trace.tables.push_back({.name = "extra", .make = [table](const Progress&) { return table; }});
    return trace;
}

Table makeRegisteredTable(const Trace& trace, std::string_view name) {
    return TableRegistry(getRegistry(), trace).getEntry(name).make({}, {});
}

TEST_CASE("only the applicable, non-empty tables of a trace are listed") {
    const Trace trace = readInputs(getFixtureRegistry(), {TempDirectory().write("a", "mock a")}, {}, {});
    const TableRegistry tables(getFixtureRegistry(), trace, {{"numbers", {{"rows", 3}, {"fault", "exception"}}}});
    std::string names;
    for (const TableEntry& table : tables.listApplicable()) {
        names += table.name + ' ';
    }
    CHECK(names == "nodes labels numbers ");
    CHECK(tables.getEntry("messages").make({}, {}).rows == 0);
    CHECK_THROWS_WITH(tables.getEntry("node"), containsText("did you mean 'nodes'?"));

    const Table numbers = tables.getEntry("numbers").make({}, {});
    CHECK(numbers.rows == 3);
    CHECK(formatCell(trace, numbers.columns[1], numbers.cell(0, 1)) == "a");
    CHECK(numbers.cell(1, 1).isNull());
    CHECK_THROWS_WITH(numbers.cell(2, 0), "the table numbers failed: injected exception");
}

TEST_CASE("a table that ignores the scope is flagged as describing the whole trace") {
    const TableRegistry tables(getRegistry(), addTableToTrace(buildFan(3), {}));
    std::string scopedNames;
    for (const TableEntry& table : tables.getEntries()) {
        scopedNames += table.describesWholeTrace ? "" : table.name + ' ';
    }
    CHECK(scopedNames ==
          "nodes events messages attributes labels lanes gaps calls lines counters counter-samples traces ");
}

/// Its table has one row for each time unit of the scope's range.
class RangeLengthReport final : public ScopedReport {
public:
    [[nodiscard]] StageInfo info() const override { return {"gaps", "Has the name of a built-in table"}; }
    [[nodiscard]] bool appliesTo(const Trace& /*trace*/) const override { return true; }
    [[nodiscard]] Table makeForScope(const Trace& /*trace*/, const Scope& scope, const Settings& /*settings*/,
                                     const Progress& /*progress*/) const override {
        return Table::of({}, std::vector<Value::List>(static_cast<std::size_t>(scope.to - scope.from)));
    }
};

TEST_CASE("a ScopedReport receives the scope, and only a table that ignores it says so") {
    PluginRegistry plugins;
    plugins.reports.emplace_back().stage = std::make_shared<RangeLengthReport>();
    plugins.reports.back().info = RangeLengthReport().info();
    const TableRegistry tables(plugins, buildFan(3));
    const Scope scope{.from = 2, .to = 7};
    CHECK(tables.getEntry("gaps").make(scope, {}).rows == 5);
    CHECK_FALSE(describeIgnoredScope(tables.getEntry("gaps"), scope));
    CHECK_FALSE(describeIgnoredScope(tables.getEntry("problems"), {}));
    CHECK(describeIgnoredScope(tables.getEntry("problems"), scope) == "The table problems describes the whole trace.");
}

TEST_CASE("an unspecified column type is derived from the role, the unit and the first value") {
    const auto [column, cell, expectedType] = GENERATE(table<TableColumn, Value, ColumnType>({
        {{"count"}, 3, ColumnType::Double},
        {{"size", "KiB"}, 3, ColumnType::Bytes},
        {{"size", "KiB"}, Value(), ColumnType::Bytes},
        {{"wait", "ms"}, 3, ColumnType::Duration},
        {{"start", "ms"}, 1'000'000'000'250, ColumnType::Timestamp},
        {{"done"}, true, ColumnType::Boolean},
        {{"name"}, "a", ColumnType::String},
        {{"id", "", Role::Node}, 1, ColumnType::String},
        {{"cost", "us", Role::SelfValue}, 1, ColumnType::Duration},
        {makeColumn("declared", ColumnType::Integer, "ms"), 3, ColumnType::Integer},
    }));
    CAPTURE(column.name);
    std::vector<Value::List> rows(100, Value::List(1));
    rows.push_back({cell});
    const Trace trace = addTableToTrace(buildFan(3), Table::of({column}, rows));
    CHECK(makeRegisteredTable(trace, "extra").columns[0].type == expectedType);
}

TEST_CASE("a lane cell is displayed and exported by name, and is null if its id is out of range") {
    Trace trace = addTableToTrace(buildFan(2), Table::of({{"where", "", Role::Lane}}, {{Value(1)}, {Value(2)}}));
    trace.lanes = {{"front"}, {"back"}};
    const Table lanes = makeRegisteredTable(trace, "extra");
    CHECK(formatCell(trace, lanes.columns[0], lanes.cell(0, 0)) == "back");
    CHECK(convertCellForExport(trace, lanes.columns[0], lanes.cell(0, 0)) == Value("back"));
    CHECK(lanes.cell(1, 0).isNull());
}

TEST_CASE("cells are formatted by their type, not by their name or magnitude") {
    const Trace trace = buildTree({noNode, 0});
    const TableColumn start = makeColumn("start", ColumnType::Timestamp, "ms");
    CHECK(formatCell(trace, makeQuantityColumn("size", "bytes"), 1536.0) == "1.5 KiB");
    CHECK(formatCell(trace, makeColumn("start", ColumnType::Timestamp, "us"), 2500) == "2.5 ms");
    CHECK(formatCell(trace, start, 1'000'000'000'250) == "01:46:40.250000 UTC");
    CHECK(formatCell(trace, makeQuantityColumn("age", "days"), 5000) == "5,000 days");
    CHECK(formatCell(trace, makeColumn("name", ColumnType::String), "a\nb") == "a\\nb");
    CHECK(formatCell(trace, makeReferenceColumn("parent", Role::Node), 1) == "n1");
    CHECK(formatCell(trace, {"caller", "", Role::Node, ColumnType::Integer}, 1) == "1");
}

TEST_CASE("the column own has the title self") {
    const TableColumn column = makeRegisteredTable(buildFan(2), "labels").columns.at(2);
    CHECK(column.name == "own");
    CHECK(getColumnTitle(column) == "self");
}

TEST_CASE("the bundled formats and transforms declare the type of every column") {
    std::vector<Trace> traces;
    for (const char* const path : {"formats/chrome.json", "formats/ncdu.json", "formats/newick.nwk",
                                   "formats/table.csv", "formats", "deadlock.st"}) {
        traces.push_back(loadFile(getExamplePath(path)));
    }
    const Trace messages = loadFile(getExamplePath("requests.jsonl"));
    for (const char* const transform : {"critical-path", "synchronize", "merge"}) {
        traces.push_back(runTransform(messages, transform));
    }
    traces.push_back(runTransform(messages, "compare", {{"baseline", getExamplePath("requests.jsonl")}}));
    const auto checkTypes = [](const auto& columns) {
        for (const auto& column : columns) {
            CAPTURE(column.name);
            CHECK(column.type != ColumnType::Unspecified);
        }
    };
    for (const Trace& trace : traces) {
        checkTypes(trace.columns);
        for (const ExtraTable& extraTable : trace.tables) {
            checkTypes(extraTable.make({}).columns);
        }
    }
}

} // namespace
} // namespace orrery::test
