#include "lane_removal.hpp"

#include <orrery/build/pruning.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/order/event_order.hpp>

#include <algorithm>

namespace orrery {
namespace {

class LaneRemover {
public:
    LaneRemover(Trace& trace, const Buffer<bool>& isRemoved) : trace_(trace), isRemoved_(isRemoved) {}

    void run() {
        preserveCausalOrder();
        hideEvents();
        convertAncestors();
        eraseLanes(trace_, isRemoved_);
    }

private:
    [[nodiscard]] bool isRemoved(LaneId lane) const { return lane != noLane && isRemoved_[lane]; }

    [[nodiscard]] bool isOnRemovedLane(NodeId node) const { return isRemoved(trace_.nodes.lane.valueOr(node, noLane)); }

    /// Replaces the order of each removed sequential lane by hidden messages between its message endpoints.
    void preserveCausalOrder() {
        if (trace_.messages.empty()) {
            return;
        }
        PerEventBuffer<bool> endpoints;
        for (const auto [from, to] : trace_.messages) {
            endpoints.put(from, true);
            endpoints.put(to, true);
        }
        const PerEvent<bool> isEndpoint = std::move(endpoints).finish();
        Buffer<Message> messages = trace_.messages.copy();
        Buffer<EventId> previous(trace_.lanes.size(), noEvent);
        for (const EventId event : listEventsInLaneOrder(trace_, SortedLanes::Sequential)) {
            const LaneId lane = trace_.getEventLane(event);
            if (isRemoved(lane) && isSequential(trace_, lane) && isEndpoint.valueOr(event, false) && !isKept(event)) {
                if (const EventId cause = std::exchange(previous[lane], event); cause != noEvent) {
                    messages.push_back({cause, event});
                }
            }
        }
        trace_.messages = std::move(messages);
    }

    /// Whether `event` changes the state of a node on a remaining lane, which needs it wherever it happened.
    [[nodiscard]] bool isKept(EventId event) const {
        const NodeId node = trace_.getEventNode(event);
        const EventKind kind = trace_.getEventKind(event);
        return node != noNode && trace_.nodes.lane.valueOr(node, noLane) != noLane && !isOnRemovedLane(node) &&
               (kind == EventKind::Suspend || kind == EventKind::Resume || kind == EventKind::End);
    }

    void hideEvents() {
        const PerEvent<std::uint8_t>& oldFlags = trace_.eventFlags;
        PerEventBuffer<std::uint8_t> flags = oldFlags.copy();
        Buffer<LaneId> instantLanes = trace_.instants.lane.copy();
        Buffer<NodeId> instantNodes = trace_.instants.node.copy();
        trace_.forEachEvent([&](EventId event) {
            if (!isRemoved(trace_.getEventLane(event)) && (event.isInstant() || !isOnRemovedLane(event.row()))) {
                return;
            }
            if (!isKept(event)) {
                flags.getColumn(event.source()).resize(trace_.time.getColumn(event.source()).size());
                flags[event] |= EventFlag::hidden;
                // Detach the instant: an ancestor would impose its own order on events inherited from unrelated nodes.
                if (event.isInstant()) {
                    instantNodes[event.row()] = noNode;
                }
            } else if (event.isInstant()) {
                instantLanes[event.row()] = trace_.nodes.lane[trace_.getEventNode(event)];
            }
        });
        trace_.eventFlags = std::move(flags).finish();
        trace_.instants.lane = std::move(instantLanes);
        trace_.instants.node = std::move(instantNodes);
    }

    void convertAncestors() {
        Buffer<std::uint8_t> flags = trace_.nodes.flags.copy();
        Buffer<SelfValue> selfValues;
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            if (isOnRemovedLane(node)) {
                flags[node] |= NodeFlag::synthetic;
                selfValues.push_back({node, 0});
            }
        }
        if (selfValues.empty()) {
            return;
        }
        storeSelfValues(trace_);
        overrideSelfValues(trace_, selfValues);
        trace_.nodes.flags = std::move(flags);
        const Column<bool> isRemovedLane = Buffer<bool>(std::span<const bool>(isRemoved_));
        for (ExtraColumn& column : trace_.columns) {
            if (isSelfColumn(trace_, column)) {
                column.value = [getSelfValue = column.value, isRemovedLane, lanes = trace_.nodes.lane](NodeId node) {
                    return isRemovedLane.valueOr(lanes[node], false) ? Value(0.0) : getSelfValue(node);
                };
            }
        }
    }

    Trace& trace_;
    const Buffer<bool>& isRemoved_;
};

} // namespace

void removeLanes(Trace& trace, const Buffer<bool>& isRemoved) {
    if (std::ranges::count(isRemoved, true) > 0) {
        LaneRemover(trace, isRemoved).run();
    }
}

} // namespace orrery
