#include "compose/recorded_time.hpp"

namespace orrery {
namespace {

/// Returns the time in `to` of the last event of `node` whose time in `from` is at most `time`, or else of its start.
Time convertNodeTime(const Trace& trace, const NodeStateIndex& stateIndex, NodeId node, Time time,
                     const PerEvent<Time>& from, const PerEvent<Time>& to) {
    if (time == never || !trace.hasNodeTimes() ||
        (!trace.logicalTime && from.starts[node] == to.starts[node] && from.ends[node] == to.ends[node])) {
        return time;
    }
    if (from.ends[node] <= time) {
        return to.ends[node];
    }
    EventId lastEvent = EventId::startOf(node);
    for (const Suspension& suspension : stateIndex.listSuspensions(node)) {
        if (from[suspension.event] <= time) {
            lastEvent = suspension.event;
        }
    }
    return to[lastEvent];
}

} // namespace

Time convertToRecordedTime(const Trace& trace, const NodeStateIndex& stateIndex, NodeId node, Time animationTime) {
    return convertNodeTime(trace, stateIndex, node, animationTime, trace.at, trace.time);
}

Time convertToAnimationTime(const Trace& trace, const NodeStateIndex& stateIndex, NodeId node, Time recordedTime) {
    return convertNodeTime(trace, stateIndex, node, recordedTime, trace.time, trace.at);
}

Value getValueAtTime(const Trace& trace, const NodeStateIndex& stateIndex, const ExtraColumn& column, NodeId node,
                     Time animationTime) {
    return animationTime == never || !column.valueAtTime
               ? column.value(node)
               : column.valueAtTime(node, convertToRecordedTime(trace, stateIndex, node, animationTime));
}

} // namespace orrery
