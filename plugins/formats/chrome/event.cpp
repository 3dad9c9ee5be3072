#include "event.hpp"

#include <orrery/input/numbers.hpp>

namespace orrery::chrome {
namespace {

/// Returns a distinct number for each `key` of 2 to 4 bytes, and 0 for any other, so that a switch can match keys.
constexpr std::uint64_t packKey(std::string_view key) {
    if (key.size() < 2 || key.size() > 4) {
        return 0;
    }
    const auto readPair = [](const char* bytes) {
        return static_cast<std::uint64_t>(static_cast<unsigned char>(bytes[0]) | static_cast<unsigned char>(bytes[1])
                                                                                     << 8U);
    };
    return std::uint64_t{key.size()} << 32U | readPair(key.begin()) << 16U | readPair(key.end() - 2);
}

std::uint32_t computeResolution(Time time) {
    if (time % nanosecondsPerMicrosecond == 0) {
        return time % nanosecondsPerMillisecond == 0 ? nanosecondsPerMillisecond : nanosecondsPerMicrosecond;
    }
    if (time % 10 != 0) {
        return 1;
    }
    return time % 100 == 0 ? 100 : 10;
}

} // namespace

Event::Event(const JsonEvent& record) : jsonEvent(&record) {
    using namespace std::string_view_literals;
    if (!getJson().isObject()) {
        record.throwParseError(getJson(), "an object that describes a trace event");
    }
    const Json* timestamp = &Json::missing();
    const Json* duration = &Json::missing();
    std::string_view threadTimestamp;
    std::string_view threadDuration;
    for (const Json& member : getJson()) {
        switch (packKey(member.key())) {
        case packKey("ts"): timestamp = &member; break;
        case packKey("ph"): phase = member.text().size() == 1 ? member.text().front() : '\0'; break;
        case packKey("pid"): process = getIdText(member); break;
        case packKey("tid"): thread = getIdText(member); break;
        case packKey("dur"): duration = &member; break;
        case packKey("tts"): threadTimestamp = member.text(); break;
        case packKey("tdur"): threadDuration = member.text(); break;
        case packKey("cat"): category = member.text(); break;
        case packKey("name"): name = member.text(); break;
        case packKey("args"): args = &member; break;
        default: hasBindId = hasBindId || member.key() == "bind_id"sv; break;
        }
    }
    if (phase == 'M') {
        return;
    }
    time = record.parseTime(*timestamp, microsecondDecimals);
    timeResolution = computeResolution(time);
    if (const std::string_view text = phase == 'X' ? threadDuration : threadTimestamp; !text.empty()) {
        threadTime = parseScaled(text, microsecondDecimals).value_or(never);
    }
    // Chrome writes -1 for a slice that had not ended when tracing stopped.
    if (phase == 'X' && time != never && duration->exists() && duration->text() != "-1"sv) {
        if (__builtin_add_overflow(time, record.parseTime(*duration, microsecondDecimals), &end) || end == never) {
            record.throwParseError(*duration, "a time that fits in 64 bits");
        }
        durationResolution = computeResolution(end - time);
    }
}

std::string_view Event::getId() const {
    const Json& scopedId = getJson()["id2"];
    return getIdText(scopedId.empty() ? getJson()["id"] : *scopedId.begin());
}

void Event::formatIdKey(std::string& idKey, bool includesName) const {
    const Json& localId = getJson()["id2"]["local"];
    const Json& globalId = getJson()["id2"]["global"].exists() ? getJson()["id2"]["global"] : getJson()["id"];
    idKey.clear();
    for (const std::string_view part :
         {category, getJson()["scope"].text(), localId.exists() ? process : "", localId.text(), globalId.text()}) {
        idKey.append(part).append(1, '\0');
    }
    idKey.append(includesName ? name : "");
}

} // namespace orrery::chrome
