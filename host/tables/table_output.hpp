#pragma once

#include <orrery/model/extras.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

class OutputFile;
struct Trace;

enum class TableSyntax : std::uint8_t { Csv, Tsv, JsonLines, JsonArray };

/// Appends `text` to `out` as one CSV or TSV cell, quoted if needed, that a spreadsheet does not evaluate as a formula.
void appendCsvText(std::string& out, std::string_view text);

/// Returns the syntax for the extension of `path`; without a known one, JSON Lines if `hasJsonFlag`, else CSV.
/// Throws UsageError if the extension contradicts `hasJsonFlag` or names a format that is not written.
TableSyntax resolveTableSyntax(const std::string& path, bool hasJsonFlag);

/// Writes every row; `trace` gives the ids of events and the names of groups and lanes.
void writeTable(const Trace& trace, const Table& table, TableSyntax syntax, OutputFile& output,
                const Progress& progress);

} // namespace orrery
