#include <orrery/model/sample_queries.hpp>
#include <orrery/table/node_clipping.hpp>
#include <orrery/table/sample_scope.hpp>
#include <orrery/table/scope.hpp>

namespace orrery {
namespace {

/// Reduces the values of nodes to the time range and the lanes of a scope, children before parents.
class ValueClipper {
public:
    ValueClipper(const Trace& trace, const Scope& scope)
        : trace_(trace), scope_(scope), clipsTime_(scope.hasTimeRange() && trace.hasNodeTimes()),
          totals_(trace.tree.size(), 0), selfValues_(trace.tree.size(), 0), cpuTimes_(trace.nodes.cpuTime.copy()) {}

    [[nodiscard]] Nodes clipNodes() && {
        const NodeRange subtree = scope_.getSubtree(trace_);
        for (NodeId node = subtree.last; node-- > subtree.first;) {
            clipNode(node);
        }
        Nodes nodes = trace_.nodes;
        nodes.value = std::move(totals_);
        nodes.self = std::move(selfValues_);
        nodes.cpuTime = std::move(cpuTimes_);
        return nodes;
    }

private:
    void clipNode(NodeId node) {
        const bool isOnLane = scope_.containsLane(trace_.nodes.lane.valueOr(node, noLane));
        const auto clipOwnAmount = [&](double amount) {
            if (!isOnLane) {
                return 0.0;
            }
            return clipsTime_ ? clipAmount(trace_, scope_, node, amount) : amount;
        };
        const double selfValue = trace_.getSelfValue(node);
        selfValues_[node] = clipOwnAmount(selfValue);
        if (clipsTime_ && !cpuTimes_.empty()) {
            cpuTimes_[node] = clipCpuTime(trace_, scope_, node);
        }
        const bool isTimedSlice = isSlice(trace_, node);
        if (isTimedSlice && isOnLane) {
            totals_[node] = scope_.measureOverlap({trace_.time.starts[node], trace_.time.ends[node]});
            return;
        }
        double childSum = 0;
        double clippedChildSum = 0;
        for (const NodeId child : trace_.tree.getChildren(node)) {
            childSum += trace_.nodes.value[child];
            clippedChildSum += totals_[child];
        }
        if (isTimedSlice) {
            totals_[node] = clippedChildSum;
            return;
        }
        const double remainder = trace_.nodes.value[node] - selfValue;
        totals_[node] = selfValues_[node] +
                        (childSum == 0 ? clipOwnAmount(remainder) : scaleAmount(remainder, clippedChildSum, childSum));
    }

    const Trace& trace_;
    const Scope& scope_;
    bool clipsTime_;
    Buffer<double> totals_;
    Buffer<double> selfValues_;
    Buffer<double> cpuTimes_;
};

bool matchesSampleTimeAndLane(const SampleSet& samples, const Scope& scope, std::size_t sample) {
    return scope.containsLane(samples.lane.valueOr(sample, noLane)) &&
           (samples.time.empty() || isInTimeRange(scope, samples.time[sample]));
}

} // namespace

bool containsSample(const Trace& trace, const Scope& scope, std::size_t sample) {
    return scope.getSubtree(trace).contains(trace.samples->node[sample]) &&
           matchesSampleTimeAndLane(*trace.samples, scope, sample);
}

bool selectsNodesBySamples(const Trace& trace, const Scope& scope) {
    return trace.samples != nullptr && !trace.hasNodeTimes() && (scope.hasTimeRange() || !scope.lanes.empty());
}

bool Scope::matchesNode(const Trace& trace, NodeId node) const {
    if (!getSubtree(trace).contains(node) || !overlapsTimeRange(trace, *this, node)) {
        return false;
    }
    const LaneId lane = trace.nodes.lane.valueOr(node, noLane);
    if (selectsNodesBySamples(trace, *this)) {
        return trace.nodes.value[node] != 0 && (lane == noLane || containsLane(lane));
    }
    return containsLane(lane);
}

bool Scope::matchesEvent(const Trace& trace, EventId event) const {
    return isInSubtree(trace, root, event) && containsLane(trace.getEventLane(event)) &&
           isInTimeRange(*this, trace.time.valueOr(event, from));
}

Trace clipValues(Trace trace, const Scope& scope) {
    if (!scope.hasTimeRange() && scope.lanes.empty()) {
        return trace;
    }
    if (isSampledProfile(trace)) {
        return aggregateSamples(
            trace, [&](std::size_t sample) { return matchesSampleTimeAndLane(*trace.samples, scope, sample); });
    }
    if (!scope.lanes.empty() || trace.hasNodeTimes()) {
        trace.nodes = ValueClipper(trace, scope).clipNodes();
    }
    return trace;
}

} // namespace orrery
