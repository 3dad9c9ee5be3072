#include "frame_plan.hpp"

#include "item_runs.hpp"
#include "scene_writer.hpp"

#include <tuple>

namespace orrery::timeline {
namespace {

constexpr RowId maxRowSamples = 4;
/// Pixels of plot area per mark. Bounds the painting cost of a frame.
constexpr double areaPerMark = 240;

/// Samples the rows [first, last) and returns the busiest: by duration, then by item count. Load charts and rows with
/// displaced events have priority.
VisibleRow selectBusiestRow(RowId first, RowId last, const RowLayout& rows, const DurationIndex& durations,
                            const TimelineTransform& transform) {
    VisibleRow best;
    std::tuple<bool, double, std::size_t> maxWeight{};
    const RowId stride = (last - first + maxRowSamples - 1) / maxRowSamples;
    for (RowId sampledRow = first; sampledRow < last; sampledRow += stride) {
        const RowId row = rows[sampledRow].kind == RowKind::Gap && sampledRow > first ? sampledRow - 1 : sampledRow;
        const EventIntervalGetter getEventInterval{rows.getTrace()};
        const VisibleRow visibleRow{row,
                                    transform.getSnappedRowTop(first),
                                    transform.getSnappedRowTop(last),
                                    findVisibleItems(rows.getSpans(row), transform, SpanIntervalGetter{rows}),
                                    findVisibleItems(rows.getInstants(row), transform, getEventInterval),
                                    findVisibleItems(rows.getDisplacedEvents(row), transform, getEventInterval)};
        const bool hasPriority = rows[row].kind == RowKind::Load || !visibleRow.displaced.empty();
        const std::tuple weight(hasPriority, durations.sumDurations(visibleRow.spans),
                                visibleRow.spans.size() + visibleRow.instants.size() + 1);
        if (rows[row].kind != RowKind::Gap && rows[row].kind != RowKind::Omitted && weight > maxWeight) {
            best = visibleRow;
            maxWeight = weight;
        }
    }
    return best;
}

std::vector<VisibleRow> listVisibleRows(const RowLayout& rows, const DurationIndex& durations,
                                        const TimelineTransform& transform) {
    const Rect& plotArea = transform.getPlotArea();
    // With many rows, merging more of them leaves more of the mark budget for the time axis.
    const double minHeight =
        transform.findRowAt(plotArea.bottom) - transform.findRowAt(plotArea.top) > 1.5 * plotArea.getHeight() ? 5 : 1.5;
    std::vector<VisibleRow> visibleRows;
    for (RowId row = transform.findRowAt(plotArea.top);
         row < rows.size() && transform.getRowTop(row) < plotArea.bottom;) {
        RowId last = std::max(row + 1, transform.findRowAt(transform.getRowTop(row) + minHeight));
        last += last < rows.size() && transform.getRowTop(last) - transform.getRowTop(row) < minHeight / 2 ? 1 : 0;
        if (const VisibleRow visibleRow = selectBusiestRow(row, last, rows, durations, transform);
            visibleRow.row != noRow && visibleRow.getHeight() > 0) {
            visibleRows.push_back(visibleRow);
        }
        // Skips the rows that have no height.
        row = std::max(last, transform.findRowAt(transform.getRowTop(last)));
    }
    return visibleRows;
}

/// Returns the smallest cell width that keeps the mark count within the budget.
double computeCellWidth(const FramePlan& plan, const RowLayout& rows, const TimelineTransform& transform) {
    struct MarkDemand {
        double itemCount;
        double width;
    };
    std::vector<MarkDemand> demands;
    const auto addDemand = [&](auto items, auto getInterval, double costFactor) {
        if (!items.empty()) {
            const Rect box = transform.computeBox({getInterval(items.front()).first, getInterval(items.back()).last});
            demands.push_back({static_cast<double>(items.size()), costFactor * box.getWidth()});
        }
    };
    for (const VisibleRow& visibleRow : plan.visibleRows) {
        addDemand(visibleRow.spans, SpanIntervalGetter{rows}, 1);
        addDemand(visibleRow.displaced, EventIntervalGetter{rows.getTrace()}, 0.25);
        // A dot takes as long to paint as several boxes.
        const bool isOnSpans = !rows.getSpans(visibleRow.row).empty();
        if (!isOnSpans || visibleRow.getHeight() >= minTextHeight) {
            addDemand(visibleRow.instants, EventIntervalGetter{rows.getTrace()}, isOnSpans ? 0.5 : 1.5);
        }
    }
    for (const VisibleTrack& visibleTrack : plan.visibleTracks) {
        addDemand(visibleTrack.bands, getBandInterval, 1);
    }
    const double budget = transform.getPlotArea().getWidth() * transform.getPlotArea().getHeight() / areaPerMark;
    const auto estimateMarkCount = [&](double cellWidth) {
        double markCount = 0;
        for (const auto [itemCount, width] : demands) {
            markCount += std::min(itemCount, 1 + (width / cellWidth));
        }
        return markCount;
    };
    double cellWidth = plan.cellWidth;
    while (cellWidth < transform.getPlotArea().getWidth() && estimateMarkCount(cellWidth) > budget) {
        cellWidth = std::ceil(cellWidth * 1.25);
    }
    return cellWidth;
}

} // namespace

FramePlan buildFramePlan(const RowLayout& rows, const DurationIndex& durations, const TimelineTransform& transform) {
    FramePlan plan;
    plan.visibleRows = listVisibleRows(rows, durations, transform);
    for (const VisibleRow& visibleRow : plan.visibleRows) {
        const Track& track = rows.getTrack(visibleRow.row);
        if (plan.visibleTracks.empty() || plan.visibleTracks.back().track != &track) {
            plan.visibleTracks.push_back(
                {&track, std::min(visibleRow.top, transform.getSnappedRowTop(track.firstRow)), 0,
                 findVisibleItems(rows.getGroups().bands[track.id], transform, getBandInterval)});
        }
        plan.visibleTracks.back().bottom = std::max(visibleRow.bottom, transform.getSnappedRowTop(track.gapRow));
        if (visibleRow.row == track.firstRow) {
            plan.chartLayerCount += track.loadChart ? track.loadChart->getLayers().size() : 0;
            plan.chartLayerCount += track.counterPyramid ? 2 : 0;
        }
    }
    plan.cellWidth = computeCellWidth(plan, rows, transform);
    return plan;
}

} // namespace orrery::timeline
