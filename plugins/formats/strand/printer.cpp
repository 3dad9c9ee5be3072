#include "printer.hpp"

#include "lexer.hpp"
#include "limits.hpp"

#include <orrery/base/text.hpp>
#include <orrery/base/utf8.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace orrery::strand {
namespace {

std::string formatReal(double value) {
    const std::string shortest = fmt::format("{}", value);
    const std::size_t exponentIndex = shortest.find('e');
    std::string text = shortest.substr(0, exponentIndex);
    if (text.find('.') == std::string::npos) {
        text += ".0";
    }
    if (exponentIndex != std::string::npos) {
        text += 'e' + std::to_string(std::stoi(shortest.substr(exponentIndex + 1)));
    }
    return text;
}

void appendQuoted(std::string& out, std::string_view text) {
    out += '\'';
    for (const char character : text) {
        if (const std::size_t escapeIndex = escapedCharacters.find(character); escapeIndex != std::string_view::npos) {
            out += {'\\', escapeLetters[escapeIndex]};
        } else if (character == '\'' || character == '\\') {
            out += {'\\', character};
        } else {
            out += character;
        }
    }
    out += '\'';
}

/// Returns the end of the number, variable or name that starts at `first`, or else `first` + 1.
std::size_t findTokenEnd(std::string_view text, std::size_t first) {
    const auto isDigitAt = [&](std::size_t index) { return index < text.size() && isDigit(text[index]); };
    std::size_t last = first + (text[first] == '-' && isDigitAt(first + 1) ? 1 : 0);
    const auto isInfix = [&](std::size_t index) {
        const bool isExponentSign = text[index] == '-' && index > first && text[index - 1] == 'e';
        return (text[index] == '.' || text[index] == '#' || isExponentSign) && isDigitAt(index + 1);
    };
    while (last < text.size() && (isNameCharacter(text[last]) || isInfix(last))) {
        ++last;
    }
    return std::max(last, first + 1);
}

class Printer {
public:
    Printer(std::string& out, const TermStore& store, const PrintOptions& options)
        : out_(out), store_(store), options_(options) {}

    bool print(Term term) {
        beginTerm(term);
        while (!stack_.empty() && out_.size() <= options_.maxBytes) {
            const StackEntry next = stack_.back();
            stack_.pop_back();
            if (next.term.isTuple()) {
                continueTuple(next);
            } else {
                continueList(next);
            }
        }
        return out_.size() <= options_.maxBytes;
    }

private:
    /// A tuple or list cell of which `printedCount` subterms have been printed.
    struct StackEntry {
        Term term;
        std::uint32_t printedCount = 0;
    };

    [[nodiscard]] Term resolveTerm(Term term) const {
        return options_.resolve ? options_.resolve(term) : store_.resolve(term);
    }

    void beginTerm(Term term) {
        term = resolveTerm(term);
        if (term.isList()) {
            out_ += '[';
            stack_.push_back({term});
        } else if (term.isTuple() && store_.getNotation(term) == Notation::Structure) {
            appendAtomic(store_.getElements(term).front());
            out_ += '(';
            stack_.push_back({term, 1});
        } else if (term.isTuple()) {
            out_ += '{';
            stack_.push_back({term});
        } else {
            appendAtomic(term);
        }
    }

    void continueTuple(StackEntry tuple) {
        const bool isStructure = store_.getNotation(tuple.term) == Notation::Structure;
        const std::span elements = store_.getElements(tuple.term);
        if (tuple.printedCount == elements.size()) {
            out_ += isStructure ? ')' : '}';
            return;
        }
        if (tuple.printedCount > (isStructure ? 1 : 0)) {
            out_ += ',';
        }
        stack_.push_back({tuple.term, tuple.printedCount + 1});
        beginTerm(elements[tuple.printedCount]);
    }

    void continueList(StackEntry cell) {
        const Term tail = resolveTerm(store_.getTail(cell.term));
        if (cell.printedCount == 0) {
            stack_.push_back({cell.term, 1});
            beginTerm(store_.getHead(cell.term));
        } else if (cell.printedCount == 2 || tail.isNil()) {
            out_ += ']';
        } else if (tail.isList()) {
            out_ += ',';
            stack_.push_back({tail});
        } else {
            out_ += '|';
            stack_.push_back({cell.term, 2});
            beginTerm(tail);
        }
    }

    void appendAtomic(Term term) {
        if (term.isInteger()) {
            out_ += fmt::format_int(store_.getInteger(term)).c_str();
        } else if (term.isReal()) {
            out_ += formatReal(store_.getReal(term));
        } else if (term.isNil()) {
            out_ += "[]";
        } else if (term.isVariable()) {
            out_ += options_.namesVariables ? store_.formatVariableName(term) : "_";
        } else {
            appendString(store_.getString(term).substr(0, options_.maxBytes + 1));
        }
    }

    void appendString(std::string_view text) {
        if (!options_.quoteStrings ||
            (!text.empty() && isLowercaseLetter(text[0]) && std::ranges::all_of(text, isNameCharacter))) {
            out_ += text;
        } else {
            appendQuoted(out_, text);
        }
    }

    std::string& out_;
    const TermStore& store_;
    const PrintOptions& options_;
    std::vector<StackEntry> stack_;
};

} // namespace

bool printTerm(std::string& out, const TermStore& store, Term term, const PrintOptions& options) {
    return Printer(out, store, options).print(term);
}

std::string truncateTermText(std::string_view text, std::size_t maxLength) {
    constexpr std::string_view ellipsis = "…";
    constexpr std::size_t maxTokenLength = 40;
    std::string truncated = truncateText(text, maxLength);
    const std::string escaped = escapeControlCharacters(text);
    if (truncated == escaped) {
        return truncated;
    }
    const std::size_t cutIndex = truncated.size() - ellipsis.size();
    std::size_t first = 0;
    std::size_t last = findTokenEnd(escaped, 0);
    while (last <= cutIndex) {
        first = std::exchange(last, findTokenEnd(escaped, last));
    }
    if (first == cutIndex || isLowercaseLetter(escaped[first]) || last - first > maxTokenLength) {
        return truncated;
    }
    const std::size_t length = first == 0 ? last : first;
    return escaped.substr(0, length).append(length < escaped.size() ? ellipsis : "");
}

std::string formatTerm(const TermStore& store, Term term, std::size_t maxLength, const TermResolver& resolve) {
    std::string text;
    printTerm(text, store, term,
              {.maxBytes = maxLength * maxCharacterBytes, .namesVariables = true, .resolve = resolve});
    return truncateTermText(text, maxLength);
}

void throwTypeError(const TermStore& store, Term term, std::string_view expected) {
    throw RuntimeError(fmt::format("{} is not {}", formatTerm(store, term), expected));
}

} // namespace orrery::strand
