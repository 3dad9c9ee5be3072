#pragma once

#include <orrery/base/text.hpp>
#include <orrery/input/json.hpp>

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace orrery::events {

/// Appends JSON that round-trips exactly, inserting commas as needed.
class JsonLineWriter {
public:
    explicit JsonLineWriter(std::string& out) : out_(out) {}

    JsonLineWriter& openBracket(char bracket = '{') {
        writeSeparator();
        out_ += bracket;
        return *this;
    }
    JsonLineWriter& closeBracket(char bracket = '}') {
        out_ += bracket;
        return *this;
    }
    void endLine() { out_ += "}\n"; }

    /// `name` must need no escaping.
    JsonLineWriter& writeKey(std::string_view name) {
        openBracket('"');
        out_.append(name).append("\":");
        return *this;
    }
    JsonLineWriter& writeEscapedKey(std::string_view name) { return writeString(name).closeBracket(':'); }

    JsonLineWriter& writeRaw(std::string_view json) {
        writeSeparator();
        out_ += json;
        return *this;
    }
    JsonLineWriter& writeString(std::string_view content) {
        writeSeparator();
        appendExactJsonString(out_, content);
        return *this;
    }
    /// Writes the member `name` unless `content` is empty.
    JsonLineWriter& writeNonEmptyString(std::string_view name, std::string_view content) {
        return content.empty() ? *this : writeKey(name).writeString(content);
    }
    JsonLineWriter& writeInteger(std::int64_t number) {
        const fmt::format_int digits(number);
        return writeRaw({digits.data(), digits.size()});
    }
    /// Writes the member `name` unless `number` equals `defaultValue`.
    JsonLineWriter& writeNonDefaultInteger(std::string_view name, std::int64_t number, std::int64_t defaultValue) {
        return number == defaultValue ? *this : writeKey(name).writeInteger(number);
    }
    JsonLineWriter& writeReal(double number) {
        writeSeparator();
        appendJson(out_, number);
        return *this;
    }
    JsonLineWriter& writeValue(const Value& content) {
        if (content.type() == Value::Type::List) {
            openBracket('[');
            for (const Value& element : content.list()) {
                writeValue(element);
            }
            return closeBracket(']');
        }
        if (content.type() == Value::Type::Map) {
            openBracket();
            for (const auto& [name, member] : content.map()) {
                writeEscapedKey(name).writeValue(member);
            }
            return closeBracket();
        }
        if (content.type() == Value::Type::Text) {
            return writeString(content.text());
        }
        writeSeparator();
        const std::size_t start = out_.size();
        appendJson(out_, content);
        // Append ".0" so that an integral real reads back as a real.
        if (content.type() == Value::Type::Real && out_.find_first_of(".en", start) == std::string::npos) {
            out_ += ".0";
        }
        return *this;
    }

    /// Writes the array or object member `name`, filled by `writeContent`. Omits the member if it stays empty.
    template <typename WriteContent>
    void writeNonEmptyContainer(std::string_view name, std::string_view brackets, WriteContent writeContent) {
        const std::size_t sizeBeforeKey = out_.size();
        writeKey(name).openBracket(brackets.front());
        const std::size_t emptySize = out_.size();
        writeContent();
        if (out_.size() == emptySize) {
            out_.resize(sizeBeforeKey);
        } else {
            closeBracket(brackets.back());
        }
    }

private:
    void writeSeparator() {
        const char last = out_.empty() ? '\n' : out_.back();
        if (last != '\n' && last != '{' && last != '[' && last != ':') {
            out_ += ',';
        }
    }

    std::string& out_;
};

inline JsonLineWriter& beginDeclaration(JsonLineWriter& json, std::string_view declarationKind) {
    return json.openBracket().writeKey("orrery").writeString(declarationKind);
}

} // namespace orrery::events
