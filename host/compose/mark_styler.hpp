#pragma once

#include "compose/color_map.hpp"
#include "compose/frame_composer.hpp"

#include <span>
#include <vector>

namespace orrery {

/// Gives marks their counts, colors and badges. Keeps references to its constructor arguments.
class MarkStyler {
public:
    MarkStyler(const Trace& trace, const NodeStateIndex& stateIndex, const ColorMap& colorMap, const Theme& theme);

    /// Sets Mark::counts and the mark styles of `drawList`. `folds` is the result of summarizeFolds() for its scene.
    void styleMarks(const RenderState& state, std::span<const FoldSummary> folds, DrawList& drawList) const;

private:
    void computeMarkCounts(const RenderState& state, DrawList& drawList, std::vector<bool>& containsHighlight) const;
    void resolveMarkStyle(const Mark& mark, const FoldSummary& fold, bool showsTime, bool containsHighlight,
                          MarkStyle& markStyle) const;

    const Trace& trace_;
    const NodeStateIndex& stateIndex_;
    const ColorMap& colorMap_;
    const Theme& theme_;
    Buffer<NodeId> incompleteNodes_;
};

} // namespace orrery
