#include "tree_scene_builder.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// The minimum distance between numbered levels, in pixels.
constexpr double minGuideSpacing = 44;
constexpr double badgeMargin = 6;
/// Cut cells share a line if they are closer than this many pixels, which is also its minimum length.
constexpr double minCutLineLength = 2;

double smoothStep(double t) {
    return t * t * (3 - (2 * t));
}

double inverseSmoothStep(double value) {
    if (value <= 0 || value >= 1) {
        return std::clamp(value, 0.0, 1.0);
    }
    return 0.5 - std::sin(std::asin(1 - (2 * value)) / 3);
}

/// Returns the next multiple after `level` of the smallest round number (1, 2, 5, 10, ...) that is >= `stride`.
std::uint64_t findNextRoundLevel(std::uint64_t level, std::uint64_t stride) {
    for (std::uint64_t power = 1;; power *= 10) {
        for (const std::uint64_t step : {power, 2 * power, 5 * power}) {
            if (step >= stride) {
                return ((level / step) + 1) * step;
            }
        }
    }
}

} // namespace

TreeSceneBuilder::TreeSceneBuilder(const Trace& trace, const TreeGeometry& geometry, const ViewTransform& transform,
                                   const FrameParams& frame, WalkResult walk)
    : trace_(trace), geometry_(geometry), transform_(transform), region_(transform.getVisibleRegion()), frame_(frame),
      cells_(std::move(walk.cells)) {
    scene_.markRanges = std::move(walk.markRanges);
    scene_.marks.reserve(cells_.size());
    scene_.points.reserve(cells_.size() * 6);
    double maxDensity = 1;
    for (const Cell& cell : cells_) {
        Mark mark{
            .kind = cell.isFold ? Mark::Kind::Fold : Mark::Kind::Node, .node = cell.node, .members = cell.members};
        if (cell.isFold) {
            const double width = getPixelWidth(cell.sector, std::min(getLevelDepth(geometry.height), region_.maxDepth));
            mark.density = std::log2(1 + (cell.nodes.size() / std::max(width, 1.0)));
            maxDensity = std::max(maxDensity, mark.density);
        }
        scene_.marks.push_back(mark);
    }
    for (Mark& mark : scene_.marks) {
        mark.density /= mark.kind == Mark::Kind::Fold ? maxDensity : 1;
    }
}

Point TreeSceneBuilder::clampToView(Point point) const {
    const Rect area = frame_.viewport.inflate(-badgeMargin);
    return {std::max(area.left, std::min(point.x, area.right)), std::max(area.top, std::min(point.y, area.bottom))};
}

double TreeSceneBuilder::getLevelDepth(std::uint32_t level) const {
    return level == 0 ? region_.rootDepth : geometry_.depthScale.getPosition(level);
}

double TreeSceneBuilder::getPixelWidth(Sector sector, double depth) const {
    return sector.getWidth() * transform_.getPixelsPerBreadth(sector, depth);
}

double TreeSceneBuilder::getOutwardAngle(TreePoint point) const {
    const Point step =
        transform_.toPixel({point.breadth, point.depth + (1 / region_.pixelsPerDepth)}) - transform_.toPixel(point);
    return std::atan2(step.y, step.x);
}

std::optional<TreeRect> TreeSceneBuilder::clipToView(TreeRect rect) const {
    std::optional<TreeRect> clipped;
    if (rect.maxDepth < region_.minDepth || rect.minDepth > region_.maxDepth) {
        return clipped;
    }
    for (const Sector visibleSector : region_.sectors) {
        const Sector intersection{std::max(rect.sector.from, visibleSector.from),
                                  std::min(rect.sector.to, visibleSector.to)};
        if (intersection.getWidth() >= (clipped ? clipped->sector.getWidth() : 0)) {
            clipped = {intersection, std::max(rect.minDepth, region_.minDepth),
                       std::min(rect.maxDepth, region_.maxDepth)};
        }
    }
    return clipped;
}

