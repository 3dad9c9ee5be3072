#include "tables/table_builder.hpp"

#include "tables/stored_columns.hpp"

#include <orrery/table/columns.hpp>

#include <algorithm>

namespace orrery {

void TableBuilder::addColumn(TableColumn column, CellGetter getCell) {
    while (std::ranges::find(columns_, column.name, &TableColumn::name) != columns_.end()) {
        column.name += '_';
    }
    columns_.push_back(std::move(column));
    cellGetters_.push_back(std::move(getCell));
}

void TableBuilder::addRemainingColumns(ExtraColumn::Subject subject) {
    for (const StoredTableColumn& stored : listStoredColumns(trace_, subject, columns_)) {
        addColumn(stored.column, [getCell = stored.getCell](const Trace&, std::uint32_t id) { return getCell(id); });
    }
    for (const ExtraColumn& extra : trace_.columns) {
        if (extra.subject == subject && extra.role != ExtraColumn::Role::LabelPriority) {
            addColumn(makeColumn(extra.name, extra.type, extra.unit),
                      [value = extra.value](const Trace&, std::uint32_t id) { return value(id); });
        }
    }
}

Table TableBuilder::build(Column<std::uint32_t> ids) && {
    const std::size_t rowCount = ids.size();
    return std::move(*this).build(rowCount, [rowIds = std::move(ids)](std::size_t row) { return rowIds[row]; });
}

Table TableBuilder::build(std::size_t rowCount, std::function<std::uint32_t(std::size_t row)> getId) && {
    return {std::move(columns_), rowCount,
            [trace = std::move(trace_), cellGetters = std::move(cellGetters_), getRowId = std::move(getId)](
                std::size_t row, std::size_t column) { return cellGetters[column](trace, getRowId(row)); }};
}

Table TableBuilder::build(std::size_t rowCount) && {
    return std::move(*this).build(rowCount, [](std::size_t row) { return static_cast<std::uint32_t>(row); });
}

} // namespace orrery
