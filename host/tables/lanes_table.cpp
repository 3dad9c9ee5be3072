#include "tables/lanes_table.hpp"

#include "tables/lane_statistics.hpp"
#include "tables/table_builder.hpp"
#include "view/node_fields.hpp"

#include <orrery/build/pruning.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/table/columns.hpp>

namespace orrery {
namespace {

/// The ids of the builder's rows are lanes, by which `rows` is indexed.
TableBuilder declareLaneColumns(const Trace& trace, const Column<LaneStatistics>& rows) {
    TableBuilder builder(trace);
    builder.addColumn(describeNodeField(trace, NodeField::Lane), [](const Trace&, LaneId lane) { return lane; });
    builder.addMemberColumn(makeColumn("nodes", ColumnType::Integer), rows, &LaneStatistics::nodeCount);
    builder.addMemberColumn(describeNodeField(trace, NodeField::Self), rows, &LaneStatistics::selfValue);
    return builder;
}

void addLaneEventColumns(TableBuilder& builder, const Column<LaneStatistics>& rows) {
    builder.addMemberColumn(makeColumn("events", ColumnType::Integer), rows, &LaneStatistics::eventCount);
    builder.addMemberColumn(makeColumn("sent", ColumnType::Integer), rows, &LaneStatistics::sentCount);
    builder.addMemberColumn(makeColumn("received", ColumnType::Integer), rows, &LaneStatistics::receivedCount);
}

void addOptionalLaneColumns(TableBuilder& builder, const Trace& trace, const Column<LaneStatistics>& rows) {
    if (!trace.nodes.cpuTime.empty()) {
        builder.addMemberColumn(makeQuantityColumn("cpu", trace.timeUnit), rows, &LaneStatistics::cpuTime);
    }
    if (trace.samples) {
        builder.addMemberColumn(makeColumn("samples", ColumnType::Integer), rows, &LaneStatistics::sampleCount);
    }
}

Column<LaneStatistics> computeLaneRows(const Trace& trace, const Scope& scope, const Progress& progress) {
    return Buffer<LaneStatistics>(computeLaneStatistics(trace, scope, progress));
}

/// Returns, by lane, whether it is selected and not emptied by a transform, or is an ancestor of such a lane.
std::vector<bool> findListedLanes(const Trace& trace, const Scope& scope, std::span<const bool> isEmptied) {
    std::vector<bool> isListed(trace.lanes.size(), false);
    for (LaneId lane = 0; lane < trace.lanes.size(); ++lane) {
        if (!isEmptied[lane] && scope.containsLane(lane)) {
            for (LaneId ancestor = lane; ancestor != noLane && !isListed[ancestor];
                 ancestor = trace.lanes[ancestor].parent) {
                isListed[ancestor] = true;
            }
        }
    }
    return isListed;
}

/// Returns, by lane, its id once the emptied lanes are erased, as they are in a converted trace.
Column<LaneId> renumberLanes(const Trace& trace, std::span<const bool> isEmptied) {
    Buffer<LaneId> ids;
    LaneId nextId = 0;
    for (const bool isKept : findListedLanes(trace, {}, isEmptied)) {
        ids.push_back(isKept ? nextId++ : noLane);
    }
    return ids;
}

} // namespace

Table buildLanesTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    const Column<LaneStatistics> rows = computeLaneRows(trace, scope, progress);
    TableBuilder builder = declareLaneColumns(trace, rows);
    // Unlike in the ranking, these come first, so that their positions in a CSV file do not depend on the input.
    addLaneEventColumns(builder, rows);
    addOptionalLaneColumns(builder, trace, rows);
    const Buffer<bool> isEmptied = findEmptiedLanes(trace);
    const Column<LaneId> ids = renumberLanes(trace, isEmptied);
    builder.addColumn(makeColumn("id", ColumnType::Integer), [ids](const Trace&, LaneId lane) { return ids[lane]; });
    builder.addColumn(makeColumn("parent", ColumnType::Integer), [ids](const Trace& source, LaneId lane) {
        return makeIdCell(ids.valueOr(source.lanes[lane].parent, noLane));
    });
    builder.addColumn(makeColumn("kind", ColumnType::String), [](const Trace& source, LaneId lane) {
        return isEventLane(source.lanes[lane]) ? "thread" : "container";
    });
    const std::vector<bool> isListed = findListedLanes(trace, scope, isEmptied);
    return std::move(builder).build(selectIds(
        isListed.size(), [&](LaneId lane) { return isListed[lane] && trace.lanes[lane].kind != LaneKind::Samples; }));
}

Table buildLaneRanking(const Trace& trace, const Scope& scope, const Progress& progress) {
    const Column<LaneStatistics> rows = computeLaneRows(trace, scope, progress);
    Buffer<LaneId> lanes =
        selectIds(rows.size(), [&](LaneId lane) { return isEventLane(trace.lanes[lane]) && !rows[lane].isEmpty(); });
    std::ranges::stable_sort(lanes, std::greater(),
                             [&](LaneId lane) { return std::pair(rows[lane].selfValue, rows[lane].eventCount); });
    TableBuilder builder = declareLaneColumns(trace, rows);
    addOptionalLaneColumns(builder, trace, rows);
    addLaneEventColumns(builder, rows);
    return std::move(builder).build(lanes.size() > 1 ? std::move(lanes) : Buffer<LaneId>());
}

} // namespace orrery
