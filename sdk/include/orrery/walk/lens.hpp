#pragma once

#include <orrery/plugin/layout.hpp>
#include <orrery/scene/scene.hpp>
#include <orrery/walk/depth_scale.hpp>
#include <orrery/walk/sectors.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace orrery {

/// The zoom limit, which keeps the coordinates of a frame well within double precision.
inline constexpr double maxZoom = 1e11;

/// A point in tree space: `breadth` as in Sector, `depth` as in DepthScale.
struct TreePoint {
    double breadth = 0;
    double depth = 0;
};

/// A rectangle in tree space.
struct TreeRect {
    Sector sector;
    double minDepth = 0;
    double maxDepth = 0;
};

/// Maps tree space to pixels for one frame.
class ViewTransform {
public:
    /// The part of tree space that is in the viewport, plus a margin.
    struct VisibleRegion {
        /// The visible breadth, in ascending order. There are two sectors if the view straddles the seam of a circle.
        std::vector<Sector> sectors{{0, 1}};
        double minDepth = 0;
        double maxDepth = 1;
        /// The maximum number of pixels per unit of depth.
        double pixelsPerDepth = 1;
        /// The depth coordinate of level 0, which overrides DepthScale's 0.
        double rootDepth = 0;
        /// Whether level 0 is a single point.
        bool isRadial = false;
        /// The breadth coordinate at which the level numbers are drawn.
        double levelLabelBreadth = 0;
        /// Set if the levels scroll: none is skipped, and this is the first that does not fit. It and all deeper levels
        /// are folded into a strip on the edge. It exceeds the tree's height if the last level fits.
        std::optional<std::uint32_t> cutLevel{};
        /// The center of the space for a notice about the levels from `cutLevel` on.
        Point noticePosition{};
    };

    ViewTransform() = default;
    ViewTransform(const ViewTransform&) = delete;
    ViewTransform(ViewTransform&&) = delete;
    ViewTransform& operator=(const ViewTransform&) = delete;
    ViewTransform& operator=(ViewTransform&&) = delete;
    virtual ~ViewTransform();

    [[nodiscard]] virtual const VisibleRegion& getVisibleRegion() const = 0;
    [[nodiscard]] virtual Point toPixel(TreePoint point) const = 0;
    /// Returns the maximum number of pixels per unit of breadth within `sector` at `depth`.
    [[nodiscard]] virtual double getPixelsPerBreadth(Sector sector, double depth) const = 0;
    /// Returns the number of line segments needed for a smooth curve across `sector` at `depth`.
    [[nodiscard]] virtual int getSegmentCount(Sector sector, double depth) const = 0;
};

/// Returns `arc` as one or two sectors within [0, 1]. `arc` is less than a full turn, and may extend below 0 or
/// above 1.
std::vector<Sector> splitAtSeam(Sector arc);

/// The geometry of a tree layout: its view transform and its camera operations (see Arrangement).
class Projection {
public:
    Projection() = default;
    Projection(const Projection&) = delete;
    Projection(Projection&&) = delete;
    Projection& operator=(const Projection&) = delete;
    Projection& operator=(Projection&&) = delete;
    virtual ~Projection();

    [[nodiscard]] virtual std::unique_ptr<ViewTransform> makeViewTransform(const FrameParams& frame,
                                                                           const DepthScale& depthScale) const = 0;
    [[nodiscard]] virtual Camera zoomCamera(const FrameParams& frame, const DepthScale& depthScale, Point pointer,
                                            double factor) const = 0;
    [[nodiscard]] virtual Camera panCamera(const FrameParams& frame, const DepthScale& depthScale, Point from,
                                           Point to) const = 0;
    /// Returns a camera in which `rect` fills about `fraction` of the viewport. If `rect` is too deep to fit, the
    /// camera shows the part nearest to the root.
    [[nodiscard]] virtual Camera fitCamera(const FrameParams& frame, const DepthScale& depthScale, const TreeRect& rect,
                                           double fraction) const = 0;

    /// Called before the first frame of a small tree, with points along all of its links. A projection may then fill
    /// the viewport with them for the default camera.
    virtual void setContentOutline(std::span<const TreePoint> /*outline*/) {}

    /// Returns a variant whose levels stay tall enough for text and scroll, or null if there is none. A layout that
    /// draws areas uses it instead of this projection, with evenly spaced levels.
    [[nodiscard]] virtual std::unique_ptr<Projection> makeScrollingVariant() const { return nullptr; }
    [[nodiscard]] virtual std::optional<ScrollRange> getScrollRange(const FrameParams& /*frame*/,
                                                                    const DepthScale& /*depthScale*/) const {
        return {};
    }
};

/// Returns a projection that draws levels as concentric rings. Zooming spreads the rings until they are `preferredGap`
/// pixels apart and then scales only the breadth, so that a node's parent and children stay in view.
std::unique_ptr<Projection> makeRingProjection(double preferredGap);

struct RowOptions {
    /// Zooming spreads the rows until they are this many pixels apart, and then scales only the breadth.
    double preferredGap = 70;
    /// The maximum distance between rows, in pixels, when the whole tree is in view.
    double widestGap = 1e9;
    /// The left margin for the row numbers, in pixels.
    double gutter = 0;
    bool rootAtBottom = false;
    /// Whether rows of areas shrink until all levels fit, as rows of links do. Otherwise they stay tall enough for text
    /// and scroll, and zooming scales only the breadth.
    bool fitsAllLevels = false;
};

/// Returns a projection that draws levels as horizontal rows.
std::unique_ptr<Projection> rowProjection(RowOptions options);

} // namespace orrery
