#pragma once

#include "timeline_transform.hpp"

namespace orrery::timeline {

/// Adds the time axis with its title and grid, and the replay cursor. Physical time is relative to `runStart`, and
/// then has a plus sign, as parseTimeArgument() expects.
void addAxis(Scene& scene, const RowLayout& rows, const TimelineTransform& transform, const FrameParams& frame,
             Time runStart);

} // namespace orrery::timeline
