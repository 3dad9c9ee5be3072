#include "session/panes/clipboard_text.hpp"

#include "tables/table_output.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t maxCopiedByteCount = std::size_t{32} << 20U;

std::string joinCells(const ListModel& model, const std::vector<std::string>& cells) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        line.append(column == 0 ? 0 : 1, '\t');
        if (model.getPresentation() == ListModel::Presentation::Table) {
            appendCsvText(line, cells[column]);
        } else {
            line += cells[column];
        }
    }
    return line;
}

std::string formatClipboardHeader(const ListModel& model) {
    std::vector<std::string> titles;
    titles.reserve(model.getColumns().size());
    for (const ListModel::Column& column : model.getColumns()) {
        titles.push_back(column.title + (column.exportedUnit.empty() ? "" : " (" + column.exportedUnit + ')'));
    }
    return joinCells(model, titles);
}

} // namespace

ClipboardText formatRowsForClipboard(const ListModel& model, std::span<const RowRange> selectedRows) {
    const RowRange allRows{0, model.size()};
    const bool hasOnlyHeadings = std::ranges::all_of(selectedRows, [&](RowRange range) {
        return range.last == range.first + 1 && model.getRow(range.first).style == Row::Style::Heading;
    });
    const bool isTable = model.getPresentation() == ListModel::Presentation::Table;
    std::string text = isTable ? formatClipboardHeader(model) + '\n' : "";
    std::size_t copiedCount = 0;
    std::size_t selectedCount = 0;
    for (const RowRange range : hasOnlyHeadings ? std::span(&allRows, 1) : selectedRows) {
        selectedCount += range.last - range.first;
        for (std::size_t index = range.first;
             index < range.last && copiedCount < maxCopiedRowCount && text.size() < maxCopiedByteCount; ++index) {
            text += formatRowForClipboard(model, index) + '\n';
            ++copiedCount;
        }
    }
    return {std::move(text), copiedCount == selectedCount
                                 ? "Copied " + formatCount(copiedCount, "row")
                                 : "Copied only the first " + formatCount(copiedCount) + " of " +
                                       formatCount(selectedCount, "row") + "; orrery export writes a whole table"};
}

std::string formatRowForClipboard(const ListModel& model, std::size_t index) {
    const bool isTable = model.getPresentation() == ListModel::Presentation::Table;
    const std::size_t indentWidth = isTable ? 0 : 2 * std::size_t{model.getRow(index).indent};
    return std::string(indentWidth, ' ') + joinCells(model, model.getExportedCells(index));
}

} // namespace orrery
