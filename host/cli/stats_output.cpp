#include "cli/stats_output.hpp"

#include "cli/terminal.hpp"
#include "tables/cells.hpp"
#include "tables/details.hpp"
#include "tables/statistics.hpp"
#include "tables/summary.hpp"

#include <orrery/base/text.hpp>
#include <orrery/table/columns.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace orrery {
namespace {

constexpr std::size_t maxSummaryRows = 10;
constexpr std::size_t maxDetailLines = 20;
constexpr std::size_t maxCellWidth = 60;
constexpr std::size_t maxLineWidth = 100;

Value::List exportFirstRows(const Trace& trace, const Table& table) {
    Value::List rows;
    for (std::size_t row = 0; row < std::min(table.rows, maxSummaryRows); ++row) {
        Value::Map cells;
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const TableColumn& tableColumn = table.columns[column];
            cells.emplace_back(tableColumn.name, convertCellForExport(trace, tableColumn, table.cell(row, column)));
        }
        rows.emplace_back(std::move(cells));
    }
    return rows;
}

std::string formatStatistics(const Trace& trace, const Scope& scope, Time time) {
    TextGrid grid;
    for (const auto& [name, text] : TraceSummary(trace, scope, time).formatRows(TraceSummary::Style::Terminal)) {
        grid.addRow({name, text});
    }
    return grid.toString();
}

std::string formatDetails(const Value::Map& details) {
    TextGrid grid;
    for (const auto& [key, detail] : details) {
        const std::vector<std::string> lines = formatDetailLines(detail);
        std::string name = escapeControlCharacters(key);
        std::ranges::replace(name, '_', ' ');
        for (std::size_t line = 0; line < std::min(lines.size(), maxDetailLines); ++line) {
            grid.addRow({line == 0 ? name : "", truncateText(lines[line], maxLineWidth)});
        }
        if (lines.size() > maxDetailLines) {
            grid.addRow({"", "… and " + formatCount(lines.size() - maxDetailLines) + " more; see --json"});
        }
    }
    return grid.toString();
}

std::string formatTable(const Trace& trace, const Table& table, const std::string& name) {
    const std::size_t rowCount = std::min(table.rows, maxSummaryRows);
    const CellFormatter formatter({table.columns, rowCount, table.cell});
    std::vector<bool> isNumeric;
    std::vector<std::vector<std::string>> rows(rowCount + 1);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const TableColumn& tableColumn = table.columns[column];
        rows.front().push_back(escapeControlCharacters(getColumnTitle(tableColumn)));
        for (std::size_t row = 0; row < rowCount; ++row) {
            rows[row + 1].push_back(truncateText(formatter.format(trace, tableColumn, table.cell(row, column)),
                                                 column + 1 == table.columns.size() ? maxLineWidth : maxCellWidth));
        }
        isNumeric.push_back(isNumericType(tableColumn.type));
    }
    TextGrid grid(isNumeric);
    for (std::vector<std::string>& row : rows) {
        grid.addRow(std::move(row));
    }
    const std::string truncationNote =
        "  … and " + formatCount(table.rows - rowCount) + " more; see export --table " + escapeControlCharacters(name);
    return rowCount == 0 || table.columns.empty()
               ? ""
               : grid.toString() + (table.rows > rowCount ? truncationNote + '\n' : "");
}

std::string formatDepthHistogram(const Trace& trace, const Scope& scope) {
    constexpr std::size_t maxBarCount = 24;
    constexpr std::uint64_t maxBarLength = 40;
    const Buffer<std::uint32_t> countsByDepth = countNodesByDepth(trace, scope);
    if (countsByDepth.size() < 2) {
        return "";
    }
    const std::size_t depthsPerBar = (countsByDepth.size() + maxBarCount - 1) / maxBarCount;
    std::vector<std::uint64_t> counts;
    for (std::size_t first = 0; first < countsByDepth.size(); first += depthsPerBar) {
        counts.push_back(std::accumulate(
            &countsByDepth[first], countsByDepth.begin() + std::min(first + depthsPerBar, countsByDepth.size()), 0U));
    }
    const std::uint64_t maxCount = std::ranges::max(counts);
    TextGrid grid({true, true});
    for (std::size_t index = 0; index < counts.size(); ++index) {
        const std::size_t first = index * depthsPerBar;
        const std::size_t last = std::min(first + depthsPerBar, countsByDepth.size()) - 1;
        std::string bar;
        for (std::uint64_t length = counts[index] * maxBarLength / maxCount; length > 0; --length) {
            bar += "█";
        }
        grid.addRow({formatCount(first) + (first == last ? "" : "-" + formatCount(last)), formatCount(counts[index]),
                     bar.empty() ? "▏" : bar});
    }
    return grid.toString();
}

