#pragma once

#include "timeline_transform.hpp"

namespace orrery::timeline {

/// Implements Arrangement::describePoint() for counters, headers, collapsed lanes and the name column.
std::vector<std::string> describeTrackAt(const RowLayout& rows, const TimelineTransform& transform, Point point);

} // namespace orrery::timeline
