#include "tree_fold_sampling.hpp"
#include "tree_scene_builder.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>
#include <orrery/walk/tree_layout.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery {
namespace {

/// In the order of Weight.
constexpr std::array<std::string_view, 4> weightNames{"paper", "leaves", "value", "duration"};

/// The viewport area, in pixels, per cell of a frame's budget.
constexpr double areaPerCell = 240;
constexpr double minCellBudget = 4000;
/// A tree with at most this many nodes reserves space beyond its last level for leaf labels.
constexpr NodeId maxLabeledNodeCount = 600;

/// Links are distinguishable about five pixels apart; an area counts as distinct if a label fits in it.
constexpr GradingOptions linkGrading{1.0 / 500, 0.2};
constexpr GradingOptions areaGrading{1.0 / 120, 0.05};

TreeGeometry computeTreeGeometry(const Trace& trace, NodeId root, const Settings& settings, TreeDrawing drawing,
                                 bool isScrolling) {
    if (trace.tree.empty()) {
        throw Error("a tree layout requires nodes, but this input has events and no tree");
    }
    const NodeRange nodes = trace.tree.getSubtree(root);
    const auto weight =
        static_cast<Weight>(std::ranges::find(weightNames, settings.text("weight")) - weightNames.begin());
    std::uint32_t height = 0;
    std::unique_ptr<SectorTable> sectors;
    parallelInvoke({[&] { sectors = std::make_unique<SectorTable>(trace, root, weight); },
                    [&] {
                        const TreeIndex& index = trace.tree.getIndex();
                        height = index.getDepth(index.findDeepestNode(nodes)) - index.getDepth(root);
                    }});

    const bool hasLinks = drawing == TreeDrawing::Links;
    const std::uint32_t gapCount = hasLinks ? std::max(height, 1U) : height + 1;
    const double maxPosition = hasLinks && nodes.size() <= maxLabeledNodeCount ? 0.85 : 1;
    DepthScale depthScale = isScrolling || settings.text("spacing") == "even"
                                ? DepthScale::makeEven(gapCount, maxPosition)
                                : DepthScale::makeGraded(gapCount, maxPosition, trace.tree, root, *sectors,
                                                         hasLinks ? linkGrading : areaGrading);
    return {trace.tree, root, height, std::move(*sectors), std::move(depthScale)};
}

/// Returns the position of each node below the root, and points on the link to its parent.
std::vector<TreePoint> computeLinkOutline(const TreeGeometry& geometry) {
    constexpr int pointsPerLink = 8;
    const TreeIndex& index = geometry.tree.getIndex();
    std::vector<TreePoint> outline;
    for (NodeId node = geometry.root + 1; node < geometry.tree.getSubtreeEnd(geometry.root); ++node) {
        const std::uint32_t level = index.getDepth(node) - index.getDepth(geometry.root);
        const double breadth = geometry.sectors[node].getCenter();
        const double parentBreadth = level == 1 ? breadth : geometry.sectors[geometry.tree.parent(node)].getCenter();
        for (int point = 1; point <= pointsPerLink; ++point) {
            const double fraction = static_cast<double>(point) / pointsPerLink;
            outline.push_back({std::lerp(parentBreadth, breadth, fraction),
                               std::lerp(geometry.depthScale.getPosition(level - 1),
                                         geometry.depthScale.getPosition(level), fraction)});
        }
    }
    return outline;
}

/// Returns the fraction of the root's sector that each level covers.
Buffer<double> computeLevelWidths(const TreeGeometry& geometry) {
    const TreeIndex& index = geometry.tree.getIndex();
    const std::uint32_t rootDepth = index.getDepth(geometry.root);
    const NodeRange nodes = geometry.tree.getSubtree(geometry.root);
    Buffer<double> widths(geometry.height + 1, 0);
    for (NodeId node = nodes.first; node < nodes.last; ++node) {
        widths[index.getDepth(node) - rootDepth] += geometry.sectors[node].getWidth();
    }
    return widths;
}

std::string getValueName(const Trace& trace) {
    if (getSecondsPerUnit(trace.valueUnit) != 0) {
        return "time";
    }
    if (getBytesPerUnit(trace.valueUnit) != 0) {
        return "bytes";
    }
    return trace.valueUnit.empty() ? "value" : trace.valueUnit;
}

class TreeArrangement final : public Arrangement {
public:
    TreeArrangement(const Trace& trace, NodeId root, const Settings& settings, std::unique_ptr<Projection> projection,
                    TreeDrawing drawing, bool isScrolling)
        : trace_(trace), geometry_(computeTreeGeometry(trace, root, settings, drawing, isScrolling)),
          levelWidths_(isScrolling ? computeLevelWidths(geometry_) : Buffer<double>()),
          projection_(std::move(projection)), drawing_(drawing), detail_(settings.real("detail")) {
        if (drawing == TreeDrawing::Links && trace.tree.getSubtree(root).size() <= maxLabeledNodeCount) {
            projection_->setContentOutline(computeLinkOutline(geometry_));
        }
    }

