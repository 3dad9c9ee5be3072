#include "hidden_endpoints.hpp"

#include <algorithm>
#include <iterator>

namespace orrery {
namespace {

/// Returns, by node, whether it is hidden and has no visible ancestor other than groupings.
Buffer<bool> findDetachedNodes(const Trace& trace, const Buffer<bool>& isVisible) {
    Buffer<bool> isDetached(trace.tree.size(), false);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        const NodeId parent = trace.tree.parent(node);
        isDetached[node] =
            !isVisible[node] &&
            (isVisible[parent] || parent == 0 ? trace.hasFlag(parent, NodeFlag::synthetic) : isDetached[parent]);
    }
    return isDetached;
}

template <typename IsInHiddenNode>
void hideDetachedMessages(Trace& trace, const Buffer<bool>& isVisible, IsInHiddenNode isInHiddenNode) {
    const Buffer<bool> isDetached = findDetachedNodes(trace, isVisible);
    PerEventBuffer<bool> shownEndpoints;
    for (const auto [from, to] : trace.messages) {
        if (!isInHiddenNode(from) || !isInHiddenNode(to) ||
            (!isDetached[trace.getEventNode(from)] && !isDetached[trace.getEventNode(to)])) {
            shownEndpoints.put(from, true);
            shownEndpoints.put(to, true);
        }
    }
    const PerEvent<bool> isShownEndpoint = std::move(shownEndpoints).finish();
    PerEventBuffer<std::uint8_t> flags = trace.eventFlags.copy();
    for (const auto [from, to] : trace.messages) {
        for (const EventId event : {from, to}) {
            const std::size_t rowCount = trace.time.getColumn(event.source()).size();
            if (event.row() < rowCount && isInHiddenNode(event) && !isShownEndpoint.valueOr(event, false)) {
                flags.getColumn(event.source()).resize(rowCount);
                flags[event] |= EventFlag::hidden;
            }
        }
    }
    trace.eventFlags = std::move(flags).finish();
}

} // namespace

void redactHiddenEndpoints(Trace& trace, const Buffer<bool>& isVisible) {
    if (trace.messages.empty()) {
        return;
    }
    // The root always remains.
    const auto isInHiddenNode = [&](EventId event) {
        const NodeId node = trace.getEventNode(event);
        return node != noNode && node != 0 && !isVisible[node];
    };
    hideDetachedMessages(trace, isVisible, isInHiddenNode);

    Buffer<StringId> nodeLabels = trace.nodes.label.copy();
    Buffer<StringId> instantLabels = trace.instants.label.copy();
    PerEventBuffer<StringId> ids = trace.eventIds.copy();
    for (const auto [from, to] : trace.messages) {
        for (const EventId event : {from, to}) {
            if (!isInHiddenNode(event)) {
                continue;
            }
            Buffer<StringId>& labels = event.isInstant() ? instantLabels : nodeLabels;
            for (Buffer<StringId>* column : {&labels, &ids.getColumn(event.source())}) {
                if (event.row() < column->size()) {
                    (*column)[event.row()] = 0;
                }
            }
        }
    }
    trace.nodes.label = std::move(nodeLabels);
    trace.instants.label = std::move(instantLabels);
    trace.eventIds = std::move(ids).finish();
    Buffer<Attribute> attributes;
    std::ranges::remove_copy_if(trace.attributes, std::back_inserter(attributes), isInHiddenNode, &Attribute::owner);
    trace.attributes = std::move(attributes);
}

} // namespace orrery
