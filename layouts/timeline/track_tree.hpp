#pragma once

#include "timeline_settings.hpp"
#include "track_defaults.hpp"

#include <span>
#include <vector>

namespace orrery::timeline {

/// How the settings present one track.
struct TrackState {
    /// The track that draws it: itself, a collapsed ancestor, or noTrack if it is hidden or empty.
    TrackId owner = noTrack;
    /// Its subtree is the range [`index`, `subtreeEnd`) of TrackTree::getPreOrder(), which is empty for an empty track.
    std::uint32_t index = 0;
    std::uint32_t subtreeEnd = 0;
    /// The number of ancestors that are displayed above it.
    std::uint32_t indentLevel = 0;
    /// It has descendants, but no content of its own.
    bool isHeader = false;
    bool isCollapsible = false;
    bool isCollapsed = false;
    bool isFilteredOut = false;
    /// It or an ancestor is pinned.
    bool isPinned = false;
};

/// The order and the state of the tracks that have content, and of their ancestors.
class TrackTree {
public:
    TrackTree() = default;
    /// `contents` is indexed by TrackId. Throws Error if `settings.filter` is not a valid regex.
    TrackTree(const Trace& trace, std::span<const TrackContent> contents, const TimelineSettings& settings);

    const TrackState& operator[](TrackId track) const { return states_[track]; }
    /// Includes the hidden tracks, and has the pinned ones under their parents.
    [[nodiscard]] std::span<const TrackId> getPreOrder() const { return preOrder_; }
    [[nodiscard]] std::span<const TrackId> getSubtree(TrackId track) const {
        return getPreOrder().subspan(states_[track].index, states_[track].subtreeEnd - states_[track].index);
    }
    /// Returns the tracks that have rows, from the top.
    [[nodiscard]] const std::vector<TrackId>& getDisplayedTracks() const { return displayedTracks_; }

    /// The overview has no headers, and collapses nothing.
    [[nodiscard]] bool isOverview() const { return isOverview_; }
    /// See TrackDefaults.
    [[nodiscard]] bool isLarge() const { return defaults_.isLarge; }
    [[nodiscard]] bool hasHierarchy() const { return defaults_.hasHierarchy; }

private:
    void applySettings(const Trace& trace, std::span<const TrackContent> contents, const TimelineSettings& settings);
    [[nodiscard]] bool shouldCollapse(TrackId track, const TrackName& name, const TimelineSettings& settings) const;
    void listDisplayedTracks(const Trace& trace, const TimelineSettings& settings);

    TrackDefaults defaults_;
    bool isOverview_ = false;
    std::vector<TrackState> states_;
    std::vector<TrackId> preOrder_;
    std::vector<TrackId> displayedTracks_;
};

} // namespace orrery::timeline