/// A warning that a table explains is printed first, with that table.
bool isLeadingNote(const Note& note) {
    return note.level == Note::Level::Warning && !note.tableName.empty();
}

std::string formatNotes(const Trace& trace, bool selectsLeadingNotes) {
    TextGrid grid;
    for (const Note& note : trace.notes) {
        if (isLeadingNote(note) == selectsLeadingNotes) {
            grid.addRow({(note.level == Note::Level::Warning ? "Warning: " : "") + escapeControlCharacters(note.text)});
        }
    }
    return grid.toString();
}

} // namespace

std::string describeProblem(const Problem& problem) {
    const std::string location = problem.firstLocation.text();
    return problem.name + " x " + formatCount(problem.count) + (location.empty() ? "" : ", first at " + location);
}

std::string formatJsonSummary(const Trace& trace, const TableRegistry& tables, const Scope& scope, Time time,
                              const Progress& progress) {
    Value::Map fields = TraceSummary(trace, scope, time).exportFields();
    Value::List notes = lookupValue(fields, "notes").list();
    Value::Map summaries;
    for (const TableEntry& table : tables.listApplicable()) {
        if (table.inSummary) {
            summaries.emplace_back(table.name, exportFirstRows(trace, table.make(scope, progress)));
            if (const std::optional<std::string> note = describeIgnoredScope(table, scope)) {
                notes.emplace_back(*note);
            }
        }
    }
    assignValue(fields, "notes", std::move(notes));
    fields.emplace_back("tables", std::move(summaries));
    std::string json;
    appendJson(json, std::move(fields));
    return json + '\n';
}

std::string formatTextSummary(const Trace& trace, const TableRegistry& tables, const Scope& scope, Time time,
                              const Progress& progress) {
    std::string text = escapeControlCharacters(trace.name + " (" + trace.format + ')') + '\n';
    const auto addSection = [&](const std::string& title, const std::string& body) {
        if (!body.empty()) {
            text += '\n' + escapeControlCharacters(title) + '\n' + body;
        }
    };
    const std::string wholeTraceSuffix = scope.isWholeTrace() ? "" : " (whole trace)";
    const auto addTable = [&](const TableEntry& table, const TableEntry::Factory& make) {
        addSection(table.title + (table.describesWholeTrace ? wholeTraceSuffix : ""),
                   formatTable(trace, make(scope, progress), table.name));
    };
    std::vector<TableEntry> applicableTables = tables.listApplicable();
    if (const auto note = std::ranges::find_if(trace.notes, isLeadingNote); note != trace.notes.end()) {
        text += formatNotes(trace, true);
        if (const auto table = std::ranges::find(applicableTables, note->tableName, &TableEntry::name);
            table != applicableTables.end()) {
            addTable(*table, table->make);
            applicableTables.erase(table);
        }
        text += "\nSummary\n";
    }
    text += formatStatistics(trace, scope, time);
    addSection("Details" + wholeTraceSuffix, formatDetails(trace.details));
    // The last stage's table is the one that the user asked for.
    for (const TableEntry& table : std::views::reverse(applicableTables)) {
        if (table.inSummary) {
            addTable(table, table.make);
        }
    }
    for (const TableEntry& table : applicableTables) {
        if (table.isStatistics()) {
            addTable(table, table.makeRanking);
        } else if (table.followsStatistics) {
            addTable(table, table.make);
        }
    }
    addSection("Nodes by depth", formatDepthHistogram(trace, scope));
    addSection("Notes", formatNotes(trace, false));
    TextGrid problems;
    for (const Problem& problem : trace.problems) {
        problems.addRow({escapeControlCharacters(describeProblem(problem))});
    }
    addSection("Problems", problems.toString());
    return text;
}

} // namespace orrery
