#include "timeline_transform.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::timeline {
namespace {

/// Padding for the dots and labels at the first and last time.
constexpr double timeMargin = 10;
constexpr double pixelsPerCharacter = 6.2;
constexpr double maxPixelsPerTimeUnit = 400;
/// Above this zoom, double precision cannot resolve single pixels.
constexpr double maxTimelineZoom = 1e12;

/// The row scale is the height of a major row in pixels, up to the point where limitSpanHeight() slows its growth.
constexpr double minRowScale = 2;
constexpr double legibleRowScale = 15;
constexpr double defaultRowScale = 18;
constexpr double maxRowScale = 200;
constexpr double headerRowHeight = 22;
constexpr double minCounterRowHeight = 32;

/// A lower viewport, such as a minimap's, shows all rows however thin they get.
constexpr double minScrollingHeight = 160;
constexpr double maxFixedFraction = 0.7;
/// Camera::y is 1 + track + n / (n + `anchorRowScale`) at n rows below the top of a track.
constexpr double anchorRowScale = 64;

double limitSpanHeight(double height) {
    return std::min(height, 22 + (height / 10));
}

} // namespace

TimelineTransform::TimelineTransform(const RowLayout& rows, const FrameParams& frame)
    : rows_(rows), viewport_(frame.viewport), plotArea_(frame.viewport), camera_(frame.camera),
      origin_(rows.getTimeRange().first),
      duration_(std::max(1.0, computeElapsed(rows.getTimeRange().first, rows.getTimeRange().last))) {
    const double nameColumnWidth =
        sideMargin + 14 + (pixelsPerCharacter * static_cast<double>(rows.getMaxCaptionLength()));
    const double headerHeight = axisHeight + (groupRowHeight * static_cast<double>(rows.getGroups().rows.size())) + 4;
    plotArea_.left = std::round(plotArea_.left + std::min(nameColumnWidth, 0.2 * plotArea_.getWidth()));
    plotArea_.right = std::round(plotArea_.right - (sideMargin / 2));
    rowsTop_ = plotArea_.top = std::round(plotArea_.top + std::min(headerHeight, 0.5 * plotArea_.getHeight()));

    left_ = plotArea_.left + timeMargin;
    width_ = std::max(1.0, plotArea_.getWidth() - (2 * timeMargin));
    camera_.zoom =
        std::clamp(camera_.zoom, 1.0, std::clamp(duration_ * maxPixelsPerTimeUnit / width_, 4.0, maxTimelineZoom));
    camera_.x = std::clamp(camera_.x, 0.0, 1 - (1 / camera_.zoom));
    leftTimeOffset_ = camera_.x * duration_;
    pixelsPerTimeUnit_ = width_ * camera_.zoom / duration_;

    const bool canScroll = viewport_.getHeight() >= minScrollingHeight;
    plotArea_.bottom -= canScroll && !rows.getHiddenTrackSummary().empty() ? footerHeight : 0;
    initializeRowHeights();
    const double contentHeight = getRowOffset(rows.size());
    const bool overflows = contentHeight > plotArea_.getHeight() + 1;
    if (overflows && canScroll) {
        initializeScrolling();
    } else if (overflows) {
        std::ranges::for_each(rowHeights_, [&](double& height) { height *= plotArea_.getHeight() / contentHeight; });
    }
}

void TimelineTransform::initializeRowHeights() {
    const TrackTree& tree = rows_.getTrackTree();
    const double fitScale = computeFitScale(camera_.zoom);
    double baseScale = defaultRowScale;
    if (tree.isOverview()) {
        baseScale = std::max(fitScale, std::min(legibleRowScale, computeFitScale(1) * camera_.zoom));
    } else if (!tree.hasHierarchy() && !tree.isLarge() && fitScale >= legibleRowScale) {
        // Elsewhere collapsing is common, and must not resize the other rows.
        baseScale = fitScale;
    }
    const double minScale = tree.isOverview() ? fitScale : std::clamp(fitScale, minRowScale, baseScale);
    const double scale = std::clamp(baseScale * std::exp2(camera_.stretch), minScale, maxRowScale);
    camera_.stretch = std::log2(scale / baseScale);
    rowHeights_ = computeRowHeights(scale, camera_.zoom);
}

