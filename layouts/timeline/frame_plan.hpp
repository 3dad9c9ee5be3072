#pragma once

#include "duration_index.hpp"
#include "timeline_transform.hpp"

#include <span>
#include <vector>

namespace orrery::timeline {

/// A row snapped to pixels, with its visible spans and events.
struct VisibleRow {
    RowId row = noRow;
    double top = 0;
    double bottom = 0;
    std::span<const NodeId> spans{};
    std::span<const EventId> instants{};
    std::span<const EventId> displaced{};

    [[nodiscard]] double getHeight() const { return bottom - top; }
};

/// The vertical range of a lane, with its visible group bands.
struct VisibleTrack {
    const Track* track = nullptr;
    double top = 0;
    double bottom = 0;
    std::span<const GroupInterval> bands{};
};

/// The contents and level of detail of one frame.
struct FramePlan {
    /// Rows that are too thin are merged into one entry, which shows the busiest of them.
    std::vector<VisibleRow> visibleRows;
    std::vector<VisibleTrack> visibleTracks;
    /// The number of filled areas in the load charts, summaries and counters.
    std::size_t chartLayerCount = 0;
    /// Items narrower than this many pixels are folded.
    double cellWidth = 2;
};

FramePlan buildFramePlan(const RowLayout& rows, const DurationIndex& durations, const TimelineTransform& transform);

} // namespace orrery::timeline
