#pragma once

#include <orrery/model/trace.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

namespace orrery {

/// Declares a table one column at a time. Each column is a function of the trace and one row's id.
class TableBuilder {
public:
    using CellGetter = std::function<Value(const Trace& trace, std::uint32_t id)>;

    explicit TableBuilder(Trace trace) : trace_(std::move(trace)) {}

    /// Appends underscores to the name of `column` until it is unique.
    void addColumn(TableColumn column, CellGetter getCell);
    /// Adds a column whose cell is `member` of `records[id]`. NaN becomes null.
    template <typename Record, typename Member>
    void addMemberColumn(TableColumn column, const Column<Record>& records, Member Record::* member) {
        addColumn(std::move(column), [records, member](const Trace& /*trace*/, std::uint32_t id) {
            const Value cell = records[id].*member;
            return std::isnan(cell.real()) ? Value() : cell;
        });
    }
    /// Adds a column of the role Label whose cell is the string `member` of `records[id]`.
    template <typename Record>
    void addLabelColumn(std::string name, const Column<Record>& records, StringId Record::* member) {
        addColumn(
            {std::move(name), "", TableColumn::Role::Label, ColumnType::String},
            [records, member](const Trace& trace, std::uint32_t id) { return trace.strings[records[id].*member]; });
    }
    /// Adds the stored columns of `subject` that have not been added yet, then its extra columns.
    void addRemainingColumns(ExtraColumn::Subject subject);

    /// Returns a table with one row for each of `ids`.
    Table build(Column<std::uint32_t> ids) &&;
    /// Returns a table in which row r has the id `getId(r)`.
    Table build(std::size_t rowCount, std::function<std::uint32_t(std::size_t row)> getId) &&;
    /// Returns a table in which each row's id is its index.
    Table build(std::size_t rowCount) &&;

private:
    Trace trace_;
    std::vector<TableColumn> columns_;
    std::vector<CellGetter> cellGetters_;
};

/// Returns the ids below `count` for which `isSelected` is true.
template <typename IsSelected> Buffer<std::uint32_t> selectIds(std::size_t count, IsSelected isSelected) {
    Buffer<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < count; ++id) {
        if (isSelected(id)) {
            ids.push_back(id);
        }
    }
    return ids;
}

} // namespace orrery
