#include "tree_scene_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orrery {
namespace {

/// The height of a line of text, in pixels.
constexpr double areaLabelHeight = 12;
constexpr double labelPadding = 8;
constexpr double minLabelWidth = 22;
/// The height of the strip that stands for the cut levels, in pixels.
constexpr double cutStripHeight = 7;

/// Orients the label along the breadth or the depth axis, whichever allows the longer text.
LabelSlot placeInsideLabel(const TreeSceneBuilder& builder, const TreeRect& rect, bool isDisc) {
    const ViewTransform::VisibleRegion& region = builder.getTransform().getVisibleRegion();
    const TreePoint center{rect.sector.getCenter(), isDisc ? rect.minDepth : (rect.minDepth + rect.maxDepth) / 2};
    const double depthPixels = (rect.maxDepth - rect.minDepth) * region.pixelsPerDepth;
    const double breadthPixels = builder.getPixelWidth(rect.sector, center.depth);
    LabelSlot slot{.placement = LabelSlot::Placement::Inside,
                   .position = builder.getTransform().toPixel(center),
                   .priority = breadthPixels * depthPixels};
    if (isDisc) {
        slot.maxWidth = (2 * depthPixels) - labelPadding;
        slot.priority = 1e12;
        return slot;
    }
    double maxBreadthwiseWidth = depthPixels >= areaLabelHeight ? breadthPixels : 0;
    if (region.isRadial) {
        // Limit the width so that the ends of straight text stay inside the curved ring.
        const double radius = (center.depth - region.rootDepth) * region.pixelsPerDepth;
        maxBreadthwiseWidth =
            std::min(maxBreadthwiseWidth, 2 * std::sqrt(std::max(0.0, radius * (depthPixels - areaLabelHeight))));
    }
    const double maxDepthwiseWidth =
        builder.getPixelWidth(rect.sector, std::lerp(rect.minDepth, rect.maxDepth, 0.25)) >= areaLabelHeight
            ? depthPixels
            : 0;
    slot.angle =
        builder.getOutwardAngle(center) + (maxBreadthwiseWidth >= maxDepthwiseWidth ? std::numbers::pi / 2 : 0);
    slot.maxWidth = std::max(maxBreadthwiseWidth, maxDepthwiseWidth) - labelPadding;
    return slot.maxWidth >= minLabelWidth ? slot : LabelSlot{};
}

/// Shrinks `rect` to leave a one-pixel gap between neighbors.
TreeRect insetRect(const TreeSceneBuilder& builder, TreeRect rect) {
    const ViewTransform::VisibleRegion& region = builder.getTransform().getVisibleRegion();
    if (!region.isRadial || rect.sector.getWidth() < 1) {
        const double breadthPerPixel =
            1 / builder.getTransform().getPixelsPerBreadth(rect.sector, std::min(rect.maxDepth, region.maxDepth));
        const double sideInset = std::min(0.5 * breadthPerPixel, rect.sector.getWidth() / 8);
        rect.sector = {rect.sector.from + sideInset, rect.sector.to - sideInset};
    }
    rect.maxDepth -= std::min(1 / region.pixelsPerDepth, (rect.maxDepth - rect.minDepth) / 8);
    return rect;
}

/// Returns the depth at which the strip for the cut levels ends, or infinity if the levels do not scroll.
double computeCutDepth(const TreeSceneBuilder& builder) {
    const ViewTransform::VisibleRegion& region = builder.getTransform().getVisibleRegion();
    return region.cutLevel ? builder.getLevelDepth(*region.cutLevel) + (cutStripHeight / region.pixelsPerDepth)
                           : std::numeric_limits<double>::infinity();
}

} // namespace

void drawAreas(TreeSceneBuilder& builder) {
    const ViewTransform::VisibleRegion& region = builder.getTransform().getVisibleRegion();
    const double cutDepth = computeCutDepth(builder);
    for (MarkId id = 0; id < builder.getCells().size(); ++id) {
        const Cell& cell = builder.getCells()[id];
        Mark& mark = builder.getMark(id);
        TreeRect rect{cell.sector, builder.getLevelDepth(cell.level), builder.getLevelDepth(cell.endLevel)};
        const double levelEnd = std::min(builder.getLevelDepth(cell.level + 1), cutDepth);
        const bool isDisc = cell.level == 0 && region.isRadial;
        mark.position = builder.getTransform().toPixel(
            {cell.sector.getCenter(), isDisc ? rect.minDepth : (rect.minDepth + levelEnd) / 2});
        if (cell.isFold) {
            rect.maxDepth = std::min(builder.computeFoldDepth(cell, levelEnd, rect.maxDepth), cutDepth);
            // Keeps the badges of a fold visible while its first row is scrolled out of view.
            mark.position = region.cutLevel ? builder.clampToView(mark.position) : mark.position;
            // A fold of zero weight gets no band, not even the one-pixel minimum.
            mark.band = cell.sector.getWidth() > 0 ? builder.addFoldBand(rect) : Band{};
            continue;
        }
        mark.band = builder.addBand(insetRect(builder, rect));
        if (const std::optional<TreeRect> clipped = builder.clipToView(rect);
            clipped && builder.getPixelWidth(clipped->sector, clipped->maxDepth) > areaLabelHeight) {
            mark.label = placeInsideLabel(builder, *clipped, isDisc && builder.isInView(mark.position));
        }
    }
}

} // namespace orrery
