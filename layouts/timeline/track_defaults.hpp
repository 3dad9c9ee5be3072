#pragma once

#include "track_names.hpp"

#include <span>
#include <vector>

namespace orrery::timeline {

/// The size of a track without its children.
struct TrackContent {
    /// 0 if the track has no spans, events or counter samples.
    std::uint32_t rowCount = 0;
    std::size_t spanCount = 0;
    /// The total duration of the spans in its first row.
    double busyTime = 0;
};

/// How the tracks are presented unless the settings say otherwise.
struct TrackDefaults {
    /// Whether a track that has content has a parent.
    bool hasHierarchy = false;
    /// Whether there are several lanes, with far more rows than fit on a screen.
    bool isLarge = false;
    bool prefersOverview = false;
    // Indexed by TrackId:
    /// Siblings are sorted by ascending rank.
    std::vector<std::uint8_t> ranks{};
    std::vector<bool> isCollapsed{};
};

/// `contents` is indexed by TrackId. `preOrder` lists the tracks that have content, and their ancestors.
TrackDefaults computeTrackDefaults(const Trace& trace, std::span<const TrackContent> contents,
                                   std::span<const TrackId> preOrder);

} // namespace orrery::timeline
