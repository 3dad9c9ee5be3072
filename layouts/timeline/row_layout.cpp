#include "row_layout.hpp"

#include <orrery/base/text.hpp>

namespace orrery::timeline {
namespace {

/// A row is major if one of its spans covers this fraction of the time range.
constexpr double majorRowFraction = 0.02;
/// Up to this track count, each lane gets a major row so that its name fits.
constexpr std::size_t maxNamedLanes = 48;
/// The depth limit applies only if the thin rows are together as high as their caption.
constexpr std::size_t minThinRowCount = 5;
constexpr std::size_t maxThinRowCount = 12;
constexpr std::size_t maxLoadLabelCount = 7;
constexpr std::size_t maxCollapsedRangeCount = 64;
constexpr std::size_t maxCaptionLength = 120;

void appendCollapsedNode(std::vector<NodeRange>& ranges, NodeId node) {
    if (!ranges.empty() && ranges.back().last == node) {
        ++ranges.back().last;
    } else if (ranges.size() < maxCollapsedRangeCount) {
        ranges.push_back({node, node + 1});
    }
}

} // namespace

class RowLayout::Builder {
public:
    Builder(RowLayout& rows, NodeId root, const TimelineSettings& settings, const Progress& progress)
        : layout_(rows), trace_(rows.trace_), tree_(rows.trackTree_), events_{rows.trace_, root}, settings_(settings),
          progress_(progress), plans_(rows.tracks_.size()) {}

    void build() {
        parallelInvoke({[&] { computeTimeRange(); }, [&] { groupSpansByTrack(); }});
        forEachInParallel(plans_.size(), progress_, [&](std::size_t track) {
            sortByStart(spansByTrack_[track]);
            plans_[track].spanRows =
                assignSpanDepths(events_, spansByTrack_[track], settings_.maxOverlapRows, layout_.depths_);
        });
        const auto requestEventRow = [&](EventId event) {
            if (layout_.getDepth(event) == noDepth) {
                plans_[layout_.findTrack(event)].needsEventRow = true;
            }
        };
        events_.forEachInstant(requestEventRow);
        events_.forEachDisplaced(requestEventRow);
        layout_.trackTree_ = TrackTree(trace_, listTrackContents(), settings_);
        describeTracks();
        addRows();
        parallelInvoke({[&] { fillSpans(); }, [&] { fillEvents(); }, [&] { buildCharts(); },
                        [&] { layout_.groups_ = buildGroupLayout(events_, progress_); }});
    }

private:
    struct TrackPlan {
        SpanRows spanRows;
        bool needsEventRow = false;
    };

    void sortByStart(std::span<NodeId> spans) const {
        sortByTime(spans, [&](NodeId node) { return layout_.getInterval(node).first; });
    }

    void groupSpansByTrack() {
        spansByTrack_ = CsrArray<NodeId>(plans_.size(), [&](auto emit) {
            events_.forEachSpan(
                [&](NodeId node) { emit(getLaneTrack(trace_, trace_.getEventLane(EventId::startOf(node))), node); });
        });
    }

    /// Counters have only recorded times.
    [[nodiscard]] std::span<const Counter> getCounters() const {
        return trace_.logicalTime ? std::span<const Counter>() : trace_.counters;
    }

    void computeTimeRange() {
        TimeSpan timeRange = emptyInterval;
        const auto includeEvent = [&](EventId event) {
            extendInterval(timeRange, {trace_.at[event], trace_.at[event]});
        };
        events_.forEachSpan([&](NodeId node) { extendInterval(timeRange, layout_.getInterval(node)); });
        events_.forEachInstant(includeEvent);
        events_.forEachDisplaced(includeEvent);
        for (const Counter& counter : events_.root == 0 ? getCounters() : std::span<const Counter>()) {
            extendInterval(timeRange, {counter.times.span().front(), counter.times.span().back()});
        }
        layout_.timeRange_ = timeRange.first <= timeRange.last ? timeRange : TimeSpan{};
    }

    [[nodiscard]] std::vector<TrackContent> listTrackContents() const {
        std::vector<TrackContent> contents(plans_.size());
        // A subtree is shown with the counters of its own lanes and their ancestors.
        std::vector<bool> showsCounters(plans_.size(), events_.root == 0);
        for (TrackId track = 0; track < plans_.size(); ++track) {
            const auto& [spanRows, needsEventRow] = plans_[track];
            const std::size_t rowCount =
                spanRows.maxDurations.size() + (spanRows.needsLoadChart ? 1 : 0) + (needsEventRow ? 1 : 0);
            contents[track] = {static_cast<std::uint32_t>(rowCount), spansByTrack_[track].size(), spanRows.busyTime};
            if (rowCount > 0) {
                markWithAncestors(trace_, track, showsCounters);
            }
        }
        for (CounterId counter = 0; counter < getCounters().size(); ++counter) {
            const LaneId lane = trace_.counters[counter].lane;
            contents[getCounterTrack(trace_, counter)].rowCount = lane == noLane || showsCounters[lane] ? 1 : 0;
        }
        return contents;
    }

