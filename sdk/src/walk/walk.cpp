#include <orrery/model/tree_index.hpp>
#include <orrery/walk/walk.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace orrery {
namespace {

/// At most this many off-screen children get a stub cell, so that links point toward them.
constexpr std::size_t maxStubCount = 6;

/// Exponential search: returns the index of the first node for which `isBefore` is false, in O(log index) time.
template <typename IsBefore> std::size_t findPartitionPoint(std::span<const NodeId> nodes, IsBefore isBefore) {
    std::size_t bound = 1;
    while (bound < nodes.size() && isBefore(nodes[bound])) {
        bound *= 2;
    }
    const auto last = nodes.begin() + static_cast<std::ptrdiff_t>(std::min(bound, nodes.size()));
    return static_cast<std::size_t>(
        std::partition_point(nodes.begin() + static_cast<std::ptrdiff_t>(bound / 2), last, isBefore) - nodes.begin());
}

/// Returns the levels that are not skipped, from the one before the viewport to the one after it. Strides are powers of
/// two, so that panning preserves the selection and zooming in only adds to it.
std::vector<std::uint32_t> selectVisibleLevels(const TreeGeometry& geometry, const ViewTransform::VisibleRegion& region,
                                               double minGap) {
    const auto getStride = [&](std::uint32_t level) {
        if (region.cutLevel) {
            return 1U;
        }
        const double minStride = minGap / (geometry.depthScale.getGapAfter(level) * region.pixelsPerDepth);
        return std::bit_ceil(static_cast<std::uint32_t>(std::ceil(std::min(minStride, double{maxRows}))));
    };
    std::uint32_t level = std::min(geometry.depthScale.findLevel(region.minDepth), geometry.height);
    level -= level % getStride(level);
    std::vector<std::uint32_t> levels{level};
    const std::uint32_t lastLevel = region.cutLevel ? std::min(geometry.height, *region.cutLevel - 1) : geometry.height;
    while (level < lastLevel && (level == 0 || geometry.depthScale.getPosition(level) <= region.maxDepth)) {
        const std::uint32_t stride = getStride(level);
        level = std::min(level - (level % stride) + stride, geometry.height);
        levels.push_back(level);
    }
    return levels;
}

class TreeWalker {
public:
    TreeWalker(const TreeGeometry& geometry, const ViewTransform& transform, WalkLimits limits)
        : geometry_(geometry), tree_(geometry.tree), index_(tree_.getIndex()), transform_(transform),
          region_(transform.getVisibleRegion()), limits_(limits), rootTreeDepth_(index_.getDepth(geometry.root)),
          levels_(selectVisibleLevels(geometry, region_, limits.minGap)) {}

    /// Returns nullopt if the walk exceeds WalkLimits::maxCellCount.
    std::optional<WalkResult> run() {
        const NodeRange allNodes = tree_.getSubtree(geometry_.root);
        stack_.push_back({noMark, allNodes, index_.getLevelNodes(rootTreeDepth_ + levels_[0], allNodes)});
        while (!stack_.empty()) {
            if (result_.cells.size() > limits_.maxCellCount) {
                return std::nullopt;
            }
            if (stack_.back().pending.empty()) {
                assignToParent(stack_.back().unassigned.last);
                stack_.pop_back();
            } else {
                visitNext();
            }
        }
        return std::move(result_);
    }

private:
    /// A cell whose descendants on the next visible level are being visited.
    struct StackEntry {
        MarkId cell;
        /// The rest of its subtree. Nodes that no descendant cell covers are on a skipped level.
        NodeRange unassigned;
        std::span<const NodeId> pending;
    };

    [[nodiscard]] std::uint32_t getCurrentLevel() const { return levels_[stack_.size() - 1]; }
    [[nodiscard]] std::uint32_t getNodeLevel(NodeId node) const { return index_.getDepth(node) - rootTreeDepth_; }

    [[nodiscard]] double getPixelsPerBreadth(Sector sector, std::uint32_t level) const {
        const std::uint32_t clampedLevel = std::min(std::max(level, 1U), geometry_.depthScale.getGapCount());
        return transform_.getPixelsPerBreadth(
            sector, std::min(geometry_.depthScale.getPosition(clampedLevel), region_.maxDepth));
    }

    /// On rings a sector widens outward, so it is also measured at the deepest level of its subtree.
    [[nodiscard]] bool isWide(NodeId node) const {
        const Sector sector = geometry_.sectors[node];
        const auto isWideAt = [&](std::uint32_t level) {
            return sector.getWidth() * getPixelsPerBreadth(sector, level) >= limits_.minWidth;
        };
        return node == geometry_.root || isWideAt(getCurrentLevel()) ||
               (isWideAt(geometry_.height) && isWideAt(getNodeLevel(index_.findDeepestNode(tree_.getSubtree(node)))));
    }

    void visitNext() {
        const std::span<const NodeId> pending = stack_.back().pending;
        const Sector sector = geometry_.sectors[pending.front()];
        const auto visibleSector =
            std::ranges::find_if(region_.sectors, [&](Sector candidate) { return sector.from <= candidate.to; });
        if (visibleSector == region_.sectors.end()) {
            skipNodes(pending.size());
        } else if (sector.to < visibleSector->from) {
            skipNodes(findPartitionPoint(
                pending, [&](NodeId node) { return geometry_.sectors[node].to < visibleSector->from; }));
        } else if (isWide(pending.front())) {
            enterNode(takePending(1).front());
        } else {
            foldRun(takePending(measureNarrowRun(pending)));
        }
    }

