#pragma once

#include "session/panes/list_model.hpp"
#include "session/selection/source_location.hpp"
#include "tables/cells.hpp"
#include "tables/table_registry.hpp"

#include <orrery/base/column.hpp>

#include <memory>
#include <optional>
#include <string>

namespace orrery {

/// A table with its rows sorted and filtered. Cheap to copy. The methods that take a Progress belong in a job.
class TableContent {
public:
    TableContent() = default;
    /// Computes the table of `entry` for `scope`.
    TableContent(std::shared_ptr<const Trace> trace, const TableEntry& entry, std::shared_ptr<const Scope> scope,
                 const Progress& progress);

    /// Keeps the rows that have each word of `filter` in a text cell, ignoring case, and sorts them. Repeats only the
    /// steps whose argument differs from that of the last call.
    void arrangeRows(std::optional<ListModel::SortOrder> sortOrder, const std::string& filter,
                     const Progress& progress);

    [[nodiscard]] const Table& getTable() const { return table_; }
    /// Returns null for default-constructed content.
    [[nodiscard]] const std::shared_ptr<const Scope>& getScope() const { return scope_; }
    [[nodiscard]] std::optional<ListModel::SortOrder> getSortOrder() const { return sortOrder_; }
    /// Returns the number of rows that match the filter.
    [[nodiscard]] std::size_t getRowCount() const { return filter_.empty() ? table_.rows : matchingRows_.size(); }
    /// Returns the maximum absolute value in the sort column, or 0 if that has no quantities.
    [[nodiscard]] double getMaxMagnitude() const { return maxMagnitude_; }
    [[nodiscard]] std::optional<std::size_t> findColumnByRole(TableColumn::Role role) const;

    /// `index` counts the sorted and filtered rows.
    [[nodiscard]] Value getCell(std::size_t index, std::size_t column) const;
    /// Returns the location in the cells of row `index` that have the roles SourceFile and SourceLine.
    [[nodiscard]] std::optional<SourceLocation> findSourceLocation(std::size_t index) const;
    /// Returns the printable text of `cell`, a value of `column`.
    [[nodiscard]] std::string formatValue(std::size_t column, const Value& cell) const;

private:
    void sortRows(ListModel::SortOrder sortOrder, const Progress& progress);
    void filterRows(const Progress& progress);
    [[nodiscard]] Buffer<double> computeTextSortKeys(std::size_t column, const Progress& progress) const;
    /// The rows must be sorted by `column`.
    [[nodiscard]] double computeMaxMagnitude(std::size_t column, const Progress& progress) const;
    [[nodiscard]] std::string joinTextCells(std::size_t row) const;
    [[nodiscard]] std::uint32_t getSortedRow(std::uint32_t index) const { return sortedRows_.valueOr(index, index); }

    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<const Scope> scope_;
    Table table_;
    CellFormatter formatter_;
    std::optional<ListModel::SortOrder> sortOrder_;
    /// Empty if the table is unsorted.
    Column<std::uint32_t> sortedRows_;
    double maxMagnitude_ = 0;
    std::string filter_;
    /// In sorted order. Unused if `filter_` is empty.
    Column<std::uint32_t> matchingRows_;
};

} // namespace orrery
