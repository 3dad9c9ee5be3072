#pragma once

#include "view/node_fields.hpp"

#include <orrery/model/extras.hpp>

#include <limits>
#include <string>
#include <string_view>

// The types of table columns, and how their cells are displayed and exported.
namespace orrery {

/// Returns `table` with each Unspecified column type derived from the column's role, unit and first non-null cell.
Table deriveColumnTypes(Table table, const Progress& progress);

/// Returns the unescaped heading of `column` in the window and in printed tables. Files use its name.
std::string getColumnTitle(const TableColumn& column);

/// Returns whether the cells of `column` are exported by name instead of as they are.
inline bool isExportedByName(const TableColumn& column) {
    return column.role == TableColumn::Role::Event || column.role == TableColumn::Role::Group ||
           column.role == TableColumn::Role::Lane;
}

/// Returns `cell` with an Event replaced by the event's id, and a Group or a Lane by its name.
Value convertCellForExport(const Trace& trace, const TableColumn& column, Value cell);

/// Formats cells for display. A timestamp keeps all of its digits, so that it differs from its neighbors.
class CellFormatter {
public:
    CellFormatter() = default;
    /// Pads timestamps to the resolution of those in the first rows of `table`, so that they line up.
    explicit CellFormatter(const Table& table);

    /// Returns `cell` as escaped text: a quantity with its unit, a reference as the name of its target, null as "".
    [[nodiscard]] std::string format(const Trace& trace, const TableColumn& column, const Value& cell) const;

private:
    double timestampResolution_ = std::numeric_limits<double>::infinity();
};

/// Returns CellFormatter::format() of a cell that stands alone.
std::string formatCell(const Trace& trace, const TableColumn& column, const Value& cell);

/// Returns `time` as escaped text with all of its digits: "732.794347 s", or the time of day for a Unix time.
std::string formatTimestamp(Time time, std::string_view unit);

/// Returns formatCell() of `field` for `node`.
std::string formatNodeField(const Trace& trace, NodeField field, NodeId node);

/// Returns formatQuantity() as escaped text.
std::string formatEscapedQuantity(double amount, std::string_view unit);

/// Returns escaped text such as "3 ms (12%)": `value`, `separator` and its percentage of a positive root total.
std::string formatValueWithPercent(const Trace& trace, double value, std::string_view separator = " ");

} // namespace orrery
