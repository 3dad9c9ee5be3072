#include "reader.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace orrery::events {
namespace {

constexpr double noTotal = std::numeric_limits<double>::quiet_NaN();
/// The lines may also be the elements of one array.
constexpr std::array routes{JsonRoute{jsonRootScope, Json::Type::Array, "", 1}};

std::vector<Record> decodeBatch(JsonEvents jsonEvents) {
    std::vector<Record> records;
    records.reserve(jsonEvents.size());
    for (const JsonEvent& jsonEvent : jsonEvents) {
        if (jsonEvent.kind == JsonEvent::Kind::Record) {
            jsonEvent.tryDecode([&] { records.emplace_back(jsonEvent); });
        }
    }
    return records;
}

void mergeUnit(std::string& runUnit, const JsonEvent& jsonEvent, const Json& unit) {
    const std::string_view name = unit.text() == "µs" ? "us" : parseName(jsonEvent, unit);
    if (!runUnit.empty() && runUnit != name) {
        throw Error(jsonEvent.getLocation(),
                    fmt::format(R"('{}' should be "{}" as in the run's earlier log, but is "{}")", unit.key(),
                                escapeControlCharacters(runUnit), truncateText(name, 40)));
    }
    runUnit = name;
}

/// Recomputes the totals of the tree, keeping the explicit ones. `selfValues` and `totals` use the builder's ids.
void applyTotals(Trace& trace, std::span<const NodeId> newIds, const Column<double>& selfValues,
                 const Column<double>& totals) {
    const auto hasTotal = [&](NodeId node) { return !std::isnan(totals.valueOr(node, noTotal)); };
    const Buffer<bool> isTotal = scatterNodes(newIds, hasTotal);
    Buffer<double> values = scatterNodes(newIds, [&](NodeId node) {
        const double explicitValue = hasTotal(node) ? totals[node] : selfValues.valueOr(node, 0);
        return std::isnan(explicitValue) ? 0 : explicitValue;
    });
    for (NodeId node = trace.tree.size(); node-- > 0;) {
        double childSum = 0;
        for (const NodeId child : trace.tree.getChildren(node)) {
            childSum += values[child];
        }
        values[node] += isTotal[node] ? 0 : childSum;
    }
    trace.nodes.value = std::move(values);
}

} // namespace

Reader::Reader(TraceBuilder& builder, bool isOnlyInput)
    : builder_(builder), isOnlyInput_(isOnlyInput), firstNode_(builder.nodeCount()), timeScaler_(builder),
      lanes_(builder, timeScaler_), samples_(builder, timeScaler_), savedData_(builder, locations_),
      currentScope_(&scopes_.emplace_back(builder, locations_)) {}

void Reader::read(Input& input, const Progress& progress) {
    locations_.beginFile(input.path());
    truncatedLine_ = 0;
    const std::uint64_t jsonTruncatedLine =
        decodeJson(input, routes, progress, decodeBatch, [&](const std::vector<Record>& records) {
            for (const Record& record : records) {
                record.getJsonEvent().tryDecode([&] { readRecord(record); });
            }
        });
    endSavedLog();
    reportIfCutShort(builder_, input, jsonTruncatedLine != 0 ? jsonTruncatedLine : truncatedLine_);
}

void Reader::endSavedLog() {
    truncatedLine_ = std::exchange(expectsEndLine_, false) ? lastLine_ : truncatedLine_;
    currentScope_ = &scopes_.front();
}

void Reader::readRecord(const Record& record) {
    if (!record.isMetadata()) {
        readEvent(record);
    } else if (record[Key::Orrery].isNumber()) {
        readHeader(record.getJsonEvent());
    } else {
        readDeclaration(record.getJsonEvent());
    }
    lastLine_ = record.getJsonEvent().line;
}

void Reader::readHeader(const JsonEvent& jsonEvent) {
    endSavedLog();
    lanes_.setConcurrentDefault(false);
    for (const Json& member : *jsonEvent.value) {
        const std::string_view key = member.key();
        if (key == "unit" || key == "value_unit") {
            mergeUnit(key == "unit" ? timeUnit_ : valueUnit_, jsonEvent, member);
        } else if (key == "concurrent") {
            lanes_.setConcurrentDefault(parseBoolean(jsonEvent, member));
        } else if (key == "saved_from") {
            currentScope_ = &scopes_.emplace_back(builder_, locations_);
            expectsEndLine_ = true;
            savedData_.setFirstFormat(parseName(jsonEvent, member));
        } else if (key == "logical_time") {
            savedData_.setLogicalTime(parseBoolean(jsonEvent, member));
        } else if (key == "name" && isOnlyInput_) {
            builder_.setName(std::string(parseName(jsonEvent, member)));
        } else if (key != "name" && key != "orrery") {
            builder_.setDetail(key, member.toValue());
        }
    }
}

