#include "span_builder.hpp"

#include "span_times.hpp"
#include "traces_report.hpp"

#include <orrery/build/lane_order.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace orrery::spans {
namespace {

constexpr std::string_view unknownService = "unknown service";
/// By SpanKind.
constexpr auto kindNames =
    std::to_array<std::string_view>({"", "internal", "server", "client", "producer", "consumer"});
/// March 1973 in nanoseconds. A smaller time does not count from the Unix epoch.
constexpr Time minEpochTime = 100'000'000'000'000'000;

} // namespace

SpanKind parseSpanKind(std::string_view text) {
    const std::string_view word = text.substr(text.find_last_of("_.") + 1);
    for (std::size_t index = 1; index < kindNames.size(); ++index) {
        const bool isNumber = text.size() == 1 && static_cast<std::size_t>(text[0] - '0') == index;
        if (isNumber || std::ranges::equal(word, kindNames[index], {}, [](char letter) { return letter | 0x20; })) {
            return static_cast<SpanKind>(index);
        }
    }
    return SpanKind::Unspecified;
}

SpanBuilder::SpanBuilder(TraceBuilder& builder) : builder_(builder), firstNode_(builder.nodeCount()) {
    builder.setTimeUnit("ns");
    builder.setValues(ValueRule::Duration, "ns");
    builder.setSiblingOrder(SiblingOrder::ByStart);
}

void SpanBuilder::validateRecord(const JsonEvent& record, const SpanFields& fields) {
    if (!record.value->isObject()) {
        record.throwParseError(*record.value, "an object that describes a span");
    }
    if (fields.id.empty()) {
        record.throwParseError("this span has no id");
    }
}

NodeId SpanBuilder::addSpan(const JsonEvent& record, const SpanFields& fields) {
    const std::uint32_t traceIndex = ids_.internTrace(fields.traceId);
    return addWithKey(record, fields, traceIndex, ids_.internSpan(traceIndex, fields.id));
}

NodeId SpanBuilder::addUnlessDuplicate(const JsonEvent& record, const SpanFields& fields) {
    validateRecord(record, fields);
    const std::uint32_t traceIndex = ids_.internTrace(fields.traceId);
    const SpanKey key = ids_.internSpan(traceIndex, fields.id);
    NodeId original = noNode;
    forEachWithKey(key, [&](NodeId span) {
        // Jaeger and Zipkin round a span to microseconds.
        if (getStart(span) / 1000 == fields.start / 1000 && builder_.text(builder_.labelOf(span)) == fields.name &&
            isServerHalf(span) == (fields.kind == SpanKind::Server)) {
            original = span;
        }
    });
    if (original == noNode) {
        return addWithKey(record, fields, traceIndex, key);
    }
    duplicates_.add(locations_.packLocation(record.line));
    // The earlier copy may have been exported while the span was running.
    if (fields.end != never && fields.end != 0 && (getEnd(original) == never || getEnd(original) < fields.end)) {
        builder_.setEnd(original, fields.end);
    }
    return noNode;
}

NodeId SpanBuilder::addWithKey(const JsonEvent& record, const SpanFields& fields, std::uint32_t traceIndex,
                               SpanKey key) {
    if (traceIndex >= groupByTrace_.size() || groupByTrace_[traceIndex] == noGroup) {
        const std::string_view name = fields.traceId.empty() ? "no trace id" : decodeId(fields.traceId, idBuffer_);
        groupByTrace_.put(traceIndex, builder_.groupNamed(name), noGroup);
        traceIdByGroup_.put(groupByTrace_[traceIndex], traceIds_.intern(name));
        ++traceCount_;
    }
    const NodeId node = builder_.addNode(noNode, 0);
    const NodeId previous = key < lastSpanByKey_.size() ? lastSpanByKey_[key] : noNode;
    spans_.push_back({key, noSpanKey, previous, groupByTrace_[traceIndex], locations_.packLocation(record.line)});
    if (key != noSpanKey) {
        lastSpanByKey_.put(key, node, noNode);
    }
    builder_.addAttribute(node, "span id", decodeId(fields.id, idBuffer_));
    applyFields(node, fields, traceIndex);
    return node;
}

void SpanBuilder::updateSpan(NodeId span, const SpanFields& fields) {
    applyFields(span, fields, ids_.internTrace(fields.traceId));
}

void SpanBuilder::applyFields(NodeId span, const SpanFields& fields, std::uint32_t traceIndex) {
    Span& state = getSpan(span);
    if (!fields.name.empty()) {
        builder_.setLabel(span, builder_.intern(fields.name));
    }
    // Some writers give a root its own id as the parent id.
    if (const SpanKey parent = ids_.internSpan(traceIndex, fields.parentId);
        parent != noSpanKey && parent != state.key) {
        state.parent = parent;
    }
    if (fields.kind != SpanKind::Unspecified && state.kind == SpanKind::Unspecified) {
        state.kind = fields.kind;
        state.sharesId = state.sharesId || fields.kind == SpanKind::Server;
        builder_.addAttribute(span, "span.kind", kindNames[static_cast<std::size_t>(fields.kind)]);
    }
    if (fields.start != never) {
        builder_.setStart(span, fields.start);
    }
    // Writers leave the end of an unfinished span at 0.
    if (fields.end != never && (fields.end != 0 || fields.start == 0)) {
        builder_.setEnd(span, fields.end);
    }
}

