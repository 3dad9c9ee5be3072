#include "session/selection/adjacent_node.hpp"

#include <orrery/model/tree_index.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace orrery {
namespace {

constexpr Point downVector{0, 1};

/// Returns the unit vector along an axis that is nearest to `vector`.
Point snapToAxis(Point vector) {
    return std::abs(vector.x) > std::abs(vector.y) ? Point{std::copysign(1, vector.x), 0}
                                                   : Point{0, std::copysign(1, vector.y)};
}

class AdjacentNodeFinder {
public:
    AdjacentNodeFinder(const Trace& trace, NodeId root, const Scene& scene)
        : trace_(trace), root_(root), scene_(scene) {}

    [[nodiscard]] NodeId findFirstNode() const {
        NodeId first = noNode;
        for (const Mark& mark : scene_.marks) {
            if (mark.kind == Mark::Kind::Node && isSelectable(mark.node)) {
                first = std::min(first, mark.node);
            }
        }
        return first;
    }

    [[nodiscard]] NodeId findNode(NodeId node, Point direction) const {
        const double depthStep = dotProduct(direction, computeChildDirection(node));
        if (depthStep != 0) {
            return depthStep > 0 ? findLargestChild(node) : findParent(node);
        }
        const NodeId previous = findLevelNeighbor(node, -1);
        const NodeId next = findLevelNeighbor(node, 1);
        // Siblings are ordered rightward or downward, except on a part of a radial layout.
        Point nextDirection{1, 1};
        if (const std::optional<Point> offset = findOffset(node, next)) {
            nextDirection = *offset;
        } else if (const std::optional<Point> previousOffset = findOffset(previous, node)) {
            nextDirection = *previousOffset;
        }
        const bool isTowardNext = scene_.showsTime ? direction.x > 0 : dotProduct(direction, nextDirection) > 0;
        return isTowardNext ? next : previous;
    }

private:
    /// A time axis has no slice for a thread or a process.
    [[nodiscard]] bool isSelectable(NodeId node) const {
        return trace_.tree.getSubtree(root_).contains(node) &&
               !(scene_.showsTime && trace_.hasFlag(node, NodeFlag::synthetic));
    }

    /// Returns nullopt unless both nodes are in view, at different positions.
    [[nodiscard]] std::optional<Point> findOffset(NodeId from, NodeId to) const {
        const MarkId fromMark = scene_.findMark(from);
        const MarkId toMark = scene_.findMark(to);
        if (fromMark == noMark || toMark == noMark || fromMark == toMark) {
            return {};
        }
        return scene_.marks[toMark].position - scene_.marks[fromMark].position;
    }

    /// Returns whether each visible child lies in `direction` from its parent.
    [[nodiscard]] bool isChildDirection(Point direction) const {
        return std::ranges::all_of(scene_.marks, [&](const Mark& mark) {
            const std::optional<Point> offset = mark.kind == Mark::Kind::Node && mark.node != noNode
                                                    ? findOffset(findParent(mark.node), mark.node)
                                                    : std::nullopt;
            return !offset || dotProduct(*offset, direction) > 0;
        });
    }

    [[nodiscard]] Point computeChildDirection(NodeId node) const {
        for (const Point direction : {downVector, Point{0, -1}, Point{1, 0}, Point{-1, 0}}) {
            if (scene_.showsTime || isChildDirection(direction)) {
                return direction;
            }
        }
        // The layout is radial.
        const std::optional<Point> offset = findOffset(root_, node);
        return snapToAxis(offset ? *offset : findOffset(node, findLargestChild(node)).value_or(downVector));
    }

    [[nodiscard]] NodeId findParent(NodeId node) const {
        return isSelectable(trace_.tree.parent(node)) ? trace_.tree.parent(node) : noNode;
    }

    [[nodiscard]] NodeId findLargestChild(NodeId node) const {
        NodeId largest = noNode;
        for (const NodeId child : trace_.tree.getChildren(node)) {
            if (largest == noNode || trace_.nodes.value[child] > trace_.nodes.value[largest]) {
                largest = child;
            }
        }
        return largest;
    }

    /// `step` is -1 for the previous node, and 1 for the next. Along a time axis, the node must be on the same lane.
    [[nodiscard]] NodeId findLevelNeighbor(NodeId node, std::ptrdiff_t step) const {
        const TreeIndex& treeIndex = trace_.tree.getIndex();
        const std::span<const NodeId> level =
            treeIndex.getLevelNodes(treeIndex.getDepth(node), trace_.tree.getSubtree(root_));
        const LaneId lane = trace_.nodes.lane.valueOr(node, noLane);
        for (std::ptrdiff_t index = std::ranges::lower_bound(level, node) - level.begin() + step;
             index >= 0 && index < std::ssize(level); index += step) {
            const NodeId neighbor = level[static_cast<std::size_t>(index)];
            if (isSelectable(neighbor) && (!scene_.showsTime || trace_.nodes.lane.valueOr(neighbor, noLane) == lane)) {
                return neighbor;
            }
        }
        return noNode;
    }

    const Trace& trace_;
    NodeId root_;
    const Scene& scene_;
};

} // namespace

NodeId findAdjacentNode(const Trace& trace, NodeId root, const Scene& scene, NodeId node, Point direction) {
    if (trace.tree.empty()) {
        return noNode;
    }
    const AdjacentNodeFinder finder(trace, root, scene);
    return trace.tree.getSubtree(root).contains(node) ? finder.findNode(node, direction) : finder.findFirstNode();
}

} // namespace orrery
