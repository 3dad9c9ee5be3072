#include "track_tree.hpp"

#include <orrery/base/error.hpp>
#include <orrery/input/pattern.hpp>
#include <orrery/order/csr_array.hpp>
#include <orrery/scene/message_interval_index.hpp>

namespace orrery::timeline {
namespace {

/// Returns the tracks that have content and their ancestors, in the order of the input.
std::vector<TrackId> listUsedTracks(const Trace& trace, std::span<const TrackContent> contents) {
    std::vector<TrackId> tracks = getLaneDisplayOrder(trace);
    tracks.reserve(contents.size());
    std::vector<bool> isUsed(contents.size());
    for (TrackId track = 0; track < contents.size(); ++track) {
        if (track >= trace.lanes.size()) {
            tracks.push_back(track);
        }
        if (contents[track].rowCount > 0) {
            markWithAncestors(trace, track, isUsed);
        }
    }
    std::erase_if(tracks, [&](TrackId track) { return !isUsed[track]; });
    return tracks;
}

/// Siblings keep their order in `tracks`, which must include all ancestors.
std::vector<TrackId> sortInPreOrder(const Trace& trace, std::span<const TrackId> tracks) {
    const TrackId root = countTracks(trace);
    const CsrArray<TrackId> children(root + 1, [&](auto emit) {
        for (const TrackId track : tracks) {
            emit(std::min(getParentTrack(trace, track), root), track);
        }
    });
    std::vector<TrackId> preOrder;
    std::vector<TrackId> stack(children[root].rbegin(), children[root].rend());
    while (!stack.empty()) {
        const TrackId track = preOrder.emplace_back(stack.back());
        stack.pop_back();
        stack.insert(stack.end(), children[track].rbegin(), children[track].rend());
    }
    return preOrder;
}

Matcher compileFilter(const std::string& filter) {
    try {
        return Matcher(Pattern(filter, {.ignoreCase = true}));
    } catch (const Error& error) {
        throw Error(std::string("layout.filter: ") + error.what());
    }
}

/// Returns, by TrackId, whether `filter` matches the track, an ancestor or a descendant.
std::vector<bool> matchFilter(const Trace& trace, std::span<const TrackId> preOrder, const std::string& filter) {
    std::vector<bool> isRetained(countTracks(trace), filter.empty());
    if (filter.empty()) {
        return isRetained;
    }
    Matcher matcher = compileFilter(filter);
    std::vector<bool> isMatched(countTracks(trace));
    for (const TrackId track : preOrder) {
        const TrackId parent = getParentTrack(trace, track);
        isMatched[track] = (parent != noTrack && isMatched[parent]) ||
                           matcher.find(getTrackName(trace, track).fullName) ||
                           matcher.find(formatShortName(trace, track));
        if (isMatched[track]) {
            markWithAncestors(trace, track, isRetained);
        }
    }
    return isRetained;
}

} // namespace

TrackTree::TrackTree(const Trace& trace, std::span<const TrackContent> contents, const TimelineSettings& settings)
    : states_(contents.size()) {
    std::vector<TrackId> tracks = listUsedTracks(trace, contents);
    defaults_ = computeTrackDefaults(trace, contents, sortInPreOrder(trace, tracks));
    isOverview_ =
        settings.mode == TimelineMode::Automatic ? defaults_.prefersOverview : settings.mode == TimelineMode::Overview;

    std::vector<std::pair<std::size_t, std::uint8_t>> sortKeys(contents.size());
    for (const TrackId track : tracks) {
        sortKeys[track] = {settings.order.findIndex(getTrackName(trace, track)), defaults_.ranks[track]};
    }
    std::ranges::stable_sort(tracks, {}, [&](TrackId track) { return sortKeys[track]; });
    preOrder_ = sortInPreOrder(trace, tracks);
    for (auto index = static_cast<std::uint32_t>(preOrder_.size()); index-- > 0;) {
        TrackState& state = states_[preOrder_[index]];
        state.index = index;
        state.subtreeEnd = std::max(state.subtreeEnd, index + 1);
        if (const TrackId parent = getParentTrack(trace, preOrder_[index]); parent != noTrack) {
            states_[parent].subtreeEnd = std::max(states_[parent].subtreeEnd, state.subtreeEnd);
        }
    }
    applySettings(trace, contents, settings);
    listDisplayedTracks(trace, settings);
}

void TrackTree::applySettings(const Trace& trace, std::span<const TrackContent> contents,
                              const TimelineSettings& settings) {
    const std::vector<bool> isRetained = matchFilter(trace, preOrder_, settings.filter);
    const bool hasLaneContent = std::ranges::any_of(contents.first(getCounterTrack(trace, 0)), &TrackContent::rowCount);
    for (const TrackId track : preOrder_) {
        const TrackName name = getTrackName(trace, track);
        const bool isPinned = settings.pinned.contains(name);
        const TrackId parent = isPinned ? noTrack : getParentTrack(trace, track);
        TrackState& state = states_[track];
        state.owner = track;
        state.isPinned = isPinned;
        if (parent != noTrack) {
            const TrackState& parentState = states_[parent];
            state.owner = parentState.owner != parent || parentState.isCollapsed ? parentState.owner : track;
            state.indentLevel = isOverview_ ? 0 : parentState.indentLevel + 1;
            state.isPinned = parentState.isPinned;
        }
        const bool isCounter = getTrackCounter(trace, track) != noCounter;
        // Counters have a fixed height, so they would leave the overview no room for the lanes.
        const bool isOmitted = isCounter && isOverview_ && hasLaneContent && !state.isPinned;
        state.isFilteredOut = !isRetained[track] && !state.isPinned;
        if (isOmitted || state.isFilteredOut || settings.hidden.contains(name)) {
            state.owner = noTrack;
        }
        state.isHeader = contents[track].rowCount == 0;
        state.isCollapsible = !isOverview_ && !isCounter && !name.fullName.empty();
        state.isCollapsed = state.isCollapsible && shouldCollapse(track, name, settings);
    }
}

bool TrackTree::shouldCollapse(TrackId track, const TrackName& name, const TimelineSettings& settings) const {
    if (settings.collapsed.contains(name) || settings.expanded.contains(name)) {
        return !settings.expanded.contains(name);
    }
    const TrackState& state = states_[track];
    if (settings.collapseRule == CollapseRule::All) {
        return !state.isPinned && (state.isHeader || state.indentLevel == 0);
    }
    // A user who pins or filters lanes wants to see their content.
    return settings.collapseRule == CollapseRule::Automatic && defaults_.isCollapsed[track] &&
           settings.filter.empty() && !settings.pinned.contains(name);
}

void TrackTree::listDisplayedTracks(const Trace& trace, const TimelineSettings& settings) {
    std::ranges::copy_if(preOrder_, std::back_inserter(displayedTracks_), [&](TrackId track) {
        return states_[track].owner == track && !(isOverview_ && states_[track].isHeader);
    });
    if (isOverview_) {
        // Ranks stay in numeric order, whichever machines they ran on.
        const std::vector<LaneId> lanes = getLaneDisplayOrder(trace);
        std::vector<std::pair<std::size_t, std::size_t>> sortKeys(states_.size(), {0, lanes.size()});
        for (std::size_t index = 0; index < lanes.size(); ++index) {
            sortKeys[lanes[index]].second = index;
        }
        for (const TrackId track : displayedTracks_) {
            const TrackId parent = getParentTrack(trace, track);
            sortKeys[track].first = settings.order.findIndex(getTrackName(trace, track));
            sortKeys[track] = parent == noTrack || states_[parent].isHeader ? sortKeys[track] : sortKeys[parent];
        }
        std::ranges::stable_sort(displayedTracks_, {}, [&](TrackId track) { return sortKeys[track]; });
    }
    std::ranges::stable_partition(displayedTracks_, [&](TrackId track) { return states_[track].isPinned; });
}

} // namespace orrery::timeline