void TimelineTransform::initializeScrolling() {
    plotArea_.bottom = viewport_.bottom - footerHeight;
    maxScrollY_ = getRowOffset(rows_.size()) - plotArea_.getHeight();
    if (const double height = getRowOffset(rows_.getPinnedRowCount());
        height <= maxFixedFraction * plotArea_.getHeight()) {
        fixedRowCount_ = rows_.getPinnedRowCount();
        plotArea_.top += height;
    }
    scrollY_ = std::clamp(decodeScrollPosition(camera_.y), 0.0, maxScrollY_);
}

/// Returns the heights by RowKind. In the overview, minor rows grow with `zoom`, since their spans become wide enough
/// for labels.
TimelineTransform::RowHeights TimelineTransform::computeRowHeights(double scale, double zoom) const {
    const bool isOverview = rows_.getTrackTree().isOverview();
    const double minorFactor = isOverview ? std::min(1.0, 0.24 * std::sqrt(zoom)) : 1;
    return {isOverview ? 0.3 * scale : std::floor(0.3 * scale),
            0,
            scale / 6,
            limitSpanHeight(minorFactor * scale),
            limitSpanHeight(scale),
            scale,
            5 * scale,
            headerRowHeight,
            std::max(minCounterRowHeight, 1.5 * scale)};
}

double TimelineTransform::computeHeightAbove(RowId row, const RowHeights& heights) const {
    double totalHeight = 0;
    for (std::size_t kind = 0; kind < rowKindCount; ++kind) {
        totalHeight += heights[kind] * rows_[row].countsAbove[kind];
    }
    return totalHeight;
}

/// Returns the largest row scale at which all rows fit, by bisection on a logarithmic scale.
double TimelineTransform::computeFitScale(double zoom) const {
    double lowerBound = 1e-9;
    double upperBound = maxRowScale;
    for (int iteration = 0; iteration < 40; ++iteration) {
        const double scale = std::sqrt(lowerBound * upperBound);
        (computeHeightAbove(rows_.size(), computeRowHeights(scale, zoom)) <= plotArea_.getHeight() ? lowerBound
                                                                                                   : upperBound) =
            scale;
    }
    return lowerBound;
}

/// Returns the scroll offset in pixels. A track that no longer scrolls is replaced by its collapsed ancestor, or else
/// by the next track that does.
double TimelineTransform::decodeScrollPosition(double position) const {
    if (std::isnan(position) || position < 1 || position >= 1.0 + countTracks(rows_.getTrace())) {
        return 0;
    }
    const auto anchor = static_cast<TrackId>(position - 1);
    const TrackTree& tree = rows_.getTrackTree();
    for (const TrackId candidate : tree.getPreOrder().subspan(tree[anchor].index)) {
        const TrackId owner = tree[candidate].owner;
        const RowId firstRow = owner == noTrack ? noRow : rows_.getTrackById(owner).firstRow;
        if (firstRow == noRow || isFixed(firstRow)) {
            continue;
        }
        const double fraction = owner == anchor ? position - std::floor(position) : 0;
        double rowCount = anchorRowScale * fraction / (1 - fraction);
        rowCount = rowCount < rows_.getTrackById(owner).gapRow + 1 - firstRow ? rowCount : 0;
        const RowId row = firstRow + static_cast<RowId>(rowCount);
        return std::lerp(getRowOffset(row), getRowOffset(row + 1), rowCount - std::floor(rowCount)) -
               getRowOffset(fixedRowCount_);
    }
    return maxScrollY_;
}

double TimelineTransform::encodeScrollPosition() const {
    const RowId row = findRowAt(plotArea_.top);
    if (scrollY_ < 1e-3 || row == rows_.size()) {
        return 0;
    }
    const Track& track = rows_.getTrack(row);
    // Below 1, so that rounding cannot move the anchor past the end of its track.
    const double rowFraction =
        std::clamp((plotArea_.top - getRowTop(row)) / (getRowTop(row + 1) - getRowTop(row)), 0.0, 0.999);
    const double rowCount = (row - track.firstRow) + rowFraction;
    return 1.0 + track.id + (rowCount / (rowCount + anchorRowScale));
}

TimelineTransform TimelineTransform::getPinnedSection() const {
    TimelineTransform section = *this;
    section.plotArea_.bottom = plotArea_.top;
    section.plotArea_.top = rowsTop_;
    section.scrollY_ = 0;
    return section;
}

std::optional<ScrollRange> TimelineTransform::getScrollRange() const {
    if (maxScrollY_ == 0) {
        return {};
    }
    return ScrollRange{scrollY_, plotArea_.getHeight(), plotArea_.getHeight() + maxScrollY_};
}

