#pragma once

#include <orrery/table/scope.hpp>

#include <optional>
#include <string_view>

namespace orrery {

/// Returns the first and last recorded time of the visible events, the samples and the counters of `trace`, or nullopt
/// if it has no times. Takes linear time.
std::optional<TimeSpan> computeRecordedTimeSpan(const Trace& trace);

/// Returns the recorded time from which "+2s" counts: that of the first visible event, else the first recorded time.
Time computeTimeOrigin(const Trace& trace);

/// One end of a time range, as the user entered it.
struct TimeBound {
    /// The flag or parameter, for error messages.
    std::string_view name;
    /// In the syntax of parseTimeArgument(); empty for an open end.
    std::string_view text;
};

/// Returns the scope of the range of recorded time [`from`, `to`). Throws Error, naming the bound, if its text is
/// invalid, if `trace` has no times, or if the range is empty, reversed or outside the times of `trace`.
Scope parseTimeRange(const Trace& trace, TimeBound from, TimeBound to);

} // namespace orrery
