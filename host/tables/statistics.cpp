#include "tables/statistics.hpp"

#include "tables/scoped_nodes.hpp"
#include "tables/scoped_samples.hpp"

#include <orrery/model/sample_queries.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>

namespace orrery {

std::uint64_t countEvents(const Trace& trace, const Scope& scope) {
    std::uint64_t count = 0;
    trace.forEachEvent([&](EventId event) { count += scope.containsEvent(trace, event) ? 1 : 0; });
    return count;
}

TraceCounts computeTraceCounts(const Trace& trace, const Scope& scope) {
    TraceCounts counts{.eventCount = countEvents(trace, scope)};
    const ScopedNodes nodes(trace, scope);
    const TreeIndex& index = trace.tree.getIndex();
    nodes.forEachNode(nodes.getSubtree(), [&](NodeId node) {
        ++counts.nodeCount;
        counts.itemCount += trace.hasFlag(node, NodeFlag::synthetic | NodeFlag::sampled) ? 0 : 1;
        counts.leafCount += trace.tree.isLeaf(node) ? 1 : 0;
        counts.height = std::max(counts.height, index.getDepth(node) - index.getDepth(scope.root));
    });
    counts.messageCount = static_cast<std::uint64_t>(std::ranges::count_if(
        trace.messages, [&](const Message& message) { return scope.containsMessage(trace, message); }));
    forEachScopedSample(trace, scope, [&](std::size_t /*sample*/) { ++counts.sampleCount; });
    return counts;
}

Buffer<std::uint32_t> countNodesByDepth(const Trace& trace, const Scope& scope) {
    const ScopedNodes nodes(trace, scope);
    const TreeIndex& index = trace.tree.getIndex();
    Buffer<std::uint32_t> counts;
    nodes.forEachNode(nodes.getSubtree(), [&](NodeId node) {
        const std::size_t depth = index.getDepth(node) - index.getDepth(scope.root);
        counts.resize(std::max(counts.size(), depth + 1), 0);
        ++counts[depth];
    });
    return counts;
}

double computeTotalValue(const Trace& trace, const Scope& scope) {
    if (trace.tree.empty()) {
        return 0;
    }
    const ScopedNodes nodes(trace, scope);
    if (scope.lanes.empty() && !isSampleGrouping(trace, scope.root)) {
        return nodes.getTotalValue(scope.root);
    }
    double sampledSum = 0;
    double otherSum = 0;
    nodes.forEachNode(nodes.getSubtree(), [&](NodeId node) {
        (trace.hasFlag(node, NodeFlag::sampled) ? sampledSum : otherSum) += nodes.getSelfValue(node);
    });
    return otherSum != 0 ? otherSum : sampledSum;
}

} // namespace orrery
