#pragma once

#include "frame_plan.hpp"
#include "scene_writer.hpp"

namespace orrery::timeline {

/// The inputs for drawing the pinned rows, or those that scroll.
struct Section {
    const RowLayout& rows;
    const DurationIndex& durations;
    const TimelineTransform& transform;
    const FrameParams& frame;
    FramePlan plan = buildFramePlan(rows, durations, transform);
};

/// Adds the rows below the axis that name the groups.
void addGroupRows(SceneWriter& writer, const Section& section);
/// Adds the group bands, spans and events of the lanes.
void addLanes(SceneWriter& writer, const Section& section);
/// Adds the load charts, the summaries of collapsed lanes, and the counters.
void addCharts(SceneWriter& writer, const Section& section);

} // namespace orrery::timeline
