#pragma once

#include "compose/draw_list.hpp"

#include <orrery/model/trace.hpp>

#include <vector>

namespace orrery {

/// Decides which labels matter most. Keeps a reference to the trace.
class LabelRanker {
public:
    explicit LabelRanker(const Trace& trace);

    /// Sets MarkStyle::labelRank and MarkStyle::rankedNode in `drawList`, whose badges must be set.
    void rankLabels(NodeId selectedNode, DrawList& drawList) const;

private:
    [[nodiscard]] LabelRank computeRank(NodeId node) const;

    const Trace& trace_;
    const ExtraColumn* priorityColumn_;
    /// The nodes with a prominent rank, in ascending order. Empty for a large tree, whose folds keep no label.
    std::vector<NodeId> prominentNodes_;
};

} // namespace orrery
