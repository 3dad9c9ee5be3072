#include "tables/table_output.hpp"

#include "system/output_file.hpp"
#include "system/usage_error.hpp"
#include "tables/cells.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/numbers.hpp>

#include <strings.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace orrery {
namespace {

constexpr std::size_t rowsPerChunk = 2048;

constexpr std::array syntaxByExtension{std::pair(".csv", TableSyntax::Csv), std::pair(".tsv", TableSyntax::Tsv),
                                       std::pair(".json", TableSyntax::JsonArray),
                                       std::pair(".jsonl", TableSyntax::JsonLines),
                                       std::pair(".ndjson", TableSyntax::JsonLines)};
/// Tools would fail to open CSV under one of these.
constexpr std::array unsupportedExtensions{".gz",  ".bz2",     ".xz",    ".zst",    ".zip", ".xls",  ".xlsx",
                                           ".ods", ".parquet", ".arrow", ".sqlite", ".xml", ".html", ".yaml",
                                           ".yml", ".png",     ".svg",   ".pdf",    ".gif"};

bool isJsonSyntax(TableSyntax syntax) {
    return syntax == TableSyntax::JsonLines || syntax == TableSyntax::JsonArray;
}

/// Returns whether a spreadsheet would evaluate `text` as a formula. Some skip leading spaces first.
bool isFormula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos && !parseReal(text);
}

class RowFormatter {
public:
    RowFormatter(const Trace& trace, const Table& table, TableSyntax syntax, bool isTerminal)
        : trace_(trace), table_(table), isJson_(isJsonSyntax(syntax)), isArray_(syntax == TableSyntax::JsonArray),
          isTerminal_(isTerminal) {
        const char* const separator = syntax == TableSyntax::Tsv ? "\t" : ",";
        for (const TableColumn& column : table.columns) {
            std::string& prefix = cellPrefixes_.emplace_back(cellPrefixes_.empty() ? "" : separator);
            if (isJson_) {
                appendJsonString(prefix, column.name);
                prefix += ':';
            }
        }
    }

    [[nodiscard]] std::string formatHeader() const {
        if (isJson_) {
            return isArray_ ? "[\n" : "";
        }
        std::string out;
        for (std::size_t column = 0; column < cellPrefixes_.size(); ++column) {
            appendCsv(out += cellPrefixes_[column], table_.columns[column].name);
        }
        return out + '\n';
    }

    [[nodiscard]] std::string_view getFooter() const { return isArray_ ? "]\n" : ""; }

    void appendRow(std::string& out, std::size_t row) const {
        if (isJson_) {
            out += '{';
        }
        for (std::size_t column = 0; column < cellPrefixes_.size(); ++column) {
            out += cellPrefixes_[column];
            const TableColumn& tableColumn = table_.columns[column];
            if (isExportedByName(tableColumn)) {
                appendCell(out, convertCellForExport(trace_, tableColumn, table_.cell(row, column)));
            } else {
                appendCell(out, table_.cell(row, column));
            }
        }
        if (isJson_) {
            out += isArray_ && row + 1 < table_.rows ? std::string_view("},") : std::string_view("}");
        }
        out += '\n';
    }

private:
    void appendCell(std::string& out, const Value& cell) const {
        if (isJson_ || cell.isNumber() || cell.type() == Value::Type::Flag) {
            appendJson(out, cell);
        } else if (cell.type() == Value::Type::Text) {
            appendCsv(out, cell.text());
        } else if (!cell.isNull()) {
            appendCsv(out, cell.display());
        }
    }

    void appendCsv(std::string& out, std::string_view text) const {
        if (isTerminal_) {
            appendCsvText(out, escapeControlCharacters(text));
        } else {
            appendCsvText(out, text);
        }
    }

    const Trace& trace_;
    const Table& table_;
    bool isJson_;
    bool isArray_;
    bool isTerminal_;
    /// Per column: the separator and, in JSON, the key.
    std::vector<std::string> cellPrefixes_;
};

} // namespace

void appendCsvText(std::string& out, std::string_view text) {
    // Semicolons and tabs are quoted too, since they separate cells in some locales.
    const bool needsQuotes = std::ranges::any_of(text, [](char byte) {
        return byte == ',' || byte == '"' || byte == ';' || byte == '\t' || byte == '\n' || byte == '\r';
    });
    if (needsQuotes) {
        out += '"';
    }
    if (isFormula(text)) {
        out += '\'';
    }
    if (!needsQuotes) {
        out += text;
        return;
    }
    for (const char byte : text) {
        out.append(byte == '"' ? 2 : 1, byte);
    }
    out += '"';
}

TableSyntax resolveTableSyntax(const std::string& path, bool hasJsonFlag) {
    const std::string extension = std::filesystem::path(path).extension();
    const auto isExtension = [&](const char* candidate) { return strcasecmp(extension.c_str(), candidate) == 0; };
    std::vector<std::string> supportedExtensions;
    for (const auto& [candidate, syntax] : syntaxByExtension) {
        if (!isExtension(candidate)) {
            supportedExtensions.emplace_back(candidate);
        } else if (hasJsonFlag && !isJsonSyntax(syntax)) {
            throw UsageError("--json contradicts the extension of " + quoteText(path) +
                             "; remove --json, or use .json or .jsonl");
        } else {
            return syntax;
        }
    }
    if (std::ranges::any_of(unsupportedExtensions, isExtension)) {
        throw UsageError("export does not write " + extension + " files; use " + formatChoices(supportedExtensions) +
                         ", or pipe standard output to a converter");
    }
    return hasJsonFlag ? TableSyntax::JsonLines : TableSyntax::Csv;
}

void writeTable(const Trace& trace, const Table& table, TableSyntax syntax, OutputFile& output,
                const Progress& progress) {
    const RowFormatter formatter(trace, table, syntax, output.isTerminal());
    // One batch of chunks is written while the next is formatted.
    std::vector<std::string> formattingChunks(getWorkerCount() * 8);
    std::vector<std::string> readyChunks(formattingChunks.size());
    readyChunks.front() = formatter.formatHeader();
    const auto writeReadyChunks = [&] {
        for (const std::string& chunk : readyChunks) {
            output.write(chunk);
        }
    };
    for (std::size_t batchStart = 0; batchStart < table.rows; batchStart += formattingChunks.size() * rowsPerChunk) {
        const auto formatChunk = [&](std::size_t chunk) {
            // A local string avoids false sharing between adjacent vector elements.
            std::string text = std::move(formattingChunks[chunk]);
            text.clear();
            const std::size_t first = batchStart + chunk * rowsPerChunk;
            for (std::size_t row = first; row < std::min(first + rowsPerChunk, table.rows); ++row) {
                formatter.appendRow(text, row);
            }
            formattingChunks[chunk] = std::move(text);
        };
        parallelFor(formattingChunks.size() + 1, table.rows > rowsPerChunk ? 1 : formattingChunks.size() + 1,
                    [&](std::size_t first, std::size_t last) {
                        for (std::size_t job = first; job < last; ++job) {
                            job == 0 ? writeReadyChunks() : formatChunk(job - 1);
                        }
                    });
        std::swap(formattingChunks, readyChunks);
        if (!output.isTerminal()) {
            progress.report("Writing rows", batchStart, table.rows);
        }
    }
    writeReadyChunks();
    output.write(formatter.getFooter());
}

} // namespace orrery
