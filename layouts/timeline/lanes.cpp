#include "drawing.hpp"
#include "item_runs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace orrery::timeline {
namespace {

constexpr double inactiveDensity = 0.15;
/// The number of spans sampled for the mark ranges of a fold that is not a contiguous node range.
constexpr std::size_t maxFoldSamples = 4;
/// The strip that shows the off-CPU part of a span.
constexpr double offCpuHeight = 3;
constexpr double minOffCpuWidth = 6;

class LaneDrawer {
public:
    LaneDrawer(SceneWriter& writer, const Section& section)
        : writer_(writer), scene_(writer.getScene()), rows_(section.rows), durations_(section.durations),
          trace_(section.rows.getTrace()), transform_(section.transform), plotArea_(section.transform.getPlotArea()),
          frame_(section.frame), plan_(section.plan) {}

    void addLanes() {
        for (const VisibleTrack& visibleTrack : plan_.visibleTracks) {
            const RowId gapRow = visibleTrack.track->gapRow;
            const double gap = transform_.getRowTop(gapRow + 1) - transform_.getRowTop(gapRow);
            const double margin = std::floor(std::min(gap / 2, 4.0));
            addBands(visibleTrack.bands, visibleTrack.track->lane, std::max(plotArea_.top, visibleTrack.top - margin),
                     std::min(plotArea_.bottom, visibleTrack.bottom + margin));
        }
        for (const VisibleRow& visibleRow : plan_.visibleRows) {
            forEachRun(visibleRow.spans, transform_, plan_.cellWidth, SpanIntervalGetter{rows_},
                       [&](std::span<const NodeId> run) { addSpans(run, visibleRow); });
            addEvents(visibleRow);
        }
    }

    void addGroupRows() {
        double top = std::round(frame_.viewport.top + TimelineTransform::axisHeight);
        for (const Buffer<GroupInterval>& row : rows_.getGroups().rows) {
            const double bottom = top + TimelineTransform::groupRowHeight;
            if (bottom <= transform_.getRowsTop()) {
                addBands(findVisibleItems(std::span(row), transform_, getBandInterval), noLane, top, bottom);
            }
            top = bottom;
        }
    }

private:
    void addBands(std::span<const GroupInterval> bands, LaneId lane, double top, double bottom) {
        // In logical time a band extends halfway to the next step, so that a single event has a visible band.
        const double padding = std::min(transform_.getPixelsPerTimeUnit() * 0.45, 14.0);
        forEachRun(bands, transform_, std::max(plan_.cellWidth, 3.0), getBandInterval,
                   [&](std::span<const GroupInterval> run) {
                       const Rect box = transform_.computeBox({run.front().interval.first, run.back().interval.last},
                                                              top, bottom, padding);
                       const Time midpoint = std::midpoint(run.front().interval.first, run.back().interval.last);
                       const auto middle =
                           std::partition_point(run.begin(), run.end() - 1, [&](const GroupInterval& band) {
                               return band.interval.last < midpoint;
                           });
                       writer_.addBox({.kind = Mark::Kind::Group, .lane = lane, .group = middle->group}, box,
                                      lane == noLane && run.size() == 1);
                   });
    }

    void addSpans(std::span<const NodeId> run, const VisibleRow& visibleRow) {
        const TimeSpan interval{rows_.getInterval(run.front()).first, rows_.getInterval(run.back()).last};
        const Rect box = transform_.computeBox(interval, visibleRow.top, visibleRow.bottom);
        const LaneId lane = rows_.getTrack(visibleRow.row).lane;
        if (run.size() > 1) {
            addFold(run, interval, box, lane);
            return;
        }
        const NodeId node = run.front();
        const MarkId mark = addSpan({.node = node, .lane = lane}, interval, visibleRow);
        const bool isFullyVisible = transform_.timeToX(interval.first) >= plotArea_.left &&
                                    transform_.timeToX(interval.last) <= plotArea_.right;
        writer_.addMarkRange(isFullyVisible ? trace_.tree.getSubtree(node) : NodeRange{node, node + 1}, mark);
        addOffCpuStrip(node, lane, box);
    }

