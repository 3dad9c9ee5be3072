#pragma once

#include "drawing.hpp"

namespace orrery::timeline {

/// Returns whether the name of `track` has a chevron, which collapses or expands it.
bool hasChevron(const RowLayout& rows, TrackId track);

/// Adds the headers, the names of the lanes and counters, and the lines between them.
void addTrackNames(SceneWriter& writer, const Section& section);

/// Names what is out of view: in the corner, the parent of the first visible track; in the footer, the numbers of
/// tracks that are hidden or scrolled away.
void addScrollCaptions(Scene& scene, const RowLayout& rows, const TimelineTransform& transform);

} // namespace orrery::timeline
