#pragma once

#include "group_layout.hpp"
#include "load_chart.hpp"
#include "span_depths.hpp"
#include "track_tree.hpp"

#include <orrery/scene/min_max_pyramid.hpp>

#include <array>
#include <memory>

namespace orrery::timeline {

using RowId = std::uint32_t;
inline constexpr RowId noRow = std::numeric_limits<RowId>::max();

/// Determines a row's height.
enum class RowKind : std::uint8_t {
    Gap,
    /// Has no height.
    Omitted,
    /// Beyond the depth limit.
    Thin,
    /// Has no span long enough for a label.
    Minor,
    Major,
    /// The only row of a lane in a trace without spans.
    Lifeline,
    Load,
    /// The only row of a header or a collapsed lane.
    Header,
    Counter,
};
inline constexpr std::size_t rowKindCount = 9;

struct Row {
    RowKind kind = RowKind::Gap;
    TrackId track = 0;
    /// The number of preceding rows of each kind.
    std::array<std::uint32_t, rowKindCount> countsAbove{};
};

/// The rows of one track. Those of an expanded lane are, from the top: its load chart if too many spans overlap, the
/// events outside its spans if there are any, its spans, and a gap.
struct Track {
    TrackId id = noTrack;
    LaneId lane = noLane;
    /// noRow if the track is not displayed.
    RowId firstRow = noRow;
    RowId eventRow = noRow;
    RowId firstSpanRow = noRow;
    RowId gapRow = noRow;
    /// The number of its span rows that have their full height, or noDepth if all have.
    std::uint32_t depthLimit = noDepth;
    /// The text in the name column.
    std::string caption{};
    /// For a collapsed lane, that of the top-level spans in its subtree.
    std::unique_ptr<const LoadChart> loadChart{};
    /// For a collapsed lane: the spans in its subtree, or some of them if they are scattered.
    std::vector<NodeRange> collapsedNodes{};
    std::unique_ptr<const MinMaxPyramid> counterPyramid{};

    [[nodiscard]] bool hasOnlyEvents() const { return firstRow == eventRow && firstSpanRow == gapRow; }
    /// Returns the first row beyond the depth limit, or `gapRow`.
    [[nodiscard]] RowId getFirstThinRow() const { return firstSpanRow + std::min(depthLimit, gapRow - firstSpanRow); }
};

/// Assigns the spans and events of a trace to rows. Within a row they are sorted by time and do not overlap.
class RowLayout {
public:
    RowLayout(const Trace& trace, NodeId root, const TimelineSettings& settings, const Progress& progress);

    [[nodiscard]] const Trace& getTrace() const { return trace_; }
    [[nodiscard]] NodeRange getNodeRange() const { return nodes_; }
    /// Returns the time range of the spans, events and counters, including those on hidden tracks.
    [[nodiscard]] TimeSpan getTimeRange() const { return timeRange_; }
    [[nodiscard]] const TrackTree& getTrackTree() const { return trackTree_; }

    [[nodiscard]] RowId size() const { return static_cast<RowId>(rows_.size() - 1); }
    /// Returns the number of rows of the pinned tracks, which come first.
    [[nodiscard]] RowId getPinnedRowCount() const { return pinnedRowCount_; }
    /// `row` may be size(); only `countsAbove` is valid for that sentinel.
    const Row& operator[](RowId row) const { return rows_[row]; }
    [[nodiscard]] const Track& getTrack(RowId row) const { return tracks_[rows_[row].track]; }
    [[nodiscard]] const Track& getTrackById(TrackId track) const { return tracks_[track]; }

    /// Returns the track that `event` is on when everything is expanded.
    [[nodiscard]] TrackId findTrack(EventId event) const;
    /// Returns the depth of the span that `event` is drawn on, or noDepth.
    [[nodiscard]] std::uint32_t getDepth(EventId event) const;
    /// Returns the header's row if the event's lane is collapsed, and noRow if it is hidden or empty.
    [[nodiscard]] RowId findRow(EventId event) const;
    /// Returns the start of `node` or, for a process or a thread, which has no row, that of its first span.
    [[nodiscard]] EventId findFirstSpanStart(NodeId node) const;

    [[nodiscard]] TimeSpan getInterval(NodeId node) const { return getSpanInterval(trace_, node); }
    [[nodiscard]] std::span<const NodeId> getSpans(RowId row) const { return spans_[row]; }
    /// Returns the spans of all rows, row after row.
    [[nodiscard]] std::span<const NodeId> getAllSpans() const {
        return size() == 0 ? std::span<const NodeId>() : std::span(spans_[0].data(), spans_.getOffset(size()));
    }
    [[nodiscard]] std::span<const EventId> getInstants(RowId row) const { return instants_[row]; }
    /// Returns the events that an ordering transform has dropped or moved.
    [[nodiscard]] std::span<const EventId> getDisplacedEvents(RowId row) const { return displaced_[row]; }
    [[nodiscard]] const GroupLayout& getGroups() const { return groups_; }

    [[nodiscard]] bool hasSuspensions() const { return hasSuspensions_; }
    /// Returns the highest peak among the load charts of the expanded lanes.
    [[nodiscard]] std::uint64_t getPeakLoad() const { return peakLoad_; }
    /// Returns the length of the longest caption with its indent, in characters. Collapsing does not change it.
    [[nodiscard]] std::size_t getMaxCaptionLength() const { return maxCaptionLength_; }
    /// Returns a description of the hidden tracks, such as "3 lanes and 1 counter", or "".
    [[nodiscard]] const std::string& getHiddenTrackSummary() const { return hiddenTrackSummary_; }

private:
    class Builder;

    Trace trace_;
    NodeRange nodes_;
    TimeSpan timeRange_;
    TrackTree trackTree_;
    Buffer<Row> rows_;
    RowId pinnedRowCount_ = 0;
    std::vector<Track> tracks_;
    /// For each of `nodes_`, its row among the span rows of its track.
    Buffer<std::uint32_t> depths_;
    CsrArray<NodeId> spans_;
    CsrArray<EventId> instants_;
    CsrArray<EventId> displaced_;
    GroupLayout groups_;
    bool hasSuspensions_ = false;
    std::uint64_t peakLoad_ = 0;
    std::size_t maxCaptionLength_ = 0;
    std::string hiddenTrackSummary_;
};

} // namespace orrery::timeline