    /// A pale strip along the lower edge covers the fraction of `box` for which the thread was off the CPU. The trace
    /// does not record when that was.
    void addOffCpuStrip(NodeId node, LaneId lane, const Rect& box) {
        const double duration = computeElapsed(trace_.time.starts[node], trace_.time.ends[node]);
        const double offCpuFraction = 1 - (trace_.nodes.cpuTime.valueOr(node, duration) / duration);
        const double width = std::round(std::min(offCpuFraction, 1.0) * (box.getWidth() - 1));
        // False for an unknown CPU time, which is NaN.
        if (width >= minOffCpuWidth && box.getHeight() >= minTextHeight + offCpuHeight) {
            const Rect strip{box.right - 1 - width, box.bottom - 1 - offCpuHeight, box.right - 1, box.bottom - 1};
            writer_.addMark({.node = node,
                             .lane = lane,
                             .position = strip.getCenter(),
                             .band = scene_.addBox(strip),
                             .density = 0});
        }
    }

    /// A span is dimmed while it is suspended and before it starts. Its widest segment gets the label.
    MarkId addSpan(Mark mark, TimeSpan interval, const VisibleRow& visibleRow) {
        const auto firstMark = static_cast<MarkId>(scene_.marks.size());
        bool isSuspended = false;
        const auto addSegmentUntil = [&](Time end) {
            const Rect box = transform_.computeBox({interval.first, end}, visibleRow.top, visibleRow.bottom);
            mark.density = isSuspended || interval.first > frame_.time ? inactiveDensity : 1;
            if (transform_.timeToX(end) >= plotArea_.left &&
                (end > interval.first || scene_.marks.size() == firstMark)) {
                writer_.addBox(mark, box, true);
            }
            interval.first = end;
        };
        for (const EventId event : findStateChanges(interval, visibleRow)) {
            const EventKind kind = trace_.getEventKind(event);
            const bool isStateChange = kind == (isSuspended ? EventKind::Resume : EventKind::Suspend);
            if (isStateChange && trace_.getEventNode(event) == mark.node) {
                if (trace_.at[event] > interval.first) {
                    addSegmentUntil(trace_.at[event]);
                }
                isSuspended = !isSuspended;
            }
        }
        addSegmentUntil(interval.last);
        const std::span segments = std::span(scene_.marks).subspan(firstMark);
        Mark& widest =
            *std::ranges::max_element(segments, {}, [](const Mark& segment) { return segment.label.priority; });
        for (Mark& segment : segments) {
            segment.label = &segment == &widest ? segment.label : LabelSlot();
        }
        return firstMark + static_cast<MarkId>(&widest - segments.data());
    }

    /// Returns the events that may suspend or resume a visible span, or none if they are too dense to draw.
    [[nodiscard]] std::span<const EventId> findStateChanges(TimeSpan interval, const VisibleRow& visibleRow) const {
        const std::span rowInstants = rows_.getInstants(visibleRow.row);
        if (!rows_.hasSuspensions() || rowInstants.empty()) {
            return {};
        }
        // The last event before the visible range determines the state at the left edge.
        const EventId* const from = std::max(visibleRow.instants.data(), rowInstants.data() + 1) - 1;
        const std::span candidates(from, visibleRow.instants.data() + visibleRow.instants.size());
        const auto getTime = [&](EventId event) { return trace_.at[event]; };
        const std::span<const EventId> inInterval(std::ranges::lower_bound(candidates, interval.first, {}, getTime),
                                                  std::ranges::upper_bound(candidates, interval.last, {}, getTime));
        return static_cast<double>(inInterval.size()) * plan_.cellWidth <=
                       2 * transform_.computeBox(interval).getWidth()
                   ? inInterval
                   : inInterval.first(0);
    }

    /// The host colors a fold by the durations of its spans. Its density decreases with the gaps between them.
    void addFold(std::span<const NodeId> run, TimeSpan interval, const Rect& box, LaneId lane) {
        Mark fold{
            .kind = Mark::Kind::Fold, .node = run.front(), .lane = lane, .members = durations_.getMemberRange(run)};
        const auto mark = static_cast<MarkId>(scene_.marks.size());
        const NodeRange nodes{run.front(), trace_.tree.getSubtreeEnd(run.back())};
        if (run.size() > maxFoldSamples && nodes.first < nodes.last && isSequential(trace_, lane)) {
            writer_.addMarkRange(nodes, mark);
        } else {
            const std::size_t sampleCount = std::min(run.size(), maxFoldSamples);
            for (std::size_t index = 0; index < sampleCount; ++index) {
                writer_.addMarkRange(trace_.tree.getSubtree(run[index * run.size() / sampleCount]), mark);
            }
        }
        const double busyTime = durations_.sumDurations(run);
        const double fillFraction =
            box.getWidth() <= 2 ? 1 : busyTime * transform_.getPixelsPerTimeUnit() / box.getWidth();
        fold.density = interval.first > frame_.time ? 0 : std::min(1.0, std::sqrt(fillFraction));
        writer_.addBox(fold, box, false);
    }

