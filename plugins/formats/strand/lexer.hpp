#pragma once

#include <orrery/base/error.hpp>
#include <orrery/base/value.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::strand {

/// After a backslash, each of these letters denotes the character at the same index of `escapedCharacters`.
inline constexpr std::string_view escapeLetters = "ntre";
inline constexpr std::string_view escapedCharacters = "\n\t\r\x1b";

constexpr bool isDigit(char character) {
    return character >= '0' && character <= '9';
}
constexpr bool isLowercaseLetter(char character) {
    return character >= 'a' && character <= 'z';
}
constexpr bool isUppercaseLetter(char character) {
    return character >= 'A' && character <= 'Z';
}
constexpr bool isNameCharacter(char character) {
    return isLowercaseLetter(character) || isUppercaseLetter(character) || isDigit(character) || character == '_';
}

/// The text of a program or a goal.
struct Source {
    std::string path;
    std::string text;
    /// False for a goal that is given as a setting.
    bool isFile = true;

    /// Returns the offset of the first byte of each line.
    [[nodiscard]] std::vector<std::size_t> listLineOffsets() const;
    [[nodiscard]] Place computeLocation(std::size_t offset) const;
    [[noreturn]] void throwError(std::size_t offset, const std::string& cause) const;
};

/// Returns the line of `offset`, from 1, given the result of Source::listLineOffsets().
std::uint32_t findLineNumber(const std::vector<std::size_t>& lineOffsets, std::size_t offset);

struct SourceLine {
    const Source* source = nullptr;
    /// From 1.
    std::uint32_t line = 0;

    [[nodiscard]] bool isInFile() const { return source->isFile; }
    /// These return null unless isInFile().
    [[nodiscard]] Value getFileValue() const { return isInFile() ? Value(source->path) : Value(); }
    [[nodiscard]] Value getLineValue() const { return isInFile() ? Value(line) : Value(); }
};

/// The bytes [first, last) of a Source.
struct SourceRange {
    std::size_t first = 0;
    std::size_t last = 0;
};

struct Token {
    enum class Kind : std::uint8_t { Variable, Name, Quoted, Codes, Integer, Real, Operator, Punctuation, End };

    Kind kind = Kind::End;
    std::size_t offset = 0;
    std::string_view spelling{};
    /// The text between the quotes, unescaped.
    std::string text{};
    /// Unsigned, since the magnitude of the minimum integer does not fit in int64_t.
    std::uint64_t magnitude = 0;
    double real = 0;

    /// Whether the token is the unquoted name, operator or punctuation `symbol`.
    [[nodiscard]] bool is(std::string_view symbol) const { return spelling == symbol; }
};

/// Splits text into tokens. Throws Error with the source location for an invalid token.
class Lexer {
public:
    Lexer(const Source& source, SourceRange range);

    Token readToken();

private:
    [[nodiscard]] char peek(std::size_t lookahead = 0) const;
    [[nodiscard]] bool isAtComment() const { return peek() == '/' && peek(1) == '*'; }
    void skipWhile(bool (*predicate)(char));
    void skipWhitespaceAndComments();
    Token::Kind scanToken(Token& token);
    Token::Kind scanNumber(Token& token);
    void scanRealPart(Token& token);
    [[nodiscard]] std::uint64_t parseDigits(std::size_t first, std::uint64_t base) const;
    void scanQuoted(Token& token);
    std::int32_t scanCharacter();
    std::int32_t scanEscapedCharacter();

    const Source& source_;
    std::string_view text_;
    std::size_t offset_;
};

} // namespace orrery::strand