    std::span<const NodeId> takePending(std::size_t count) {
        std::span<const NodeId>& pending = stack_.back().pending;
        return std::exchange(pending, pending.subspan(count)).first(count);
    }

    /// Returns how many of `nodes` start in the same slot as the first. Slots form a fixed grid, so folds are stable
    /// during a pan.
    [[nodiscard]] std::size_t measureNarrowRun(std::span<const NodeId> nodes) const {
        const double from = geometry_.sectors[nodes.front()].from;
        const double maxSlotWidth = limits_.minWidth / getPixelsPerBreadth({from, from}, geometry_.height);
        const double slotWidth = std::ldexp(1.0, std::ilogb(std::min(maxSlotWidth, 1.0)));
        const double slotEnd = (std::floor(from / slotWidth) + 1) * slotWidth;
        const std::size_t count =
            findPartitionPoint(nodes, [&](NodeId node) { return geometry_.sectors[node].from < slotEnd; });
        return count > 1 && isWide(nodes[count - 1]) ? count - 1 : std::max<std::size_t>(count, 1);
    }

    void assignToParent(NodeId last) {
        StackEntry& parent = stack_.back();
        if (parent.cell != noMark && parent.unassigned.first < last) {
            result_.markRanges.push_back({{parent.unassigned.first, last}, parent.cell});
        }
        parent.unassigned.first = last;
    }

    /// Appends `cell` and removes `nodes` from the unassigned range of its parent.
    MarkId addCell(Cell cell, NodeRange nodes) {
        assignToParent(nodes.first);
        stack_.back().unassigned.first = nodes.last;
        cell.parent = stack_.back().cell;
        result_.cells.push_back(cell);
        return static_cast<MarkId>(result_.cells.size() - 1);
    }

    MarkId addNode(NodeId node) {
        return addCell({.node = node,
                        .sector = geometry_.sectors[node],
                        .level = getCurrentLevel(),
                        .endLevel = getCurrentLevel() + 1},
                       tree_.getSubtree(node));
    }

    void addTerminalNode(NodeId node) {
        const MarkId cell = addNode(node);
        result_.markRanges.push_back({{node, node + 1}, cell});
    }

    void skipNodes(std::size_t count) {
        const std::span<const NodeId> skipped = takePending(count);
        if (stack_.back().cell == noMark) {
            return;
        }
        const std::size_t stubCount = std::min(count, maxStubCount);
        assignToParent(skipped.front());
        for (std::size_t stub = 0; stub < stubCount; ++stub) {
            const NodeId node = skipped[stubCount == 1 ? 0 : stub * (count - 1) / (stubCount - 1)];
            stack_.back().unassigned.first = node;
            addTerminalNode(node);
        }
    }

    void enterNode(NodeId node) {
        const bool isOnLastLevel = stack_.size() == levels_.size();
        if (tree_.isLeaf(node) || (isOnLastLevel && !region_.cutLevel)) {
            addTerminalNode(node);
            return;
        }
        const MarkId cell = addNode(node);
        const NodeRange subtree = tree_.getSubtree(node);
        const std::uint32_t nextLevel = isOnLastLevel ? geometry_.height + 1 : levels_[stack_.size()];
        stack_.push_back({cell, subtree, index_.getLevelNodes(rootTreeDepth_ + nextLevel, subtree)});
        if (stack_.back().pending.empty()) {
            // The descendants are all on skipped or cut levels; a fold preserves their actual depth.
            const std::uint32_t childLevel = getNodeLevel(node) + 1;
            addFold(index_.getLevelNodes(rootTreeDepth_ + childLevel, subtree), childLevel);
        } else {
            result_.cells[cell].endLevel = nextLevel;
        }
    }

    void foldRun(std::span<const NodeId> members) {
        if (members.size() == 1 && tree_.isLeaf(members.front())) {
            addTerminalNode(members.front());
        } else {
            addFold(members, getCurrentLevel());
        }
    }

    void addFold(std::span<const NodeId> members, std::uint32_t level) {
        const NodeRange nodes{members.front(), tree_.getSubtreeEnd(members.back())};
        const NodeId deepest =
            nodes.size() == members.size() ? members[members.size() / 2] : index_.findDeepestNode(nodes);
        const MemberRange memberRange{
            static_cast<std::uint32_t>(members.data() - index_.getLevelNodes(rootTreeDepth_ + level).data()),
            static_cast<std::uint32_t>(members.size())};
        const MarkId cell =
            addCell({.isFold = true,
                     .node = *std::prev(std::ranges::upper_bound(members, deepest)),
                     .sector = {geometry_.sectors[members.front()].from, geometry_.sectors[members.back()].to},
                     .level = level,
                     .endLevel = getNodeLevel(deepest) + 1,
                     .nodes = nodes,
                     .deepestNode = deepest,
                     .members = memberRange},
                    nodes);
        result_.markRanges.push_back({nodes, cell});
    }

    const TreeGeometry& geometry_;
    const Tree& tree_;
    const TreeIndex& index_;
    const ViewTransform& transform_;
    const ViewTransform::VisibleRegion& region_;
    WalkLimits limits_;
    std::uint32_t rootTreeDepth_;
    std::vector<std::uint32_t> levels_;
    /// Entry n visits the nodes of levels_[n].
    std::vector<StackEntry> stack_;
    WalkResult result_;
};

} // namespace

WalkResult walkTree(const TreeGeometry& geometry, const ViewTransform& transform, WalkLimits limits) {
    while (true) {
        if (std::optional<WalkResult> result = TreeWalker(geometry, transform, limits).run()) {
            return std::move(*result);
        }
        limits.minWidth *= 1.6;
        limits.minGap *= 1.3;
    }
}

} // namespace orrery