    void describeTracks() {
        std::size_t hiddenLaneCount = 0;
        std::size_t hiddenCounterCount = 0;
        for (const TrackId id : tree_.getPreOrder()) {
            const TrackName name = getTrackName(trace_, id);
            const TrackState& state = tree_[id];
            Track& track = layout_.tracks_[id];
            track.id = id;
            track.lane = getTrackLane(trace_, id);
            const bool isOutOfContext = tree_.isOverview() || (state.isPinned && state.indentLevel == 0);
            track.caption =
                truncateText(isOutOfContext ? name.fullName : formatShortName(trace_, id), maxCaptionLength);
            if (!tree_.isOverview() || (!state.isHeader && state.owner != noTrack)) {
                layout_.maxCaptionLength_ =
                    std::max(layout_.maxCaptionLength_, track.caption.size() + (std::size_t{2} * state.indentLevel));
            }
            if (state.isCollapsible && tree_.isLarge() && !settings_.unlimited.contains(name) &&
                plans_[id].spanRows.maxDurations.size() >= settings_.depthLimit + minThinRowCount) {
                track.depthLimit = settings_.depthLimit;
            }
            if (state.owner == noTrack && !state.isHeader) {
                ++(getTrackCounter(trace_, id) == noCounter ? hiddenLaneCount : hiddenCounterCount);
            }
        }
        layout_.hiddenTrackSummary_ = formatTrackCounts(hiddenLaneCount, hiddenCounterCount);
    }

    RowId addRow(RowKind kind, TrackId track) {
        Row& row = layout_.rows_.back();
        row.kind = kind;
        row.track = track;
        Row next{.countsAbove = row.countsAbove};
        ++next.countsAbove.at(static_cast<std::size_t>(kind));
        layout_.rows_.push_back(next);
        return layout_.size() - 1;
    }

    void addRows() {
        const bool hasSpans =
            std::ranges::any_of(plans_, [](const TrackPlan& plan) { return !plan.spanRows.maxDurations.empty(); });
        for (const TrackId id : tree_.getDisplayedTracks()) {
            Track& track = layout_.tracks_[id];
            const bool isHeader = tree_[id].isHeader || tree_[id].isCollapsed;
            track.firstRow = layout_.size();
            if (isHeader || getTrackCounter(trace_, id) != noCounter) {
                track.firstSpanRow = addRow(isHeader ? RowKind::Header : RowKind::Counter, id) + 1;
            } else {
                addLaneRows(track, hasSpans ? RowKind::Major : RowKind::Lifeline);
            }
            track.gapRow = addRow(isHeader ? RowKind::Omitted : RowKind::Gap, id);
            layout_.pinnedRowCount_ = tree_[id].isPinned ? layout_.size() : layout_.pinnedRowCount_;
        }
    }

    void addLaneRows(Track& track, RowKind eventOnlyKind) {
        const auto& [spanRows, needsEventRow] = plans_[track.id];
        if (spanRows.needsLoadChart) {
            addRow(RowKind::Load, track.id);
        }
        if (needsEventRow) {
            track.eventRow = addRow(spansByTrack_[track.id].empty() ? eventOnlyKind : RowKind::Minor, track.id);
        }
        track.firstSpanRow = layout_.size();
        for (std::size_t depth = 0; depth < spanRows.maxDurations.size(); ++depth) {
            addRow(getSpanRowKind(track, depth), track.id);
        }
    }

    [[nodiscard]] RowKind getSpanRowKind(const Track& track, std::size_t depth) const {
        if (depth >= track.depthLimit) {
            return depth - track.depthLimit < maxThinRowCount ? RowKind::Thin : RowKind::Omitted;
        }
        const double minMajorDuration =
            majorRowFraction * computeElapsed(layout_.timeRange_.first, layout_.timeRange_.last);
        const bool holdsName = depth == 0 && tree_.getDisplayedTracks().size() <= maxNamedLanes;
        return holdsName || plans_[track.id].spanRows.maxDurations[depth] >= minMajorDuration ? RowKind::Major
                                                                                              : RowKind::Minor;
    }

    void fillSpans() {
        layout_.spans_ = CsrArray<NodeId>(layout_.size(), [&](auto emit) {
            for (const TrackId id : tree_.getDisplayedTracks()) {
                const Track& track = layout_.tracks_[id];
                const bool hasSpanRows = track.firstSpanRow < track.gapRow;
                for (const NodeId node : hasSpanRows ? spansByTrack_[id] : std::span<NodeId>()) {
                    if (const std::uint32_t depth = layout_.depths_[node - events_.root]; depth != loadChartDepth) {
                        emit(track.firstSpanRow + depth, node);
                    }
                }
            }
        });
    }

