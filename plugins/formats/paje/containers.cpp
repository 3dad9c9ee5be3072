#include "containers.hpp"

namespace orrery::paje {

void buildLaneTree(std::span<Container> containers, TraceBuilder& builder) {
    Buffer<bool> needsLane(containers.size(), false);
    for (std::size_t index = containers.size(); index-- > 1;) {
        const Container& container = containers[index];
        if (needsLane[index] || container.hasVariables || !container.lanes.empty()) {
            needsLane[index] = needsLane[container.parent] = true;
        }
    }
    for (std::size_t index = 1; index < containers.size(); ++index) {
        Container& container = containers[index];
        if (!needsLane[index]) {
            continue;
        }
        if (container.lanes.empty()) {
            container.lanes.push_back(builder.addContainerLane(std::string(builder.text(container.name))));
        }
        for (const LaneId lane : container.lanes) {
            builder.lane(lane).parent = container.lanes.front();
        }
        builder.lane(container.lanes.front()).parent =
            container.parent == 0 ? noLane : containers[container.parent].lanes.front();
    }
}

} // namespace orrery::paje