void Reader::readDeclaration(const JsonEvent& jsonEvent) {
    const Json& line = *jsonEvent.value;
    const std::string_view declarationKind = line["orrery"].text();
    if (declarationKind == "lane") {
        lanes_.readLane(jsonEvent, *currentScope_);
    } else if (declarationKind == "counter") {
        lanes_.readCounterSample(jsonEvent, *currentScope_);
        hasHandWrittenTimes_ = hasHandWrittenTimes_ || !isInSavedLog();
    } else if (declarationKind == "group") {
        requireKeys(jsonEvent, {"group"});
        const GroupId group = getOrAddGroup(jsonEvent, line["group"]);
        if (const Json& name = line["name"]; name.exists()) {
            savedData_.renameGroup(group, parseName(jsonEvent, name));
        }
    } else if (declarationKind == "end") {
        expectsEndLine_ = false;
    } else if (!samples_.readDeclaration(jsonEvent, *currentScope_) &&
               !savedData_.readDeclaration(jsonEvent, *currentScope_)) {
        jsonEvent.throwParseError(line["orrery"],
                                  "the version, or lane, group, counter, frame, stack, sample, message, junction, "
                                  "order, column, table, row, detail, note, problem or end");
    }
}

GroupId Reader::getOrAddGroup(const JsonEvent& jsonEvent, const Json& nameOrPath) {
    GroupId group = noGroup;
    forEachValue(nameOrPath, [&](const Json& name) { group = builder_.groupNamed(parseName(jsonEvent, name), group); });
    if (group == noGroup) {
        jsonEvent.throwParseError("a group needs a name");
    }
    return group;
}

bool Reader::isDuplicate(const Record& record) {
    if (record.getTime().digits == never || isInSavedLog()) {
        return false;
    }
    if (record.isInstant()) {
        const Json& id = record[Key::Id];
        const EventId earlierEvent =
            id.exists() ? EventId::fromBits(currentScope_->events.find(builder_.intern(id.text()))) : noEvent;
        return earlierEvent.isInstant() && builder_.timeOf(earlierEvent) == record.getTime().digits &&
               instantKeys_[earlierEvent.row()] ==
                   InstantKey{lanes_.getOrAddLane(record.getJsonEvent(), record[Key::Lane], *currentScope_),
                              record.getKind()};
    }
    const NodeId node = currentScope_->nodes.find(record[Key::Node].text());
    const bool isStart = record.getKind() == EventKind::Spawn;
    if (node == noNode ||
        builder_.timeOf(isStart ? EventId::startOf(node) : EventId::endOf(node)) != record.getTime().digits) {
        return false;
    }
    const Json& label = record[Key::Label];
    const LaneId lane = lanes_.getOrAddLane(record.getJsonEvent(), record[Key::Lane], *currentScope_);
    return !isStart || ((lane == noLane || lane == builder_.laneOf(node)) &&
                        (!label.exists() || label.text() == builder_.text(builder_.labelOf(node))));
}

void Reader::readEvent(const Record& record) {
    if (isDuplicate(record)) {
        duplicates_.add(locations_.packLocation(record.getJsonEvent().line));
        return;
    }
    const JsonEvent& jsonEvent = record.getJsonEvent();
    const PackedLocation location = locations_.packLocation(jsonEvent.line);
    const NodeId node = record[Key::Node].exists() ? readNode(record, location) : noNode;
    const EventId event = record.isInstant() ? addInstant(record, node) : addStartOrEnd(record, node);
    if (record.getTime().digits != never) {
        timeScaler_.setTime(event, record.getTime());
        const Json& rank = record[Key::Orrery]["rank"];
        if (!isInSavedLog() || rank.exists()) {
            builder_.setSequence(event, static_cast<std::uint32_t>(jsonEvent.parseInt64(rank, nextRank_)));
        }
        hasHandWrittenTimes_ = hasHandWrittenTimes_ || !isInSavedLog();
        hasNodeTimes_ = hasNodeTimes_ || !event.isInstant();
    }
    ++nextRank_;
    readLinks(record, event, location);
    record.forEachAttribute(
        [&](const Json& member) { builder_.addAttribute(makeJsonAttribute(builder_, event, member.key(), member)); });
    savedData_.readEventData(jsonEvent, record[Key::Orrery], event, *currentScope_);
}