Time TimelineTransform::xToTime(double x) const {
    const double offset = std::max(0.0, xToTimeOffset(x));
    if (offset >= computeElapsed(origin_, rows_.getTimeRange().last)) {
        return rows_.getTimeRange().last;
    }
    return static_cast<Time>(static_cast<std::uint64_t>(origin_) + static_cast<std::uint64_t>(offset));
}

double TimelineTransform::getSnappedRowTop(RowId row) const {
    return std::clamp(std::round(getRowTop(row)), plotArea_.top, plotArea_.bottom);
}

Rect TimelineTransform::computeBox(TimeSpan interval, double top, double bottom, double padding) const {
    const auto snapToPixel = [&](double position) {
        return std::clamp(std::round(position), plotArea_.left, plotArea_.right);
    };
    const double left = snapToPixel(timeToX(interval.first) - padding);
    return {left, top, std::max(left + 1, snapToPixel(timeToX(interval.last) + padding)), bottom};
}

RowId TimelineTransform::findRowAt(double y) const {
    const Row* const first = &rows_[0];
    const Row* const found = std::partition_point(first, first + rows_.size(), [&](const Row& row) {
        return getRowTop(static_cast<RowId>(&row - first) + 1) <= y;
    });
    return static_cast<RowId>(found - first);
}

RowId TimelineTransform::findVisibleRowAt(double y) const {
    const RowId row = findRowAt(y < plotArea_.top ? y - scrollY_ : y);
    return y >= rowsTop_ && y < plotArea_.bottom && row < rows_.size() ? row : noRow;
}

Camera TimelineTransform::zoomCamera(Point pointer, double factor) const {
    Camera camera = camera_;
    if (pointer.x < plotArea_.left) {
        camera.stretch += std::log2(factor);
    } else {
        camera.zoom *= factor;
    }
    const TimelineTransform updated = withCamera(camera);
    const double shiftX = (xToTimeOffset(pointer.x) - updated.xToTimeOffset(pointer.x)) * updated.pixelsPerTimeUnit_;
    const RowId row = findVisibleRowAt(pointer.y);
    if (row == noRow || isFixed(row)) {
        return updated.panCamera({-shiftX, 0});
    }
    const double rowFraction = (pointer.y - getRowTop(row)) / (getRowTop(row + 1) - getRowTop(row));
    return updated.panCamera(
        {-shiftX, pointer.y - std::lerp(updated.getRowTop(row), updated.getRowTop(row + 1), rowFraction)});
}

Camera TimelineTransform::panCamera(Point delta) const {
    TimelineTransform scrolled = *this;
    scrolled.scrollY_ = std::clamp(scrollY_ - delta.y, 0.0, maxScrollY_);
    Camera camera = camera_;
    camera.x = std::clamp(camera.x - (delta.x / (width_ * camera.zoom)), 0.0, 1 - (1 / camera.zoom));
    camera.y = scrolled.encodeScrollPosition();
    return camera;
}

Camera TimelineTransform::fitCamera(TimeSpan interval, RowId row) const {
    const bool isOverview = rows_.getTrackTree().isOverview();
    Camera camera = camera_;
    camera.zoom = 0.9 * duration_ / std::max(1.0, computeElapsed(interval.first, interval.last));
    if (row != noRow) {
        // The row must be legible regardless of the span's duration.
        camera.stretch = isOverview ? 0 : std::max(0.0, camera.stretch);
        const double majorRowHeight = withCamera(camera).rowHeights_[static_cast<std::size_t>(RowKind::Major)];
        camera.stretch += isOverview ? std::max(0.0, std::log2(legibleRowScale / majorRowHeight)) : 0;
    }
    const TimelineTransform updated = withCamera(camera);
    const Rect& area = updated.plotArea_;
    const double shiftX = area.getCenter().x - ((updated.timeToX(interval.first) + updated.timeToX(interval.last)) / 2);
    if (row == noRow || updated.isFixed(row)) {
        return updated.panCamera({shiftX, 0});
    }
    // The lowest quarter of the plot would leave no room for the span's descendants.
    const double rowOffset = updated.getRowTop(row) - area.top;
    const bool staysInView = !isOverview && rowOffset >= 0 && rowOffset <= 0.75 * area.getHeight();
    return updated.panCamera({shiftX, staysInView ? 0 : (area.getHeight() / 4) - rowOffset});
}

} // namespace orrery::timeline
