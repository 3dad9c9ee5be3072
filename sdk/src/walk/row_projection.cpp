#include "projection_support.hpp"

#include <orrery/walk/lens.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// In pixels, as are the following.
constexpr double minScrollingRowHeight = 16;
/// A lower viewport is a thumbnail, such as the minimap, and shows all levels.
constexpr double minScrollingViewportHeight = 160;
/// The space for a notice between the last row that fits and the margin.
constexpr double noticeHeight = 18;
/// How many rows of ancestors stay in view when scrolling to a node.
constexpr double contextRowCount = 2;

Rect computeContentArea(const Rect& viewport, const RowOptions& options) {
    Rect area = viewport.inflate(-viewportMargin);
    area.left += std::min(options.gutter, viewport.getWidth() / 4);
    return area;
}

/// A Camera in pixel units. Camera::x and y are the tree point at the corner where the root's row starts; zoom scales
/// the breadth, and 1 + stretch scales the depth.
struct RowCamera {
    RowCamera(const FrameParams& frame, const DepthScale& depthScale, const RowOptions& options, bool canScroll)
        : area(computeContentArea(frame.viewport, options)), origin{frame.camera.x, frame.camera.y},
          baseWidth(std::max(1.0, area.getWidth())),
          baseHeight(std::clamp(options.widestGap / depthScale.getGapAfter(0), 1.0, std::max(1.0, area.getHeight()))),
          pixelsPerBreadth(baseWidth * frame.camera.zoom), pixelsPerDepth(baseHeight * (1 + frame.camera.stretch)),
          pageHeight(area.getHeight()), isFlipped(options.rootAtBottom),
          hasFixedRows(canScroll && frame.viewport.getHeight() >= minScrollingViewportHeight) {
        if (hasFixedRows) {
            pixelsPerDepth = baseHeight = std::max(baseHeight, minScrollingRowHeight / depthScale.getGapAfter(0));
            pageHeight -= baseHeight > pageHeight ? noticeHeight : 0;
            origin.depth = clampScrollDepth(origin.depth);
        }
    }

    /// With fixed rows: returns `depth` limited to the range of `origin.depth`.
    [[nodiscard]] double clampScrollDepth(double depth) const {
        return std::clamp(depth, 0.0, std::max(0.0, 1 - (pageHeight / pixelsPerDepth)));
    }

    [[nodiscard]] Point toPixel(TreePoint treePoint) const {
        const double depthPixels = (treePoint.depth - origin.depth) * pixelsPerDepth;
        return {area.left + ((treePoint.breadth - origin.breadth) * pixelsPerBreadth),
                isFlipped ? area.bottom - depthPixels : area.top + depthPixels};
    }
    [[nodiscard]] TreePoint toTreePoint(Point pixel) const {
        const double depthPixels = isFlipped ? area.bottom - pixel.y : pixel.y - area.top;
        return {origin.breadth + ((pixel.x - area.left) / pixelsPerBreadth),
                origin.depth + (depthPixels / pixelsPerDepth)};
    }
    /// Returns the camera that maps `treePoint` to `pixel`, clamped to the bounds of the tree.
    [[nodiscard]] Camera anchorCamera(TreePoint treePoint, Point pixel) const {
        const TreePoint current = toTreePoint(pixel);
        const auto clampShift = [](double start, double shift, double visibleFraction) {
            // The slack lets a zoom near an edge keep its anchor fixed.
            const double slack = std::min(visibleFraction, std::max(0.0, 1 - visibleFraction)) * 0.9;
            return std::clamp(start + shift, -slack, std::max(0.0, 1 - visibleFraction) + slack);
        };
        const double depthShift = treePoint.depth - current.depth;
        return {clampShift(origin.breadth, treePoint.breadth - current.breadth, baseWidth / pixelsPerBreadth),
                hasFixedRows ? clampScrollDepth(origin.depth + depthShift)
                             : clampShift(origin.depth, depthShift, pageHeight / pixelsPerDepth),
                pixelsPerBreadth / baseWidth, (pixelsPerDepth / baseHeight) - 1};
    }

    Rect area;
    TreePoint origin;
    double baseWidth;
    double baseHeight;
    double pixelsPerBreadth;
    double pixelsPerDepth;
    /// The part of the height of `area` that holds rows.
    double pageHeight;
    bool isFlipped;
    /// Whether the rows keep a height that suits text, at any zoom.
    bool hasFixedRows;
};

class RowViewTransform final : public ViewTransform {
public:
    RowViewTransform(const RowCamera& camera, const Rect& viewport, const DepthScale& depthScale) : camera_(camera) {
        const Rect bounds = viewport.inflate(viewportMargin);
        const TreePoint first = camera.toTreePoint({bounds.left, bounds.top});
        const TreePoint last = camera.toTreePoint({bounds.right, bounds.bottom});
        region_ = {.sectors = {{first.breadth, last.breadth}},
                   .minDepth = std::min(first.depth, last.depth),
                   .maxDepth = std::max(first.depth, last.depth),
                   .pixelsPerDepth = camera.pixelsPerDepth,
                   .levelLabelBreadth = camera.origin.breadth};
        if (camera.hasFixedRows) {
            // Half a pixel absorbs rounding errors.
            region_.cutLevel =
                depthScale.findLevel(camera.origin.depth + ((camera.pageHeight + 0.5) / camera.pixelsPerDepth));
            region_.noticePosition = {viewport.getCenter().x, camera.isFlipped ? camera.area.top : camera.area.bottom};
        }
    }

