#pragma once

#include "schema.hpp"

#include <orrery/input/json_reader.hpp>

#include <array>
#include <optional>

namespace orrery::events {

/// A time as it was written: `digits` divided by 10 to the power of `decimals`, which is 0, 3, 6 or 9.
struct DecimalTime {
    Time digits = never;
    std::uint8_t decimals = 0;
};

/// One line of a log, with the validation that needs no other line.
class Record {
public:
    explicit Record(const JsonEvent& jsonEvent);

    [[nodiscard]] const JsonEvent& getJsonEvent() const { return *jsonEvent_; }
    /// Returns a missing value if the line lacks `key` or treats it as an attribute.
    const Json& operator[](Key key) const { return *members_[static_cast<std::size_t>(key)]; }
    /// Returns whether the line is the header or a declaration.
    [[nodiscard]] bool isMetadata() const { return (*this)[Key::Orrery].exists() && !(*this)[Key::Orrery].isObject(); }
    /// Returns Spawn also for a line that only describes a node.
    [[nodiscard]] EventKind getKind() const { return kind_; }
    [[nodiscard]] bool isInstant() const { return kind_ != EventKind::Spawn && kind_ != EventKind::End; }
    [[nodiscard]] DecimalTime getTime() const { return time_; }
    /// Returns whether the time is an implied start or end, which is not an event.
    [[nodiscard]] bool isImplied() const { return isImplied_; }

    /// Calls `visit(const Json&)` for each attribute.
    template <typename Visit> void forEachAttribute(Visit visit) const {
        if (!hasAttributes_) {
            return;
        }
        for (const Json& member : *jsonEvent_->value) {
            if (&member == &(*this)[Key::Attributes]) {
                for (const Json& attribute : member) {
                    visit(attribute);
                }
            } else if ((*this)[parseKey(member.key())].type() == Json::Type::Missing) {
                visit(member);
            }
        }
    }

private:
    void readKindAndTime();
    /// Runs before the builder is modified, so that an invalid line is skipped entirely.
    void checkTypes() const;
    void treatAsAttribute(Key key);

    const JsonEvent* jsonEvent_;
    std::array<const Json*, keyNames.size() + 1> members_{};
    DecimalTime time_;
    EventKind kind_ = EventKind::Mark;
    bool isImplied_ = false;
    bool hasAttributes_ = false;
};

/// Returns the text of the string or number `name`, or an empty string if it is missing. Throws for other types.
std::string_view parseName(const JsonEvent& jsonEvent, const Json& name);

/// Returns the boolean `flag`, or false if it is missing. Throws for other types.
bool parseBoolean(const JsonEvent& jsonEvent, const Json& flag);

/// Returns the number `time`, or `never` digits if it is missing. Throws for other types.
DecimalTime parseDecimalTime(const JsonEvent& jsonEvent, const Json& time);

/// Returns `digits`, which are part of `value`, as a number below maxRows. Throws for any other text.
std::uint32_t parseRow(const JsonEvent& jsonEvent, const Json& value, std::string_view digits);

/// Returns the index of `name` in `names`, or 0 if `name` is missing. Throws for any other name.
std::size_t parseEnumIndex(const JsonEvent& jsonEvent, const Json& name, std::span<const std::string_view> names);

template <typename Enum>
Enum parseEnum(const JsonEvent& jsonEvent, const Json& name, std::span<const std::string_view> names) {
    return static_cast<Enum>(parseEnumIndex(jsonEvent, name, names));
}

/// Throws unless the declaration of `jsonEvent` has all `keys`.
void requireKeys(const JsonEvent& jsonEvent, std::initializer_list<std::string_view> keys);

/// Calls `visit(const Json&)` for each element if `values` is an array, else for `values` itself if it exists.
template <typename Visit> void forEachValue(const Json& values, Visit visit) {
    if (values.isArray()) {
        for (const Json& value : values) {
            visit(value);
        }
    } else if (values.exists()) {
        visit(values);
    }
}

} // namespace orrery::events
