#include "support/catch.hpp"
#include "support/trees.hpp"

#include "tables/cells.hpp"
#include "tables/details.hpp"

#include <orrery/table/columns.hpp>

namespace orrery::test {

TEST_CASE("a timestamp is displayed with all of its digits") {
    CHECK(formatTimestamp(732'794'347'000, "ns") == "732.794347 s");
    CHECK(formatTimestamp(41'400'000'001, "ns") == "41.400000001 s");
    CHECK(formatTimestamp(-2'500, "us") == "-2.5 ms");
    CHECK(formatTimestamp(0, "us") == "0 s");
    CHECK(formatTimestamp(1200, "ticks") == "1,200 ticks");
    CHECK(formatTimestamp(1'000'000'000'000'000'001, "ns") == "01:46:40.000000001 UTC");
    CHECK(formatTimestamp(1'000'000'000'000'003'000, "ns") == "01:46:40.000003 UTC");
}

TEST_CASE("the timestamps of a table have the same number of decimals") {
    const Table times = Table::of({makeColumn("start", ColumnType::Timestamp, "us")},
                                  {{Value(41'400'000)}, {Value()}, {Value(41'412'700)}});
    const CellFormatter formatter(times);
    const auto formatRow = [&](std::size_t row) {
        return formatter.format(buildFan(1), times.columns[0], times.cell(row, 0));
    };
    CHECK(formatRow(0) == "41.4000 s");
    CHECK(formatRow(1).empty());
    CHECK(formatRow(2) == "41.4127 s");
}

TEST_CASE("a detail is displayed in the unit that its map declares") {
    const Value::Map detail{{"length", 264'242'000}, {"links", 1200}, {"units", Value::Map{{"length", "ns"}}}};
    CHECK(formatDetailLines(detail) == std::vector<std::string>{"length = 264 ms", "links = 1,200"});
    CHECK(formatDetailLines(Value::Map{{"units", 3}}) == std::vector<std::string>{"units = 3"});
}

} // namespace orrery::test
