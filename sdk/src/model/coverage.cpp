#include "coverage.hpp"

namespace orrery {

std::optional<double> measureChildCoverage(const Trace& trace, NodeId node) {
    const Column<double>& values = trace.nodes.value;
    if (trace.tree.isLeaf(node) || !trace.hasNodeTimes() || trace.valueUnit != trace.timeUnit ||
        trace.hasFlag(node, NodeFlag::synthetic) || values[node] != getDuration(trace, node)) {
        return std::nullopt;
    }
    const TimeSpan bounds = getInterval(trace, node);
    bool areDurations = true;
    const double coverage = measureUnion([&](auto visit) {
        for (const NodeId child : trace.tree.getChildren(node)) {
            if (values[child] != 0) {
                areDurations = areDurations && values[child] == getDuration(trace, child);
                const TimeSpan interval = getInterval(trace, child);
                visit({std::max(interval.first, bounds.first), std::min(interval.last, bounds.last)});
            }
        }
    });
    return areDurations ? std::optional(coverage) : std::nullopt;
}

} // namespace orrery
