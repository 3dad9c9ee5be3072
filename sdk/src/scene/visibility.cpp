#include <orrery/model/input_counts.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/scene/visibility.hpp>
#include <orrery/table/scope.hpp>

namespace orrery {

Visibility computeVisibility(const Trace& trace, NodeId root) {
    const auto laneCount = static_cast<std::uint32_t>(trace.lanes.size());
    if (laneCount == 0 || (root == 0 && !isReduced(trace))) {
        return {std::vector<bool>(laneCount, true), countEventLanes(trace)};
    }
    Visibility visibility{std::vector<bool>(laneCount, false)};
    const auto showLane = [&](EventId event) {
        if (const LaneId lane = trace.getEventLane(event); lane != noLane) {
            visibility.isLaneVisible[lane] = true;
        }
    };
    trace.forEachEvent([&](EventId event) {
        if (!isInSubtree(trace, root, event)) {
            return;
        }
        const bool isHidden = trace.hasFlag(event, EventFlag::hidden);
        const bool isGrouping = !event.isInstant() && trace.hasFlag(event.row(), NodeFlag::synthetic);
        // A dropped event is hidden, but has a badge on its lane.
        if (!isGrouping && (!isHidden || trace.hasFlag(event, EventFlag::dropped))) {
            showLane(event);
        }
    });
    const NodeRange nodes = trace.tree.empty() ? NodeRange{} : trace.tree.getSubtree(root);
    for (NodeId node = nodes.first; node < nodes.last; ++node) {
        if (trace.hasFlag(node, NodeFlag::synthetic)) {
            continue;
        }
        if (trace.hasFlag(EventId::startOf(node), EventFlag::hidden) ||
            trace.hasFlag(EventId::endOf(node), EventFlag::hidden)) {
            ++visibility.hiddenNodeCount;
        } else {
            showLane(EventId::startOf(node));
        }
    }
    for (LaneId lane = 0; lane < laneCount; ++lane) {
        visibility.visibleLaneCount += visibility.isLaneVisible[lane] && isEventLane(trace.lanes[lane]) ? 1 : 0;
    }
    return visibility;
}

} // namespace orrery