double TreeSceneBuilder::computeFoldDepth(const Cell& fold, double minDepth, double maxDepth) const {
    if (!trace_.hasNodeTimes() || frame_.time >= trace_.at.starts[fold.deepestNode]) {
        return maxDepth;
    }
    // Assumes that the path to the deepest node grows at a constant rate.
    const auto startTime = static_cast<double>(trace_.at.starts[fold.node]);
    const double duration = static_cast<double>(trace_.at.starts[fold.deepestNode]) - startTime;
    const double fraction = duration > 0 ? std::max(0.0, (static_cast<double>(frame_.time) - startTime) / duration) : 0;
    return minDepth + ((maxDepth - minDepth) * fraction);
}

Point TreeSceneBuilder::toClampedPixel(TreePoint point) const {
    return transform_.toPixel({point.breadth, std::clamp(point.depth, region_.minDepth, region_.maxDepth)});
}

Path TreeSceneBuilder::addLink(TreePoint from, TreePoint to) {
    const Sector sweptSector{std::min(from.breadth, to.breadth), std::max(from.breadth, to.breadth)};
    const std::optional<TreeRect> clipped = clipToView({sweptSector, from.depth, to.depth});
    if (!clipped) {
        return {};
    }
    const double breadthPixels = getPixelWidth(clipped->sector, clipped->maxDepth);
    const double depthPixels = (clipped->maxDepth - clipped->minDepth) * region_.pixelsPerDepth;
    const bool isUnclipped = clipped->sector.getWidth() == sweptSector.getWidth();
    if (isUnclipped && (breadthPixels < 4 || breadthPixels + depthPixels < 24)) {
        return scene_.addPath({toClampedPixel(from), toClampedPixel(to)});
    }
    const double breadthDelta = to.breadth - from.breadth;
    const double first = inverseSmoothStep((clipped->sector.from - from.breadth) / breadthDelta);
    const double last = inverseSmoothStep((clipped->sector.to - from.breadth) / breadthDelta);
    const int segmentCount =
        static_cast<int>(std::min(24.0, 1.5 + (1.3 * std::sqrt(std::min(breadthPixels, 2 * depthPixels))))) +
        (3 * transform_.getSegmentCount(clipped->sector, clipped->maxDepth) / 2);
    const Path path{static_cast<std::uint32_t>(scene_.points.size()), static_cast<std::uint32_t>(segmentCount) + 1};
    for (int segment = 0; segment <= segmentCount; ++segment) {
        const double t = std::lerp(first, last, static_cast<double>(segment) / segmentCount);
        // A cubic Bezier curve in tree space, with both control points at the middle depth.
        const double depthFraction = (1.5 * t * (1 - t)) + (t * t * t);
        const double breadth =
            std::clamp(from.breadth + (breadthDelta * smoothStep(t)), clipped->sector.from, clipped->sector.to);
        scene_.points.push_back(toClampedPixel({breadth, std::lerp(from.depth, to.depth, depthFraction)}));
    }
    return path;
}

Path TreeSceneBuilder::addArc(Sector sector, double depth) {
    const int segmentCount = transform_.getSegmentCount(sector, depth);
    const Path path{static_cast<std::uint32_t>(scene_.points.size()), static_cast<std::uint32_t>(segmentCount) + 1};
    for (int segment = 0; segment <= segmentCount; ++segment) {
        scene_.points.push_back(
            transform_.toPixel({sector.from + (sector.getWidth() * segment / segmentCount), depth}));
    }
    return path;
}

Band TreeSceneBuilder::addBand(TreeRect rect) {
    std::optional<TreeRect> clipped = clipToView(rect);
    if (!clipped) {
        return {};
    }
    const std::vector<Sector>& visibleSectors = region_.sectors;
    if (visibleSectors.size() == 2 && rect.sector.intersects(visibleSectors[0]) &&
        rect.sector.intersects(visibleSectors[1])) {
        // The band is visible on both sides of the seam, so a closed ring is drawn across the seam.
        const bool isClosed =
            rect.sector.getWidth() > 1 - (2 / transform_.getPixelsPerBreadth(rect.sector, clipped->maxDepth));
        clipped->sector = isClosed ? Sector{visibleSectors[1].from - 1, visibleSectors[0].to} : rect.sector;
    }
    const Path inner = addArc(clipped->sector, clipped->minDepth);
    return {inner, addArc(clipped->sector, clipped->maxDepth)};
}

