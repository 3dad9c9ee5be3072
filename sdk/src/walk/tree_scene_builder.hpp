#pragma once

#include <orrery/model/trace.hpp>
#include <orrery/walk/walk.hpp>

#include <optional>

namespace orrery {

/// Builds a Scene from shapes in tree space. Shapes are clipped to the visible region, so that their pixel coordinates
/// stay small at any zoom.
class TreeSceneBuilder {
public:
    TreeSceneBuilder(const Trace& trace, const TreeGeometry& geometry, const ViewTransform& transform,
                     const FrameParams& frame, WalkResult walk);

    [[nodiscard]] const std::vector<Cell>& getCells() const { return cells_; }
    [[nodiscard]] Mark& getMark(MarkId cell) { return scene_.marks[cell]; }
    [[nodiscard]] const ViewTransform& getTransform() const { return transform_; }
    [[nodiscard]] bool isLeaf(const Cell& cell) const { return !cell.isFold && trace_.tree.isLeaf(cell.node); }
    [[nodiscard]] bool isInView(Point point) const { return frame_.viewport.contains(point); }

    /// Returns the point nearest to `point` at which a badge is fully visible.
    [[nodiscard]] Point clampToView(Point point) const;
    /// Returns the depth coordinate of `level`.
    [[nodiscard]] double getLevelDepth(std::uint32_t level) const;
    /// Returns the width of `sector` at `depth`, in pixels.
    [[nodiscard]] double getPixelWidth(Sector sector, double depth) const;
    /// Returns the direction away from the root at `point`, in radians.
    [[nodiscard]] double getOutwardAngle(TreePoint point) const;
    /// Returns the visible part of `rect`, the wider one if there are two, or nullopt.
    [[nodiscard]] std::optional<TreeRect> clipToView(TreeRect rect) const;
    /// Returns the depth that `fold` has reached at the frame's time, as it grows from `minDepth` to `maxDepth`.
    [[nodiscard]] double computeFoldDepth(const Cell& fold, double minDepth, double maxDepth) const;

    /// Adds a curve from `from` to `to` whose end tangents are parallel to the depth axis.
    Path addLink(TreePoint from, TreePoint to);
    Band addBand(TreeRect rect);
    /// Adds a band at least one pixel wide, joined to the previous fold if they touch.
    Band addFoldBand(TreeRect rect);
    /// Adds grid lines and level numbers for a subset of the levels.
    void addLevelGuides();
    /// Adds a line across each run of cells that continue beyond `cutLevel` and, if there is any, the notice `text`.
    void addCutGuides(std::uint32_t cutLevel, std::string text);

    Scene finish() &&;

private:
    Path addArc(Sector sector, double depth);
    [[nodiscard]] Point toClampedPixel(TreePoint point) const;

    const Trace& trace_;
    const TreeGeometry& geometry_;
    const ViewTransform& transform_;
    const ViewTransform::VisibleRegion& region_;
    const FrameParams& frame_;
    std::vector<Cell> cells_;
    Scene scene_;
    std::optional<TreeRect> lastFold_;
};

void drawLinks(TreeSceneBuilder& builder);
void drawAreas(TreeSceneBuilder& builder);

} // namespace orrery
