#pragma once

#include <orrery/model/trace.hpp>

#include <span>

// Removes lanes and groups from a trace, and renumbers the rest.
namespace orrery {

/// Returns, for each lane, whether a transform may have emptied it: the trace is reduced (see isReduced()) or has lost
/// samples, and neither the lane nor a descendant has a node, a sample or a visible event.
Buffer<bool> findEmptiedLanes(const Trace& trace);

/// Erases each lane for which `isErased` is true, with its counters and samples. Its nodes and events get noLane. A
/// container with a remaining descendant loses only its counters.
void eraseLanes(Trace& trace, std::span<const bool> isErased);

/// Erases each group for which `isErased` is true. Its members and child groups move to its parent.
void eraseGroups(Trace& trace, std::span<const bool> isErased);

/// Erases the groups that have no visible member, directly or in a nested group.
void eraseEmptyGroups(Trace& trace);

} // namespace orrery
