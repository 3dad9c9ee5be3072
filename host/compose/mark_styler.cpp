#include "compose/mark_styler.hpp"

#include <orrery/base/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

Buffer<NodeId> listIncompleteNodes(const Trace& trace) {
    Buffer<NodeId> incompleteNodes;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (trace.hasFlag(node, NodeFlag::incomplete)) {
            incompleteNodes.push_back(node);
        }
    }
    return incompleteNodes;
}

/// Returns the fraction of the mark's color in the fill of its band.
double computeFillStrength(const Mark& mark, bool showsTime) {
    switch (mark.kind) {
    case Mark::Kind::Group: return 0.16;
    case Mark::Kind::Lane: return 0.1;
    default: break;
    }
    if (mark.kind != Mark::Kind::Fold || showsTime) {
        return std::lerp(0.24, 0.82, std::clamp(mark.density, 0.0, 1.0));
    }
    const double startedFraction =
        mark.counts.nodeCount == 0 ? 1 : std::sqrt(1.0 * mark.counts.startedCount / mark.counts.nodeCount);
    // Quantized, so that adjacent bands mostly have equal colors and are painted as one shape.
    return 0.28 + (0.08 * std::round(3 * std::clamp(mark.density, 0.0, 1.0) * startedFraction));
}

} // namespace

MarkStyler::MarkStyler(const Trace& trace, const NodeStateIndex& stateIndex, const ColorMap& colorMap,
                       const Theme& theme)
    : trace_(trace), stateIndex_(stateIndex), colorMap_(colorMap), theme_(theme),
      incompleteNodes_(listIncompleteNodes(trace)) {}

void MarkStyler::styleMarks(const RenderState& state, std::span<const FoldSummary> folds, DrawList& drawList) const {
    const Scene& scene = drawList.scene;
    drawList.markStyles.resize(scene.marks.size());
    std::vector<bool> containsHighlight(scene.marks.size());
    computeMarkCounts(state, drawList, containsHighlight);
    parallelFor(scene.marks.size(), 2048, [&](std::size_t first, std::size_t last) {
        for (std::size_t mark = first; mark < last; ++mark) {
            resolveMarkStyle(scene.marks[mark], folds[mark], scene.showsTime, containsHighlight[mark],
                             drawList.markStyles[mark]);
        }
    });
}

void MarkStyler::computeMarkCounts(const RenderState& state, DrawList& drawList,
                                   std::vector<bool>& containsHighlight) const {
    const std::vector<MarkRange>& markRanges = drawList.scene.markRanges;
    std::vector<MarkCounts> rangeCounts(markRanges.size());
    parallelFor(markRanges.size(), 2048, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            const NodeRange nodes = markRanges[index].nodes;
            rangeCounts[index] = {nodes.size(),
                                  stateIndex_.countStarted(nodes, drawList.time),
                                  stateIndex_.countSuspended(nodes, drawList.time),
                                  stateIndex_.countErrors(nodes, drawList.time),
                                  nodes.countContained(state.matchingNodes.span()),
                                  nodes.contains(state.selection) ? 1U : 0U};
        }
    });
    for (std::size_t index = 0; index < markRanges.size(); ++index) {
        const auto [nodes, mark] = markRanges[index];
        MarkCounts& sum = drawList.scene.marks[mark].counts;
        const MarkCounts& part = rangeCounts[index];
        sum = {sum.nodeCount + part.nodeCount,           sum.startedCount + part.startedCount,
               sum.suspendedCount + part.suspendedCount, sum.errorCount + part.errorCount,
               sum.matchCount + part.matchCount,         sum.selectedCount + part.selectedCount};
        if (nodes.countContained(incompleteNodes_) > 0) {
            drawList.markStyles[mark].addBadge(Badge::Incomplete);
        }
        if (nodes.countContained(colorMap_.getHighlightedNodes()) > 0) {
            containsHighlight[mark] = true;
        }
    }
    // A click on a fold selects its dominant member, which its ranges may omit.
    for (Mark& mark : drawList.scene.marks) {
        mark.counts.selectedCount =
            mark.members.count > 0 && mark.node == state.selection ? 1 : mark.counts.selectedCount;
    }
}

void MarkStyler::resolveMarkStyle(const Mark& mark, const FoldSummary& fold, bool showsTime, bool containsHighlight,
                                  MarkStyle& markStyle) const {
    markStyle.isVisible = showsTime || mark.counts.nodeCount == 0 || mark.counts.startedCount > 0;
    if (!markStyle.isVisible) {
        return;
    }
    markStyle.color = fold.representative == noNode ? colorMap_.getMarkColor(mark, containsHighlight)
                                                    : colorMap_.getFoldColor(fold, !showsTime, containsHighlight);
    markStyle.fill =
        mixColors(theme_.background, markStyle.color, containsHighlight ? 0.9 : computeFillStrength(mark, showsTime));
    markStyle.isHighlighted = containsHighlight;
    const bool isMoved = mark.event != noEvent && trace_.hasFlag(mark.event, EventFlag::moved | EventFlag::dropped);
    for (const auto& [badge, applies] :
         {std::pair(Badge::Suspended, mark.counts.suspendedCount > 0),
          std::pair(Badge::Error, mark.counts.errorCount > 0), std::pair(Badge::Match, mark.counts.matchCount > 0),
          std::pair(Badge::Selected, mark.counts.selectedCount > 0), std::pair(Badge::Moved, isMoved)}) {
        if (applies) {
            markStyle.addBadge(badge);
        }
    }
}

} // namespace orrery
