#include "projection_support.hpp"

#include <orrery/walk/lens.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orrery {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;
constexpr double minZoom = 0.5;
/// The limit for filling the viewport with a small tree.
constexpr double maxBaseZoom = 2.5;
/// The space for labels on each side of a small tree: in pixels, and at most this fraction of the viewport.
constexpr Point labelMargin{130, 70};
constexpr double maxLabelMarginFraction = 0.1;

/// Returns the breadth coordinate of the direction `offset`, clockwise from the top.
double computeBreadth(Point offset) {
    const double turns = std::atan2(offset.x, -offset.y) / fullTurn;
    return turns < 0 ? turns + 1 : turns;
}

Point computeDirection(double breadth) {
    return {std::sin(breadth * fullTurn), -std::cos(breadth * fullTurn)};
}

/// Returns the pixels per unit of depth at which `content` fills `viewport`.
double computeFillingScale(const Rect& viewport, const Rect& content) {
    const auto computeAxisScale = [](double available, double margin, double extent) {
        return (available - (2 * std::min(margin, maxLabelMarginFraction * available))) / std::max(extent, 1e-9);
    };
    return std::min(computeAxisScale(viewport.getWidth(), labelMargin.x, content.getWidth()),
                    computeAxisScale(viewport.getHeight(), labelMargin.y, content.getHeight()));
}

/// A Camera in pixel units: depth d maps to the ring of radius holeRadius + scale * d.
struct RingCamera {
    /// The default camera shows `content`, in units of depth from the root, or else the whole disc.
    RingCamera(const FrameParams& frame, const std::optional<Rect>& content)
        : viewportCenter(frame.viewport.getCenter()),
          unitRadius(
              std::max(1.0, (std::min(frame.viewport.getWidth(), frame.viewport.getHeight()) / 2) - viewportMargin)),
          baseScale(content ? std::clamp(computeFillingScale(frame.viewport, *content), 1.0, maxBaseZoom * unitRadius)
                            : unitRadius),
          baseCenter(content ? viewportCenter - content->getCenter() * baseScale : viewportCenter),
          center(baseCenter + Point{frame.camera.x, frame.camera.y} * unitRadius), scale(baseScale * frame.camera.zoom),
          holeRadius(unitRadius * frame.camera.stretch) {}

    [[nodiscard]] double getRadius(double depth) const { return std::max(0.0, holeRadius + (scale * depth)); }
    [[nodiscard]] double getDepthAt(double radius) const { return (radius - holeRadius) / scale; }

    /// Clamps the offset so that the tree stays near the viewport.
    [[nodiscard]] Camera toCamera() const {
        Point offset = center - baseCenter;
        if (const double maxOffset = getRadius(1) + (2 * unitRadius); getLength(offset) > maxOffset) {
            offset = offset * (maxOffset / getLength(offset));
        }
        return {offset.x / unitRadius, offset.y / unitRadius, scale / baseScale, holeRadius / unitRadius};
    }

    Point viewportCenter;
    double unitRadius;
    /// `scale` and `center` for the default camera.
    double baseScale;
    Point baseCenter;
    Point center;
    double scale;
    double holeRadius;
};

class RingViewTransform final : public ViewTransform {
public:
    RingViewTransform(const RingCamera& camera, const Rect& viewport) : camera_(camera) {
        const Rect bounds = viewport.inflate(viewportMargin);
        const Point center = camera_.center;
        const Point nearest{std::clamp(center.x, bounds.left, bounds.right),
                            std::clamp(center.y, bounds.top, bounds.bottom)};
        const double centerBreadth = computeBreadth(camera_.viewportCenter - center);
        Sector relativeSector{0, 0};
        double maxDistance = 0;
        for (const Point corner : {Point{bounds.left, bounds.top}, Point{bounds.right, bounds.top},
                                   Point{bounds.left, bounds.bottom}, Point{bounds.right, bounds.bottom}}) {
            const double relativeBreadth = std::remainder(computeBreadth(corner - center) - centerBreadth, 1.0);
            relativeSector = {std::min(relativeSector.from, relativeBreadth),
                              std::max(relativeSector.to, relativeBreadth)};
            maxDistance = std::max(maxDistance, getLength(corner - center));
        }
        region_ = {.minDepth = camera_.getDepthAt(getLength(nearest - center)),
                   .maxDepth = camera_.getDepthAt(maxDistance),
                   .pixelsPerDepth = camera_.scale,
                   .rootDepth = camera_.getDepthAt(0),
                   .isRadial = true};
        if (!bounds.contains(center)) {
            region_.sectors = splitAtSeam({centerBreadth + relativeSector.from, centerBreadth + relativeSector.to});
            // Off center, to avoid the node of interest.
            region_.levelLabelBreadth = centerBreadth + (relativeSector.from / 3);
        }
    }

