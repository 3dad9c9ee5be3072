#include "tables/built_in_tables.hpp"

#include "tables/call_statistics.hpp"
#include "tables/counter_tables.hpp"
#include "tables/gaps_table.hpp"
#include "tables/labels_table.hpp"
#include "tables/lanes_table.hpp"
#include "tables/line_statistics.hpp"
#include "tables/table_builder.hpp"
#include "view/node_fields.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/order/event_order.hpp>
#include <orrery/table/columns.hpp>
#include <orrery/table/sample_scope.hpp>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

using Role = TableColumn::Role;

/// Uses the event log's syntax: a name, or a list in which a nested group is its path of names.
Value makeGroupCell(const Trace& trace, EventId event) {
    Value::List groups;
    for (const Membership& member : trace.getMemberships(event)) {
        Value::List path;
        for (GroupId group = member.group; group != noGroup; group = trace.groups[group].parent) {
            path.emplace_back(trace.groups[group].name);
        }
        std::ranges::reverse(path);
        groups.push_back(path.size() == 1 ? path.front() : Value(std::move(path)));
    }
    if (groups.empty()) {
        return {};
    }
    return groups.size() == 1 && groups.front().type() == Value::Type::Text ? groups.front() : Value(std::move(groups));
}

Table buildNodesTable(const Trace& sourceTrace, const Scope& scope, const Progress& /*progress*/) {
    const Trace clippedTrace = clipValues(sourceTrace, scope);
    TableBuilder builder(clippedTrace);
    for (const NodeField field :
         {NodeField::Id, NodeField::Parent, NodeField::Label, NodeField::Depth, NodeField::Total, NodeField::Start,
          NodeField::End, NodeField::Lane, NodeField::Self, NodeField::Error}) {
        builder.addColumn(describeNodeField(sourceTrace, field),
                          [field](const Trace& trace, NodeId node) { return getNodeField(trace, field, node); });
    }
    builder.addRemainingColumns(ExtraColumn::Subject::Nodes);
    if (scope.isWholeTrace()) {
        return std::move(builder).build(sourceTrace.tree.size());
    }
    return std::move(builder).build(
        selectIds(sourceTrace.tree.size(), [&](NodeId node) { return scope.containsNode(clippedTrace, node); }));
}

Buffer<std::uint32_t> sortEventsByTime(const Trace& trace, const Scope& scope) {
    Buffer<EventId> events = listEventsInTieBreakOrder(trace);
    const auto excluded =
        std::ranges::remove_if(events, [&](EventId event) { return !scope.containsEvent(trace, event); });
    events.resize(events.size() - excluded.size());
    Buffer<std::uint32_t> order =
        sortIndexes(events.size(), [&](std::uint32_t rank) { return trace.at[events[rank]]; });
    for (std::uint32_t& rank : order) {
        rank = events[rank].bits();
    }
    return order;
}

Table buildEventsTable(const Trace& sourceTrace, const Scope& scope, const Progress& /*progress*/) {
    TableBuilder builder(sourceTrace);
    const auto addEventColumn = [&](TableColumn column, auto getCell) {
        builder.addColumn(std::move(column), [getCell](const Trace& trace, std::uint32_t bits) {
            return Value(getCell(trace, EventId::fromBits(bits)));
        });
    };
    addEventColumn(makeReferenceColumn("id", Role::Event), [](const Trace&, EventId event) { return event.bits(); });
    addEventColumn(makeReferenceColumn("lane", Role::Lane),
                   [](const Trace& trace, EventId event) { return makeIdCell(trace.getEventLane(event)); });
    addEventColumn(makeColumn("kind", ColumnType::String),
                   [](const Trace& trace, EventId event) { return getEventKindName(trace.getEventKind(event)); });
    addEventColumn(makeColumn("time", ColumnType::Timestamp, sourceTrace.timeUnit),
                   [](const Trace& trace, EventId event) { return trace.time[event]; });
    addEventColumn(makeColumn("at", ColumnType::Timestamp, sourceTrace.logicalTime ? "" : sourceTrace.timeUnit),
                   [](const Trace& trace, EventId event) { return trace.at[event]; });
    addEventColumn(makeColumn("group", ColumnType::String), makeGroupCell);
    addEventColumn(makeReferenceColumn("node", Role::Node),
                   [](const Trace& trace, EventId event) { return makeIdCell(trace.getEventNode(event)); });
    addEventColumn(makeReferenceColumn("label", Role::Label),
                   [](const Trace& trace, EventId event) { return trace.getEventLabel(event); });
    builder.addRemainingColumns(ExtraColumn::Subject::Events);
    return std::move(builder).build(sortEventsByTime(sourceTrace, scope));
}