NodeId Reader::readNode(const Record& record, PackedLocation location) {
    const JsonEvent& jsonEvent = record.getJsonEvent();
    const std::string_view id = parseName(jsonEvent, record[Key::Node]);
    NodeId node = currentScope_->nodes.find(id);
    const Json& label = record[Key::Label];
    const bool hasParent = record[Key::Parent].exists() && !parseName(jsonEvent, record[Key::Parent]).empty();
    const bool describesNode = record.getKind() == EventKind::Spawn || hasParent;
    if (node == noNode) {
        node = builder_.addNode(noNode, describesNode && label.exists() ? 0 : builder_.intern(id));
        currentScope_->nodes.define(id, node, location);
        const auto number = isInSavedLog() ? record[Key::Node].integer() : std::nullopt;
        nodeInfos_.push_back({static_cast<std::uint32_t>(number.value_or(nextRank_)), location, number.has_value()});
    }
    NodeInfo& nodeInfo = getNodeInfo(node);
    if (record.getKind() == EventKind::Spawn && !nodeInfo.isSaved &&
        (!nodeInfo.isDescribed || record.getTime().digits != never)) {
        nodeInfo.order = nextRank_;
    }
    nodeInfo.isDescribed = nodeInfo.isDescribed || describesNode;
    const bool canSetLabel = !nodeInfo.hasLabel && (describesNode || record.getKind() == EventKind::End);
    if (label.exists() && (canSetLabel || record.getKind() == EventKind::Spawn)) {
        builder_.setLabel(node, builder_.intern(parseName(jsonEvent, label)));
        nodeInfo.hasLabel = true;
    }
    if (hasParent && !std::exchange(nodeInfo.hasParent, true)) {
        currentScope_->nodes.link(node, record[Key::Parent].text(), location);
    }
    readValuesAndError(record, node);
    return node;
}

void Reader::readValuesAndError(const Record& record, NodeId node) {
    const JsonEvent& jsonEvent = record.getJsonEvent();
    if (record[Key::Value].exists()) {
        builder_.addValue(node, jsonEvent.parseDouble(record[Key::Value]));
    }
    if (record[Key::Total].exists()) {
        totals_.put(node, jsonEvent.parseDouble(record[Key::Total]), noTotal);
    }
    const Json& error = record[Key::Error];
    if (error.exists() && error.source() != "false" && error.source() != "0" && error.source() != R"("")") {
        builder_.addFlags(node, NodeFlag::error);
        if (!error.isTrue()) {
            builder_.addAttribute(makeJsonAttribute(builder_, EventId::startOf(node), "error", error));
        }
    }
}

EventId Reader::addInstant(const Record& record, NodeId node) {
    const Json& laneKey = record[Key::Lane];
    const StringId label = builder_.intern(parseName(record.getJsonEvent(), record[Key::Label]));
    const LaneId lane = lanes_.getOrAddLane(record.getJsonEvent(), laneKey, *currentScope_);
    const EventId instant = builder_.addInstant(record.getKind(), lane, 0, node, label);
    if (record[Key::Id].exists() && !isInSavedLog()) {
        instantKeys_.put(instant.row(), {lane, record.getKind()});
    }
    if (!laneKey.exists() && !isInSavedLog()) {
        instantsWithoutLane_.push_back({instant, node});
    }
    return instant;
}

EventId Reader::addStartOrEnd(const Record& record, NodeId node) {
    const bool isStart = record.getKind() == EventKind::Spawn;
    const EventId event = isStart ? EventId::startOf(node) : EventId::endOf(node);
    if (record.getTime().digits != never && builder_.timeOf(event) != never) {
        throw Error(record.getJsonEvent().getLocation(),
                    fmt::format("node '{}' {} twice; it first appears at {}",
                                truncateText(record[Key::Node].text(), 40), isStart ? "is spawned" : "ends",
                                locations_.unpackLocation(getNodeInfo(node).location).text()));
    }
    if (record.isImplied()) {
        builder_.addFlags(node, isStart ? NodeFlag::impliedStart : NodeFlag::impliedEnd);
    }
    const LaneId lane = lanes_.getOrAddLane(record.getJsonEvent(), record[Key::Lane], *currentScope_);
    const LaneId currentLane = builder_.laneOf(node);
    if (lane == noLane || lane == currentLane) {
        return event;
    }
    if (!isStart && (currentLane != noLane || isInSavedLog())) {
        builder_.setEndLane(node, lane);
        return event;
    }
    // If the end was read before the spawn, the node's current lane is that of its end.
    if (currentLane != noLane && builder_.timeOf(EventId::endOf(node)) != never) {
        builder_.setEndLane(node, currentLane);
    }
    builder_.setLane(node, lane);
    return event;
}

