#include <orrery/model/trace.hpp>
#include <orrery/walk/sectors.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Until the sectors are assigned, each one stores its node's weight and height.
double& getWeightSlot(Sector& sector) {
    return sector.from;
}
double& getHeightSlot(Sector& sector) {
    return sector.to;
}

double getMeasuredWeight(const Trace& trace, NodeId node, Weight weight) {
    const double measure = weight == Weight::Duration
                               ? std::max(0.0, static_cast<double>(trace.at.ends[node] - trace.at.starts[node]))
                               : std::abs(trace.nodes.layoutWeight.valueOr(node, trace.nodes.value[node]));
    return std::isfinite(measure) ? measure : 0;
}

/// The children count too, since a grouping of sampled frames has no total of its own.
bool hasMeasuredWeight(const Trace& trace, NodeId root, Weight weight) {
    bool hasWeight = getMeasuredWeight(trace, root, weight) != 0;
    for (NodeId child = root + 1; !hasWeight && child < trace.tree.getSubtreeEnd(root);
         child = trace.tree.getSubtreeEnd(child)) {
        hasWeight = getMeasuredWeight(trace, child, weight) != 0;
    }
    return hasWeight;
}

} // namespace

SectorTable::SectorTable(const Trace& trace, NodeId root, Weight weight)
    : root_(root), weight_(weight), sectors_(Buffer<Sector>::uninitialized(trace.tree.getSubtree(root).size())) {
    if (weight == Weight::Duration && !trace.hasNodeTimes()) {
        throw Error("layout.weight=duration requires node times, but the nodes of this input have no times");
    }
    const Tree& tree = trace.tree;
    const auto getSector = [&](NodeId node) -> Sector& { return sectors_[node - root]; };
    const auto isMeasured = [&] { return weight == Weight::Value || weight == Weight::Duration; };
    // If the total weight is 0, fall back to leaf counts so that the structure is still visible.
    if (isMeasured() && !hasMeasuredWeight(trace, root, weight)) {
        weight_ = weight = Weight::Leaves;
    }

    for (NodeId node = tree.getSubtreeEnd(root); node-- > root;) {
        double childWeightSum = 0;
        double height = 1;
        for (const NodeId child : tree.getChildren(node)) {
            childWeightSum += getWeightSlot(getSector(child));
            height = std::max(height, getHeightSlot(getSector(child)) + 1);
        }
        double nodeWeight = weight == Weight::Paper ? height + childWeightSum : std::max(childWeightSum, 1.0);
        nodeWeight = isMeasured() ? getMeasuredWeight(trace, node, weight) : nodeWeight;
        getWeightSlot(getSector(node)) = nodeWeight;
        getHeightSlot(getSector(node)) = height;
    }

    getSector(root) = {0, 1};
    for (NodeId node = root; node < tree.getSubtreeEnd(root); ++node) {
        double totalWeight = 0;
        for (const NodeId child : tree.getChildren(node)) {
            totalWeight += getWeightSlot(getSector(child));
        }
        if (isMeasured() && !tree.isLeaf(node)) {
            totalWeight = std::max(totalWeight, getMeasuredWeight(trace, node, weight));
        }
        const Sector parentSector = getSector(node);
        double cumulativeWeight = 0;
        double from = parentSector.from;
        for (const NodeId child : tree.getChildren(node)) {
            cumulativeWeight += getWeightSlot(getSector(child));
            const double to = totalWeight > 0
                                  ? std::min(parentSector.to, parentSector.from + (parentSector.getWidth() *
                                                                                   (cumulativeWeight / totalWeight)))
                                  : from;
            getSector(child) = {std::exchange(from, to), to};
        }
    }
}

} // namespace orrery
