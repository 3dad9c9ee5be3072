#include "session/panes/inspector/event_rows.hpp"

#include "session/panes/inspector/argument_rows.hpp"
#include "session/panes/inspector/common_rows.hpp"
#include "tables/cells.hpp"

#include <orrery/base/text.hpp>
#include <orrery/order/relation.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// An event of the selection, and the event that its row links to.
struct RelatedEvent {
    EventId localEvent;
    EventId target;
    const char* direction;
};

std::string formatGroupName(const Trace& trace, GroupId group) {
    return truncateText(formatGroupPath(trace, group), maxInspectorNameLength);
}

std::string describeEventKind(const Trace& trace, EventId event) {
    std::string kind(getEventKindName(trace.getEventKind(event)));
    const StringId label = event.isInstant() ? trace.instants.label.valueOr(event.row(), 0) : 0;
    if (label == 0) {
        return kind;
    }
    return kind + (trace.getEventKind(event) == EventKind::Suspend ? " on " : " ") +
           truncateText(trace.strings[label], maxInspectorNameLength);
}

/// Returns text such as "fib/2 on lane 3".
std::string describeEventLocation(const FrameComposer& composer, EventId event, Time time) {
    const Trace& trace = composer.getTrace();
    const NodeId node = trace.getEventNode(event);
    const LaneId lane = trace.getEventLane(event);
    std::string name = node == noNode ? truncateText(trace.getEventLabel(event), maxInspectorNameLength)
                                      : composer.getNodeName(node, time);
    if (lane == noLane) {
        return name;
    }
    return name + (name.empty() ? "lane " : " on lane ") + truncateText(trace.lanes[lane].name, maxInspectorNameLength);
}

std::string describeLinkKind(const Trace& trace, const ChainLink& link) {
    switch (link.kind) {
    case ChainLink::Kind::Sequence: return "later: ";
    case ChainLink::Kind::Message: return "by message: ";
    case ChainLink::Kind::Tree: return "by spawn or return: ";
    case ChainLink::Kind::Group: return "also in " + formatGroupName(trace, link.group) + ": ";
    default: return "";
    }
}

/// Returns a row that shows the time of `timeEvent`, and selects `target` in addition to the groups of `baseSelection`.
Row makeEventLinkRow(const FrameComposer& composer, EventId timeEvent, std::string text, EventId target,
                     Selection baseSelection) {
    const Trace& trace = composer.getTrace();
    baseSelection.node = trace.getEventNode(target);
    baseSelection.event = target;
    return {.cells = {formatExactTime(composer, trace.at[timeEvent]), std::move(text)},
            .link = std::move(baseSelection)};
}

std::vector<RelatedEvent> collectRelatedEvents(const Trace& trace, const Selection& selection) {
    const auto isSelected = [&](EventId event) {
        return selection.node != noNode ? trace.getEventNode(event) == selection.node : event == selection.event;
    };
    std::vector<RelatedEvent> events;
    for (std::uint32_t row = 0; selection.node != noNode && row < trace.instants.size(); ++row) {
        if (trace.instants.node[row] == selection.node) {
            events.push_back({EventId::instant(row), EventId::instant(row), ""});
        }
    }
    for (const Message& message : trace.messages) {
        if (isSelected(message.to)) {
            events.push_back({message.to, message.from, "from "});
        }
        if (isSelected(message.from)) {
            events.push_back({message.from, message.to, "to "});
        }
    }
    std::erase_if(events,
                  [&](const RelatedEvent& event) { return trace.hasFlag(event.localEvent, EventFlag::hidden); });
    std::ranges::stable_sort(
        events, {}, [&](const RelatedEvent& event) { return std::pair(trace.at[event.localEvent], event.localEvent); });
    return events;
}

/// Each row keeps the groups of `selection` selected, so that the chain stays listed when it is clicked.
void appendChainRows(RelationRows& relation, const FrameComposer& composer, const std::vector<ChainLink>& links,
                     const Selection& selection) {
    const Trace& trace = composer.getTrace();
    for (std::size_t index = 0; index < links.size(); ++index) {
        const ChainLink& link = links[index];
        if (index < maxInspectorListSize) {
            const std::string text = describeLinkKind(trace, link) + describeEventKind(trace, link.event) + ", " +
                                     describeEventLocation(composer, link.event, never);
            relation.rows.push_back(makeEventLinkRow(composer, link.event, text, link.event,
                                                     {.groups = selection.groups, .viewIndex = selection.viewIndex}));
        }
        if (index > 0 && link.kind != ChainLink::Kind::Group) {
            relation.causalChain.push_back({links[index - 1].event, link.event});
        }
    }
    if (links.size() > maxInspectorListSize) {
        relation.rows.push_back(makeOverflowRow(links.size() - maxInspectorListSize));
    }
}

} // namespace