void Reader::readLinks(const Record& record, EventId event, PackedLocation location) {
    const JsonEvent& jsonEvent = record.getJsonEvent();
    if (const StringId id = builder_.intern(parseName(jsonEvent, record[Key::Id])); id != 0) {
        builder_.setEventId(event, id);
        const bool isEvent = record.getTime().digits != never;
        if (isEvent && currentScope_->events.insert(id, event.bits()) != event.bits() && !isInSavedLog()) {
            repeatedIds_.add(location);
        }
    }
    forEachValue(record[Key::Message], [&](const Json& message) {
        const std::uint64_t key = currentScope_->messages.keyOf(parseName(jsonEvent, message));
        if (record.getKind() == EventKind::Send) {
            currentScope_->messages.send(key, event, location);
        } else {
            currentScope_->messages.receive(key, event, location);
        }
    });
    forEachValue(record[Key::After], [&](const Json& id) {
        pendingDependencies_.push_back({builder_.intern(parseName(jsonEvent, id)), event, location, currentScope_});
    });
    forEachValue(record[Key::Group],
                 [&](const Json& group) { builder_.addToGroup(event, getOrAddGroup(jsonEvent, group)); });
}

void Reader::finish() {
    const std::string timeUnit = timeScaler_.finish(timeUnit_.empty() && hasHandWrittenTimes_ ? "ticks" : timeUnit_);
    for (const auto [instant, node] : instantsWithoutLane_) {
        const LaneId lane = builder_.laneOf(node);
        builder_.setInstantLane(instant, lane != noLane ? lane : lanes_.getOrAddFallbackLane());
    }
    for (IdScope& scope : scopes_) {
        scope.nodes.finish();
        scope.messages.finish();
    }
    ProblemCounter missingEvents;
    for (const PendingDependency& dependency : pendingDependencies_) {
        const EventId from = EventId::fromBits(dependency.scope->events.find(dependency.fromId));
        if (from == noEvent) {
            missingEvents.add(dependency.location);
        } else {
            builder_.addMessage(from, dependency.to);
        }
    }
    ProblemCounter missingSpawns;
    ProblemCounter negativeDurations;
    for (NodeId node = firstNode_; node < firstNode_ + nodeInfos_.size(); ++node) {
        const NodeInfo& nodeInfo = getNodeInfo(node);
        if (!nodeInfo.isDescribed) {
            missingSpawns.add(nodeInfo.location);
        }
        const Time start = builder_.timeOf(EventId::startOf(node));
        if (!nodeInfo.isSaved && start != never && builder_.timeOf(EventId::endOf(node)) < start) {
            negativeDurations.add(nodeInfo.location);
        }
    }
    resolveValues(timeUnit);
    lanes_.finish();
    samples_.finish();
    savedData_.finish(missingEvents);
    duplicates_.report("duplicate_record", locations_, builder_);
    repeatedIds_.report("repeated_id", locations_, builder_);
    missingEvents.report("missing_event", locations_, builder_);
    missingSpawns.report("missing_spawn", locations_, builder_);
    negativeDurations.report("negative_duration", locations_, builder_);
    sortSiblings();
}

void Reader::resolveValues(const std::string& timeUnit) {
    const bool hasOnlyEvents = builder_.nodeCount() == 0 && !valueUnit_.empty();
    if (!builder_.values().empty() || !totals_.empty() || hasOnlyEvents) {
        builder_.setValues(ValueRule::Own, valueUnit_);
    } else if (hasNodeTimes_) {
        builder_.setValues(ValueRule::Duration, timeUnit);
    }
    if (!totals_.empty()) {
        builder_.amend([selfValues = Column<double>(Buffer<double>(builder_.values())),
                        totals = Column<double>(std::move(totals_))](Trace& trace, std::span<const NodeId> newIds) {
            applyTotals(trace, newIds, selfValues, totals);
        });
    }
}

void Reader::sortSiblings() {
    const auto getCreationKey = [&](NodeId node) {
        const NodeInfo& nodeInfo = getNodeInfo(node);
        return std::pair(nodeInfo.isSaved ? 0 : builder_.timeOf(EventId::startOf(node)), nodeInfo.order);
    };
    auto order = Buffer<NodeId>::uninitialized(nodeInfos_.size());
    std::iota(order.begin(), order.end(), firstNode_);
    if (std::ranges::is_sorted(order, {}, getCreationKey)) {
        return;
    }
    std::ranges::stable_sort(order, {}, getCreationKey);
    // The nodes of the run's other formats stay in the order of their starts.
    Buffer<std::int64_t> keys(builder_.nodeCount());
    for (NodeId node = 0; node < firstNode_; ++node) {
        keys[node] = builder_.timeOf(EventId::startOf(node));
    }
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
        keys[order[rank]] = rank;
    }
    builder_.setSiblingKeys(std::move(keys));
}

} // namespace orrery::events
