#include "tables/call_statistics.hpp"

#include "tables/scoped_nodes.hpp"
#include "tables/table_builder.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/model/tree_direction.hpp>
#include <orrery/table/columns.hpp>

namespace orrery {
namespace {

struct PartialCallSums {
    std::uint32_t callCount = 0;
    OutermostFilter filter{};
    double value = 0;
};

/// Keyed by the labels of the parent and the child.
using CallChunk = KeyedRows<PartialCallSums>;

CallChunk sumCallsByPair(const ScopedNodes& nodes, NodeRange range) {
    const Trace& trace = nodes.getTrace();
    CallChunk chunk;
    const auto findSums = [&](NodeId node) -> PartialCallSums* {
        const NodeId parent = trace.tree.parent(node);
        if (node == nodes.getSubtree().first || trace.hasFlag(node, NodeFlag::synthetic) ||
            trace.hasFlag(parent, NodeFlag::synthetic)) {
            return nullptr;
        }
        return &chunk.getOrAddRow(makePairKey(trace.nodes.label[parent], trace.nodes.label[node]));
    };
    nodes.forEachAncestor(range, [&](NodeId ancestor) {
        if (PartialCallSums* const sums = findSums(ancestor)) {
            sums->filter.recordSubtree(trace.tree.getSubtree(ancestor));
        }
    });
    nodes.forEachNode(range, [&](NodeId node) {
        if (PartialCallSums* const sums = findSums(node)) {
            ++sums->callCount;
            sums->value += sums->filter.recordSubtree(trace.tree.getSubtree(node)) ? nodes.getTotalValue(node) : 0;
        }
    });
    return chunk;
}

/// Returns the calls by descending value.
Buffer<CallStatistics> computeCallStatistics(const Trace& trace, const Scope& scope, const Progress& progress) {
    const ScopedNodes nodes(trace, scope);
    KeyedRows<PartialCallSums> merged;
    for (const CallChunk& chunk :
         mapChunks(nodes.getSubtree(), progress, [&](NodeRange range) { return sumCallsByPair(nodes, range); })) {
        for (const auto& [key, sums] : chunk.getEntries()) {
            PartialCallSums& mergedSums = merged.getOrAddRow(key);
            mergedSums.callCount += sums.callCount;
            mergedSums.value += sums.value;
        }
    }
    const auto& entries = merged.getEntries();
    const bool isReversed = isBottomUp(trace);
    Buffer<CallStatistics> calls;
    for (const std::uint32_t index : sortIndexes(
             entries.size(), [&](std::uint32_t entry) { return makeDescendingKey(entries[entry].row.value); })) {
        const auto& [key, sums] = entries[index];
        calls.push_back({static_cast<StringId>(key >> 32U), static_cast<StringId>(key), sums.callCount, sums.value});
        if (isReversed) {
            std::swap(calls.back().caller, calls.back().callee);
        }
    }
    return calls;
}

} // namespace

LabelCalls computeLabelCalls(const Trace& trace, const Scope& scope, StringId label, const Progress& progress) {
    LabelCalls calls;
    for (const CallStatistics& call : computeCallStatistics(trace, scope, progress)) {
        if (call.callee == label) {
            calls.callers.push_back(call);
        }
        if (call.caller == label) {
            calls.callees.push_back(call);
        }
    }
    return calls;
}

Table buildCallsTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    const Column<CallStatistics> calls = computeCallStatistics(trace, scope, progress);
    TableBuilder builder(trace);
    builder.addLabelColumn("caller", calls, &CallStatistics::caller);
    builder.addLabelColumn("callee", calls, &CallStatistics::callee);
    builder.addMemberColumn(makeQuantityColumn("value", trace.valueUnit), calls, &CallStatistics::value);
    builder.addMemberColumn(makeColumn("nodes", ColumnType::Integer), calls, &CallStatistics::callCount);
    return std::move(builder).build(calls.size());
}

} // namespace orrery
