#pragma once

#include <orrery/model/events.hpp>

#include <span>

namespace orrery {

/// Appends the system id to each name that several `lanes` of one kind have. Throws Error for a parent cycle.
void finishLaneTree(std::span<Lane> lanes);

} // namespace orrery
