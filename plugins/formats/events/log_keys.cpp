#include "log_keys.hpp"

#include "schema.hpp"

#include <set>

namespace orrery::events {
namespace {

/// Generates keys that are unique within a scope: the name itself, with a "#N" suffix if it is already used.
class UniqueKeyGenerator {
public:
    std::string makeKey(std::uint32_t scope, const std::string& name) {
        std::string key = name;
        while (!usedKeys_.emplace(scope, key).second) {
            key += '#' + std::to_string(usedKeys_.size());
        }
        return key;
    }

private:
    std::set<std::pair<std::uint32_t, std::string>> usedKeys_;
};

} // namespace

LogKeys::LogKeys(const Trace& trace) : trace_(trace) {
    UniqueKeyGenerator laneKeys;
    for (const Lane& lane : trace.lanes) {
        laneKeys_.push_back(laneKeys.makeKey(0, lane.name));
    }
    UniqueKeyGenerator groupKeys;
    for (const Group& group : trace.groups) {
        groupKeys_.push_back(groupKeys.makeKey(group.parent, group.name));
    }
}

Value LogKeys::findLaneKey(const Value& cell) const {
    const auto lane = static_cast<std::size_t>(cell.integer());
    return cell.isNull() || lane >= laneKeys_.size() ? Value() : Value(laneKeys_[lane]);
}

void LogKeys::writeLaneMember(JsonLineWriter& json, LaneId lane) const {
    if (lane != noLane) {
        json.writeKey("lane").writeString(laneKeys_[lane]);
    }
}

void LogKeys::writeLane(JsonLineWriter& json, LaneId id) const {
    const Lane& lane = trace_.lanes[id];
    beginDeclaration(json, "lane").writeKey("lane").writeString(laneKeys_[id]);
    if (lane.name != laneKeys_[id]) {
        json.writeKey("name").writeString(lane.name);
    }
    if (lane.kind != LaneKind::Thread) {
        json.writeKey("kind").writeString(getEnumName(laneKindNames, lane.kind));
    }
    if (lane.parent != noLane) {
        json.writeKey("parent").writeString(laneKeys_[lane.parent]);
    }
    json.writeNonEmptyString("system_id", lane.systemId).writeNonEmptyString("base_name", lane.baseName);
    json.writeKey("concurrent").writeValue(lane.concurrent).endLine();
}

void LogKeys::writeGroup(JsonLineWriter& json, GroupId group) const {
    writeGroupPath(beginDeclaration(json, "group").writeKey("group"), group);
    if (trace_.groups[group].name != groupKeys_[group]) {
        json.writeKey("name").writeString(trace_.groups[group].name);
    }
    json.endLine();
}

void LogKeys::writeGroupPath(JsonLineWriter& json, GroupId group) const {
    if (trace_.groups[group].parent == noGroup) {
        json.writeString(groupKeys_[group]);
        return;
    }
    std::vector<GroupId> ancestors;
    for (; group != noGroup; group = trace_.groups[group].parent) {
        ancestors.push_back(group);
    }
    for (json.openBracket('['); !ancestors.empty(); ancestors.pop_back()) {
        json.writeString(groupKeys_[ancestors.back()]);
    }
    json.closeBracket(']');
}

} // namespace orrery::events
