#pragma once

#include <orrery/model/event_queries.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace orrery {

/// Returns whether `event` belongs to the subtree of `root`. If `root` is 0, every event does.
inline bool isInSubtree(const Trace& trace, NodeId root, EventId event) {
    return root == 0 || trace.tree.getSubtree(root).contains(trace.getEventNode(event));
}

/// The part of a trace that a table describes. The default is the whole trace.
struct Scope {
    static constexpr Time minTime = std::numeric_limits<Time>::min();

    /// The half-open range [`from`, `to`) of recorded time. It does not restrict nodes that have no times.
    Time from = minTime;
    Time to = never;
    /// Whether each lane is included, indexed by LaneId. If empty, all lanes are, and so is whatever has no lane.
    std::vector<bool> lanes{};
    NodeId root = 0;

    [[nodiscard]] bool hasTimeRange() const { return from != minTime || to != never; }
    [[nodiscard]] bool isWholeTrace() const { return root == 0 && lanes.empty() && !hasTimeRange(); }

    /// Returns the subtree of `root`, which is empty if `trace` has no nodes.
    [[nodiscard]] NodeRange getSubtree(const Trace& trace) const {
        return trace.tree.empty() ? NodeRange() : trace.tree.getSubtree(root);
    }
    /// Returns the length of the part of `interval` that is in the time range.
    [[nodiscard]] double measureOverlap(TimeSpan interval) const {
        return computeElapsed(std::max(interval.first, from), std::min(interval.last, to));
    }

    [[nodiscard]] bool containsLane(LaneId lane) const { return lanes.empty() || (lane < lanes.size() && lanes[lane]); }
    /// Returns whether `node` is under `root`, starts on one of `lanes`, and has any part in the time range. For a
    /// sampled profile, `trace` must be the result of clipValues(), in which a node without a value is outside.
    [[nodiscard]] bool containsNode(const Trace& trace, NodeId node) const {
        return isWholeTrace() || matchesNode(trace, node);
    }
    /// Returns whether `event` is under `root`, on one of `lanes` and in the time range. No scope has a hidden event.
    [[nodiscard]] bool containsEvent(const Trace& trace, EventId event) const {
        return !trace.hasFlag(event, EventFlag::hidden) && (isWholeTrace() || matchesEvent(trace, event));
    }
    /// Returns whether the scope contains an endpoint of `message`, and neither endpoint is hidden.
    [[nodiscard]] bool containsMessage(const Trace& trace, Message message) const {
        return !trace.hasFlag(message.from, EventFlag::hidden) && !trace.hasFlag(message.to, EventFlag::hidden) &&
               (isWholeTrace() || matchesEvent(trace, message.from) || matchesEvent(trace, message.to));
    }

private:
    [[nodiscard]] bool matchesNode(const Trace& trace, NodeId node) const;
    [[nodiscard]] bool matchesEvent(const Trace& trace, EventId event) const;
};

/// Returns `trace` with the total and self value of each node under `scope.root` reduced to the part in the time range
/// and on the lanes of `scope`. CPU times are reduced in proportion, and a sampled profile is the aggregate of its
/// samples in the scope. Ids and times are unchanged. Without a time range or lanes, no column is copied.
///
/// The result is exact for a slice, whose total is its duration and whose self time is when no child runs. Any other
/// amount of time is reduced in proportion. A self value in another unit counts whole if its node overlaps the range.
Trace clipValues(Trace trace, const Scope& scope);

} // namespace orrery