    [[nodiscard]] Mark makeEventMark(std::span<const EventId> run, const VisibleRow& visibleRow) const {
        const double y = visibleRow.getHeight() >= minTextHeight ? transform_.getRowCenter(visibleRow.row)
                                                                 : (visibleRow.top + visibleRow.bottom) / 2;
        return {.kind = Mark::Kind::Event,
                .node = trace_.getEventNode(run.front()),
                .event = run.front(),
                .lane = rows_.getTrack(visibleRow.row).lane,
                .eventCount = static_cast<std::uint32_t>(run.size()),
                .position = {transform_.timeToX(trace_.at[run.front()]), y}};
    }

    void addEvents(const VisibleRow& visibleRow) {
        const double cellWidth = plan_.cellWidth;
        const EventIntervalGetter getInterval{trace_};
        if (const double centerY = transform_.getRowCenter(visibleRow.row);
            (centerY < plotArea_.top || centerY > plotArea_.bottom) && visibleRow.getHeight() >= minTextHeight) {
            return;
        }
        if (rows_.getSpans(visibleRow.row).empty()) {
            const double radius = std::clamp(visibleRow.getHeight() / 4, 1.0, visibleRow.getHeight() > 60 ? 5.0 : 3.5);
            forEachRun(visibleRow.instants, transform_, std::max(cellWidth, 1.5 * radius), getInterval,
                       [&](std::span<const EventId> run) { addDot(run, radius, visibleRow); });
        } else if (visibleRow.getHeight() >= minTextHeight) {
            // Arrows and dimming already show the other event kinds. Dots on the lower edge do not cover the label.
            forEachRun(visibleRow.instants, transform_, std::max(cellWidth, 8.0), getInterval,
                       [&](std::span<const EventId> run) {
                           if (Mark mark = makeEventMark(run, visibleRow);
                               trace_.getEventKind(mark.event) == EventKind::Mark) {
                               mark.position.y = visibleRow.bottom - 1;
                               mark.radius = 2;
                               writer_.addMark(mark);
                           }
                       });
        }
        // The host puts a badge on these.
        forEachRun(visibleRow.displaced, transform_, 4 * cellWidth, getInterval,
                   [&](std::span<const EventId> run) { writer_.addMark(makeEventMark(run, visibleRow)); });
    }

    void addDot(std::span<const EventId> run, double radius, const VisibleRow& visibleRow) {
        Mark mark = makeEventMark(run, visibleRow);
        mark.radius = radius;
        const EventId* const nextEvent = run.data() + run.size();
        const bool isLast = nextEvent == visibleRow.instants.data() + visibleRow.instants.size();
        const double availableWidth =
            (isLast ? plotArea_.right : transform_.timeToX(trace_.at[*nextEvent])) - mark.position.x;
        if (visibleRow.getHeight() >= 3 * minTextHeight && availableWidth >= minLabelWidth) {
            mark.label = {LabelSlot::Placement::Outward, mark.position - Point{radius + 9, 14}, 0, availableWidth - 8,
                          availableWidth};
        } else if (visibleRow.getHeight() >= minTextHeight && availableWidth >= 2 * minLabelWidth) {
            mark.label = {LabelSlot::Placement::Outward, mark.position, 0, availableWidth - 20, availableWidth};
        }
        writer_.addMark(mark);
    }

    SceneWriter& writer_;
    Scene& scene_;
    const RowLayout& rows_;
    const DurationIndex& durations_;
    const Trace& trace_;
    const TimelineTransform& transform_;
    const Rect& plotArea_;
    const FrameParams& frame_;
    const FramePlan& plan_;
};

} // namespace

void addGroupRows(SceneWriter& writer, const Section& section) {
    LaneDrawer(writer, section).addGroupRows();
}

void addLanes(SceneWriter& writer, const Section& section) {
    LaneDrawer(writer, section).addLanes();
}

} // namespace orrery::timeline
