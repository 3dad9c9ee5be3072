#include "record.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/numbers.hpp>

#include <fmt/format.h>

#include <tuple>

namespace orrery::events {
namespace {

void checkVersion(const JsonEvent& jsonEvent, const Json& version) {
    if (jsonEvent.parseDouble(version) > latestLogVersion) {
        throw Error(jsonEvent.getLocation(),
                    fmt::format("this log has version {}, which is newer than this Orrery reads ({}); update Orrery",
                                truncateText(version.text(), 20), latestLogVersion));
    }
    if (jsonEvent.parseDouble(version) < firstLogVersion) {
        jsonEvent.throwParseError(version, "the version of the log, 1 or 2");
    }
}

} // namespace

std::string_view parseName(const JsonEvent& jsonEvent, const Json& name) {
    if (name.exists() && !name.isText() && !name.isNumber()) {
        jsonEvent.throwParseError(name, "a string or an integer");
    }
    return name.text();
}

bool parseBoolean(const JsonEvent& jsonEvent, const Json& flag) {
    if (flag.exists() && flag.type() != Json::Type::Flag) {
        jsonEvent.throwParseError(flag, "true or false");
    }
    return flag.isTrue();
}

DecimalTime parseDecimalTime(const JsonEvent& jsonEvent, const Json& time) {
    if (const auto integerTime = time.integer()) {
        return {*integerTime == never ? jsonEvent.parseTime(time) : *integerTime, 0};
    }
    for (std::uint8_t decimals = 9; decimals > 0; decimals -= 3) {
        if (const auto digits = parseScaled(time.text(), decimals)) {
            DecimalTime result{*digits, decimals};
            for (; result.decimals > 0 && result.digits % 1000 == 0; result.decimals -= 3) {
                result.digits /= 1000;
            }
            return result;
        }
    }
    return {jsonEvent.parseTime(time), 0};
}

std::uint32_t parseRow(const JsonEvent& jsonEvent, const Json& value, std::string_view digits) {
    const auto row = parseUnsigned(digits);
    if (!row || *row >= maxRows) {
        jsonEvent.throwParseError(value, "the number of a node or an event");
    }
    return static_cast<std::uint32_t>(*row);
}

std::size_t parseEnumIndex(const JsonEvent& jsonEvent, const Json& name, std::span<const std::string_view> names) {
    const auto found = name.exists() ? std::ranges::find(names, name.text()) : names.begin();
    if (found == names.end()) {
        jsonEvent.throwParseError(name, fmt::format("one of {}", fmt::join(names, ", ")));
    }
    return static_cast<std::size_t>(found - names.begin());
}

void requireKeys(const JsonEvent& jsonEvent, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (!(*jsonEvent.value)[key].exists()) {
            jsonEvent.throwParseError(fmt::format("this declaration needs the key '{}'", key));
        }
    }
}

Record::Record(const JsonEvent& jsonEvent) : jsonEvent_(&jsonEvent) {
    if (!jsonEvent.value->isObject()) {
        jsonEvent.throwParseError(*jsonEvent.value, "an object");
    }
    members_.fill(&Json::missing());
    for (const Json& member : *jsonEvent.value) {
        members_[static_cast<std::size_t>(parseKey(member.key()))] = &member;
    }
    treatAsAttribute(Key::Other);
    if ((*this)[Key::Orrery].isNumber()) {
        checkVersion(jsonEvent, (*this)[Key::Orrery]);
    }
    if (isMetadata()) {
        return;
    }
    readKindAndTime();

    // These keys are common in logs, so they are plain attributes where their special meaning does not apply.
    if (!(*this)[Key::Node].exists()) {
        for (const Key key : {Key::Parent, Key::Value, Key::Total, Key::Error}) {
            treatAsAttribute(key);
        }
    }
    if (kind_ != EventKind::Send && kind_ != EventKind::Receive) {
        treatAsAttribute(Key::Message);
    }
    hasAttributes_ = hasAttributes_ || (*this)[Key::Attributes].exists();
    if (!(*this)[Key::Attributes].isObject()) {
        treatAsAttribute(Key::Attributes);
    }
    checkTypes();
}

void Record::checkTypes() const {
    const auto checkName = [&](const Json& name) { parseName(*jsonEvent_, name); };
    for (const Key key : {Key::Lane, Key::Node, Key::Parent, Key::Label, Key::Id}) {
        checkName((*this)[key]);
    }
    for (const Key key : {Key::Value, Key::Total}) {
        std::ignore = jsonEvent_->parseDouble((*this)[key]);
    }
    forEachValue((*this)[Key::Message], checkName);
    forEachValue((*this)[Key::After], checkName);
    forEachValue((*this)[Key::Group], [&](const Json& path) { forEachValue(path, checkName); });
}

void Record::treatAsAttribute(Key key) {
    const Json*& member = members_[static_cast<std::size_t>(key)];
    hasAttributes_ = hasAttributes_ || member->type() != Json::Type::Missing;
    member = &Json::missing();
}

void Record::readKindAndTime() {
    const Record& self = *this;
    if (const Json& kind = self[Key::Kind]; kind.exists()) {
        const auto parsedKind = parseEventKind(kind.text());
        if (!parsedKind) {
            jsonEvent_->throwParseError(kind, "spawn, suspend, resume, end, send, receive or mark");
        }
        kind_ = *parsedKind;
    }
    const Json* time = &self[Key::Time];
    if (!time->exists() && kind_ == EventKind::Mark && self[Key::Node].exists()) {
        const Json& impliedEnd = self[Key::Orrery]["implied_end"];
        kind_ = impliedEnd.exists() ? EventKind::End : EventKind::Spawn;
        time = impliedEnd.exists() ? &impliedEnd : &self[Key::Orrery]["implied_start"];
        isImplied_ = time->exists();
    }
    time_ = parseDecimalTime(*jsonEvent_, *time);

    if (!isInstant() && !self[Key::Node].exists()) {
        jsonEvent_->throwParseError("'" + std::string(getEventKindName(kind_)) + "' needs a 'node'");
    }
    if (!time->exists() && (isInstant() || self[Key::After].exists())) {
        jsonEvent_->throwParseError("an event needs a 'time'; a line without one can only describe a 'node'");
    }
}

} // namespace orrery::events
