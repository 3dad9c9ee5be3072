#pragma once

#include "name_table.hpp"

#include <orrery/build/slice_builder.hpp>

#include <span>
#include <vector>

namespace orrery::paje {

/// A container of one input. Index 0 is the implicit root, and a parent precedes its children.
struct Container {
    StringId name = 0;
    StringId alias = 0;
    std::uint32_t entityId = notFound;
    std::uint32_t parent = 0;
    /// noNode for the root.
    NodeId node = noNode;
    /// When it was destroyed.
    Time endTime = never;
    /// The first track also holds the container's events and links.
    std::vector<TrackId> tracks{};
    /// The lanes of `tracks`. The first represents the container.
    std::vector<LaneId> lanes{};
    bool hasStates = false;
    bool hasVariables = false;
};

/// Sets the parents of the lanes of `containers`. A container without a lane gets one of kind Container if it has
/// variables or a descendant with a lane; the root gets none.
void buildLaneTree(std::span<Container> containers, TraceBuilder& builder);

} // namespace orrery::paje
