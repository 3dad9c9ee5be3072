#include <orrery/model/lane_queries.hpp>

#include <orrery/base/text.hpp>

#include <algorithm>
#include <unordered_map>

namespace orrery {

std::uint32_t countEventLanes(const Trace& trace) {
    return static_cast<std::uint32_t>(std::ranges::count_if(trace.lanes, isEventLane));
}

std::vector<LaneId> listLanesInPreOrder(std::span<const Lane> lanes) {
    // Each list is in descending order, so that the stack yields the lowest id first.
    std::vector<LaneId> stack;
    std::vector<std::vector<LaneId>> children(lanes.size());
    for (auto lane = static_cast<LaneId>(lanes.size()); lane-- > 0;) {
        (lanes[lane].parent == noLane ? stack : children.at(lanes[lane].parent)).push_back(lane);
    }
    std::vector<LaneId> order;
    while (!stack.empty()) {
        const LaneId lane = stack.back();
        stack.pop_back();
        order.push_back(lane);
        stack.insert(stack.end(), children[lane].begin(), children[lane].end());
    }
    return order;
}

std::vector<bool> expandLaneSelection(const Trace& trace, std::vector<bool> isSelected) {
    isSelected.resize(trace.lanes.size(), false);
    std::vector<bool> isInSelectedContainer(trace.lanes.size(), false);
    for (const LaneId lane : listLanesInPreOrder(trace.lanes)) {
        if (const LaneId parent = trace.lanes[lane].parent; parent != noLane) {
            isInSelectedContainer[lane] = isInSelectedContainer[parent] ||
                                          (isSelected[parent] && trace.lanes[parent].kind == LaneKind::Container);
            isSelected[lane] = isSelected[lane] || isInSelectedContainer[lane] ||
                               (isSelected[parent] && trace.lanes[lane].kind == LaneKind::Samples);
        }
    }
    return isSelected;
}

std::vector<bool> selectLanes(const Trace& trace, const std::function<bool(std::string_view)>& matchesName) {
    std::vector<bool> isSelected;
    isSelected.reserve(trace.lanes.size());
    for (const Lane& lane : trace.lanes) {
        const bool matchesBaseName = !lane.baseName.empty() && matchesName(lane.baseName);
        isSelected.push_back(matchesName(lane.name) || matchesBaseName);
    }
    return expandLaneSelection(trace, std::move(isSelected));
}

std::vector<bool> resolveLaneNames(const Trace& trace, std::span<const std::string> names) {
    std::unordered_map<std::string_view, bool> isMatched;
    for (const std::string& name : names) {
        isMatched[name] = false;
    }
    std::vector<bool> isSelected = selectLanes(trace, [&](std::string_view name) {
        const auto entry = isMatched.find(name);
        if (entry != isMatched.end()) {
            entry->second = true;
        }
        return entry != isMatched.end();
    });
    for (const std::string& name : names) {
        if (!isMatched[name]) {
            throw Error("there is no lane '" + escapeControlCharacters(name) + "'; " +
                        (trace.lanes.empty() ? "this input has none" : "the table `lanes` lists them"));
        }
    }
    return isSelected;
}

} // namespace orrery
