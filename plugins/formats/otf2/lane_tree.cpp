#include "lane_tree.hpp"

#include <orrery/input/numbers.hpp>

namespace orrery::otf2 {
namespace {

/// A name that is empty or a number needs its class: "ROCm Device 0".
std::string formatSystemNodeName(const SystemTreeNode& node, const Definitions& definitions) {
    const std::string name = definitions.getString(node.name);
    const std::string className = definitions.getString(node.className);
    if (name.empty() || className.empty()) {
        return className + name;
    }
    return parseInteger(name) ? className + ' ' + name : name;
}

} // namespace

LaneTree::LaneTree(const Definitions& definitions, TraceBuilder& builder)
    : definitions_(definitions), builder_(builder) {
    for (const Location& location : definitions.locations) {
        ++locationCounts_[location.process];
    }
    std::unordered_map<std::string, std::size_t> nameCounts;
    for (const Location& location : definitions.locations) {
        std::string name = definitions.getProcessName(location.process);
        if (!isOnlyThread(location)) {
            name += (name.empty() ? "" : ": ") + definitions.getString(location.name);
        }
        ++nameCounts[name];
        locationLanes_[location.id] = builder.addLane(std::move(name));
    }
    for (const Location& location : definitions.locations) {
        const LaneId id = getLocationLane(location.id);
        LaneId parent = noLane;
        if (isOnlyThread(location)) {
            processLanes_[location.process] = id;
            parent = getOrAddSystemLane(definitions.processes.at(location.process).systemTreeNode);
        } else {
            parent = getOrAddProcessLane(location.process);
        }
        Lane& lane = builder.lane(id);
        lane.parent = parent;
        // A location id is an arbitrary 64-bit number, so it is shown only to distinguish equal names.
        if (nameCounts[lane.name] > 1) {
            lane.systemId = std::to_string(location.id);
        }
    }
}

bool LaneTree::isOnlyThread(const Location& location) const {
    return locationCounts_.at(location.process) == 1 && !definitions_.getProcessName(location.process).empty();
}

LaneId LaneTree::getLocationLane(std::uint64_t locationId) const {
    const auto found = locationLanes_.find(locationId);
    return found == locationLanes_.end() ? noLane : found->second;
}

LaneId LaneTree::getOrAddProcessLane(std::uint32_t processId) {
    const auto process = definitions_.processes.find(processId);
    if (process == definitions_.processes.end()) {
        return noLane;
    }
    const auto [entry, isNew] = processLanes_.try_emplace(processId, noLane);
    if (isNew) {
        const std::string name = definitions_.getProcessName(processId);
        entry->second = builder_.addContainerLane(name.empty() ? "process " + std::to_string(processId) : name, {},
                                                  getOrAddSystemLane(process->second.systemTreeNode));
    }
    return entry->second;
}

LaneId LaneTree::getOrAddSystemLane(std::uint32_t nodeId) {
    // Each new node gets its entry on the way up, so that a parent cycle ends the walk.
    std::vector<std::uint32_t> path;
    for (; definitions_.systemTreeNodes.contains(nodeId) && systemLanes_.try_emplace(nodeId, noLane).second;
         nodeId = definitions_.systemTreeNodes.at(nodeId).parent) {
        path.push_back(nodeId);
    }
    LaneId lane = systemLanes_.try_emplace(nodeId, noLane).first->second;
    for (; !path.empty(); path.pop_back()) {
        std::string name = formatSystemNodeName(definitions_.systemTreeNodes.at(path.back()), definitions_);
        if (!name.empty()) {
            lane = builder_.addContainerLane(std::move(name), {}, lane);
        }
        systemLanes_[path.back()] = lane;
    }
    return lane;
}

} // namespace orrery::otf2
