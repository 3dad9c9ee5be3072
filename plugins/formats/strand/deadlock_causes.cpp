#include "deadlock_causes.hpp"

#include <algorithm>

namespace orrery::strand {
namespace {

Buffer<DeadlockCause> listCauses(const WaitForGraph& graph, const VariableHistory& history) {
    Buffer<DeadlockCause> causes;
    for (Vertex variable = graph.getProcessCount(); variable < graph.getVertexCount(); ++variable) {
        if (!graph.getSuccessors(variable).empty()) {
            continue;
        }
        if (const CallId call = graph.getDrop(variable).call; call != noCall) {
            causes.push_back({DeadlockCause::Kind::Drop, variable, call});
        } else {
            causes.push_back(
                {DeadlockCause::Kind::NoProducer, variable, history.findCreation(graph.getVariable(variable)).call});
        }
    }
    Buffer<bool> isComponentListed(graph.getVertexCount());
    for (Vertex process = 0; process < graph.getProcessCount(); ++process) {
        if (graph.findNextOnCycle(process) != noVertex &&
            !std::exchange(isComponentListed[graph.getComponent(process)], true)) {
            const Vertex first = graph.findCycle(process).front();
            causes.push_back({DeadlockCause::Kind::Cycle, graph.findNextOnCycle(first), graph.getCalls()[first]});
        }
    }
    return causes;
}

/// A breadth-first search from a variable against the direction of the edges.
class WaiterSearch {
public:
    explicit WaiterSearch(const WaitForGraph& graph) : graph_(graph), generations_(graph.getVertexCount()) {}

    /// Makes the vertices that earlier searches have visited reachable again.
    void resetVisited() { ++generation_; }

    /// Appends the unvisited processes that wait for `variable`, directly or transitively, to `processes`. Returns
    /// false if it stopped after `maxStepCount` edges.
    bool collectWaiters(Vertex variable, std::size_t maxStepCount, Buffer<BlockedProcess>& processes) {
        std::size_t nextIndex = processes.size();
        std::size_t stepCount = 0;
        const auto visitVariable = [&](Vertex awaited, std::uint32_t distance) {
            if (++stepCount > maxStepCount || !markVisited(awaited)) {
                return;
            }
            for (const Vertex waiter : graph_.getPredecessors(awaited)) {
                ++stepCount;
                if (markVisited(waiter)) {
                    processes.push_back({waiter, variable, distance});
                }
            }
        };
        visitVariable(variable, 1);
        for (; nextIndex < processes.size() && stepCount <= maxStepCount; ++nextIndex) {
            const BlockedProcess holder = processes[nextIndex];
            for (const Vertex heldVariable : graph_.getPredecessors(holder.process)) {
                visitVariable(heldVariable, holder.distance + 1);
            }
        }
        return stepCount <= maxStepCount;
    }

private:
    bool markVisited(Vertex vertex) { return std::exchange(generations_[vertex], generation_) != generation_; }

    const WaitForGraph& graph_;
    Buffer<std::uint32_t> generations_;
    std::uint32_t generation_ = 1;
};

} // namespace

DeadlockCauses findDeadlockCauses(const WaitForGraph& graph, const VariableHistory& history, const Progress& progress) {
    DeadlockCauses result;
    result.causes = listCauses(graph, history);
    // The causes may block overlapping sets of processes, so exact counts can take quadratic time.
    const std::size_t maxStepCount = std::max<std::size_t>(256, 200'000'000 / result.causes.size());
    WaiterSearch search(graph);
    for (DeadlockCause& cause : result.causes) {
        progress.check();
        if (!search.collectWaiters(cause.variable, maxStepCount, result.blockedProcesses)) {
            result.hasExactCounts = false;
        }
        cause.blockedCount = static_cast<std::uint32_t>(result.blockedProcesses.size());
        result.blockedProcesses.clear();
        search.resetVisited();
    }
    std::ranges::stable_sort(result.causes, std::greater(), &DeadlockCause::blockedCount);
    for (const DeadlockCause& cause : result.causes) {
        search.collectWaiters(cause.variable, std::numeric_limits<std::size_t>::max(), result.blockedProcesses);
    }
    return result;
}

} // namespace orrery::strand
