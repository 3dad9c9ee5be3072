#include "session/panes/list_model.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns whether `unit` is a size or time unit, as opposed to a plain count.
bool isScaledUnit(std::string_view unit) {
    return getBytesPerUnit(unit) > 0 || getSecondsPerUnit(unit) > 0;
}

} // namespace

Row makeHeadingRow(std::string text) {
    return {.cells = {std::move(text)}, .style = Row::Style::Heading};
}

void appendRows(std::vector<Row>& rows, std::vector<Row> extraRows) {
    rows.insert(rows.end(), std::make_move_iterator(extraRows.begin()), std::make_move_iterator(extraRows.end()));
}

std::string formatLabel(std::string_view label) {
    constexpr std::size_t maxLength = 600;
    return label.empty() ? "(no name)" : truncateText(label, maxLength);
}

std::string formatNameAsWords(std::string_view name) {
    std::string words = truncateText(name, 80);
    std::ranges::replace(words, '_', ' ');
    return words;
}

std::string formatCompactQuantity(double amount, std::string_view unit) {
    return formatQuantity(amount, isScaledUnit(unit) ? unit : "");
}

std::string formatCompactUnitSuffix(std::string_view unit) {
    return unit.empty() || isScaledUnit(unit) ? "" : ", in " + escapeControlCharacters(unit);
}

std::vector<std::string> ListModel::getExportedCells(std::size_t index) const {
    Row row = getRow(index);
    if (row.untruncatedText) {
        row.cells.back() = std::move(*row.untruncatedText);
    }
    return std::move(row.cells);
}

void ListModel::setColumns(std::vector<Column> columns) {
    columns_ = std::move(columns);
    markChanged();
}

void ListModel::setPlaceholder(std::string text) {
    placeholder_ = std::move(text);
    markChanged();
}

void ListModel::setCurrentIndex(std::optional<std::size_t> index) {
    if (index != currentIndex_) {
        currentIndex_ = index;
        markChanged();
    }
}

void ListModel::requestPane(Pane pane) const {
    if (onPaneRequested_) {
        onPaneRequested_(pane);
    }
}

ListModel::SortOrder ListModel::getNextSortOrder(std::size_t column) const {
    const std::optional<SortOrder> current = getSortOrder();
    return {column, current && current->column == column ? !current->isDescending : columns_[column].isNumeric};
}

VectorListModel::VectorListModel(Presentation presentation, std::vector<Column> columns, std::string placeholder)
    : ListModel(presentation) {
    setColumns(std::move(columns));
    setPlaceholder(std::move(placeholder));
}

void VectorListModel::setRows(std::vector<Row> rows) {
    rows_ = std::move(rows);
    updateVisibleIndexes();
}

void VectorListModel::addRows(std::vector<Row> rows) {
    appendRows(rows_, std::move(rows));
    updateVisibleIndexes();
}

void VectorListModel::toggleRow(std::size_t index) {
    Row::Expander& expander = rows_[visibleIndexes_[index]].expander;
    if (expander > Row::Expander::Leaf) {
        expander = expander == Row::Expander::Expanded ? Row::Expander::Collapsed : Row::Expander::Expanded;
        updateVisibleIndexes();
    }
}

void VectorListModel::updateVisibleIndexes() {
    visibleIndexes_.clear();
    std::uint32_t maxVisibleIndent = UINT32_MAX;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        if (const Row& row = rows_[index]; row.indent <= maxVisibleIndent) {
            visibleIndexes_.push_back(index);
            maxVisibleIndent = row.expander == Row::Expander::Collapsed ? row.indent : UINT32_MAX;
        }
    }
    markChanged();
}

} // namespace orrery
