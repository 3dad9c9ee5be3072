#include "lane_reader.hpp"

namespace orrery::events {
namespace {

/// A log may declare a container and then put events on it.
void convertLanesWithEvents(Trace& trace) {
    trace.forEachEvent([&](EventId event) {
        if (const LaneId lane = trace.getEventLane(event); lane < trace.lanes.size()) {
            trace.lanes[lane].kind = LaneKind::Thread;
        }
    });
}

} // namespace

LaneId LaneReader::getOrAddLane(const JsonEvent& jsonEvent, const Json& key, IdScope& scope) {
    if (!key.exists()) {
        return noLane;
    }
    const StringId name = builder_.intern(parseName(jsonEvent, key));
    const LaneId lane = scope.lanes.find(name);
    return lane != noLane ? lane
                          : scope.lanes.insert(name, builder_.addLane(std::string(key.text()), isConcurrentDefault_));
}

void LaneReader::readLane(const JsonEvent& jsonEvent, IdScope& scope) {
    requireKeys(jsonEvent, {"lane"});
    const Json& line = *jsonEvent.value;
    const LaneId id = getOrAddLane(jsonEvent, line["lane"], scope);
    Lane& lane = builder_.lane(id);
    for (const Json& member : line) {
        const std::string_view key = member.exists() ? member.key() : "";
        if (key == "name") {
            lane.name = parseName(jsonEvent, member);
        } else if (key == "system_id") {
            lane.systemId = parseName(jsonEvent, member);
        } else if (key == "base_name") {
            lane.baseName = parseName(jsonEvent, member);
        } else if (key == "concurrent") {
            lane.concurrent = parseBoolean(jsonEvent, member);
        } else if (key == "kind") {
            lane.kind = parseEnum<LaneKind>(jsonEvent, member, laneKindNames);
            hasLaneKinds_ = true;
        } else if (key == "parent") {
            pendingParents_.push_back({id, builder_.intern(parseName(jsonEvent, member)), &scope});
        }
    }
}

void LaneReader::readCounterSample(const JsonEvent& jsonEvent, IdScope& scope) {
    requireKeys(jsonEvent, {"name", "time", "value"});
    const Json& line = *jsonEvent.value;
    const std::string_view name = parseName(jsonEvent, line["name"]);
    const std::string_view unit = parseName(jsonEvent, line["unit"]);
    const DecimalTime time = parseDecimalTime(jsonEvent, line["time"]);
    const double value = jsonEvent.parseDouble(line["value"]);
    const CounterId counter = builder_.getOrAddCounter(name, getOrAddLane(jsonEvent, line["lane"], scope), unit);
    timeScaler_.includeTime(time);
    counterSamples_.push_back({time, value, counter});
}

void LaneReader::finish() {
    for (const auto [lane, parentKey, scope] : pendingParents_) {
        LaneId parent = scope->lanes.find(parentKey);
        if (parent == noLane) {
            parent = scope->lanes.insert(parentKey, builder_.addContainerLane(std::string(builder_.text(parentKey))));
        }
        builder_.lane(lane).parent = parent;
    }
    for (const CounterSample& sample : std::exchange(counterSamples_, {})) {
        builder_.addCounterSample(sample.counter, timeScaler_.rescaleTime(sample.time), sample.value);
    }
    if (hasLaneKinds_) {
        builder_.amend([](Trace& trace, std::span<const NodeId> /*newIds*/) { convertLanesWithEvents(trace); });
    }
}

} // namespace orrery::events
