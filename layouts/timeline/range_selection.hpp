#pragma once

#include "drawing.hpp"

namespace orrery::timeline {

/// Returns whether the time axis is that of a Scope. An ordering transform maps events, not ranges, to other times.
bool showsRecordedTime(const Trace& trace);

/// Returns the time range of `scope`, clamped to that of `rows`.
TimeSpan clampScopeRange(const RowLayout& rows, const Scope& scope);

/// Implements Arrangement::selectScope(). Requires showsRecordedTime().
Scope selectDraggedScope(const RowLayout& rows, const TimelineTransform& transform, Point from, Point to);

/// Tints the range of `scope` on the ruler, and labels it with its duration.
void addRulerSelection(Scene& scene, const RowLayout& rows, const TimelineTransform& transform, const Scope& scope);
/// Tints the range of `scope` on its lanes.
void addLaneSelection(Scene& scene, const Section& section, const Scope& scope);

} // namespace orrery::timeline
