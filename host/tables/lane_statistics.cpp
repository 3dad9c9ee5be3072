#include "tables/lane_statistics.hpp"

#include "tables/scoped_nodes.hpp"
#include "tables/scoped_samples.hpp"

#include <orrery/model/sample_queries.hpp>

namespace orrery {
namespace {

struct PartialLaneSums : LaneStatistics {
    OutermostFilter cpuFilter{};
};

/// Keyed by LaneId, which may be noLane.
using LaneChunk = KeyedRows<PartialLaneSums>;

/// Counts the start and the end of `node`, which is under the root of `scope`.
void countNodeEvents(const Trace& trace, const Scope& scope, NodeId node, LaneChunk& chunk) {
    for (const EventId event : {EventId::startOf(node), EventId::endOf(node)}) {
        if (isInTimeRange(scope, trace.time[event]) && !isImplied(trace, event) &&
            !trace.hasFlag(event, EventFlag::hidden)) {
            const LaneId lane = trace.getEventLane(event);
            chunk.getOrAddRow(lane).eventCount += scope.containsLane(lane) ? 1 : 0;
        }
    }
}

LaneChunk sumNodesByLane(const ScopedNodes& nodes, NodeRange range) {
    const Trace& trace = nodes.getTrace();
    LaneChunk chunk;
    const auto getSums = [&](NodeId node) -> PartialLaneSums& {
        return chunk.getOrAddRow(trace.nodes.lane.valueOr(node, noLane));
    };
    nodes.forEachAncestor(range,
                          [&](NodeId ancestor) { nodes.recordCpuSubtree(ancestor, getSums(ancestor).cpuFilter); });
    for (NodeId node = range.first; node < range.last; ++node) {
        if (nodes.contains(node)) {
            PartialLaneSums& sums = getSums(node);
            sums.nodeCount += trace.hasFlag(node, NodeFlag::synthetic) ? 0 : 1;
            sums.selfValue += nodes.getSelfValue(node);
            if (nodes.recordCpuSubtree(node, sums.cpuFilter)) {
                addRecorded(sums.cpuTime, clipCpuTime(trace, nodes.getScope(), node));
            }
        }
        if (trace.hasNodeTimes() && (isInTimeRange(nodes.getScope(), trace.time.starts[node]) ||
                                     isInTimeRange(nodes.getScope(), trace.time.ends[node]))) {
            countNodeEvents(trace, nodes.getScope(), node, chunk);
        }
    }
    return chunk;
}

LaneChunk countInstantsByLane(const Trace& trace, const Scope& scope, NodeRange rows) {
    LaneChunk chunk;
    for (std::uint32_t row = rows.first; row < rows.last; ++row) {
        if (scope.containsEvent(trace, EventId::instant(row))) {
            ++chunk.getOrAddRow(trace.instants.lane[row]).eventCount;
        }
    }
    return chunk;
}

LaneChunk countMessagesByLane(const Trace& trace, const Scope& scope, NodeRange rows) {
    LaneChunk chunk;
    for (const Message& message : trace.messages.span().subspan(rows.first, rows.size())) {
        if (scope.containsMessage(trace, message)) {
            chunk.getOrAddRow(trace.getEventLane(message.from)).sentCount +=
                scope.containsEvent(trace, message.from) ? 1 : 0;
            chunk.getOrAddRow(trace.getEventLane(message.to)).receivedCount +=
                scope.containsEvent(trace, message.to) ? 1 : 0;
        }
    }
    return chunk;
}

void mergeLaneChunks(std::span<const LaneChunk> chunks, std::span<LaneStatistics> rows) {
    for (const LaneChunk& chunk : chunks) {
        for (const auto& [lane, sums] : chunk.getEntries()) {
            if (lane != noLane) {
                LaneStatistics& row = rows[lane];
                row.nodeCount += sums.nodeCount;
                row.selfValue += sums.selfValue;
                addRecorded(row.cpuTime, sums.cpuTime);
                row.eventCount += sums.eventCount;
                row.sentCount += sums.sentCount;
                row.receivedCount += sums.receivedCount;
            }
        }
    }
}

void addSamplesToLanes(const Trace& trace, const Scope& scope, std::span<LaneStatistics> rows) {
    // The nodes of an aggregated profile are shared by its lanes.
    const bool addsWeights = trace.nodes.lane.empty() && isSampledProfile(trace);
    forEachScopedSample(trace, scope, [&](std::size_t sample) {
        const LaneId lane = trace.samples->lane.valueOr(sample, noLane);
        if (lane == noLane) {
            return;
        }
        ++rows[lane].sampleCount;
        rows[lane].selfValue += addsWeights ? trace.samples->weight[sample] : 0;
        if (const Lane& info = trace.lanes[lane]; info.kind == LaneKind::Samples && info.parent != noLane) {
            ++rows[info.parent].sampleCount;
        }
    });
}

} // namespace

std::vector<LaneStatistics> computeLaneStatistics(const Trace& trace, const Scope& scope, const Progress& progress) {
    std::vector<LaneStatistics> rows(trace.lanes.size());
    if (rows.empty()) {
        return rows;
    }
    const ScopedNodes nodes(trace, scope);
    mergeLaneChunks(
        mapChunks(nodes.getSubtree(), progress, [&](NodeRange range) { return sumNodesByLane(nodes, range); }), rows);
    mergeLaneChunks(mapChunks({0, trace.instants.size()}, progress,
                              [&](NodeRange range) { return countInstantsByLane(trace, scope, range); }),
                    rows);
    mergeLaneChunks(mapChunks({0, static_cast<std::uint32_t>(trace.messages.size())}, progress,
                              [&](NodeRange range) { return countMessagesByLane(trace, scope, range); }),
                    rows);
    addSamplesToLanes(trace, scope, rows);
    return rows;
}

} // namespace orrery