    [[nodiscard]] const VisibleRegion& getVisibleRegion() const override { return region_; }
    [[nodiscard]] Point toPixel(TreePoint treePoint) const override { return camera_.toPixel(treePoint); }
    [[nodiscard]] double getPixelsPerBreadth(Sector /*sector*/, double /*depth*/) const override {
        return camera_.pixelsPerBreadth;
    }
    [[nodiscard]] int getSegmentCount(Sector /*sector*/, double /*depth*/) const override { return 1; }

private:
    RowCamera camera_;
    VisibleRegion region_;
};

class RowProjection final : public Projection {
public:
    RowProjection(RowOptions options, bool canScroll) : options_(options), canScroll_(canScroll) {}

    [[nodiscard]] std::unique_ptr<ViewTransform> makeViewTransform(const FrameParams& frame,
                                                                   const DepthScale& depthScale) const override {
        return std::make_unique<RowViewTransform>(RowCamera(frame, depthScale, options_, canScroll_), frame.viewport,
                                                  depthScale);
    }

    [[nodiscard]] Camera zoomCamera(const FrameParams& frame, const DepthScale& depthScale, Point pointer,
                                    double factor) const override {
        RowCamera camera(frame, depthScale, options_, canScroll_);
        const TreePoint treePoint = camera.toTreePoint(pointer);
        const double zoom = std::clamp(frame.camera.zoom * factor, 1.0, maxZoom);
        camera.pixelsPerBreadth = camera.baseWidth * zoom;
        if (!camera.hasFixedRows) {
            const double preferredScale =
                std::min(camera.pixelsPerDepth * factor, options_.preferredGap / getGapAt(depthScale, treePoint.depth));
            camera.pixelsPerDepth = std::min(std::max(camera.pixelsPerDepth, preferredScale), camera.baseHeight * zoom);
        }
        return camera.anchorCamera(treePoint, pointer);
    }

    [[nodiscard]] Camera panCamera(const FrameParams& frame, const DepthScale& depthScale, Point from,
                                   Point to) const override {
        const RowCamera camera(frame, depthScale, options_, canScroll_);
        return camera.anchorCamera(camera.toTreePoint(from), to);
    }

    [[nodiscard]] Camera fitCamera(const FrameParams& frame, const DepthScale& depthScale, const TreeRect& rect,
                                   double fraction) const override {
        RowCamera camera(frame, depthScale, options_, canScroll_);
        const double gap = getGapAt(depthScale, rect.minDepth);
        camera.pixelsPerBreadth = camera.baseWidth * std::clamp(fraction / rect.sector.getWidth(), 1.0, maxZoom);
        if (camera.hasFixedRows) {
            // Scrolls as little as shows the whole subtree, but never past its top row.
            const double firstDepth = std::min(rect.maxDepth - (camera.pageHeight / camera.pixelsPerDepth),
                                               rect.minDepth - (contextRowCount * gap));
            return camera.anchorCamera({rect.sector.getCenter(), firstDepth},
                                       {camera.area.getCenter().x, camera.toPixel(camera.origin).y});
        }
        const double availableHeight = 0.8 * camera.area.getHeight();
        const double fitScale = availableHeight / std::max(rect.maxDepth - rect.minDepth, gap);
        camera.pixelsPerDepth = std::max(
            camera.baseHeight, std::clamp(fitScale, options_.preferredGap / 2 / gap, options_.preferredGap / gap));
        const double maxDepth = std::min(rect.maxDepth, rect.minDepth + (availableHeight / camera.pixelsPerDepth));
        return camera.anchorCamera({rect.sector.getCenter(), (rect.minDepth + maxDepth) / 2}, camera.area.getCenter());
    }

    [[nodiscard]] std::unique_ptr<Projection> makeScrollingVariant() const override {
        return options_.fitsAllLevels ? nullptr : std::make_unique<RowProjection>(options_, true);
    }

    [[nodiscard]] std::optional<ScrollRange> getScrollRange(const FrameParams& frame,
                                                            const DepthScale& depthScale) const override {
        const RowCamera camera(frame, depthScale, options_, canScroll_);
        const double maxDepth = camera.clampScrollDepth(1);
        if (!camera.hasFixedRows || maxDepth == 0) {
            return {};
        }
        const double topDepth = camera.isFlipped ? maxDepth - camera.origin.depth : camera.origin.depth;
        return ScrollRange{topDepth * camera.pixelsPerDepth, camera.pageHeight, camera.pixelsPerDepth};
    }

private:
    RowOptions options_;
    bool canScroll_;
};

} // namespace

std::unique_ptr<Projection> rowProjection(RowOptions options) {
    return std::make_unique<RowProjection>(options, false);
}

} // namespace orrery
