#include "lexer.hpp"

#include <orrery/base/text.hpp>
#include <orrery/base/utf8.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace orrery::strand {
namespace {

bool isOneOf(char character, std::string_view characters) {
    return characters.find(character) != std::string_view::npos;
}

bool isWhitespace(char character) {
    return isOneOf(character, " \t\n\r\f\v");
}

bool isOperatorCharacter(char character) {
    return isOneOf(character, "+-*/\\<>=:@&?^");
}

} // namespace

std::vector<std::size_t> Source::listLineOffsets() const {
    std::vector<std::size_t> offsets{0};
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (text[offset] == '\n' || (text[offset] == '\r' && text[offset + 1] != '\n')) {
            offsets.push_back(offset + 1);
        }
    }
    return offsets;
}

Place Source::computeLocation(std::size_t offset) const {
    const std::vector<std::size_t> lineOffsets = listLineOffsets();
    const std::uint32_t line = findLineNumber(lineOffsets, offset);
    Place location{path, line, 1};
    for (std::string_view before = std::string_view(text).substr(0, offset).substr(lineOffsets[line - 1]);
         !before.empty(); consumeCharacter(before)) {
        ++location.column;
    }
    return location;
}

std::uint32_t findLineNumber(const std::vector<std::size_t>& lineOffsets, std::size_t offset) {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(lineOffsets, offset) - lineOffsets.begin());
}

void Source::throwError(std::size_t offset, const std::string& cause) const {
    throw Error(computeLocation(offset), cause);
}

Lexer::Lexer(const Source& source, SourceRange range)
    : source_(source), text_(std::string_view(source.text).substr(0, range.last)), offset_(range.first) {}

Token Lexer::readToken() {
    const std::size_t endOfPrevious = offset_;
    skipWhitespaceAndComments();
    if (offset_ == text_.size()) {
        return {.offset = endOfPrevious};
    }
    Token token{.offset = offset_};
    token.kind = scanToken(token);
    token.spelling = text_.substr(token.offset, offset_ - token.offset);
    return token;
}

char Lexer::peek(std::size_t lookahead) const {
    return offset_ + lookahead < text_.size() ? text_[offset_ + lookahead] : '\0';
}

void Lexer::skipWhile(bool (*predicate)(char)) {
    while (offset_ < text_.size() && predicate(text_[offset_])) {
        ++offset_;
    }
}

void Lexer::skipWhitespaceAndComments() {
    for (skipWhile(isWhitespace); peek() == '%' || isAtComment(); skipWhile(isWhitespace)) {
        if (peek() == '%') {
            skipWhile([](char character) { return character != '\n' && character != '\r'; });
        } else if (const std::size_t commentEnd = text_.find("*/", offset_ + 2); commentEnd != std::string_view::npos) {
            offset_ = commentEnd + 2;
        } else {
            source_.throwError(offset_, "this comment is never closed");
        }
    }
}

Token::Kind Lexer::scanToken(Token& token) {
    const char first = peek();
    if (isDigit(first)) {
        return scanNumber(token);
    }
    if (isNameCharacter(first)) {
        skipWhile(isNameCharacter);
        return isLowercaseLetter(first) ? Token::Kind::Name : Token::Kind::Variable;
    }
    if (first == '\'' || first == '"') {
        scanQuoted(token);
        return first == '"' ? Token::Kind::Codes : Token::Kind::Quoted;
    }
    if (isOperatorCharacter(first)) {
        while (isOperatorCharacter(peek()) && !isAtComment()) {
            ++offset_;
        }
        return Token::Kind::Operator;
    }
    const std::int32_t code = scanCharacter();
    if (!isOneOf(first, "()[]{},|.")) {
        source_.throwError(token.offset,
                           fmt::format("the character '{}' (U+{:04X}) may only appear in quotes or a comment",
                                       escapeControlCharacters(text_.substr(token.offset, offset_ - token.offset)),
                                       code));
    }
    return Token::Kind::Punctuation;
}

Token::Kind Lexer::scanNumber(Token& token) {
    skipWhile(isDigit);
    if (peek() == '.' && isDigit(peek(1))) {
        scanRealPart(token);
        return Token::Kind::Real;
    }
    token.magnitude = parseDigits(token.offset, 10);
    if (peek() != '\'') {
        return Token::Kind::Integer;
    }
    const std::uint64_t base = token.magnitude;
    const std::size_t digitsOffset = ++offset_;
    if (base == 0) {
        token.magnitude = static_cast<std::uint64_t>(scanEscapedCharacter());
    } else if (base >= 2 && base <= 36) {
        skipWhile(isNameCharacter);
        token.magnitude = parseDigits(digitsOffset, base);
    } else {
        source_.throwError(token.offset, "the base of an integer must be from 2 to 36");
    }
    return Token::Kind::Integer;
}

void Lexer::scanRealPart(Token& token) {
    ++offset_;
    skipWhile(isDigit);
    const std::size_t exponentPrefixLength = isOneOf(peek(1), "+-") ? 2 : 1;
    if (isOneOf(peek(), "eE") && isDigit(peek(exponentPrefixLength))) {
        offset_ += exponentPrefixLength;
        skipWhile(isDigit);
    }
    if (std::from_chars(text_.data() + token.offset, text_.data() + offset_, token.real).ec != std::errc()) {
        source_.throwError(token.offset, "this real is out of range");
    }
}

std::uint64_t Lexer::parseDigits(std::size_t first, std::uint64_t base) const {
    std::uint64_t value = 0;
    const char* const last = text_.data() + offset_;
    const auto [stop, error] = std::from_chars(text_.data() + first, last, value, static_cast<int>(base));
    if (error == std::errc::result_out_of_range) {
        source_.throwError(first, "this integer does not fit in 64 bits");
    }
    if (error != std::errc() || stop != last) {
        source_.throwError(static_cast<std::size_t>(stop - text_.data()),
                           fmt::format("expected a digit of base {}", base));
    }
    return value;
}

void Lexer::scanQuoted(Token& token) {
    const char quote = text_[offset_++];
    while (peek() != quote) {
        if (offset_ == text_.size()) {
            source_.throwError(token.offset, "this quote is never closed");
        }
        appendCharacter(token.text, scanEscapedCharacter());
    }
    ++offset_;
}

std::int32_t Lexer::scanCharacter() {
    std::string_view rest = text_.substr(offset_);
    if (rest.empty()) {
        source_.throwError(offset_, "expected a character, but the text ends");
    }
    const Utf8Character character = consumeCharacter(rest);
    if (character.codePoint < 0) {
        source_.throwError(offset_, "this is not UTF-8; save the file in that encoding");
    }
    offset_ += character.bytes.size();
    return character.codePoint;
}

std::int32_t Lexer::scanEscapedCharacter() {
    if (peek() != '\\') {
        return scanCharacter();
    }
    ++offset_;
    const std::size_t escapeIndex = escapeLetters.find(peek());
    const std::int32_t code = scanCharacter();
    return escapeIndex == std::string_view::npos ? code : escapedCharacters[escapeIndex];
}

} // namespace orrery::strand
