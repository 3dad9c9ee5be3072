#include "event_writer.hpp"

#include "schema.hpp"

namespace orrery::events {
namespace {

void writeFlags(JsonLineWriter& json, std::uint8_t bits, std::span<const NamedFlag> knownFlags) {
    for (const NamedFlag& flag : knownFlags) {
        if ((bits & flag.bit) != 0) {
            json.writeString(flag.name);
        }
    }
}

} // namespace

EventWriter::EventWriter(const Trace& trace, const LogKeys& keys)
    : trace_(trace), keys_(keys), namedColumns_(listColumnViews(trace)) {
    std::erase_if(namedColumns_,
                  [](const StoredColumnView& column) { return !isSavedByName(column.domain, column.name); });
}

void EventWriter::writeNode(JsonLineWriter& json, NodeId node) const {
    beginEvent(json, EventId::startOf(node));
    if (node != 0) {
        json.writeKey("parent").writeInteger(trace_.tree.parent(node));
    }
    json.writeKey("label").writeString(trace_.getLabel(node));
    writeNodeValue(json, node);
    if (trace_.hasFlag(node, NodeFlag::error)) {
        json.writeKey("error").writeRaw("true");
    }
    endEvent(json, EventId::startOf(node));
    if (trace_.hasNodeTimes()) {
        beginEvent(json, EventId::endOf(node));
        endEvent(json, EventId::endOf(node));
    }
}

void EventWriter::writeNodeValue(JsonLineWriter& json, NodeId node) const {
    double childSum = 0;
    for (const NodeId child : trace_.tree.getChildren(node)) {
        childSum += trace_.nodes.value[child];
    }
    const double total = trace_.nodes.value[node];
    const double selfValue = total - childSum;
    const bool isSumExact = selfValue >= 0 && selfValue + childSum == total;
    json.writeKey(isSumExact ? "value" : "total").writeReal(isSumExact ? selfValue : total);
}

void EventWriter::writeInstant(JsonLineWriter& json, std::uint32_t row) const {
    if (trace_.hasFlag(EventId::instant(row), EventFlag::junction)) {
        beginDeclaration(json, "junction")
            .writeKey("number")
            .writeInteger(row)
            .writeKey("time")
            .writeInteger(trace_.time.instants[row]);
        if (trace_.at.instants[row] != trace_.time.instants[row]) {
            json.writeKey("at").writeInteger(trace_.at.instants[row]);
        }
        json.endLine();
        return;
    }
    beginEvent(json, EventId::instant(row));
    json.writeNonEmptyString("label", trace_.strings[trace_.instants.label.valueOr(row, 0)]);
    endEvent(json, EventId::instant(row));
}

bool EventWriter::isImplied(EventId event) const {
    const bool isStart = event.source() == EventId::Source::Start;
    return !event.isInstant() && trace_.hasNodeTimes() &&
           trace_.hasFlag(event.row(), isStart ? NodeFlag::impliedStart : NodeFlag::impliedEnd);
}

void EventWriter::beginEvent(JsonLineWriter& json, EventId event) const {
    json.openBracket().writeNonEmptyString("id", trace_.strings[trace_.eventIds.valueOr(event, 0)]);
    keys_.writeLaneMember(json, trace_.getEventLane(event));
    if (const Time time = trace_.time.valueOr(event, never); time != never && !isImplied(event)) {
        json.writeKey("time").writeInteger(time).writeKey("kind").writeString(
            getEventKindName(trace_.getEventKind(event)));
    }
    if (const NodeId node = trace_.getEventNode(event); node != noNode) {
        json.writeKey("node").writeInteger(node);
    }
}

void EventWriter::endEvent(JsonLineWriter& json, EventId event) const {
    if (const auto members = trace_.getMemberships(event); !members.empty()) {
        json.writeKey("group").openBracket('[');
        for (const Membership& member : members) {
            keys_.writeGroupPath(json, member.group);
        }
        json.closeBracket(']');
    }
    writeAttributes(json, trace_.getAttributes(event));
    json.writeNonEmptyContainer("orrery", "{}", [&] { writeEventData(json, event); });
    json.endLine();
}

void EventWriter::writeAttributes(JsonLineWriter& json, std::span<const Attribute> attributes) const {
    const bool hasReservedKey = std::ranges::any_of(
        attributes, [&](const Attribute& attribute) { return parseKey(trace_.strings[attribute.key]) != Key::Other; });
    if (hasReservedKey) {
        json.writeKey("attributes").openBracket();
    }
    for (const Attribute& attribute : attributes) {
        json.writeEscapedKey(trace_.strings[attribute.key]);
        if (attribute.isJson) {
            json.writeRaw(trace_.strings[attribute.value]);
        } else {
            json.writeString(trace_.strings[attribute.value]);
        }
    }
    if (hasReservedKey) {
        json.closeBracket();
    }
}

void EventWriter::writeEventData(JsonLineWriter& json, EventId event) const {
    const bool isStart = event.source() == EventId::Source::Start;
    if (event.isInstant()) {
        json.writeKey("number").writeInteger(event.row());
    } else if (isImplied(event)) {
        json.writeKey(isStart ? "implied_start" : "implied_end").writeInteger(trace_.time[event]);
    }
    if (event.row() < trace_.sequence.getColumn(event.source()).size()) {
        json.writeKey("rank").writeInteger(trace_.sequence[event]);
    }
    if (trace_.at.valueOr(event, 0) != trace_.time.valueOr(event, 0)) {
        json.writeKey("at").writeInteger(trace_.at[event]);
    }
    if (isStart && !trace_.nodes.layoutWeight.empty()) {
        json.writeKey("extent").writeReal(trace_.nodes.layoutWeight[event.row()]);
    }
    if (isStart && !trace_.nodes.self.empty()) {
        json.writeKey("self").writeReal(trace_.nodes.self[event.row()]);
    }
    writeNamedColumns(json, event);
    json.writeNonEmptyContainer("flags", "[]", [&] {
        writeFlags(json, isStart ? trace_.nodes.flags[event.row()] : 0, nodeFlagNames);
        writeFlags(json, trace_.eventFlags.valueOr(event, 0), eventFlagNames);
    });
    if (isStart) {
        json.writeNonEmptyContainer("columns", "{}",
                                    [&] { writeCells(json, ExtraColumn::Subject::Nodes, event.row()); });
    }
    if (trace_.time.valueOr(event, never) != never && !isImplied(event)) {
        json.writeNonEmptyContainer("event_columns", "{}",
                                    [&] { writeCells(json, ExtraColumn::Subject::Events, event.bits()); });
    }
}

void EventWriter::writeNamedColumns(JsonLineWriter& json, EventId event) const {
    for (const StoredColumnView& column : namedColumns_) {
        const std::uint32_t id = column.domain == RowDomain::Nodes ? event.row() : event.bits();
        if (const Value cell = holdsRow(event, column.domain) ? column.getCell(id) : Value(); !cell.isNull()) {
            json.writeKey(column.name)
                .writeValue(column.reference == ReferenceKind::Lane ? keys_.findLaneKey(cell) : cell);
        }
    }
}

void EventWriter::writeCells(JsonLineWriter& json, ExtraColumn::Subject subject, std::uint32_t id) const {
    for (const ExtraColumn& column : trace_.columns) {
        if (const Value cell = column.subject == subject ? column.value(id) : Value(); !cell.isNull()) {
            json.writeEscapedKey(column.name).writeValue(cell);
        }
    }
}

} // namespace orrery::events
