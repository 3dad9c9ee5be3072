#pragma once

#include <orrery/model/ids.hpp>

#include <cstdint>
#include <vector>

namespace orrery {

struct Trace;

/// Which lanes, events and nodes of a trace or subtree are hidden by transforms.
struct Visibility {
    /// Indexed by LaneId. A lane that is empty in the input is visible unless the trace was reduced.
    std::vector<bool> isLaneVisible;
    /// Counts only event lanes; see isEventLane().
    std::uint32_t visibleLaneCount = 0;
    /// The number of non-synthetic nodes whose start or end is hidden.
    std::uint32_t hiddenNodeCount = 0;
};

/// Returns the visibility within the subtree of `root`. Takes time linear in the trace, unless `root` is 0 and no
/// transform has run.
Visibility computeVisibility(const Trace& trace, NodeId root = 0);

} // namespace orrery
