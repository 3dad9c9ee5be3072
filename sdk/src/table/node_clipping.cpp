#include "../model/coverage.hpp"

#include <orrery/table/node_clipping.hpp>

namespace orrery {
namespace {

/// Returns the time in the range of `scope` during which `node` runs and none of its children does.
double measureUncoveredTime(const Trace& trace, const Scope& scope, NodeId node) {
    const TimeSpan bounds{std::max(trace.time.starts[node], scope.from), std::min(trace.time.ends[node], scope.to)};
    const double coverage = measureUnion([&](auto visit) {
        for (const NodeId child : trace.tree.getChildren(node)) {
            if (trace.nodes.value[child] != 0) {
                const TimeSpan interval = getInterval(trace, child);
                visit({std::max(interval.first, bounds.first), std::min(interval.last, bounds.last)});
            }
        }
    });
    return computeElapsed(bounds.first, bounds.last) - coverage;
}

double scaleByOverlap(const Trace& trace, const Scope& scope, NodeId node, double amount) {
    return scaleAmount(amount, scope.measureOverlap(getInterval(trace, node)), getDuration(trace, node));
}

} // namespace

double clipAmount(const Trace& trace, const Scope& scope, NodeId node, double amount) {
    if (amount == 0 || !overlapsTimeRange(trace, scope, node)) {
        return 0;
    }
    if (liesWithinTimeRange(trace, scope, node) || !hasDurationValues(trace)) {
        return amount;
    }
    const double uncoveredTime = measureUncoveredTime(trace, {}, node);
    return uncoveredTime > 0 ? scaleAmount(amount, measureUncoveredTime(trace, scope, node), uncoveredTime)
                             : scaleByOverlap(trace, scope, node, amount);
}

double clipCpuTime(const Trace& trace, const Scope& scope, NodeId node) {
    const double cpuTime = trace.nodes.cpuTime.valueOr(node, std::numeric_limits<double>::quiet_NaN());
    return trace.hasNodeTimes() ? scaleByOverlap(trace, scope, node, cpuTime) : cpuTime;
}

} // namespace orrery
