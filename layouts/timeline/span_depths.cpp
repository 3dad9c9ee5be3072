#include "span_depths.hpp"

#include <orrery/model/tree_index.hpp>

#include <optional>

namespace orrery::timeline {
namespace {

constexpr NodeId maxDescendantSamples = 32;

/// Tracks the occupied rows of a lane. Spans must arrive in order of start time.
class RowAllocator {
public:
    /// Returns the first free row among `candidateCount` rows from `preferredDepth`, or nullopt. A top-level span also
    /// reserves `nestedRowCount` rows below it for its descendants, so that subtrees do not interleave.
    std::optional<std::uint32_t> allocate(TimeSpan interval, std::uint32_t preferredDepth, std::uint32_t nestedRowCount,
                                          std::uint32_t candidateCount) {
        std::uint32_t depth = preferredDepth;
        for (std::uint32_t row = preferredDepth; row <= depth + nestedRowCount && row < rows_.size(); ++row) {
            const RowOccupancy& occupancy = rows_[row];
            depth = (preferredDepth == 0 ? occupancy.reservedUntil : occupancy.occupiedUntil) > interval.first ? row + 1
                                                                                                               : depth;
            if (depth >= preferredDepth + candidateCount) {
                return std::nullopt;
            }
        }
        rows_.resize(std::max<std::size_t>(rows_.size(), depth + nestedRowCount + 1));
        rows_[depth].occupiedUntil = interval.last;
        for (RowOccupancy& occupancy : std::span(rows_).subspan(depth, nestedRowCount + 1)) {
            occupancy.reservedUntil = std::max(occupancy.reservedUntil, interval.last);
        }
        return depth;
    }

private:
    struct RowOccupancy {
        Time occupiedUntil = emptyInterval.last;
        Time reservedUntil = emptyInterval.last;
    };

    std::vector<RowOccupancy> rows_;
};

/// Returns the parent's depth + 1 if `node` is within its parent and on the same lane, otherwise 0.
std::uint32_t getPreferredDepth(const VisibleEvents& events, NodeId node, TimeSpan interval,
                                std::span<const std::uint32_t> depths) {
    const Trace& trace = events.trace;
    const NodeId parent = trace.tree.parent(node);
    if (node == events.root ||
        trace.getEventLane(EventId::startOf(parent)) != trace.getEventLane(EventId::startOf(node))) {
        return 0;
    }
    const std::uint32_t depth = depths[parent - events.root];
    const Time parentEnd = getSpanInterval(trace, parent).last;
    return depth < loadChartDepth && (interval.first < parentEnd || interval.last <= parentEnd) ? depth + 1 : 0;
}

/// Estimates the number of rows that the descendants of `node` need, from the first `maxDescendantSamples` nodes.
std::uint32_t estimateNestedRowCount(const Trace& trace, NodeId node, TimeSpan interval) {
    const NodeId last = std::min(trace.tree.getSubtreeEnd(node), node + maxDescendantSamples);
    const LaneId lane = trace.getEventLane(EventId::startOf(node));
    std::uint32_t nestedRowCount = 0;
    for (NodeId descendant = node + 1; descendant < last && trace.at.starts[descendant] < interval.last;) {
        const bool isSameLane = trace.getEventLane(EventId::startOf(descendant)) == lane;
        const TreeIndex& index = trace.tree.getIndex();
        nestedRowCount =
            isSameLane ? std::max(nestedRowCount, index.getDepth(descendant) - index.getDepth(node)) : nestedRowCount;
        descendant = isSameLane ? descendant + 1 : trace.tree.getSubtreeEnd(descendant);
    }
    return nestedRowCount;
}

} // namespace

SpanRows assignSpanDepths(const VisibleEvents& events, std::span<const NodeId> spans, std::uint32_t maxOverlapRows,
                          std::span<std::uint32_t> depths) {
    const Trace& trace = events.trace;
    const LaneId lane = spans.empty() ? noLane : trace.getEventLane(EventId::startOf(spans.front()));
    const bool isConcurrent = lane != noLane && trace.lanes[lane].concurrent;
    SpanRows rows;
    RowAllocator allocator;
    std::size_t overflowCount = 0;
    for (const NodeId node : spans) {
        const TimeSpan interval = getSpanInterval(trace, node);
        const std::uint32_t preferredDepth = getPreferredDepth(events, node, interval, depths);
        const std::uint32_t nestedRowCount =
            isConcurrent && preferredDepth == 0 ? estimateNestedRowCount(trace, node, interval) : 0;
        const std::optional<std::uint32_t> depth =
            allocator.allocate(interval, preferredDepth, nestedRowCount, maxOverlapRows);
        depths[node - events.root] = depth.value_or(loadChartDepth);
        if (!depth) {
            ++overflowCount;
            continue;
        }
        const double duration = computeElapsed(interval.first, interval.last);
        rows.maxDurations.resize(std::max<std::size_t>(rows.maxDurations.size(), *depth + 1), -1);
        rows.maxDurations[*depth] = std::max(rows.maxDurations[*depth], duration);
        rows.busyTime += *depth == 0 ? duration : 0;
    }
    rows.needsLoadChart = overflowCount > 0;
    // If most spans overflow, the remainder is not representative, so show only the load chart.
    if (2 * overflowCount > spans.size()) {
        rows.maxDurations.clear();
        std::ranges::for_each(spans, [&](NodeId node) { depths[node - events.root] = loadChartDepth; });
    }
    return rows;
}

} // namespace orrery::timeline