Table buildMessagesTable(const Trace& sourceTrace, const Scope& scope, const Progress& /*progress*/) {
    TableBuilder builder(sourceTrace);
    // The name of `column` is the suffix of both names.
    const auto addEndpointColumns = [&](const TableColumn& column, auto getCell) {
        for (const auto& [prefix, member] : {std::pair("from", &Message::from), {"to", &Message::to}}) {
            builder.addColumn({prefix + column.name, column.unit, column.role, column.type},
                              [getCell, endpoint = member](const Trace& trace, std::uint32_t row) {
                                  return getCell(trace, trace.messages[row].*endpoint);
                              });
        }
    };
    addEndpointColumns(makeReferenceColumn("", Role::Event),
                       [](const Trace&, EventId event) { return Value(event.bits()); });
    addEndpointColumns(makeReferenceColumn("_lane", Role::Lane),
                       [](const Trace& trace, EventId event) { return makeIdCell(trace.getEventLane(event)); });
    addEndpointColumns(
        makeColumn("_time", ColumnType::Timestamp, sourceTrace.timeUnit),
        [](const Trace& trace, EventId event) { return makeTimeCell(trace.time.valueOr(event, never)); });
    return std::move(builder).build(selectIds(sourceTrace.messages.size(), [&](std::uint32_t row) {
        return scope.containsMessage(sourceTrace, sourceTrace.messages[row]);
    }));
}

Table buildAttributesTable(const Trace& sourceTrace, const Scope& scope, const Progress& /*progress*/) {
    TableBuilder builder(sourceTrace);
    builder.addColumn(makeReferenceColumn("node", Role::Node), [](const Trace& trace, std::uint32_t row) {
        return makeIdCell(trace.getEventNode(trace.attributes[row].owner));
    });
    builder.addColumn(makeReferenceColumn("event", Role::Event), [](const Trace& trace, std::uint32_t row) {
        const EventId owner = trace.attributes[row].owner;
        return owner.source() == EventId::Source::Start ? Value() : Value(owner.bits());
    });
    builder.addColumn(makeColumn("key", ColumnType::String),
                      [](const Trace& trace, std::uint32_t row) { return trace.strings[trace.attributes[row].key]; });
    builder.addColumn(makeColumn("value", ColumnType::String),
                      [](const Trace& trace, std::uint32_t row) { return trace.strings[trace.attributes[row].value]; });
    const Trace scopedTrace = selectsNodesBySamples(sourceTrace, scope) ? clipValues(sourceTrace, scope) : sourceTrace;
    return std::move(builder).build(selectIds(sourceTrace.attributes.size(), [&](std::uint32_t row) {
        const EventId owner = sourceTrace.attributes[row].owner;
        return owner.source() == EventId::Source::Start
                   ? !sourceTrace.hasFlag(owner, EventFlag::hidden) && scope.containsNode(scopedTrace, owner.row())
                   : scope.containsEvent(sourceTrace, owner);
    }));
}

Table buildProblemsTable(const Trace& trace, const Scope& /*scope*/, const Progress& /*progress*/) {
    std::vector<Value::List> rows;
    rows.reserve(trace.problems.size());
    for (const Problem& problem : trace.problems) {
        rows.push_back({problem.name, problem.count, problem.firstLocation.text()});
    }
    std::ranges::sort(rows, {}, [](const Value::List& row) { return row.front().text(); });
    return Table::of({makeColumn("problem", ColumnType::String), makeColumn("count", ColumnType::Integer),
                      makeColumn("first", ColumnType::String)},
                     std::move(rows));
}

} // namespace

std::span<const BuiltInTable> getBuiltInTables() {
    constexpr auto hasTree = [](const Trace& trace) { return !trace.tree.empty(); };
    constexpr auto hasCounters = [](const Trace& trace) { return !trace.counters.empty(); };
    static const auto tables = std::to_array<BuiltInTable>({
        {"nodes", "Nodes", hasTree, buildNodesTable},
        {"events", "Events", [](const Trace& trace) { return !trace.time.empty(); }, buildEventsTable},
        {"messages", "Messages", [](const Trace& trace) { return !trace.messages.empty(); }, buildMessagesTable},
        {"attributes", "Attributes", [](const Trace& trace) { return !trace.attributes.empty(); },
         buildAttributesTable},
        {"labels", "By label", hasTree, buildLabelsTable, buildLabelRanking},
        {"lanes", "By lane", [](const Trace& trace) { return !trace.lanes.empty(); }, buildLanesTable,
         buildLaneRanking},
        {"gaps", "Gaps", [](const Trace& trace) { return trace.hasNodeTimes() && !trace.nodes.lane.empty(); },
         buildGapsTable},
        {"calls", "Calls", [](const Trace& trace) { return trace.tree.size() > 1; }, buildCallsTable},
        {"lines", "Lines", hasSourceLocations, buildLinesTable},
        {.name = "counters",
         .title = "Counters",
         .appliesTo = hasCounters,
         .build = buildCountersTable,
         .followsStatistics = true},
        {"counter-samples", "Counter samples", hasCounters, buildCounterSamplesTable},
        {.name = "problems",
         .title = "Problems",
         .appliesTo = [](const Trace& trace) { return !trace.problems.empty(); },
         .build = buildProblemsTable,
         .describesWholeTrace = true},
    });
    return tables;
}

} // namespace orrery
