#include "pipeline/node_mapping.hpp"

#include <orrery/model/label_path.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

namespace orrery {
namespace {

/// Returns what identifies an instant after a transform has renumbered the instants.
auto getInstantKey(const Trace& trace, EventId instant) {
    const LaneId lane = trace.getEventLane(instant);
    return std::tuple(trace.instants.kind[instant.row()], trace.strings[trace.eventIds.valueOr(instant, 0)],
                      lane == noLane ? std::string_view() : std::string_view(trace.lanes[lane].name));
}

/// Returns the instants of `trace` that have the recorded time and the key of `instant`, an event of `source`.
std::vector<EventId> findEqualInstants(const Trace& trace, const Trace& source, EventId instant) {
    const Time time = source.time.valueOr(instant, 0);
    const auto key = getInstantKey(source, instant);
    std::vector<EventId> instants;
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        if (trace.time.instants.valueOr(row, 0) == time && getInstantKey(trace, EventId::instant(row)) == key) {
            instants.push_back(EventId::instant(row));
        }
    }
    return instants;
}

} // namespace

bool haveSameNodeIds(const Trace& first, const Trace& second) {
    return first.nodes.label.data() == second.nodes.label.data();
}

NodeId findNodeByOrigin(const Trace& to, const Trace& from, NodeId node) {
    if (node == noNode || haveSameNodeIds(to, from)) {
        return node;
    }
    if (const NodeId origin = from.nodes.origin.valueOr(node, node); origin != noNode) {
        const auto& origins = to.nodes.origin;
        if (origins.empty() && origin < to.tree.size()) {
            return origin;
        }
        if (const NodeId* found = std::ranges::find(origins, origin); found != origins.end()) {
            return static_cast<NodeId>(found - origins.begin());
        }
    }
    return findNodeByLabelPath(to, from, node);
}

EventId findEventByOrigin(const Trace& to, const Trace& from, EventId event) {
    if (event == noEvent || &to == &from) {
        return event;
    }
    if (!event.isInstant()) {
        const NodeId node = findNodeByOrigin(to, from, event.row());
        return node == noNode || !to.hasNodeTimes() ? noEvent : EventId(event.source(), node);
    }
    if (to.instants.kind.data() == from.instants.kind.data()) {
        return event;
    }
    // Transforms keep the order of the instants.
    const std::vector<EventId> sources = findEqualInstants(from, from, event);
    const std::vector<EventId> targets = findEqualInstants(to, from, event);
    return sources.size() == targets.size() ? targets[std::ranges::find(sources, event) - sources.begin()] : noEvent;
}

} // namespace orrery