    [[nodiscard]] const VisibleRegion& getVisibleRegion() const override { return region_; }
    [[nodiscard]] Point toPixel(TreePoint treePoint) const override {
        return camera_.center + computeDirection(treePoint.breadth) * camera_.getRadius(treePoint.depth);
    }
    [[nodiscard]] double getPixelsPerBreadth(Sector /*sector*/, double depth) const override {
        return fullTurn * camera_.getRadius(depth);
    }
    [[nodiscard]] int getSegmentCount(Sector sector, double depth) const override {
        // Keeps each chord within 0.2 pixels of its arc.
        return 1 + static_cast<int>(
                       std::min(500.0, sector.getWidth() * fullTurn * std::sqrt(camera_.getRadius(depth) / 1.6)));
    }

private:
    RingCamera camera_;
    VisibleRegion region_;
};

class RingProjection final : public Projection {
public:
    explicit RingProjection(double preferredGap) : preferredGap_(preferredGap) {}

    [[nodiscard]] std::unique_ptr<ViewTransform> makeViewTransform(const FrameParams& frame,
                                                                   const DepthScale& /*depthScale*/) const override {
        return std::make_unique<RingViewTransform>(RingCamera(frame, content_), frame.viewport);
    }

    [[nodiscard]] Camera zoomCamera(const FrameParams& frame, const DepthScale& depthScale, Point pointer,
                                    double factor) const override {
        RingCamera camera(frame, content_);
        const double outerRadius = camera.getRadius(1) / camera.unitRadius;
        factor = std::clamp(factor, std::min(1.0, minZoom / outerRadius), std::max(1.0, maxZoom / outerRadius));
        // The hole contains only links to the root, so a zoom there is anchored at the first ring.
        const double pointerDepth = camera.getDepthAt(getLength(pointer - camera.center));
        const double depth =
            pointerDepth > 0 || camera.holeRadius == 0 ? std::max(pointerDepth, 1e-15) : depthScale.getPosition(1);
        const double radius = camera.getRadius(depth) * factor;
        const double preferredScale = std::max({camera.scale, preferredGap_ / getGapAt(depthScale, depth),
                                                2 * std::max(camera.unitRadius, camera.baseScale)});
        const double limitedScale = std::min(factor > 1 ? camera.scale * factor : camera.scale, preferredScale);
        const bool isUniformZoom = camera.holeRadius == 0 && camera.scale * factor <= preferredScale;
        camera.scale = isUniformZoom ? camera.scale * factor : std::min(limitedScale, radius / depth);
        camera.holeRadius = radius - (camera.scale * depth) < 0.01 ? 0 : radius - (camera.scale * depth);
        camera.center = pointer + (camera.center - pointer) * factor;
        return camera.toCamera();
    }

    [[nodiscard]] Camera panCamera(const FrameParams& frame, const DepthScale& /*depthScale*/, Point from,
                                   Point to) const override {
        RingCamera camera(frame, content_);
        camera.center = camera.center + (to - from);
        return camera.toCamera();
    }

    [[nodiscard]] Camera fitCamera(const FrameParams& frame, const DepthScale& depthScale, const TreeRect& rect,
                                   double fraction) const override {
        RingCamera camera(frame, content_);
        const double gap = getGapAt(depthScale, rect.minDepth);
        const double fitScale = 1.5 * camera.unitRadius / std::max(rect.maxDepth - rect.minDepth, gap);
        camera.scale =
            std::max(camera.unitRadius, std::clamp(fitScale, preferredGap_ / 2 / gap, 1.5 * preferredGap_ / gap));
        const double maxDepth = std::min(rect.maxDepth, rect.minDepth + (1.5 * camera.unitRadius / camera.scale));
        const double radius = std::min(2 * fraction / (fullTurn * rect.sector.getWidth()), maxZoom) * camera.unitRadius;
        camera.holeRadius = std::max(0.0, radius - (camera.scale * maxDepth));
        camera.center = camera.viewportCenter -
                        computeDirection(rect.sector.getCenter()) * camera.getRadius((rect.minDepth + maxDepth) / 2);
        return camera.toCamera();
    }

    void setContentOutline(std::span<const TreePoint> outline) override {
        Rect bounds;
        for (const TreePoint point : outline) {
            const Point offset = computeDirection(point.breadth) * point.depth;
            bounds = {std::min(bounds.left, offset.x), std::min(bounds.top, offset.y), std::max(bounds.right, offset.x),
                      std::max(bounds.bottom, offset.y)};
        }
        content_ = bounds;
    }

private:
    double preferredGap_;
    std::optional<Rect> content_;
};

} // namespace

ViewTransform::~ViewTransform() = default;
Projection::~Projection() = default;

std::vector<Sector> splitAtSeam(Sector arc) {
    if (arc.from < 0) {
        return {{0, arc.to}, {arc.from + 1, 1}};
    }
    if (arc.to > 1) {
        return {{0, arc.to - 1}, {arc.from, 1}};
    }
    return {arc};
}

std::unique_ptr<Projection> makeRingProjection(double preferredGap) {
    return std::make_unique<RingProjection>(preferredGap);
}

} // namespace orrery
