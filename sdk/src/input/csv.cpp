#include <orrery/input/csv.hpp>

#include "ordered_pipeline.hpp"

#include <orrery/base/buffer.hpp>
#include <orrery/input/input.hpp>

#include <csv.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace orrery {
namespace {

/// Parsed rows, buffered until they are consumed.
struct CsvBatch {
    struct Row {
        std::size_t cellsEnd;
        std::uint64_t line;
        bool unterminated;
        bool cutShort;
        std::string_view error;
    };

    Buffer<char> text;
    Buffer<std::size_t> textEnds;
    Buffer<Row> rows;

    void flushRows(const std::function<void(const CsvRow&)>& visit) {
        std::vector<std::string_view> cells;
        std::size_t cell = 0;
        std::size_t start = 0;
        for (const Row& row : rows) {
            for (cells.clear(); cell < row.cellsEnd; start = textEnds[cell++]) {
                cells.emplace_back(text.data() + start, textEnds[cell] - start);
            }
            visit({cells, row.line, row.unterminated, row.cutShort, row.error});
        }
        text.clear();
        textEnds.clear();
        rows.clear();
    }
};

constexpr bool isLineEnd(char character) {
    return character == '\n' || character == '\r';
}

/// Removes the first line from `text` and returns it with one CR or LF.
std::string_view takeLine(std::string_view& text) {
    // Two vectorized searches, in windows so that a file with only one kind of line end is not scanned for each line.
    constexpr std::size_t windowSize = 256;
    std::size_t length = 0;
    for (bool isFound = false; !isFound && length < text.size();) {
        const std::string_view window = text.substr(length, windowSize);
        const std::size_t lineFeed = window.find('\n');
        const std::size_t end = std::min(lineFeed, window.substr(0, lineFeed).find('\r'));
        isFound = end != std::string_view::npos;
        length += isFound ? end + 1 : window.size();
    }
    const std::string_view line = text.substr(0, length);
    text.remove_prefix(line.size());
    return line;
}

/// Drives libcsv line by line, so that parsing can resume after the first line of a malformed row.
class CsvParser {
public:
    CsvParser(std::string file, char delimiter) : file_(std::move(file)), delimiter_(delimiter) {
        csv_init(&parser_, strictOptions);
        csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
        csv_set_blk_size(&parser_, batchBytes);
    }
    CsvParser(const CsvParser&) = delete;
    CsvParser(CsvParser&&) = delete;
    CsvParser& operator=(const CsvParser&) = delete;
    CsvParser& operator=(CsvParser&&) = delete;
    ~CsvParser() { csv_free(&parser_); }

    void feed(std::string_view text, CsvBatch& rows) {
        rows_ = &rows;
        while (!text.empty()) {
            const std::string_view line = takeLine(text);
            if (partialLine_.empty() && isLineEnd(line.back())) {
                feedLine(line);
                continue;
            }
            partialLine_.append(line);
            checkRecordSize(partialLine_.size(), "row", file_, line_);
            if (isLineEnd(line.back())) {
                feedLine(std::exchange(partialLine_, {}));
            }
        }
    }

    void finish(CsvBatch& rows) {
        rows_ = &rows;
        if (!partialLine_.empty()) {
            feedLine(std::exchange(partialLine_, {}));
        }
        if (openLines_.empty() || endInput()) {
            return;
        }
        if (std::ranges::none_of(openLines_, isLineEnd)) {
            isInOpenQuotes_ = true;
            endInput(CSV_REPALL_NL);
        } else {
            reparseOpenLines();
        }
    }

    [[nodiscard]] bool isBetweenRows() const { return openLines_.empty(); }

private:
    static constexpr unsigned char strictOptions = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;
    static constexpr std::string_view unclosedQuoteMessage = "the quote that opens a cell here is never closed";
    static constexpr std::string_view textAfterQuoteMessage =
        "text follows the closing quote of a cell; escape a quote inside quotes by doubling it";

    void feedLine(std::string_view line) {
        bool isValid = parseLine(line);
        if (!isValid && !openLines_.empty()) {
            reparseOpenLines();
            isValid = parseLine(line);
        }
        if (!isValid) {
            rejectLine(line, textAfterQuoteMessage);
        } else if (isRowOpen_) {
            openLines_.append(line);
            checkRecordSize(openLines_.size(), "row", file_, rowLine_);
        } else {
            openLines_.clear();
        }
        countLine(line);
    }

    /// The quote that joined these lines was stray, so each is parsed as a row of its own.
    void reparseOpenLines() {
        discardRow();
        line_ = rowLine_;
        isAfterCr_ = false;
        const std::string lines = std::exchange(openLines_, {});
        for (std::string_view rest = lines; !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (!parseLine(line)) {
                rejectLine(line, textAfterQuoteMessage);
            } else if (isRowOpen_ && (isLineEnd(line.back()) || !endInput())) {
                rejectLine(line, unclosedQuoteMessage);
            }
            countLine(line);
        }
    }

    void countLine(std::string_view line) {
        line_ += line == "\n" && isAfterCr_ ? 0 : 1;
        isAfterCr_ = line.ends_with('\r');
    }

    /// Returns false at a misplaced quote.
    bool parseLine(std::string_view line) {
        if (!std::exchange(isRowOpen_, true)) {
            rowLine_ = line_;
        }
        while (!(line = parseBytes(line)).empty()) {
            if (csv_error(&parser_) != CSV_EPARSE) {
                throw std::bad_alloc();
            }
            if (parser_.quoted != 0) {
                return false;
            }
            // A quote within an unquoted cell, as in 5" disk, is literal.
            csv_set_opts(&parser_, CSV_REPALL_NL);
            parseBytes(line.substr(0, 1));
            csv_set_opts(&parser_, strictOptions);
            line.remove_prefix(1);
        }
        return !hasCellSpanningRows_;
    }

