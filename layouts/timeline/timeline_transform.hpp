#pragma once

#include "row_layout.hpp"

#include <orrery/plugin/layout.hpp>

#include <array>
#include <optional>

namespace orrery::timeline {

/// Maps times and rows to pixels for one frame. In the Camera, `zoom` scales the time axis, `x` is the fraction of the
/// time range scrolled off to the left, and `stretch` is the log2 of the row height factor. `y` is 0 at the top, and
/// otherwise encodes the first visible track, so that it keeps its meaning when other tracks appear or vanish.
class TimelineTransform {
public:
    static constexpr double sideMargin = 12;
    static constexpr double axisHeight = 36;
    static constexpr double groupRowHeight = 17;
    static constexpr double footerHeight = 18;

    TimelineTransform(const RowLayout& rows, const FrameParams& frame);

    [[nodiscard]] const Rect& getViewport() const { return viewport_; }
    /// Returns the area of the rows that scroll, without their names.
    [[nodiscard]] const Rect& getPlotArea() const { return plotArea_; }
    /// Returns the top of the pinned rows, which extend to the top of the plot area.
    [[nodiscard]] double getRowsTop() const { return rowsTop_; }
    /// Returns the lower edge of the last visible row.
    [[nodiscard]] double getRowsBottom() const { return getSnappedRowTop(rows_.size()); }
    /// Returns a transform whose plot area is that of the pinned rows. Its camera functions are meaningless.
    [[nodiscard]] TimelineTransform getPinnedSection() const;
    /// Returns this transform or getPinnedSection(), whichever positions `row`.
    [[nodiscard]] TimelineTransform getSection(RowId row) const { return isFixed(row) ? getPinnedSection() : *this; }
    /// Returns whether `row` does not scroll. Pinned rows do scroll if they would leave too little room for the rest.
    [[nodiscard]] bool isFixed(RowId row) const { return row < fixedRowCount_; }

    [[nodiscard]] bool isAtOrigin() const { return camera_.zoom == 1 && scrollY_ == 0; }
    [[nodiscard]] std::optional<ScrollRange> getScrollRange() const;

    [[nodiscard]] double timeToX(Time time) const {
        const double offset = computeElapsed(origin_, time) - computeElapsed(time, origin_);
        return left_ + ((offset - leftTimeOffset_) * pixelsPerTimeUnit_);
    }
    /// Returns the time at `x`, relative to the start of RowLayout::getTimeRange().
    [[nodiscard]] double xToTimeOffset(double x) const { return leftTimeOffset_ + ((x - left_) / pixelsPerTimeUnit_); }
    /// Returns the time at `x`, rounded down and clamped to RowLayout::getTimeRange().
    [[nodiscard]] Time xToTime(double x) const;
    /// Returns the integer times in view, extended by one on each side if possible.
    [[nodiscard]] TimeSpan getVisibleInterval() const {
        return {xToTime(plotArea_.left), xToTime(plotArea_.right + pixelsPerTimeUnit_)};
    }
    [[nodiscard]] double getPixelsPerTimeUnit() const { return pixelsPerTimeUnit_; }

    [[nodiscard]] double getRowTop(RowId row) const { return rowsTop_ - scrollY_ + getRowOffset(row); }
    /// Also valid for a fixed row.
    [[nodiscard]] double getRowCenter(RowId row) const {
        return ((getRowTop(row) + getRowTop(row + 1)) / 2) + (isFixed(row) ? scrollY_ : 0);
    }
    /// This and computeBox() snap to pixels and clip to the plot area. A box is at least one pixel wide.
    [[nodiscard]] double getSnappedRowTop(RowId row) const;
    [[nodiscard]] Rect computeBox(TimeSpan interval, double top = 0, double bottom = 0, double padding = 0) const;
    /// Returns the first row that extends below `y`, or RowLayout::size().
    [[nodiscard]] RowId findRowAt(double y) const;
    /// Returns the fixed or scrolling row that is drawn at `y`, or noRow.
    [[nodiscard]] RowId findVisibleRowAt(double y) const;

    /// Zooms only the rows if `pointer` is over the lane names. Otherwise zooms time and, in the overview, the rows
    /// until they are legible.
    [[nodiscard]] Camera zoomCamera(Point pointer, double factor) const;
    [[nodiscard]] Camera panCamera(Point delta) const;
    /// Keeps the vertical position if `row` is noRow.
    [[nodiscard]] Camera fitCamera(TimeSpan interval, RowId row) const;

private:
    using RowHeights = std::array<double, rowKindCount>;

    void initializeRowHeights();
    void initializeScrolling();
    [[nodiscard]] RowHeights computeRowHeights(double scale, double zoom) const;
    [[nodiscard]] double computeHeightAbove(RowId row, const RowHeights& heights) const;
    [[nodiscard]] double getRowOffset(RowId row) const { return computeHeightAbove(row, rowHeights_); }
    [[nodiscard]] double computeFitScale(double zoom) const;
    [[nodiscard]] double decodeScrollPosition(double position) const;
    [[nodiscard]] double encodeScrollPosition() const;
    [[nodiscard]] TimelineTransform withCamera(const Camera& camera) const { return {rows_, {viewport_, camera}}; }

    const RowLayout& rows_;
    Rect viewport_;
    Rect plotArea_;
    /// The frame's camera, clamped to its valid range except for `y`.
    Camera camera_;
    Time origin_;
    double duration_;
    /// The left edge and width in pixels of the full time range at zoom 1.
    double left_ = 0;
    double width_ = 1;
    double leftTimeOffset_ = 0;
    double pixelsPerTimeUnit_ = 1;
    RowHeights rowHeights_{};
    double rowsTop_ = 0;
    RowId fixedRowCount_ = 0;
    double scrollY_ = 0;
    double maxScrollY_ = 0;
};

} // namespace orrery::timeline
