#include "lane_tree.hpp"

#include <orrery/base/names.hpp>
#include <orrery/model/lane_queries.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace orrery {
namespace {

void checkLaneParents(std::span<const Lane> lanes) {
    std::vector<bool> isVisited(lanes.size(), false);
    for (const LaneId lane : listLanesInPreOrder(lanes)) {
        isVisited[lane] = true;
    }
    auto lane = static_cast<LaneId>(std::ranges::find(isVisited, false) - isVisited.begin());
    if (lane == lanes.size()) {
        return;
    }
    for (; !isVisited[lane]; lane = lanes[lane].parent) {
        isVisited[lane] = true;
    }
    throw Error("the lane " + quoteText(lanes[lane].name) + " is its own ancestor");
}

} // namespace

void finishLaneTree(std::span<Lane> lanes) {
    checkLaneParents(lanes);
    const auto canRename = [](const Lane& lane) { return !lane.systemId.empty() && lane.baseName.empty(); };
    if (std::ranges::none_of(lanes, canRename)) {
        return;
    }
    std::map<std::pair<LaneKind, std::string>, std::uint32_t> countsByName;
    std::map<std::tuple<LaneKind, std::string, std::string>, std::uint32_t> countsByNameAndId;
    for (const Lane& lane : lanes) {
        ++countsByName[{lane.kind, lane.name}];
        ++countsByNameAndId[{lane.kind, lane.name, lane.systemId}];
    }
    for (Lane& lane : lanes) {
        if (canRename(lane) && countsByName[{lane.kind, lane.name}] > 1) {
            // A thread id may be unique only within its process.
            const bool needsParentId = countsByNameAndId[{lane.kind, lane.name, lane.systemId}] > 1 &&
                                       lane.parent != noLane && !lanes[lane.parent].systemId.empty();
            lane.baseName = lane.name;
            lane.name += " (" + (needsParentId ? lanes[lane.parent].systemId + ':' : "") + lane.systemId + ')';
        }
    }
}

} // namespace orrery
