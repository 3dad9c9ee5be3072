#include "reader.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/tokenize.hpp>

#include <algorithm>

// The part of Reader for delimited rows.
namespace orrery::table {
namespace {

std::string_view getCell(std::span<const std::string_view> cells, std::size_t column) {
    return column < cells.size() ? trimBlanks(cells[column]) : std::string_view();
}

bool areAllEmpty(std::span<const std::string_view> cells) {
    return std::ranges::all_of(cells, &std::string_view::empty);
}

/// Whether `text` reads as a remark, such as "Source: census", "* estimated" or psql's "(3 rows)".
bool isProse(std::string_view text) {
    return text.find(": ") != std::string_view::npos || text.starts_with('*') ||
           (text.starts_with('(') && text.ends_with(')')) || std::ranges::count(text, ' ') >= 3;
}

} // namespace

void Reader::selectAttributeColumns() {
    const Schema& schema = state_.schema;
    for (std::size_t column = 0; column < schema.columnNames.size(); ++column) {
        if (column != schema.keyColumn && column != schema.parentColumn && column != schema.labelColumn &&
            column != schema.valueColumn) {
            const std::string& name = schema.columnNames[column];
            state_.attributes.emplace_back(
                column, builder_.intern(name.empty() ? "column " + std::to_string(column + 1) : name));
        }
    }
}

bool Reader::isRecord(const CsvRow& row) {
    const Schema& schema = state_.schema;
    const std::size_t columnCount = schema.columnNames.size();
    if (isOutsideData(row.line, getCell(row.cells, 0))) {
        return false;
    }
    if (!row.error.empty()) {
        skipRow(row.line, row.error);
        return false;
    }
    if (areAllEmpty(row.cells) || std::ranges::equal(row.cells, schema.columnNames) || isRuleRow(row.cells)) {
        return false;
    }
    if (columnCount > 1 && areAllEmpty(row.cells.subspan(1)) && !row.cutShort) {
        const std::string_view text = row.cells.front();
        if (isComment(text)) {
            return false;
        }
        const bool isPath = schema.kind == Schema::Kind::PathColumn && text.find(schema.separator) < text.find(": ");
        if (!isPath && isProse(text)) {
            state_.footnotes.push_back({{std::string(text)}, row.line});
            return false;
        }
    }
    if (row.cutShort || (row.unterminated && row.cells.size() < columnCount && state_.minCellCount >= columnCount)) {
        state_.truncatedLine = row.line;
        return false;
    }
    state_.minCellCount = std::min(state_.minCellCount, row.cells.size());
    if (row.cells.size() > columnCount && !areAllEmpty(row.cells.subspan(columnCount))) {
        skipRow(row.line, "the row has " + formatCount(row.cells.size(), "cell") + " for " +
                              formatCount(columnCount, "column") + "; a cell that holds '" +
                              escapeControlCharacters({&schema.delimiter, 1}) + "' needs quotes");
        return false;
    }
    return true;
}

void Reader::addRow(const CsvRow& row) {
    if (!isRecord(row)) {
        return;
    }
    // A data row follows them, so they are not footnotes.
    for (const DeferredRow& deferred : state_.footnotes) {
        addDeferredRow(deferred);
    }
    state_.footnotes.clear();
    const std::string_view valueText = getCell(row.cells, state_.schema.valueColumn);
    const std::optional<RoundedValue> parsed = readValue(valueText, row.line);
    if (!parsed && !QuantityParser::isMissingValue(valueText)) {
        skipRow(row.line, state_.schema.valueParser.describeError(valueText));
        return;
    }
    // Directly below a verified total, such a row belongs to the footer.
    const bool followsTotal = !state_.summaryRows.empty() && state_.summaryRows.back().isSumOfEarlierRows &&
                              state_.summaryRows.back().line + 1 == row.line;
    if (followsTotal && isStatisticName(getCell(row.cells, state_.schema.keyColumn))) {
        state_.summaryRows.push_back({{row.cells.begin(), row.cells.end()}, row.line, true});
        return;
    }
    if (const SummaryName name = parsed ? classifyRow(row.cells) : SummaryName::None;
        parsed && name != SummaryName::None) {
        const bool isSum = state_.sums.matchesSum(parsed->value, parsed->roundingError, name);
        if (isSum || name == SummaryName::Exact) {
            state_.summaryRows.push_back({{row.cells.begin(), row.cells.end()}, row.line, isSum});
            state_.sums.endGroup();
            return;
        }
    }
    addRecord(row.cells, row.line, parsed);
}

SummaryName Reader::classifyRow(CellSpan cells) const {
    const Schema& schema = state_.schema;
    const std::string_view key = getCell(cells, schema.keyColumn);
    if (key.empty()) {
        const auto isExact = [](std::string_view cell) { return classifySummaryName(cell) == SummaryName::Exact; };
        return std::ranges::any_of(cells, isExact) ? SummaryName::Exact : SummaryName::Partial;
    }
    if (schema.kind == Schema::Kind::Ids) {
        const SummaryName name =
            std::max(classifySummaryName(key), classifySummaryName(getCell(cells, schema.labelColumn)));
        return getCell(cells, schema.parentColumn).empty() ? name : std::min(name, SummaryName::Partial);
    }
    const std::size_t separatorIndex = key.rfind(schema.separator);
    if (separatorIndex == std::string_view::npos) {
        return classifySummaryName(key);
    }
    // Below the top level, a function or a file may well have such a name.
    return std::min(classifySummaryName(key.substr(separatorIndex + schema.separator.size())), SummaryName::Partial);
}

std::optional<RoundedValue> Reader::readValue(std::string_view cell, std::uint64_t line) {
    QuantityParser& parser = state_.schema.valueParser;
    std::optional<RoundedValue> parsed = cell.empty() ? std::nullopt : parser.parse(cell);
    // An ambiguous mark concerns the whole column. Semicolons come from locales where a point separates thousands.
    if (parsed ? state_.schema.delimiter == ';' && !parser.getAmbiguousNumber().empty() : parser.isAmbiguous(cell)) {
        throw Error({state_.input->path(), line}, parser.describeAmbiguity(cell));
    }
    if (parsed && !parser.getUnit().empty()) {
        const double ratio = getUnitRatio(parser.getUnit(), settings_.text("unit"));
        parsed = RoundedValue{parsed->value * ratio, parsed->roundingError * ratio};
    }
    return parsed;
}

void Reader::addRecord(CellSpan cells, std::uint64_t line, const std::optional<RoundedValue>& parsed) {
    const Schema& schema = state_.schema;
    const std::string_view key = getCell(cells, schema.keyColumn);
    if (key.empty()) {
        skipRow(line, "the row has nothing in the column '" +
                          escapeControlCharacters(schema.columnNames[schema.keyColumn]) + "'");
        return;
    }
    const PackedLocation location = locations_.packLocation(line);
    const bool hasIds = schema.kind == Schema::Kind::Ids;
    const std::string_view parentId = getCell(cells, schema.parentColumn);
    const NodeId node =
        hasIds ? addId(key, parentId, getCell(cells, schema.labelColumn), location) : addPath(key, location);
    if (parsed) {
        std::size_t depth = parentId.empty() ? 0 : 1;
        for (NodeId ancestor = node; !hasIds && (ancestor = builder_.parentOf(ancestor)) != noNode;) {
            ++depth;
        }
        state_.sums.addRow(parsed->value, parsed->roundingError, builder_.parentOf(node), depth);
        values_.add(node, parsed->value, parsed->roundingError);
    }
    for (const auto& [column, name] : state_.attributes) {
        if (const std::string_view cell = getCell(cells, column); !cell.empty()) {
            builder_.addAttribute({EventId::startOf(node), name, builder_.intern(cell)});
        }
    }
}

void Reader::addDeferredRow(const DeferredRow& row) {
    const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
    addRecord(cells, row.line, readValue(getCell(cells, state_.schema.valueColumn), row.line));
}

NodeId Reader::addId(std::string_view id, std::string_view parent, std::string_view label, PackedLocation location) {
    const Schema& schema = state_.schema;
    if (schema.hasFloatParentIds && parent.ends_with(".0")) {
        parent.remove_suffix(2);
    }
    const NodeId node = ids_->add(id, parent, 0, location);
    labels_.setLabel(node, label.empty() ? id : label);
    if (schema.labelColumn != noColumn && schema.labelColumn != schema.keyColumn) {
        idEnds_.resize(node + 1, idBytes_.size());
        idBytes_.append(id);
        idEnds_.push_back(idBytes_.size());
    }
    ++state_.validRecordCount;
    return node;
}

bool Reader::hasChildren(const DeferredRow& row) {
    const std::size_t column = state_.schema.keyColumn;
    const std::string_view key = column < row.cells.size() ? trimBlanks(row.cells[column]) : "";
    return state_.schema.kind == Schema::Kind::Ids ? ids_->hasForwardLinkTo(key)
                                                   : paths_->findChild(noNode, builder_.intern(key)) != noNode;
}

void Reader::resolveDeferredRows() {
    std::vector<DeferredRow>& rows = state_.summaryRows;
    const auto restoreIfParent = [&](const DeferredRow& row) {
        const bool isParent = hasChildren(row);
        if (isParent) {
            addDeferredRow(row);
        }
        return isParent;
    };
    // A restored row may name another as its parent: first those listed later, then those listed earlier.
    std::erase_if(rows, restoreIfParent);
    std::ranges::reverse(rows);
    std::erase_if(rows, restoreIfParent);
    std::ranges::reverse(rows);
    std::erase_if(state_.footnotes, restoreIfParent);
    std::vector<const DeferredRow*> dataRows;
    for (const DeferredRow& row : rows) {
        const RoundedValue parsed =
            readValue(trimBlanks(row.cells[state_.schema.valueColumn]), row.line).value_or(RoundedValue{});
        // A total may be above the data, and cannot be verified once a row has been skipped.
        if (row.isSumOfEarlierRows || state_.hasBadRows ||
            state_.sums.matchesSum(parsed.value, parsed.roundingError, SummaryName::Exact)) {
            ++summaryRowCount_;
        } else {
            dataRows.push_back(&row);
        }
    }
    for (const DeferredRow* row : dataRows) {
        addDeferredRow(*row);
    }
    if (!dataRows.empty()) {
        builder_.addNote(Note::Level::Warning, "Line " + std::to_string(dataRows.front()->line) +
                                                   " is named like a total, but its value is not the sum of other "
                                                   "rows, so it is counted as data.");
    }
    if (!state_.footnotes.empty()) {
        builder_.addNote(Note::Level::Info, "Skipped " + formatCount(state_.footnotes.size(), "footnote") +
                                                ", first at line " + std::to_string(state_.footnotes.front().line) +
                                                '.');
    }
}

} // namespace orrery::table
