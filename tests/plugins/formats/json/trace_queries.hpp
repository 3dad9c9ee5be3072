#pragma once

#include <orrery/model/lane_queries.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Formats parts of a trace as short strings for comparison.
namespace orrery::test {

using Strings = std::vector<std::string>;

/// Returns the attribute `key` of a node or an instant, quoted unless it is JSON; "" if there is none.
inline std::string getAttribute(const Trace& trace, EventId owner, std::string_view key) {
    for (const Attribute& attribute : trace.getAttributes(owner)) {
        if (trace.strings[attribute.key] == key) {
            const std::string value(trace.strings[attribute.value]);
            return attribute.isJson ? value : '"' + value + '"';
        }
    }
    return {};
}

/// Returns "from>to" for each message, sorted. `formatEndpoint(EventId)` formats each endpoint.
template <typename FormatEndpoint> Strings listMessages(const Trace& trace, FormatEndpoint formatEndpoint) {
    Strings entries;
    for (const Message& message : trace.messages) {
        entries.push_back(std::string(formatEndpoint(message.from)) + '>' + std::string(formatEndpoint(message.to)));
    }
    std::ranges::sort(entries);
    return entries;
}

inline Strings listMessagesByNode(const Trace& trace) {
    return listMessages(trace, [&](EventId event) { return trace.getLabel(trace.getEventNode(event)); });
}

/// Returns the names of the event lanes, with "*" after each concurrent one.
inline Strings listLaneNames(const Trace& trace) {
    Strings names;
    for (const Lane& lane : trace.lanes) {
        if (isEventLane(lane)) {
            names.push_back(lane.name + (lane.concurrent ? "*" : ""));
        }
    }
    return names;
}

/// Returns "name count" for each problem, sorted.
inline Strings listProblems(const Trace& trace) {
    Strings entries;
    for (const Problem& problem : trace.problems) {
        entries.push_back(problem.name + ' ' + std::to_string(problem.count));
    }
    std::ranges::sort(entries);
    return entries;
}

inline bool hasWarning(const Trace& trace) {
    return std::ranges::count(trace.notes, Note::Level::Warning, &Note::level) > 0;
}

} // namespace orrery::test
