#include "range_selection.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/lane_queries.hpp>

#include <cmath>

namespace orrery::timeline {
namespace {

constexpr double snapDistance = 5;
constexpr double rulerSelectionHeight = 18;

/// A span's start or end. Of several near the pointer, the greatest wins.
struct SnapCandidate {
    bool isUnderPointer = false;
    double spanDuration = -1;
    Time time = never;

    auto operator<=>(const SnapCandidate&) const = default;
};

/// Considers only the spans that cross a border of the snapping window, as the ones within it are too narrow to see.
SnapCandidate findSnapCandidate(const RowLayout& rows, const TimelineTransform& transform, RowId row, double x) {
    const std::span spans = rows.getSpans(row);
    SnapCandidate best;
    for (const double borderX : {x - snapDistance, x + snapDistance}) {
        const auto span = std::ranges::partition_point(
            spans, [&](NodeId node) { return transform.timeToX(rows.getInterval(node).last) < borderX; });
        if (span == spans.end() || transform.timeToX(rows.getInterval(*span).first) > borderX) {
            continue;
        }
        const TimeSpan interval = rows.getInterval(*span);
        const Time edge = borderX < x ? interval.last : interval.first;
        if (std::abs(transform.timeToX(edge) - x) <= snapDistance) {
            best = std::max(best, {false, computeElapsed(interval.first, interval.last), edge});
        }
    }
    return best;
}

/// Returns the time of a span's edge near `point` in the rows drawn between `top` and `bottom`, or `never`.
Time findSnapTime(const RowLayout& rows, const TimelineTransform& transform, Point point, double top, double bottom) {
    const RowId pointerRow = transform.findVisibleRowAt(point.y);
    SnapCandidate best;
    RowId previousRow = noRow;
    for (int offset = 0; top + offset <= bottom; ++offset) {
        const RowId row = transform.findVisibleRowAt(top + offset);
        if (row != std::exchange(previousRow, row) && row != noRow) {
            SnapCandidate candidate = findSnapCandidate(rows, transform, row, point.x);
            candidate.isUnderPointer = row == pointerRow && candidate.time != never;
            best = std::max(best, candidate);
        }
    }
    return best.time;
}

/// Returns the nearest time, or one past the end for an `x` beyond it, so that a range includes the last event.
Time roundToTime(const RowLayout& rows, const TimelineTransform& transform, double x) {
    const Time last = rows.getTimeRange().last;
    return x > transform.timeToX(last) ? std::min(last, never - 1) + 1
                                       : transform.xToTime(x + (transform.getPixelsPerTimeUnit() / 2));
}

/// Returns Scope::lanes for the tracks that are drawn between `top` and `bottom`.
std::vector<bool> selectLanesBetween(const RowLayout& rows, const TimelineTransform& transform, double top,
                                     double bottom) {
    const RowId firstRow = transform.findVisibleRowAt(top);
    const RowId lastRow = transform.findVisibleRowAt(bottom);
    if (firstRow == noRow || lastRow == noRow) {
        return {};
    }
    const Trace& trace = rows.getTrace();
    const RowId firstScrollingRow = transform.findRowAt(transform.getPlotArea().top);
    const bool isSingleTrack = rows[firstRow].track == rows[lastRow].track;
    std::vector<bool> lanes(trace.lanes.size());
    // An expanded header or a counter does not select the lanes below it.
    std::vector<LaneId> unexpandedLanes;
    for (RowId row = firstRow; row <= lastRow; row = rows.getTrack(row).gapRow + 1) {
        const Track& track = rows.getTrack(row);
        const TrackState& state = rows.getTrackTree()[track.id];
        if (!transform.isFixed(row) && track.gapRow < firstScrollingRow) {
            continue;
        }
        if (track.lane == noLane) {
            return {};
        }
        if (track.counterPyramid || (state.isHeader && !state.isCollapsed && !isSingleTrack)) {
            unexpandedLanes.push_back(track.lane);
        } else {
            lanes[track.lane] = true;
        }
    }
    lanes = expandLaneSelection(trace, std::move(lanes));
    for (const LaneId lane : unexpandedLanes) {
        lanes[lane] = true;
    }
    return lanes;
}

/// Returns nullopt if the range of `scope` is out of view.
std::optional<Rect> computeSelectionBox(const RowLayout& rows, const TimelineTransform& transform, const Scope& scope) {
    const TimeSpan range = clampScopeRange(rows, scope);
    if (transform.timeToX(range.last) < transform.getPlotArea().left ||
        transform.timeToX(range.first) > transform.getPlotArea().right) {
        return {};
    }
    return transform.computeBox(range);
}

} // namespace

bool showsRecordedTime(const Trace& trace) {
    return !trace.logicalTime && trace.at.instants.data() == trace.time.instants.data() &&
           trace.at.starts.data() == trace.time.starts.data();
}

TimeSpan clampScopeRange(const RowLayout& rows, const Scope& scope) {
    const auto [first, last] = rows.getTimeRange();
    return {std::clamp(scope.from, first, last), std::clamp(scope.to, first, last)};
}

Scope selectDraggedScope(const RowLayout& rows, const TimelineTransform& transform, Point from, Point to) {
    const Rect& plotArea = transform.getPlotArea();
    const bool startsOnRuler = from.y < transform.getRowsTop();
    const double maxY = std::max(transform.getRowsTop(), transform.getRowsBottom() - 1);
    const double top = std::clamp(std::min(from.y, to.y), transform.getRowsTop(), maxY);
    const double bottom = startsOnRuler ? maxY : std::clamp(std::max(from.y, to.y), top, maxY);
    if (from.x > to.x) {
        std::swap(from, to);
    }
    const auto findTime = [&](Point point, bool snaps) {
        point.x = std::clamp(point.x, plotArea.left, std::max(plotArea.left, plotArea.right));
        const Time snapTime = snaps ? findSnapTime(rows, transform, point, top, bottom) : never;
        return snapTime != never ? snapTime : roundToTime(rows, transform, point.x);
    };
    Scope scope{findTime(from, true), findTime(to, true)};
    if (scope.from >= scope.to) {
        scope.from = std::min(findTime(from, false), never - 1);
        scope.to = std::max(findTime(to, false), scope.from + 1);
    }
    scope.lanes = startsOnRuler ? std::vector<bool>() : selectLanesBetween(rows, transform, top, bottom);
    return scope;
}

void addRulerSelection(Scene& scene, const RowLayout& rows, const TimelineTransform& transform, const Scope& scope) {
    const std::optional<Rect> box = computeSelectionBox(rows, transform, scope);
    if (!box) {
        return;
    }
    const double bottom = std::round(transform.getViewport().top + TimelineTransform::axisHeight) - 3;
    const TimeSpan range = clampScopeRange(rows, scope);
    const double duration = computeElapsed(range.first, range.last);
    scene.guides.push_back(
        {.kind = Guide::Kind::Selection,
         .path = addPolygon(scene, {box->left, bottom - rulerSelectionHeight, box->right, bottom}),
         .text = formatQuantity(duration, truncateText(rows.getTrace().timeUnit, 30), duration / 1000),
         .textPosition = {box->getCenter().x, bottom - (rulerSelectionHeight / 2)}});
}

void addLaneSelection(Scene& scene, const Section& section, const Scope& scope) {
    const std::optional<Rect> box = computeSelectionBox(section.rows, section.transform, scope);
    const std::vector<VisibleTrack>& tracks = section.plan.visibleTracks;
    const auto isSelected = [&](const VisibleTrack& visibleTrack) {
        return scope.containsLane(visibleTrack.track->lane);
    };
    for (auto first = std::ranges::find_if(tracks, isSelected); box && first != tracks.end();) {
        const auto last = std::find_if_not(first, tracks.end(), isSelected);
        scene.guides.push_back({.kind = Guide::Kind::Selection,
                                .path = addPolygon(scene, {box->left, first->top, box->right, (last - 1)->bottom})});
        first = std::find_if(last, tracks.end(), isSelected);
    }
}

} // namespace orrery::timeline