Band TreeSceneBuilder::addFoldBand(TreeRect rect) {
    const double breadthPerPixel =
        1 / transform_.getPixelsPerBreadth(rect.sector, std::min(rect.maxDepth, region_.maxDepth));
    const bool touchesPrevious = lastFold_ && rect.sector.from - lastFold_->sector.to < breadthPerPixel &&
                                 rect.minDepth < lastFold_->maxDepth && lastFold_->minDepth < rect.maxDepth;
    const double width = rect.sector.getWidth();
    if (touchesPrevious && width < breadthPerPixel / 2 && rect.maxDepth <= lastFold_->maxDepth) {
        return {};
    }
    // The overlap prevents a seam between neighbors of different shades.
    const double overlap = std::min(std::max(0.3 * breadthPerPixel, (breadthPerPixel - width) / 2), 0.01);
    Band band = addBand({{rect.sector.from - overlap, rect.sector.to + overlap}, rect.minDepth, rect.maxDepth});
    band.joinsPrevious = touchesPrevious;
    lastFold_ = band.empty() ? std::nullopt : std::optional(rect);
    return band;
}

void TreeSceneBuilder::addLevelGuides() {
    const DepthScale& depthScale = geometry_.depthScale;
    const std::uint32_t rootTreeDepth = geometry_.tree.getIndex().getDepth(geometry_.root);
    const double minGap = minGuideSpacing / region_.pixelsPerDepth;
    double nextFreePosition = std::max(region_.minDepth, 0.0);
    for (std::uint64_t next = depthScale.findLevel(region_.minDepth); next <= geometry_.height;) {
        const auto level = static_cast<std::uint32_t>(next);
        const double position = depthScale.getPosition(level);
        if (position > region_.maxDepth) {
            break;
        }
        if (position >= nextFreePosition && (level > 0 || !region_.isRadial)) {
            nextFreePosition = position + (0.6 * minGap);
            // Offset to the left, because the chain of first children lies at breadth 0.
            scene_.guides.push_back(
                {.text = formatCount(rootTreeDepth + level),
                 .textPosition = transform_.toPixel({region_.levelLabelBreadth, position}) - Point{7, 0},
                 .anchor = Guide::Anchor::Right});
            for (const Sector visibleSector : region_.sectors) {
                scene_.guides.push_back(
                    {.path = addArc({std::max(visibleSector.from, 0.0), std::min(visibleSector.to, 1.0)}, position)});
            }
        }
        const auto stride = static_cast<std::uint64_t>(std::ceil(0.8 * minGap / depthScale.getGapAfter(level)));
        next = findNextRoundLevel(rootTreeDepth + level, stride) - rootTreeDepth;
    }
}

void TreeSceneBuilder::addCutGuides(std::uint32_t cutLevel, std::string text) {
    const double depth = getLevelDepth(cutLevel);
    const double minLength = minCutLineLength / transform_.getPixelsPerBreadth({0, 1}, depth);
    std::vector<Sector> runs;
    for (const Cell& cell : cells_) {
        const std::optional<TreeRect> clipped =
            cell.endLevel > cutLevel ? clipToView({cell.sector, depth, depth}) : std::nullopt;
        if (!clipped) {
            continue;
        }
        if (runs.empty() || clipped->sector.from > runs.back().to + minLength) {
            runs.push_back({clipped->sector.from, clipped->sector.from + minLength});
        }
        runs.back().to = std::max(runs.back().to, clipped->sector.to);
    }
    for (const Sector run : runs) {
        scene_.guides.push_back({.kind = Guide::Kind::Notice, .path = addArc(run, depth)});
    }
    if (!runs.empty()) {
        scene_.guides.push_back({.kind = Guide::Kind::Notice,
                                 .text = std::move(text),
                                 .textPosition = region_.noticePosition,
                                 .maxWidth = frame_.viewport.getWidth() - (4 * badgeMargin)});
    }
}

Scene TreeSceneBuilder::finish() && {
    return std::move(scene_);
}

} // namespace orrery
