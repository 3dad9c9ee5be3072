#pragma once

#include "timeline_transform.hpp"

namespace orrery::timeline {

/// Returns the actions on the track at `point`.
std::vector<LayoutAction> listTrackActions(const RowLayout& rows, const TimelineSettings& settings,
                                           const TimelineTransform& transform, Point point);

/// Returns the actions on all tracks and, as a click action, the one that reveals the selection of `frame`.
std::vector<LayoutAction> listGlobalActions(const RowLayout& rows, const TimelineSettings& settings,
                                            const FrameParams& frame);

} // namespace orrery::timeline