void SpanBuilder::setService(NodeId span, std::string_view service) {
    builder_.setLane(span, builder_.laneNamed(service.empty() ? unknownService : service, true));
}

void SpanBuilder::addLink(NodeId span, SpanKey from, bool canBeParent) {
    if (from != noSpanKey) {
        links_.push_back({from, span, canBeParent});
    }
}

EventId SpanBuilder::addMark(NodeId span, const JsonEvent& record, const Json& timestamp, int decimals,
                             std::string_view label) {
    Time time = never;
    try {
        time = parseTimestamp(record, timestamp, decimals);
    } catch (const JsonRecordError&) {
        untimedMarks_.add(locations_.packLocation(record.line));
    }
    time = time != never ? time : getStart(span);
    if (time == never) {
        builder_.addAttribute(span, "event", label);
        return EventId::startOf(span);
    }
    const EventId event = builder_.addInstant(EventKind::Mark, noLane, time, span, builder_.intern(label));
    marks_.push_back({event, span});
    return event;
}

void SpanBuilder::addAttribute(EventId owner, std::string_view key, const Json& value) {
    builder_.addAttribute(makeJsonAttribute(builder_, owner, key, value));
}

void SpanBuilder::finish() {
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        if (builder_.laneOf(node) == noLane) {
            setService(node, unknownService);
        }
    }
    clearZeroTimes();
    resolveTimes();
    linkParents();
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        addCallMessage(node);
    }
    addLinkMessages();
    for (const auto [event, span] : marks_) {
        builder_.setInstantLane(event, builder_.laneOf(span));
        builder_.addToGroup(event, getSpan(span).trace);
    }
    sortLanes();
    addTraceIdColumn();
    builder_.setDetail("traces", traceCount_);
    duplicates_.report("duplicate_record", locations_, builder_);
    untimedMarks_.report("missing_time", locations_, builder_);
}

/// Among times that count from the Unix epoch, 0 means unknown. In a simulation it is a time like any other.
void SpanBuilder::clearZeroTimes() {
    Time firstEpochTime = never;
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        for (const Time time : {getStart(node), getEnd(node)}) {
            firstEpochTime = time >= minEpochTime ? std::min(firstEpochTime, time) : firstEpochTime;
        }
    }
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        const Time end = getEnd(node);
        if (getStart(node) == 0 && (firstEpochTime != never || end == 0 || end == never)) {
            builder_.setStart(node, never);
            builder_.setEnd(node, end >= minEpochTime ? end : never);
        }
    }
    for (const auto [event, span] : marks_) {
        if (firstEpochTime != never && builder_.timeOf(event) == 0) {
            builder_.setTime(event, hasStart(span) ? getStart(span) : firstEpochTime);
        }
    }
}

void SpanBuilder::sortLanes() {
    std::vector<LaneId> order;
    Buffer<bool> isListed;
    Buffer<Time> firstStarts;
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        const LaneId lane = builder_.laneOf(node);
        firstStarts.resize(std::max<std::size_t>(firstStarts.size(), lane + 1), never);
        isListed.resize(firstStarts.size());
        firstStarts[lane] = std::min(firstStarts[lane], builder_.timeOf(EventId::startOf(node)));
        if (!std::exchange(isListed[lane], true)) {
            order.push_back(lane);
        }
    }
    std::ranges::stable_sort(order, {}, [&](LaneId lane) { return firstStarts[lane]; });
    reorderLanes(builder_, std::move(order));
}

void SpanBuilder::addTraceIdColumn() {
    Buffer<StringId> idByNode(firstNode_, 0);
    for (const Span& span : spans_) {
        idByNode.push_back(traceIdByGroup_[span.trace]);
    }
    const auto getTraceId = [names = std::move(traceIds_).finish(), ids = Column<StringId>(std::move(idByNode))](
                                NodeId node) { return ids.valueOr(node, 0) == 0 ? Value() : Value(names[ids[node]]); };
    builder_.addColumn({.name = std::string(traceIdColumnName),
                        .help = "The id of the request that the span belongs to.",
                        .scale = ExtraColumn::Scale::Category,
                        .value = getTraceId,
                        .type = ColumnType::String});
}

void SpanBuilder::resolveTimes() {
    ProblemCounter missingTimes;
    ProblemCounter unclosedSpans;
    ProblemCounter negativeDurations;
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        const Span& span = getSpan(node);
        const Time start = builder_.timeOf(EventId::startOf(node));
        const Time end = builder_.timeOf(EventId::endOf(node));
        if (start == never) {
            missingTimes.add(span.location);
            continue;
        }
        builder_.addToGroup(EventId::startOf(node), span.trace);
        if (end == never) {
            // Other traces in the file may go on for hours, so their end says nothing about this one's.
            unclosedSpans.add(span.location);
            builder_.setEnd(node, start);
            builder_.addFlags(node, NodeFlag::impliedEnd);
            continue;
        }
        builder_.addToGroup(EventId::endOf(node), span.trace);
        if (end < start) {
            negativeDurations.add(span.location);
            builder_.setEnd(node, start);
        }
    }
    missingTimes.report("missing_time", locations_, builder_);
    unclosedSpans.report("unclosed_slice", locations_, builder_);
    negativeDurations.report("negative_duration", locations_, builder_);
}

} // namespace orrery::spans
