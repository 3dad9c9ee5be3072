#include "compose/label_ranker.hpp"

#include "view/column_roles.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace orrery {
namespace {

/// Reading the priority of every node of a larger tree would delay its first frame.
constexpr NodeId maxRankedTreeSize = 1U << 18U;
constexpr std::size_t maxRankedNodesPerRange = 8;

} // namespace

LabelRanker::LabelRanker(const Trace& trace)
    : trace_(trace), priorityColumn_(findNodeColumn(trace, ExtraColumn::Role::LabelPriority)) {
    for (NodeId node = 0; trace.tree.size() <= maxRankedTreeSize && node < trace.tree.size(); ++node) {
        if (computeRank(node).isProminent()) {
            prominentNodes_.push_back(node);
        }
    }
}

LabelRank LabelRanker::computeRank(NodeId node) const {
    const double priority = priorityColumn_ == nullptr ? 0 : priorityColumn_->value(node).real();
    return {.isError = trace_.hasFlag(node, NodeFlag::error), .priority = std::isnan(priority) ? 0 : priority};
}

void LabelRanker::rankLabels(NodeId selectedNode, DrawList& drawList) const {
    const Scene& scene = drawList.scene;
    for (MarkId id = 0; id < scene.marks.size(); ++id) {
        if (const Mark& mark = scene.marks[id]; mark.kind == Mark::Kind::Node && mark.node != noNode) {
            drawList.markStyles[id].labelRank = computeRank(mark.node);
            drawList.markStyles[id].rankedNode = mark.node;
        }
    }
    for (const auto& [nodes, mark] : scene.markRanges) {
        MarkStyle& markStyle = drawList.markStyles[mark];
        const std::span candidates(std::ranges::lower_bound(prominentNodes_, nodes.first),
                                   std::ranges::lower_bound(prominentNodes_, nodes.last));
        for (const NodeId node : candidates.first(std::min(candidates.size(), maxRankedNodesPerRange))) {
            const bool hasStarted = trace_.at.starts.valueOr(node, drawList.time) <= drawList.time;
            if (const LabelRank rank = computeRank(node); hasStarted && rank > markStyle.labelRank) {
                markStyle.labelRank = rank;
                markStyle.rankedNode = node;
            }
        }
    }
    for (MarkId id = 0; id < scene.marks.size(); ++id) {
        if (MarkStyle& markStyle = drawList.markStyles[id]; markStyle.hasBadge(Badge::Selected)) {
            markStyle.labelRank.isSelected = true;
            markStyle.rankedNode = scene.marks[id].counts.selectedCount > 0 ? selectedNode : markStyle.rankedNode;
        }
    }
}

} // namespace orrery
