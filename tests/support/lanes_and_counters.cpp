#include "lanes_and_counters.hpp"

#include <orrery/model/lane_queries.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orrery::test {

std::vector<std::string> listLanePaths(const Trace& trace) {
    std::vector<std::string> pathByLane(trace.lanes.size());
    std::vector<std::string> paths;
    for (const LaneId id : listLanesInPreOrder(trace.lanes)) {
        const Lane& lane = trace.lanes[id];
        pathByLane[id] = lane.parent == noLane ? "" : pathByLane[lane.parent] + " > ";
        pathByLane[id] += lane.kind == LaneKind::Container ? '[' + lane.name + ']' : lane.name;
        paths.push_back(pathByLane[id]);
    }
    return paths;
}

std::vector<std::string> listCounters(const Trace& trace) {
    std::vector<std::string> entries;
    for (const Counter& counter : trace.counters) {
        std::string entry = counter.lane == noLane ? "" : trace.lanes[counter.lane].name + ": ";
        entry += counter.name + (counter.unit.empty() ? "" : " [" + counter.unit + ']');
        for (std::size_t index = 0; index < counter.times.size(); ++index) {
            entry += fmt::format(" {}={}", counter.times[index], counter.values[index]);
        }
        entries.push_back(entry);
    }
    std::ranges::sort(entries);
    return entries;
}

} // namespace orrery::test
