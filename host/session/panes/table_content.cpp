#include "session/panes/table_content.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/input/label_matching.hpp>
#include <orrery/table/columns.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace orrery {
namespace {

constexpr std::size_t rowsPerCancellationCheck = 1U << 14U;

/// A cell that is not a number sorts below all others.
Buffer<double> computeNumericSortKeys(const Table& table, std::size_t column, const Progress& progress) {
    auto keys = Buffer<double>::uninitialized(table.rows);
    parallelFor(table.rows, rowsPerCancellationCheck, [&](std::size_t first, std::size_t last) {
        progress.check();
        for (std::size_t row = first; row < last; ++row) {
            const Value cell = table.cell(row, column);
            keys[row] = cell.isNumber() && !std::isnan(cell.real()) ? cell.real() : -HUGE_VAL;
        }
    });
    return keys;
}

} // namespace

TableContent::TableContent(std::shared_ptr<const Trace> trace, const TableEntry& entry,
                           std::shared_ptr<const Scope> scope, const Progress& progress)
    : trace_(std::move(trace)), scope_(std::move(scope)), table_(entry.make(*scope_, progress)), formatter_(table_) {
    if (table_.columns.empty()) {
        table_.rows = 0;
    }
}

void TableContent::arrangeRows(std::optional<ListModel::SortOrder> sortOrder, const std::string& filter,
                               const Progress& progress) {
    const bool needsSorting = sortOrder && sortOrder != sortOrder_;
    if (sortOrder && needsSorting) {
        sortRows(*sortOrder, progress);
    }
    if (std::exchange(filter_, filter) != filter || needsSorting) {
        filterRows(progress);
        maxMagnitude_ = sortOrder_ ? computeMaxMagnitude(sortOrder_->column, progress) : 0;
    }
}

/// Returns the lexicographic rank of each row's text, so that only distinct strings are compared.
Buffer<double> TableContent::computeTextSortKeys(std::size_t column, const Progress& progress) const {
    StringPool texts;
    Buffer<double> keys;
    for (std::size_t row = 0; row < table_.rows; ++row) {
        if (row % rowsPerCancellationCheck == 0) {
            progress.check();
        }
        keys.push_back(texts.intern(formatValue(column, table_.cell(row, column))));
    }
    std::vector<StringId> sortedIds(texts.size());
    std::iota(sortedIds.begin(), sortedIds.end(), 0);
    std::ranges::sort(sortedIds, {}, [&](StringId text) { return texts[text]; });
    std::vector<StringId> ranks(sortedIds.size());
    for (StringId rank = 0; rank < sortedIds.size(); ++rank) {
        ranks[sortedIds[rank]] = rank;
    }
    for (double& key : keys) {
        key = ranks[static_cast<StringId>(key)];
    }
    return keys;
}

void TableContent::sortRows(ListModel::SortOrder sortOrder, const Progress& progress) {
    const ColumnType type = table_.columns[sortOrder.column].type;
    const Buffer<double> keys = isNumericType(type) ? computeNumericSortKeys(table_, sortOrder.column, progress)
                                                    : computeTextSortKeys(sortOrder.column, progress);
    sortedRows_ = sortIndexes(table_.rows, [&](std::uint32_t row) {
        return makeDescendingKey(sortOrder.isDescending ? keys[row] : -keys[row]);
    });
    sortOrder_ = sortOrder;
}

std::string TableContent::joinTextCells(std::size_t row) const {
    std::string text;
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
        if (!isNumericType(table_.columns[column].type)) {
            text += formatValue(column, table_.cell(row, column));
            text += '\t';
        }
    }
    return text;
}

void TableContent::filterRows(const Progress& progress) {
    Buffer<bool> isMatch(filter_.empty() ? 0 : table_.rows, true);
    std::istringstream words(filter_);
    for (std::string word; words >> word;) {
        retainMatches(isMatch, Pattern(word, {.ignoreCase = true, .literal = true}), progress,
                      [&](std::uint32_t row) { return joinTextCells(row); });
    }
    Buffer<std::uint32_t> rows;
    for (std::uint32_t index = 0; index < isMatch.size(); ++index) {
        if (const std::uint32_t row = getSortedRow(index); isMatch[row]) {
            rows.push_back(row);
        }
    }
    matchingRows_ = std::move(rows);
}

double TableContent::computeMaxMagnitude(std::size_t column, const Progress& progress) const {
    const ColumnType type = table_.columns[column].type;
    const std::size_t rowCount = isNumericType(type) && type != ColumnType::Timestamp ? getRowCount() : 0;
    // The rows are sorted, so the extremes are the first and the last finite number.
    double magnitude = 0;
    for (const bool isFromEnd : {false, true}) {
        for (std::size_t step = 0; step < rowCount; ++step) {
            if (step % rowsPerCancellationCheck == 0) {
                progress.check();
            }
            const Value cell = getCell(isFromEnd ? rowCount - 1 - step : step, column);
            if (cell.isNumber() && std::isfinite(cell.real())) {
                magnitude = std::max(magnitude, std::abs(cell.real()));
                break;
            }
        }
    }
    return magnitude;
}

std::optional<std::size_t> TableContent::findColumnByRole(TableColumn::Role role) const {
    const auto found = std::ranges::find(table_.columns, role, &TableColumn::role);
    return found == table_.columns.end() ? std::nullopt : std::optional<std::size_t>(found - table_.columns.begin());
}

Value TableContent::getCell(std::size_t index, std::size_t column) const {
    return table_.cell(filter_.empty() ? getSortedRow(static_cast<std::uint32_t>(index)) : matchingRows_[index],
                       column);
}

std::optional<SourceLocation> TableContent::findSourceLocation(std::size_t index) const {
    const std::optional<std::size_t> fileColumn = findColumnByRole(TableColumn::Role::SourceFile);
    const std::optional<std::size_t> lineColumn = findColumnByRole(TableColumn::Role::SourceLine);
    return fileColumn && lineColumn ? makeSourceLocation(getCell(index, *fileColumn), getCell(index, *lineColumn))
                                    : std::nullopt;
}

std::string TableContent::formatValue(std::size_t column, const Value& cell) const {
    return formatter_.format(*trace_, table_.columns[column], cell);
}

} // namespace orrery
