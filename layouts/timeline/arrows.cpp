#include "arrows.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery::timeline {
namespace {

constexpr double areaPerArrow = 1800;
/// The offset of the arrow tip for a message that was never received.
constexpr Point unreceivedArrowOffset{22, -11};
constexpr double dotRadius = 4.5;
/// With more messages than this, MessageFilter::Automatic means Selection.
constexpr std::size_t maxSparseMessageCount = 2500;

/// Returns the range of interpolation fractions for which the segment from `from` to `to` is inside `box`.
std::pair<double, double> clipSegment(Point from, Point to, const Rect& box) {
    std::pair range(0.0, 1.0);
    const auto clipAxis = [&](double start, double end, double minimum, double maximum) {
        if (start == end) {
            range.second = start < minimum || start > maximum ? -1 : range.second;
            return;
        }
        const auto [entryFraction, exitFraction] =
            std::minmax({(minimum - start) / (end - start), (maximum - start) / (end - start)});
        range = {std::max(range.first, entryFraction), std::min(range.second, exitFraction)};
    };
    clipAxis(from.x, to.x, box.left, box.right);
    clipAxis(from.y, to.y, box.top, box.bottom);
    return range;
}

/// A row that is scrolled under the pinned rows counts as being at their lower edge, if `isFixedArrow`.
double getEndpointY(const TimelineTransform& transform, RowId row, bool isFixedArrow) {
    const double y = transform.getRowCenter(row);
    return isFixedArrow && !transform.isFixed(row) ? std::max(y, transform.getPlotArea().top) : y;
}

/// The tip stops before an event dot, which would cover the arrowhead.
Point stopBeforeDot(Point from, Point to) {
    const double distance = getLength(to - from);
    return distance > 6 * dotRadius ? interpolatePoint(to, from, dotRadius / distance) : to;
}

double computeMessageProgress(const Transfer& transfer, const FrameParams& frame) {
    const auto [earlier, later] = std::minmax(transfer.sendTime, transfer.receiveTime);
    if (frame.time >= later) {
        return 1;
    }
    return frame.time < earlier ? 0
                                : (computeElapsed(earlier, frame.time) + frame.phase) / computeElapsed(earlier, later);
}

void addArrow(Scene& scene, const RowLayout& rows, const Transfer& transfer, const TimelineTransform& transform,
              const FrameParams& frame) {
    const RowId fromRow = rows.findRow(transfer.from);
    const RowId toRow = transfer.to == noEvent ? fromRow : rows.findRow(transfer.to);
    const bool isFixedArrow = transform.isFixed(fromRow) || transform.isFixed(toRow);
    const Point from{transform.timeToX(transfer.sendTime), getEndpointY(transform, fromRow, isFixedArrow)};
    Point to{transform.timeToX(transfer.receiveTime), getEndpointY(transform, toRow, isFixedArrow)};
    if (transfer.to == noEvent) {
        to = from + unreceivedArrowOffset;
    } else if (rows.getSpans(toRow).empty()) {
        to = stopBeforeDot(from, to);
    }
    // Extend the clip rectangle at the right and bottom, so that clipped arrowheads fall outside the image.
    const Rect& plotArea = transform.getPlotArea();
    const Rect clipRect{plotArea.left, isFixedArrow ? transform.getRowsTop() : plotArea.top, frame.viewport.right + 20,
                        frame.viewport.bottom + 20};
    const auto [entryFraction, exitFraction] = clipSegment(from, to, clipRect);
    const double progress = computeMessageProgress(transfer, frame);
    if (entryFraction >= exitFraction || progress <= entryFraction) {
        return;
    }
    const Point first = interpolatePoint(from, to, entryFraction);
    const Point last = interpolatePoint(from, to, exitFraction);
    // A message within one row is drawn as an arc.
    const Path path = from.y == to.y
                          ? addArc(scene, first, last, clipRect, 12 / std::max(40.0, getLength(last - first)))
                          : scene.addPath({first, last});
    scene.arrows.push_back({.path = path,
                            .kind = transfer.getKind(),
                            .progress = std::min(1.0, (progress - entryFraction) / (exitFraction - entryFraction)),
                            .from = transfer.from});
}

struct ArrowSample {
    MessageIntervalIndex::Sample messages;
    /// Follows "messages" in the caption; empty if they are sampled from all.
    std::string qualifier{};
};

/// Messages within a lane are included only if they all fit as well.
ArrowSample sampleVisibleMessages(const RowLayout& rows, const MessageIndexes& indexes,
                                  const TimelineTransform& transform, MessageFilter filter, std::size_t maxCount) {
    const RowId firstRow = transform.findRowAt(transform.getPlotArea().top);
    const RowId lastRow = transform.findRowAt(transform.getPlotArea().bottom);
    const auto isInView = [&](EventId endpoint) {
        const RowId row = endpoint == noEvent ? noRow : rows.findRow(endpoint);
        return transform.isFixed(row) || (firstRow <= row && row <= lastRow);
    };
    const auto isDrawn = [&](const Transfer& transfer) {
        const bool isExcluded =
            filter == MessageFilter::BetweenLanes &&
            (transfer.to == noEvent || rows.findTrack(transfer.from) == rows.findTrack(transfer.to));
        return !isExcluded && (isInView(transfer.from) || isInView(transfer.to));
    };
    const TimeSpan range = transform.getVisibleInterval();
    MessageIntervalIndex::Sample sample = indexes.getPriorityMessages().queryRange(range, maxCount, isDrawn);
    if (filter == MessageFilter::BetweenLanes) {
        return {std::move(sample), " between lanes"};
    }
    const MessageIntervalIndex::Sample intraLaneSample = indexes.getIntraLaneMessages().queryRange(
        range, maxCount - std::min(maxCount, sample.transfers.size()), isDrawn);
    if (intraLaneSample.stride > 1 && !sample.transfers.empty()) {
        return {std::move(sample), " between lanes"};
    }
    sample.transfers.insert(sample.transfers.end(), intraLaneSample.transfers.begin(), intraLaneSample.transfers.end());
    sample.stride = std::max(sample.stride, intraLaneSample.stride);
    return {std::move(sample)};
}

} // namespace

void addArrows(Scene& scene, const RowLayout& rows, const MessageIndexes& messages, const TimelineTransform& transform,
               const FrameParams& frame) {
    if (frame.messageFilter == MessageFilter::None || messages.getMessageCount() == 0) {
        return;
    }
    const Rect& plotArea = transform.getPlotArea();
    const auto maxArrowCount =
        static_cast<std::size_t>(plotArea.getWidth() * (plotArea.bottom - transform.getRowsTop()) / areaPerArrow);
    const bool showsSelection =
        frame.messageFilter == MessageFilter::Selection ||
        (frame.messageFilter == MessageFilter::Automatic && messages.getMessageCount() > maxSparseMessageCount);
    const auto [sample, qualifier] =
        showsSelection ? ArrowSample{messages.querySelection(frame, maxArrowCount), " of the selection"}
                       : sampleVisibleMessages(rows, messages, transform, frame.messageFilter, maxArrowCount);
    for (const Transfer& transfer : sample.transfers) {
        addArrow(scene, rows, transfer, transform, frame);
    }
    if (sample.stride > 1 || !qualifier.empty()) {
        scene.guides.push_back(
            {.text = "Arrows: " + (sample.stride > 1 ? "1 in " + formatCount(sample.stride) : "the") + " messages" +
                     qualifier,
             .textPosition = {plotArea.right - 2, frame.viewport.top + 7},
             .anchor = Guide::Anchor::Right});
    }
}

} // namespace orrery::timeline
