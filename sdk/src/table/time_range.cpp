#include <orrery/base/error.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/time_parser.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/table/time_range.hpp>

#include <fmt/format.h>

namespace orrery {
namespace {

Time parseTimeBound(TimeBound bound, const std::string& unit, Time origin, Time openEnd) {
    try {
        return bound.text.empty() ? openEnd : parseTimeArgument(bound.text, unit, origin);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", bound.name, error.what()));
    }
}

std::string formatTimeBound(TimeBound bound) {
    return fmt::format("{} {}", bound.name, bound.text);
}

/// The times are exact, so that they can be entered as bounds.
std::string describeRecordedTimes(const Trace& trace, TimeSpan span) {
    return fmt::format("{0}, which runs from {1}{3} to {2}{3} ({4}); a time such as +{5} counts from its start",
                       trace.name.empty() ? "the trace" : trace.name, span.first, span.last,
                       trace.timeUnit.empty() ? "" : ' ' + trace.timeUnit,
                       formatQuantity(computeElapsed(span.first, span.last), trace.timeUnit),
                       getSecondsPerUnit(trace.timeUnit) == 0 ? "2" : "2ms");
}

} // namespace

std::optional<TimeSpan> computeRecordedTimeSpan(const Trace& trace) {
    TimeSpan span{never, Scope::minTime};
    const auto extendSpan = [&](TimeSpan other) {
        span = {std::min(span.first, other.first), std::max(span.last, other.last)};
    };
    if (!trace.time.empty()) {
        extendSpan(computeVisibleTimeSpan(trace, trace.time));
    }
    if (trace.samples != nullptr && !trace.samples->time.empty()) {
        extendSpan({std::ranges::min(trace.samples->time), std::ranges::max(trace.samples->endTime)});
    }
    for (const Counter& counter : trace.counters) {
        extendSpan({counter.times[0], counter.times[counter.times.size() - 1]});
    }
    return span.first <= span.last ? std::optional(span) : std::nullopt;
}

Time computeTimeOrigin(const Trace& trace) {
    return trace.time.empty() ? computeRecordedTimeSpan(trace).value_or(TimeSpan()).first
                              : computeVisibleTimeSpan(trace, trace.time).first;
}

Scope parseTimeRange(const Trace& trace, TimeBound from, TimeBound to) {
    if (from.text.empty() && to.text.empty()) {
        return {};
    }
    const std::optional<TimeSpan> span = computeRecordedTimeSpan(trace);
    if (!span) {
        throw Error(fmt::format("{} cannot be used, because {} has no times", from.text.empty() ? to.name : from.name,
                                trace.name.empty() ? "the trace" : trace.name));
    }
    const Time origin = computeTimeOrigin(trace);
    Scope scope{.from = parseTimeBound(from, trace.timeUnit, origin, Scope::minTime),
                .to = parseTimeBound(to, trace.timeUnit, origin, never)};
    if (!from.text.empty() && !to.text.empty() && scope.from >= scope.to) {
        const bool isEmpty = scope.from == scope.to;
        throw Error(fmt::format("{} {} {}, so the range is {}", formatTimeBound(from),
                                isEmpty ? "equals" : "is later than", formatTimeBound(to),
                                isEmpty ? "empty" : "reversed"));
    }
    if (scope.from > span->last) {
        throw Error(formatTimeBound(from) + " is after the end of " + describeRecordedTimes(trace, *span));
    }
    if (scope.to <= span->first) {
        throw Error(formatTimeBound(to) + " is not after the start of " + describeRecordedTimes(trace, *span));
    }
    return scope;
}

} // namespace orrery
