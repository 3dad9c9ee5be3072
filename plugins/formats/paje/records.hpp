#pragma once

#include <orrery/base/buffer.hpp>
#include <orrery/base/error.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/input/lines.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Paje syntax: lines of fields, whose meaning and order are defined in the file's header.
namespace orrery::paje {

enum class Action : std::uint8_t {
    DefineType,
    DefineStateType,
    DefineValue,
    CreateContainer,
    DestroyContainer,
    SetState,
    PushState,
    PopState,
    ResetState,
    NewEvent,
    StartLink,
    EndLink,
    SetVariable,
    AddVariable,
    SubVariable,
    IncludeFile,
    Unknown,
};

/// LinkEnd is the StartContainer of a StartLink and the EndContainer of an EndLink.
enum class Field : std::uint8_t { Time, Alias, Name, Type, Container, Value, Key, LinkEnd, Filename, Count };

struct Definition {
    static constexpr std::size_t noIndex = std::string::npos;

    std::string name;
    Action action = Action::Unknown;
    std::size_t fieldCount = 0;
    std::array<std::size_t, static_cast<std::size_t>(Field::Count)> fieldIndexes{};
    /// The index and name of each non-standard field.
    std::vector<std::pair<std::size_t, std::string>> extraFields{};
};

struct Record {
    const Definition& definition;
    std::span<const std::string_view> fields;

    /// Returns an empty string if the definition lacks `field`.
    std::string_view operator[](Field field) const {
        const std::size_t fieldIndex = definition.fieldIndexes[static_cast<std::size_t>(field)];
        return fieldIndex == Definition::noIndex ? std::string_view() : fields[fieldIndex];
    }
};

struct SplitResult {
    bool hasOpenQuote = false;
    bool hasComment = false;
};

/// Appends the words of `text` to `words`. If `stopsAtComment`, a '#' outside quotes ends the text.
SplitResult splitWords(std::string_view text, bool stopsAtComment, Buffer<std::string_view>& words);

/// A block of lines, split into words. Empty lines and comments are left out.
struct Batch {
    struct Row {
        std::size_t wordsEnd;
        std::uint64_t line;
        /// The first field parsed as a time, which it nearly always is; else `never`.
        Time firstFieldTime;
        bool isHeader;
        bool hasOpenQuote;
        /// The row has a comment, and then one more word: the whole line.
        bool hasComment;
        bool isUnterminated;
    };

    Buffer<std::string_view> words;
    Buffer<Row> rows;

    /// Times are scaled by 10 to the power of `decimals`.
    Batch(const LineBlock& block, int decimals);
};

/// The event definitions of one file.
class Header {
public:
    /// Parses the `words` after a line's '%'. Throws Error at `location` if they are invalid.
    void addLine(std::span<const std::string_view> words, const Place& location);
    /// Returns whether an %EventDef is waiting for its %EndEventDef.
    [[nodiscard]] bool isOpen() const { return isOpen_; }
    /// Returns null if no complete definition has `number`.
    [[nodiscard]] const Definition* findDefinition(std::string_view number);

private:
    void addField(std::string_view name);
    void checkFields(const Place& location) const;

    StringKeyTable numbers_;
    KeyMap indexes_;
    std::vector<Definition> definitions_;
    bool isOpen_ = false;
};

} // namespace orrery::paje
