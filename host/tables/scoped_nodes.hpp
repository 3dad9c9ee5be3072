#pragma once

#include "tables/aggregation.hpp"

#include <orrery/base/lazy.hpp>
#include <orrery/table/node_clipping.hpp>

namespace orrery {

/// The nodes of a scope, with the values that clipValues() gives them. A slice is clipped on demand, so a trace of
/// slices needs no copy of a column. Thread-safe. Keeps references to the trace and the scope.
class ScopedNodes {
public:
    ScopedNodes(const Trace& trace, const Scope& scope);

    [[nodiscard]] const Trace& getTrace() const { return trace_; }
    [[nodiscard]] const Scope& getScope() const { return scope_; }
    [[nodiscard]] NodeRange getSubtree() const { return subtree_; }

    /// Like Scope::containsNode(), for a node of getSubtree().
    [[nodiscard, gnu::always_inline]] bool contains(NodeId node) const {
        if (selectsBySamples_) {
            return scope_.containsNode(*clippedTrace_, node);
        }
        return overlapsTimeRange(trace_, scope_, node) && scope_.containsLane(trace_.nodes.lane.valueOr(node, noLane));
    }

    [[nodiscard]] double getTotalValue(NodeId node) const {
        if (!changesValues_ || trace_.nodes.value[node] == 0) {
            return trace_.nodes.value[node];
        }
        return isClippedOnDemand(node) ? scope_.measureOverlap({trace_.time.starts[node], trace_.time.ends[node]})
                                       : clippedTrace_->nodes.value[node];
    }

    [[nodiscard]] double getSelfValue(NodeId node) const {
        const bool isTotal = trace_.nodes.self.empty() && trace_.tree.isLeaf(node);
        const double selfValue = isTotal ? trace_.nodes.value[node] : trace_.getSelfValue(node);
        if (!changesValues_ || selfValue == 0 ||
            (isClippedOnDemand(node) && liesWithinTimeRange(trace_, scope_, node))) {
            return selfValue;
        }
        return isClippedOnDemand(node) ? clipAmount(trace_, scope_, node, selfValue)
                                       : clippedTrace_->getSelfValue(node);
    }

    /// Records the subtree of `node` in `filter` if the node has a CPU time. Returns whether it has one that no
    /// recorded ancestor includes.
    bool recordCpuSubtree(NodeId node, OutermostFilter& filter) const {
        return !std::isnan(trace_.nodes.cpuTime.valueOr(node, unrecorded)) &&
               filter.recordSubtree(trace_.tree.getSubtree(node));
    }

    /// Calls `visit(node)` for each node of `range` that is in the scope, in pre-order.
    template <typename Visit> void forEachNode(NodeRange range, Visit visit) const {
        for (NodeId node = range.first; node < range.last; ++node) {
            if (contains(node)) {
                visit(node);
            }
        }
    }

    /// Calls `visit(node)` for each ancestor of the first node of `chunk` that is in the scope, innermost first.
    template <typename Visit> void forEachAncestor(NodeRange chunk, Visit visit) const {
        for (NodeId node = chunk.first; node != subtree_.first;) {
            node = trace_.tree.parent(node);
            if (contains(node)) {
                visit(node);
            }
        }
    }

private:
    [[nodiscard]] bool isClippedOnDemand(NodeId node) const {
        return hasSlices_ && isTotalEqualToDuration(trace_, node);
    }

    const Trace& trace_;
    const Scope& scope_;
    NodeRange subtree_;
    /// Whether values are durations, as opposed to counts or the weights of samples.
    bool hasSlices_;
    /// See selectsNodesBySamples().
    bool selectsBySamples_;
    bool changesValues_;
    Lazy<Trace> clippedTrace_;
};

} // namespace orrery