    [[nodiscard]] Scene scene(const FrameParams& frame) const override {
        const std::unique_ptr<ViewTransform> transform = projection_->makeViewTransform(frame, geometry_.depthScale);
        const double budget =
            std::max(minCellBudget, frame.viewport.getWidth() * frame.viewport.getHeight() / areaPerCell);
        const WalkLimits defaults;
        const WalkLimits limits{defaults.minWidth / detail_, defaults.minGap / detail_,
                                static_cast<std::size_t>(budget * detail_)};
        TreeSceneBuilder builder(trace_, geometry_, *transform, frame, walkTree(geometry_, *transform, limits));
        if (drawing_ == TreeDrawing::Links) {
            drawLinks(builder);
        } else {
            drawAreas(builder);
        }
        if (const std::optional<std::uint32_t> cutLevel = transform->getVisibleRegion().cutLevel;
            cutLevel && *cutLevel < levelWidths_.size()) {
            builder.addCutGuides(*cutLevel, describeCutLevels(*cutLevel));
        }
        return std::move(builder).finish();
    }

    [[nodiscard]] Camera zoomCamera(const FrameParams& frame, Point pointer, double factor) const override {
        return projection_->zoomCamera(frame, geometry_.depthScale, pointer, factor);
    }

    [[nodiscard]] Camera panCamera(const FrameParams& frame, Point from, Point to) const override {
        return projection_->panCamera(frame, geometry_.depthScale, from, to);
    }

    [[nodiscard]] Camera fitCamera(const FrameParams& frame, NodeId node) const override {
        const Tree& tree = geometry_.tree;
        if (node == geometry_.root || !tree.getSubtree(geometry_.root).contains(node)) {
            return {};
        }
        const auto getNodeDepth = [&](NodeId target, std::uint32_t levelOffset) {
            return geometry_.depthScale.getPosition(tree.getIndex().getDepth(target) -
                                                    tree.getIndex().getDepth(geometry_.root) + levelOffset);
        };
        const NodeId deepest = tree.getIndex().findDeepestNode(tree.getSubtree(node));
        const TreeRect rect{geometry_.sectors[node], getNodeDepth(node, 0),
                            getNodeDepth(deepest, drawing_ == TreeDrawing::Areas ? 1 : 0)};
        // Show a leaf together with its neighbors.
        return projection_->fitCamera(frame, geometry_.depthScale, rect, tree.isLeaf(node) ? 0.1 : 0.8);
    }

    [[nodiscard]] std::optional<ScrollRange> getScrollRange(const FrameParams& frame) const override {
        return projection_->getScrollRange(frame, geometry_.depthScale);
    }

    [[nodiscard]] std::string getWeightName() const override {
        switch (geometry_.sectors.getWeight()) {
        case Weight::Paper: return "nodes and depth (paper)";
        case Weight::Leaves: return "leaves";
        case Weight::Duration: return trace_.logicalTime ? "duration in steps" : "duration";
        default: return getValueName(trace_) + (trace_.nodes.layoutWeight.empty() ? "" : " (larger side)");
        }
    }

    void sampleFold(const Mark& fold, FoldQuery query, std::vector<WeightedNode>& samples) const override {
        sampleTreeFold(geometry_, fold, query, samples);
    }

private:
    [[nodiscard]] std::string describeCutLevels(std::uint32_t cutLevel) const {
        const std::uint32_t levelCount = geometry_.height + 1 - cutLevel;
        return formatCount(levelCount, "deeper level") + ", " + formatPercentage(levelWidths_[cutLevel]) +
               " of the total, " + (levelCount == 1 ? "is" : "are") + " not shown";
    }

    Trace trace_;
    TreeGeometry geometry_;
    /// Empty unless the levels scroll.
    Buffer<double> levelWidths_;
    std::unique_ptr<Projection> projection_;
    TreeDrawing drawing_;
    double detail_;
};

} // namespace

std::vector<Parameter> treeParameters(Weight defaultWeight, Spacing defaultSpacing) {
    Parameter weight =
        Parameter::choice("weight", {weightNames.begin(), weightNames.end()},
                          "the measure that sets a node's fraction of its parent; paper is its height plus its "
                          "children's weights");
    weight.defaultValue = weightNames.at(static_cast<std::size_t>(defaultWeight));
    weight.carriesOver = true;
    Parameter spacing = Parameter::choice("spacing", {"graded", "even"},
                                          "level spacing; graded widens the levels whose nodes are distinguishable");
    spacing.defaultValue = spacing.choices.at(static_cast<std::size_t>(defaultSpacing));
    return {
        weight, spacing,
        Parameter::real("detail", 1, 0.25, 4, "the level of detail (higher values fold less); 4 folds at one pixel")};
}

bool TreeLayout::canShow(const Trace& trace) const {
    return !trace.tree.empty();
}

std::unique_ptr<Arrangement> TreeLayout::arrange(const Trace& trace, NodeId root, const Settings& settings,
                                                 const Progress& progress) const {
    progress.report("Laying out", 0);
    std::unique_ptr<Projection> fitting = projection(settings);
    std::unique_ptr<Projection> scrolling = drawing_ == TreeDrawing::Areas ? fitting->makeScrollingVariant() : nullptr;
    const bool isScrolling = scrolling != nullptr;
    return std::make_unique<TreeArrangement>(trace, root, settings, std::move(isScrolling ? scrolling : fitting),
                                             drawing_, isScrolling);
}

} // namespace orrery
