#pragma once

#include <orrery/input/json_reader.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery::chrome {

/// Decimal digits to shift: the file has microseconds, the trace nanoseconds.
inline constexpr int microsecondDecimals = 3;
inline constexpr std::uint32_t nanosecondsPerMicrosecond = 1'000;
inline constexpr std::uint32_t nanosecondsPerMillisecond = 1'000'000;

/// Strips ".0": a trace exported from a data frame writes the id 7 as 7.0.
inline std::string_view getIdText(const Json& id) {
    const std::string_view text = id.text();
    return text.ends_with(".0") && id.isNumber() ? text.substr(0, text.size() - 2) : text;
}

/// The common fields of a trace event. Other keys are looked up in getJson().
struct Event {
    /// Throws Error if `record` is not a valid trace event.
    explicit Event(const JsonEvent& record);

    [[nodiscard]] const Json& getJson() const { return *jsonEvent->value; }
    /// Returns whether this is one of the "Total NAME" summary slices that clang appends, each on its own unnamed
    /// thread.
    [[nodiscard]] bool isClangTotal() const {
        return time == 0 && name.starts_with("Total ") && (*args)["avg ms"].exists();
    }
    /// Calls `visit(key, value)` for each member of `args`, or for `args` itself if it is no object.
    template <typename Visit> void forEachArgument(Visit visit) const {
        if (args->isObject()) {
            for (const Json& argument : *args) {
                visit(argument.key(), argument);
            }
        } else if (args->exists()) {
            visit("args", *args);
        }
    }
    /// Returns `id` or the value in `id2`, or an empty string.
    [[nodiscard]] std::string_view getId() const;
    /// Sets `idKey` to the key shared by all events of one asynchronous operation or flow.
    void formatIdKey(std::string& idKey, bool includesName) const;

    const JsonEvent* jsonEvent;
    const Json* args = &Json::missing();
    std::string_view name;
    std::string_view category;
    std::string_view process;
    std::string_view thread;
    /// In nanoseconds, or `never`.
    Time time = never;
    Time end = never;
    /// The thread's CPU time: `tdur` for a complete event, else `tts`. In nanoseconds, or `never`.
    Time threadTime = never;
    /// The largest of 1 ms, 1 us, 100 ns, 10 ns and 1 ns that divides `ts`, and likewise `dur`, in nanoseconds.
    std::uint32_t timeResolution = nanosecondsPerMillisecond;
    std::uint32_t durationResolution = nanosecondsPerMillisecond;
    /// 0 if `ph` is missing or longer than one character.
    char phase = 0;
    bool hasBindId = false;
};

} // namespace orrery::chrome
