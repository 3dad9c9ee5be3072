#include "tree_edges.hpp"

#include "node_contents.hpp"

#include <algorithm>

namespace orrery {
namespace {

class TreeEdgeCollector {
public:
    TreeEdgeCollector(const Trace& trace, const EventIndex& index, CausalityMode mode, const Components* cycles)
        : trace_(trace), index_(index), mode_(mode), cycles_(cycles),
          instants_(groupInstantsByNode(
              trace, [&](std::uint32_t row) { return !isSequential(trace, trace.instants.lane[row]); })) {}

    Buffer<CausalEdge> collect() && {
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            if (!trace_.hasFlag(node, NodeFlag::synthetic | NodeFlag::sampled) ||
                !trace_.hasFlag(node, NodeFlag::impliedStart)) {
                linkNodeEvents(node);
                linkChildren(node);
            }
        }
        for (std::uint32_t row = 0; row < trace_.instants.size(); ++row) {
            if (trace_.instants.node[row] != noNode && isSequential(trace_, trace_.instants.lane[row])) {
                addEdge(EventId::startOf(trace_.instants.node[row]), EventId::instant(row));
            }
        }
        return std::move(edges_);
    }

private:
    /// Omits an edge within one sequential lane, where lane order takes precedence.
    void addEdge(EventId cause, EventId effect) {
        if (!areOnSameSequentialLane(trace_, cause, effect)) {
            edges_.push_back({index_.getVertex(cause), index_.getVertex(effect)});
        }
    }

    [[nodiscard]] bool isOnCycle(EventId cause, EventId effect) const {
        return cycles_ != nullptr &&
               cycles_->componentIds[index_.getVertex(cause)] == cycles_->componentIds[index_.getVertex(effect)];
    }

    void addInferredEdge(EventId cause, EventId effect) {
        if (!isOnCycle(cause, effect)) {
            addEdge(cause, effect);
        }
    }

    void linkNodeEvents(NodeId node) {
        EventId previous = EventId::startOf(node);
        for (const std::uint32_t row : instants_[node]) {
            addEdge(previous, EventId::instant(row));
            previous = EventId::instant(row);
        }
        addEdge(previous, EventId::endOf(node));
    }

    /// Returns the number of instants of `parent` that precede `event`, a child's start or end.
    [[nodiscard]] std::size_t countInstantsBefore(NodeId parent, EventId event) const {
        const std::span<const std::uint32_t> rows = instants_[parent];
        const auto after = std::ranges::partition_point(rows, [&](std::uint32_t row) {
            if (trace_.time.instants[row] != trace_.time[event]) {
                return trace_.time.instants[row] < trace_.time[event];
            }
            return trace_.sequence.empty()
                       ? event.source() == EventId::Source::Start
                       : trace_.sequence.instants.valueOr(row, 0) < trace_.sequence.valueOr(event, 0);
        });
        return static_cast<std::size_t>(after - rows.begin());
    }

    [[nodiscard]] bool endsWithin(NodeId child, NodeId parent) const {
        return !trace_.hasFlag(child, NodeFlag::impliedEnd) && trace_.time.ends[child] <= trace_.time.ends[parent];
    }

    [[nodiscard]] bool startsAfter(NodeId child, NodeId parent) const {
        return !trace_.hasFlag(parent, NodeFlag::impliedEnd) && trace_.time.ends[parent] <= trace_.time.starts[child] &&
               !endsWithin(child, parent);
    }

    void linkChildren(NodeId parent) {
        const bool usesTimestamps =
            mode_ == CausalityMode::Likely || !isSequential(trace_, trace_.nodes.lane.valueOr(parent, noLane));
        returnedChildren_.clear();
        for (const NodeId child : trace_.tree.getChildren(parent)) {
            if (usesTimestamps && !trace_.hasFlag(child, NodeFlag::impliedStart)) {
                linkByTimestamps(parent, child);
            } else {
                addEdge(EventId::startOf(parent), EventId::startOf(child));
            }
        }
        if (mode_ == CausalityMode::Likely && !returnedChildren_.empty() &&
            !trace_.hasFlag(parent, NodeFlag::synthetic)) {
            linkSiblings(parent);
        }
    }

    void linkByTimestamps(NodeId parent, NodeId child) {
        const EventId start = EventId::startOf(child);
        const std::span<const std::uint32_t> rows = instants_[parent];
        const std::size_t precedingCount = countInstantsBefore(parent, start);
        EventId spawner = precedingCount == 0 ? EventId::startOf(parent) : EventId::instant(rows[precedingCount - 1]);
        if (startsAfter(child, parent)) {
            spawner = EventId::endOf(parent);
        }
        addEdge(isOnCycle(spawner, start) ? EventId::startOf(parent) : spawner, start);

        const EventId end = EventId::endOf(child);
        if (endsWithin(child, parent) && !areOnSameSequentialLane(trace_, EventId::startOf(parent), end)) {
            const std::size_t next = std::max(precedingCount, countInstantsBefore(parent, end));
            addInferredEdge(end, next < rows.size() ? EventId::instant(rows[next]) : EventId::endOf(parent));
            returnedChildren_.push_back(child);
        }
    }

    /// Adds an edge to each child from the sibling that returned last before the child started.
    void linkSiblings(NodeId parent) {
        const auto getEndKey = [&](NodeId child) {
            return std::tuple(trace_.time.ends[child], trace_.time.starts[child], child);
        };
        std::ranges::sort(returnedChildren_, {}, getEndKey);
        for (const NodeId child : trace_.tree.getChildren(parent)) {
            const NodeId* const after = std::ranges::lower_bound(
                returnedChildren_, std::tuple(trace_.time.starts[child], trace_.time.ends[child], child), {},
                getEndKey);
            if (after != returnedChildren_.begin() && !trace_.hasFlag(child, NodeFlag::impliedStart)) {
                addInferredEdge(EventId::endOf(*(after - 1)), EventId::startOf(child));
            }
        }
    }

    const Trace& trace_;
    const EventIndex& index_;
    CausalityMode mode_;
    const Components* cycles_;
    CsrArray<std::uint32_t> instants_;
    Buffer<NodeId> returnedChildren_;
    Buffer<CausalEdge> edges_;
};

} // namespace

Buffer<CausalEdge> collectTreeEdges(const Trace& trace, const EventIndex& index, CausalityMode mode,
                                    const Components* cycles) {
    return trace.hasNodeTimes() ? TreeEdgeCollector(trace, index, mode, cycles).collect() : Buffer<CausalEdge>();
}

} // namespace orrery
