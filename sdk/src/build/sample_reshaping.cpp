#include "sample_reshaping.hpp"

#include <orrery/build/remapping.hpp>
#include <orrery/model/sample_queries.hpp>

#include <algorithm>

namespace orrery {
namespace {

bool hasOnlyUncountedFlameCharts(const Trace& trace) {
    bool hasUncountedChart = false;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (!trace.hasFlag(node, NodeFlag::synthetic | NodeFlag::sampled)) {
            return false;
        }
        hasUncountedChart = hasUncountedChart || isUncountedSampleGrouping(trace, node);
    }
    return hasUncountedChart;
}

/// Returns `totals` with each synthetic node's replaced by the sum of its children's.
Buffer<double> sumGroupingTotals(const Trace& trace, const Column<double>& totals) {
    Buffer<double> sums = totals.copy();
    for (auto node = static_cast<NodeId>(sums.size()); node-- > 0;) {
        if (trace.hasFlag(node, NodeFlag::synthetic)) {
            sums[node] = 0;
            for (const NodeId child : trace.tree.getChildren(node)) {
                sums[node] += sums[child];
            }
        }
    }
    return sums;
}

} // namespace

void remapSamples(Trace& trace, const NodeMapping& mapping, TotalsMode totalsMode) {
    if (hasOnlyUncountedFlameCharts(trace)) {
        trace.nodes.value = sumGroupingTotals(trace, trace.nodes.value);
        trace.nodes.layoutWeight = sumGroupingTotals(trace, trace.nodes.layoutWeight);
    }
    if (trace.samples == nullptr) {
        return;
    }
    SampleSet samples = *trace.samples;
    samples.totalNode =
        remapIdColumn(samples.totalNode.empty() ? samples.node : samples.totalNode, mapping.representatives);
    Buffer<NodeId> nodes = samples.node.copy();
    for (NodeId& node : nodes) {
        if (node != noNode) {
            node = totalsMode == TotalsMode::Preserve ? mapping.findKeptNode(node) : mapping.representatives[node];
        }
    }
    samples.node = std::move(nodes);
    if (std::ranges::equal(samples.node, samples.totalNode)) {
        samples.totalNode = {};
    }
    const bool hasRemainingSample = std::ranges::any_of(samples.node, [](NodeId node) { return node != noNode; });
    trace.samples = hasRemainingSample ? std::make_shared<const SampleSet>(std::move(samples)) : nullptr;
}

} // namespace orrery
