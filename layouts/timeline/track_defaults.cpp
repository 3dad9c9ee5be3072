#include "track_defaults.hpp"

#include <orrery/base/text.hpp>

#include <cmath>

namespace orrery::timeline {
namespace {

constexpr std::size_t maxSmallRowCount = 60;
constexpr std::size_t maxFlatLaneCount = 48;
constexpr std::size_t maxSingleScreenRowCount = 24;
/// A track is quiet if its activity is below this fraction of that of its busiest sibling.
constexpr double quietFraction = 0.25;
/// A quiet lane with at most this many rows is no taller expanded than collapsed.
constexpr std::size_t maxUncollapsedRowCount = 1;
/// More counters than this under one parent follow its lanes, which they would push off the screen.
constexpr std::size_t maxLeadingCounterCount = 4;

enum class TrackRank : std::uint8_t { Sampled, LeadingCounter, Busy, TrailingCounter, Quiet };

/// Aggregates of a track and its descendants.
struct SubtreeActivity {
    /// The maximum among the lanes, and among the lanes of samples.
    double activity = 0;
    double sampledActivity = 0;
    std::size_t rowCount = 0;
    /// Counts only the children.
    std::size_t counterCount = 0;
};

bool isLaneOfKind(const Trace& trace, TrackId track, LaneKind kind) {
    return track < trace.lanes.size() && trace.lanes[track].kind == kind;
}

/// Returns an element for each track, and a last one for the whole trace.
std::vector<SubtreeActivity> aggregateActivity(const Trace& trace, std::span<const TrackContent> contents,
                                               std::span<const TrackId> preOrder) {
    std::vector<SubtreeActivity> subtrees(contents.size() + 1);
    for (std::size_t index = preOrder.size(); index-- > 0;) {
        const TrackId track = preOrder[index];
        // The geometric mean discounts both a few long waits and many tiny spans.
        const double activity = std::sqrt(contents[track].busyTime * static_cast<double>(contents[track].spanCount));
        SubtreeActivity& subtree = subtrees[track];
        subtree.activity = std::max(subtree.activity, activity);
        subtree.sampledActivity = isLaneOfKind(trace, track, LaneKind::Samples) ? activity : subtree.sampledActivity;
        subtree.rowCount += contents[track].rowCount;
        SubtreeActivity& parent = subtrees[std::min(getParentTrack(trace, track), countTracks(trace))];
        parent.activity = std::max(parent.activity, subtree.activity);
        parent.sampledActivity = std::max(parent.sampledActivity, subtree.sampledActivity);
        parent.rowCount += subtree.rowCount;
        parent.counterCount += getTrackCounter(trace, track) == noCounter ? 0 : 1;
    }
    return subtrees;
}

/// Returns whether the names of `lanes` differ only in their digits, as those of MPI ranks do.
bool haveUniformNames(const Trace& trace, std::span<const TrackId> lanes) {
    const auto removeDigits = [&](LaneId lane) {
        std::string name = trace.lanes[lane].name;
        std::erase_if(name, [](char character) { return character >= '0' && character <= '9'; });
        return name;
    };
    return std::ranges::adjacent_find(lanes, std::not_equal_to(), removeDigits) == lanes.end();
}

TrackRank rankLane(const SubtreeActivity& subtree, const SubtreeActivity& parent) {
    if (subtree.sampledActivity > quietFraction * parent.sampledActivity) {
        return TrackRank::Sampled;
    }
    return subtree.activity >= quietFraction * parent.activity ? TrackRank::Busy : TrackRank::Quiet;
}

} // namespace

TrackDefaults computeTrackDefaults(const Trace& trace, std::span<const TrackContent> contents,
                                   std::span<const TrackId> preOrder) {
    const std::vector<SubtreeActivity> subtrees = aggregateActivity(trace, contents, preOrder);
    std::vector<TrackId> threads;
    std::ranges::copy_if(preOrder, std::back_inserter(threads), [&](TrackId track) {
        return contents[track].rowCount > 0 && isLaneOfKind(trace, track, LaneKind::Thread);
    });
    const bool isUniform = subtrees.back().sampledActivity == 0 && haveUniformNames(trace, threads);

    TrackDefaults defaults{.ranks = std::vector<std::uint8_t>(contents.size()),
                           .isCollapsed = std::vector<bool>(contents.size())};
    defaults.hasHierarchy =
        std::ranges::any_of(preOrder, [&](TrackId track) { return getParentTrack(trace, track) != noTrack; });
    const bool hasOneTrack =
        std::ranges::max(contents, {}, &TrackContent::rowCount).rowCount == subtrees.back().rowCount;
    defaults.isLarge = !hasOneTrack && subtrees.back().rowCount > maxSmallRowCount;
    // In steps or ticks, the pattern across all lanes matters more than any label.
    const bool isAbstractTime =
        trace.logicalTime || (!trace.timeUnit.empty() && getSecondsPerUnit(trace.timeUnit) == 0);
    const bool hasManyLanes =
        threads.size() > maxFlatLaneCount || (isAbstractTime && subtrees.back().rowCount > maxSingleScreenRowCount);
    defaults.prefersOverview = hasManyLanes && (isUniform || !defaults.hasHierarchy);

    const bool sortsByActivity = defaults.isLarge && defaults.hasHierarchy && !isUniform;
    for (const TrackId track : preOrder) {
        const SubtreeActivity& parent = subtrees[std::min(getParentTrack(trace, track), countTracks(trace))];
        TrackRank rank = TrackRank::Sampled;
        if (getTrackCounter(trace, track) != noCounter) {
            rank =
                parent.counterCount <= maxLeadingCounterCount ? TrackRank::LeadingCounter : TrackRank::TrailingCounter;
        } else if (!isLaneOfKind(trace, track, LaneKind::Samples)) {
            rank = rankLane(subtrees[track], parent);
            defaults.isCollapsed[track] =
                defaults.isLarge && rank == TrackRank::Quiet && subtrees[track].rowCount > maxUncollapsedRowCount;
            rank = sortsByActivity ? rank : TrackRank::Busy;
        }
        defaults.ranks[track] = static_cast<std::uint8_t>(rank);
    }
    return defaults;
}

} // namespace orrery::timeline