std::vector<Row> buildEventRows(const FrameComposer& composer, EventId event, std::size_t viewIndex) {
    const Trace& trace = composer.getTrace();
    std::vector<Row> rows{makeHeadingRow("Event " + truncateText(trace.formatEventId(event), maxInspectorNameLength)),
                          makePropertyRow("kind", describeEventKind(trace, event)),
                          makePropertyRow("time", formatExactTime(composer, trace.at[event]))};
    if (trace.logicalTime || trace.at[event] != trace.time[event]) {
        rows.push_back(makePropertyRow("recorded", formatTimestamp(trace.time[event], trace.timeUnit)));
    }
    appendLaneRow(rows, trace, trace.getEventLane(event), viewIndex);
    if (trace.hasFlag(event, EventFlag::moved | EventFlag::dropped)) {
        rows.push_back(makePropertyRow("order", trace.hasFlag(event, EventFlag::dropped) ? "dropped" : "moved"));
    }
    appendExtraColumnRows(rows, composer, ExtraColumn::Subject::Events, event.bits());
    appendRows(rows, buildArgumentRows(trace, event));
    return rows;
}

std::vector<Row> buildRelatedEventRows(const FrameComposer& composer, const Selection& selection, Time time) {
    const Trace& trace = composer.getTrace();
    // An event with a message is listed once, as the message.
    std::vector<RelatedEvent> events;
    for (const RelatedEvent& event : collectRelatedEvents(trace, selection)) {
        if (!events.empty() && events.back().localEvent == event.localEvent &&
            events.back().target == event.localEvent) {
            events.pop_back();
        }
        events.push_back(event);
    }
    std::vector<Row> rows;
    if (!events.empty()) {
        rows.push_back(makeHeadingRow("Events"));
    }
    for (const RelatedEvent& event : std::span(events).first(std::min(events.size(), maxInspectorListSize))) {
        const std::string peerText =
            event.target == event.localEvent
                ? ""
                : ", " + (event.direction + describeEventLocation(composer, event.target, time));
        rows.push_back(makeEventLinkRow(composer, event.localEvent,
                                        describeEventKind(trace, event.localEvent) + peerText, event.target,
                                        {.viewIndex = selection.viewIndex}));
    }
    if (events.size() > maxInspectorListSize) {
        rows.push_back(makeOverflowRow(events.size() - maxInspectorListSize));
    }
    return rows;
}

std::vector<Row> buildWakerRows(const FrameComposer& composer, const std::vector<Message>& wakerChain, Time time,
                                std::size_t viewIndex) {
    std::vector<Row> rows;
    if (!wakerChain.empty()) {
        rows.push_back(makeHeadingRow("Wakers of " + describeEventLocation(composer, wakerChain.front().to, time)));
    }
    for (const Message& link : wakerChain) {
        const bool isSpawn = link.to.source() == EventId::Source::Start && link.from.source() == EventId::Source::Start;
        const std::string text =
            (isSpawn ? "spawned by " : "message from ") + describeEventLocation(composer, link.from, time);
        rows.push_back(makeEventLinkRow(composer, link.to, text, link.from, {.viewIndex = viewIndex}));
    }
    return rows;
}

std::vector<Row> buildGroupRows(const Trace& trace, GroupId group) {
    return {makeHeadingRow("Group " + formatGroupName(trace, group)),
            makeMutedRow("Shift+click another group to see how the two are related.")};
}

RelationRows buildRelationRows(const FrameComposer& composer, const Selection& selection, const Progress& progress) {
    const Trace& trace = composer.getTrace();
    const GroupRelation result = computeRelation(trace, selection.groups.front(), selection.groups.back(), progress);
    RelationRows relation;
    relation.rows.push_back(
        makeHeadingRow(fmt::format("{} {} {}", formatGroupName(trace, result.first), getRelationName(result.relation),
                                   formatGroupName(trace, result.second))));
    if (result.relation == Relation::Parallels) {
        relation.rows.push_back(makeMutedRow("No chain of events leads from either group to the other."));
    }
    appendChainRows(relation, composer, result.forward, selection);
    if (!result.backward.empty()) {
        relation.rows.push_back(makeHeadingRow("Reverse direction"));
        appendChainRows(relation, composer, result.backward, selection);
    }
    return relation;
}

} // namespace orrery
