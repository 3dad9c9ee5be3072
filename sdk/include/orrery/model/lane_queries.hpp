#pragma once

#include <orrery/model/trace.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace orrery {

/// Returns whether `lane` can have events. Container and Samples lanes cannot, so lane counts exclude them.
inline bool isEventLane(const Lane& lane) {
    return lane.kind == LaneKind::Thread;
}

/// Returns the number of lanes of `trace` for which isEventLane() holds.
std::uint32_t countEventLanes(const Trace& trace);

/// Returns the ids of `lanes` in pre-order, with siblings by id. It omits the lanes on or below a parent cycle, which a
/// valid trace does not have.
std::vector<LaneId> listLanesInPreOrder(std::span<const Lane> lanes);

/// Returns `isSelected`, indexed by LaneId, extended by the descendants of each selected container and the Samples
/// lane of each selected thread.
std::vector<bool> expandLaneSelection(const Trace& trace, std::vector<bool> isSelected);

/// Returns expandLaneSelection() of the lanes whose name or base name satisfies `matchesName`, which is called for
/// every name.
std::vector<bool> selectLanes(const Trace& trace, const std::function<bool(std::string_view)>& matchesName);

/// Returns selectLanes() for the exact `names`. Throws Error if one of them names no lane.
std::vector<bool> resolveLaneNames(const Trace& trace, std::span<const std::string> names);

} // namespace orrery