    void fillEvents() {
        layout_.instants_ = CsrArray<EventId>(layout_.size(), [&](auto emit) {
            events_.forEachInstant([&](EventId event) {
                const RowId row = layout_.findRow(event);
                if (row != noRow && layout_[row].kind != RowKind::Load && layout_[row].kind != RowKind::Header) {
                    emit(row, event);
                }
            });
        });
        layout_.displaced_ = CsrArray<EventId>(layout_.size(), [&](auto emit) {
            events_.forEachDisplaced([&](EventId event) {
                if (const RowId row = layout_.findRow(event); row != noRow) {
                    emit(row, event);
                }
            });
        });
        forEachInParallel(layout_.size(), progress_, [&](std::size_t row) {
            for (const std::span<EventId> events : {layout_.instants_[row], layout_.displaced_[row]}) {
                sortByTime(events, [&](EventId event) { return trace_.at[event]; });
            }
        });
        layout_.hasSuspensions_ =
            std::ranges::find(trace_.instants.kind, EventKind::Suspend) != trace_.instants.kind.end();
    }

    void buildCharts() {
        const std::vector<TrackId>& displayedTracks = tree_.getDisplayedTracks();
        forEachInParallel(displayedTracks.size(), progress_, [&](std::size_t index) {
            Track& track = layout_.tracks_[displayedTracks[index]];
            if (const CounterId counter = getTrackCounter(trace_, track.id); counter != noCounter) {
                track.counterPyramid = std::make_unique<const MinMaxPyramid>(trace_.counters[counter].values);
            } else if (tree_[track.id].isCollapsed) {
                summarizeSubtree(track);
            } else if (plans_[track.id].spanRows.needsLoadChart) {
                track.loadChart = std::make_unique<const LoadChart>(trace_, spansByTrack_[track.id], maxLoadLabelCount,
                                                                    layout_.timeRange_.first);
            }
        });
        for (const TrackId id : displayedTracks) {
            if (const Track& track = layout_.tracks_[id]; track.loadChart && !tree_[id].isCollapsed) {
                layout_.peakLoad_ = std::max(layout_.peakLoad_, track.loadChart->getPeak());
            }
        }
    }

    /// Asynchronous spans and samples repeat the work of threads, so they count only if there is no other span.
    void summarizeSubtree(Track& track) {
        Buffer<NodeId> threadSpans;
        Buffer<NodeId> otherSpans;
        for (const TrackId member : tree_.getSubtree(track.id)) {
            if (tree_[member].owner != track.id || spansByTrack_[member].empty()) {
                continue;
            }
            const bool isThread = isSequential(trace_, member) && trace_.lanes[member].kind == LaneKind::Thread;
            for (const NodeId node : spansByTrack_[member]) {
                appendCollapsedNode(track.collapsedNodes, node);
                if (isTopLevelSpan(node)) {
                    (isThread ? threadSpans : otherSpans).push_back(node);
                }
            }
        }
        const std::span<NodeId> spans = threadSpans.empty() ? otherSpans : threadSpans;
        sortByStart(spans);
        track.loadChart = std::make_unique<const LoadChart>(trace_, spans, 0, layout_.timeRange_.first);
    }

    [[nodiscard]] bool isTopLevelSpan(NodeId node) const {
        const NodeId parent = trace_.tree.parent(node);
        return layout_.depths_[node - events_.root] == 0 || node == events_.root ||
               layout_.depths_[parent - events_.root] == noDepth ||
               trace_.nodes.lane[parent] != trace_.nodes.lane[node];
    }

    RowLayout& layout_;
    const Trace& trace_;
    const TrackTree& tree_;
    VisibleEvents events_;
    const TimelineSettings& settings_;
    const Progress& progress_;
    std::vector<TrackPlan> plans_;
    CsrArray<NodeId> spansByTrack_;
};

RowLayout::RowLayout(const Trace& trace, NodeId root, const TimelineSettings& settings, const Progress& progress)
    : trace_(trace), nodes_(VisibleEvents{trace, root}.getNodeRange()), rows_(1), tracks_(countTracks(trace)),
      depths_(nodes_.size(), noDepth) {
    Builder(*this, root, settings, progress).build();
}

std::uint32_t RowLayout::getDepth(EventId event) const {
    const NodeId node = trace_.getEventNode(event);
    const bool isOnSpan = nodes_.contains(node) &&
                          (!event.isInstant() || trace_.getEventLane(event) == trace_.nodes.lane.valueOr(node, noLane));
    return isOnSpan ? depths_[node - nodes_.first] : noDepth;
}

TrackId RowLayout::findTrack(EventId event) const {
    const bool followsStart = event.source() == EventId::Source::End && getDepth(event) != noDepth;
    return getLaneTrack(trace_, trace_.getEventLane(followsStart ? EventId::startOf(event.row()) : event));
}

RowId RowLayout::findRow(EventId event) const {
    const TrackId owner = trackTree_[findTrack(event)].owner;
    if (owner == noTrack) {
        return noRow;
    }
    const Track& track = tracks_[owner];
    const std::uint32_t depth = trackTree_[owner].isCollapsed ? loadChartDepth : getDepth(event);
    if (depth < loadChartDepth) {
        return track.firstSpanRow + depth;
    }
    return depth == noDepth && track.eventRow != noRow ? track.eventRow : track.firstRow;
}

EventId RowLayout::findFirstSpanStart(NodeId node) const {
    while (trace_.hasFlag(node, NodeFlag::synthetic) && !trace_.tree.isLeaf(node)) {
        ++node;
    }
    return EventId::startOf(node);
}

} // namespace orrery::timeline
