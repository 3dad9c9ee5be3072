#pragma once

#include "archive.hpp"

#include <orrery/build/trace_builder.hpp>

namespace orrery::otf2 {

/// Adds a lane for each location, under container lanes for the location groups and the system tree. The only location
/// of a group is named after the group, and represents it.
class LaneTree {
public:
    LaneTree(const Definitions& definitions, TraceBuilder& builder);

    /// Returns noLane if `locationId` is not defined.
    [[nodiscard]] LaneId getLocationLane(std::uint64_t locationId) const;
    /// Returns noLane if the location group `processId` is not defined.
    LaneId getOrAddProcessLane(std::uint32_t processId);
    /// Returns the lane of the system tree node `nodeId` or, if that has no name, of its nearest named ancestor.
    /// Returns noLane if there is none.
    LaneId getOrAddSystemLane(std::uint32_t nodeId);

    /// Returns whether `location` represents its location group.
    [[nodiscard]] bool isOnlyThread(const Location& location) const;

private:
    const Definitions& definitions_;
    TraceBuilder& builder_;
    /// By location group.
    std::unordered_map<std::uint32_t, std::size_t> locationCounts_;
    std::unordered_map<std::uint64_t, LaneId> locationLanes_;
    std::unordered_map<std::uint32_t, LaneId> processLanes_;
    std::unordered_map<std::uint32_t, LaneId> systemLanes_;
};

} // namespace orrery::otf2