    void rejectLine(std::string_view line, std::string_view cause) {
        discardRow();
        if (delimiter_ != '\t') {
            rows_->rows.push_back({rows_->textEnds.size(), line_, false, false, cause});
            return;
        }
        // Most writers of tab-separated text do not quote. A line has no CR before its end.
        const bool isTerminated = isLineEnd(line.back());
        csv_set_quote(&parser_, '\r');
        parseBytes(line.substr(0, line.size() - (isTerminated ? 1 : 0)));
        csv_set_quote(&parser_, CSV_QUOTE);
        if (isTerminated) {
            parseBytes("\n");
        } else {
            endInput();
        }
    }

    /// Resets libcsv and removes what it has delivered of the current row.
    void discardRow() {
        csv_set_opts(&parser_, 0);
        csv_fini(&parser_, nullptr, nullptr, nullptr);
        csv_set_opts(&parser_, strictOptions);
        rows_->textEnds.resize(rows_->textEnds.size() - std::exchange(rowCellCount_, 0));
        rows_->text.resize(rows_->textEnds.empty() ? 0 : rows_->textEnds.back());
        isRowOpen_ = hasCellSpanningRows_ = false;
    }

    /// Ends a row that has no line end. Returns false if it is malformed.
    bool endInput(unsigned char options = strictOptions) {
        csv_set_opts(&parser_, options);
        const bool isValid = csv_fini(&parser_, onCell, onRow, this) == 0;
        rethrowCallbackException();
        return isValid && !hasCellSpanningRows_;
    }

    /// Returns the part of `text` that is unparsed because of an error.
    std::string_view parseBytes(std::string_view text) {
        text.remove_prefix(csv_parse(&parser_, text.data(), text.size(), onCell, onRow, this));
        rethrowCallbackException();
        return text;
    }

    void rethrowCallbackException() const {
        if (callbackException_) {
            std::rethrow_exception(callbackException_);
        }
    }

    /// Exceptions must not cross the C library.
    template <typename Callback> static void invokeCatching(void* self, Callback callback) noexcept {
        CsvParser& parser = *static_cast<CsvParser*>(self);
        try {
            callback(parser);
        } catch (...) {
            parser.callbackException_ = std::current_exception();
        }
    }
    static void onCell(void* text, std::size_t size, void* self) {
        invokeCatching(self, [&](CsvParser& parser) { parser.addCell({static_cast<const char*>(text), size}); });
    }
    static void onRow(int terminator, void* self) {
        invokeCatching(self, [&](CsvParser& parser) { parser.endRow(terminator); });
    }

    void addCell(std::string_view text) {
        rows_->text.append(text);
        rows_->textEnds.push_back(rows_->text.size());
        ++rowCellCount_;
        // Two stray quotes, as in "a and b", would otherwise merge the rows between them.
        hasCellSpanningRows_ =
            hasCellSpanningRows_ || (delimiter_ == '\t' && !openLines_.empty() &&
                                     text.find('\t') != std::string_view::npos && std::ranges::any_of(text, isLineEnd));
    }

    void endRow(int terminator) {
        if (hasCellSpanningRows_) {
            return;
        }
        if (rowCellCount_ > 0) {
            rows_->rows.push_back({rows_->textEnds.size(), rowLine_, terminator < 0, isInOpenQuotes_, {}});
        }
        rowCellCount_ = 0;
        isRowOpen_ = false;
    }

    std::string file_;
    char delimiter_;
    csv_parser parser_{};
    CsvBatch* rows_ = nullptr;
    /// The text after the last line end.
    std::string partialLine_;
    /// The lines of a row that has not ended.
    std::string openLines_;
    std::uint64_t line_ = 1;
    std::uint64_t rowLine_ = 1;
    std::size_t rowCellCount_ = 0;
    bool isAfterCr_ = false;
    bool isRowOpen_ = false;
    bool isInOpenQuotes_ = false;
    bool hasCellSpanningRows_ = false;
    std::exception_ptr callbackException_;
};

} // namespace

void readCsv(Input& input, char delimiter, const Progress& progress, const std::function<void(const CsvRow&)>& visit) {
    CsvParser parser(input.path(), delimiter);
    std::vector<CsvBatch> slots(getPipelineSlotCount());
    std::string_view unread;
    bool hasEnded = false;
    const auto fill = [&](std::size_t slot) {
        CsvBatch& rows = slots[slot];
        while (!hasEnded && (rows.rows.empty() || !parser.isBetweenRows())) {
            unread = unread.empty() ? input.nextChunk(progress) : unread;
            if (unread.empty()) {
                parser.finish(rows);
                hasEnded = true;
            } else {
                // Stopping at a line end nearly always leaves only complete rows in the batch.
                const std::size_t lineEnd =
                    rows.rows.empty() ? unread.find_last_of("\r\n") : unread.find_first_of("\r\n");
                const std::string_view chunk = unread.substr(0, std::min(lineEnd, unread.size() - 1) + 1);
                parser.feed(chunk, rows);
                unread.remove_prefix(chunk.size());
            }
        }
        return !rows.rows.empty();
    };
    runOrderedPipeline(fill, [](std::size_t /*slot*/) {}, [&](std::size_t slot) { slots[slot].flushRows(visit); });
}

bool parseCsv(std::string_view text, char delimiter, const std::function<void(const CsvRow&)>& visit) {
    CsvParser parser({}, delimiter);
    CsvBatch rows;
    parser.feed(text, rows);
    parser.finish(rows);
    const bool isWellFormed = std::ranges::all_of(rows.rows, &std::string_view::empty, &CsvBatch::Row::error);
    rows.flushRows(visit);
    return isWellFormed;
}

} // namespace orrery
