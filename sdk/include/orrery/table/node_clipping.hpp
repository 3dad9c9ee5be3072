#pragma once

#include <orrery/table/scope.hpp>

// The rule of clipValues() for a single node, for code that must not copy whole columns.
namespace orrery {

/// Returns whether `time` is in the time range of `scope`.
inline bool isInTimeRange(const Scope& scope, Time time) {
    return scope.from <= time && time < scope.to;
}

/// Returns whether a part of `node` is in the time range of `scope`; true if nodes have no times. A node of zero
/// duration overlaps the range that contains its start.
inline bool overlapsTimeRange(const Trace& trace, const Scope& scope, NodeId node) {
    if (!trace.hasNodeTimes()) {
        return true;
    }
    const Time start = trace.time.starts[node];
    return start < scope.to && (start >= scope.from || std::min(trace.time.ends[node], scope.to) > scope.from);
}

/// Returns whether all of `node` is in the time range of `scope`. Requires node times.
inline bool liesWithinTimeRange(const Trace& trace, const Scope& scope, NodeId node) {
    return isInTimeRange(scope, trace.time.starts[node]) && trace.time.ends[node] <= scope.to;
}

/// Returns whether `trace` has node times, and values in its time unit.
inline bool hasDurationValues(const Trace& trace) {
    return trace.hasNodeTimes() && trace.valueUnit == trace.timeUnit;
}

/// Returns whether `node` is not synthetic, and its total equals its duration. Requires node times.
inline bool isTotalEqualToDuration(const Trace& trace, NodeId node) {
    return !trace.hasFlag(node, NodeFlag::synthetic) &&
           trace.nodes.value[node] == computeElapsed(trace.time.starts[node], trace.time.ends[node]);
}

/// Returns whether `node` is a slice, whose clipped total is its overlap with the time range.
inline bool isSlice(const Trace& trace, NodeId node) {
    return hasDurationValues(trace) && isTotalEqualToDuration(trace, node);
}

/// Returns `amount` * `part` / `whole`, without rounding error if `amount` or `part` equals `whole`.
inline double scaleAmount(double amount, double part, double whole) {
    return part == whole ? amount : part * (amount / whole);
}

/// Returns the part of `amount`, a value of `node` that is none of its children's, in the time range of `scope`.
/// Requires node times.
double clipAmount(const Trace& trace, const Scope& scope, NodeId node, double amount);

/// Returns Nodes::cpuTime of `node`, reduced in proportion to the part of the node that is in the time range of
/// `scope`; NaN if it is not recorded.
double clipCpuTime(const Trace& trace, const Scope& scope, NodeId node);

} // namespace orrery
