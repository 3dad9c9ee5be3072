#include "wait_for_graph.hpp"

#include <orrery/base/progress.hpp>

#include <algorithm>
#include <unordered_set>

namespace orrery::strand {
namespace {

template <typename T> void sortUnique(Buffer<T>& values) {
    std::ranges::sort(values);
    values.resize(static_cast<std::size_t>(std::ranges::unique(values).begin() - values.begin()));
}

/// What a suspended process could still do to the unbound variables in one of its arguments.
enum class Access : std::uint8_t { None, Store, Bind };

Access getAccess(Mode mode, bool isUnboundArgument) {
    // An argument that no rule uses is most likely an output whose binding is missing.
    if (mode.flags == 0 || mode.hasAny(isUnboundArgument ? Mode::binds : Mode::bindsSubterm)) {
        return Access::Bind;
    }
    return mode.hasAny(Mode::stores) && !(isUnboundArgument && mode.isInput()) ? Access::Store : Access::None;
}

} // namespace

/// Adds the edges from variables to their holders. Requires that the graph has the edges from processes to variables.
class WaitForGraph::HolderFinder {
public:
    /// Many processes may reference one huge term, so the step limit is divided among them.
    HolderFinder(WaitForGraph& graph, const CallTable& calls, const ArgumentModes& modes, Buffer<Edge>& edges)
        : graph_(graph), calls_(calls), modes_(modes), edges_(edges),
          maxStepCount_(std::max<std::size_t>(32, 50'000'000 / graph.getProcessCount())),
          lastVisitors_(calls.store.getCellCount(), noVertex) {}

    /// `references` are all those of one process.
    void addProcess(std::span<const DeadlockState::TermReference> references) {
        const Vertex process = graph_.findVertex(references.front().call);
        for (const Access access : {Access::Bind, Access::Store}) {
            pending_.clear();
            for (const auto [call, argumentIndex, term] : references) {
                const Term value = calls_.store.resolve(term);
                const Mode mode = modes_.getMode(calls_.getGoal(call), argumentIndex);
                if (getAccess(mode, value.isVariable()) != access) {
                    continue;
                }
                if (value.isVariable() && mode.hasAny(Mode::binds)) {
                    // Even if it waits for the variable, as in "X is X+1".
                    addEdge(graph_.findVertex(value), process);
                } else {
                    pending_.push_back(value);
                }
            }
            visitPendingTerms(process, access);
        }
    }

private:
    void addEdge(Vertex variable, Vertex process) {
        if (variable != noVertex) {
            edges_.push_back({variable, process});
        }
    }

    /// Breadth-first, so that the step limit omits only deeply nested subterms.
    void visitPendingTerms(Vertex process, Access access) {
        // NOLINTNEXTLINE(modernize-loop-convert): the loop appends to `pending_`
        for (std::size_t index = 0; index < pending_.size(); ++index) {
            const Term term = calls_.store.resolve(pending_[index]);
            if (term.isCompound() && std::exchange(lastVisitors_[term.getIndex()], process) != process) {
                enqueueSubterms(term);
            }
            const Vertex variable = term.isVariable() ? graph_.findVertex(term) : noVertex;
            // Once the producer has dropped a variable, a process that only forwards it is a consumer.
            if (variable != noVertex && !std::ranges::binary_search(graph_.getPredecessors(variable), process) &&
                (access == Access::Bind || !graph_.getDrop(variable).isOutput)) {
                addEdge(variable, process);
            }
        }
    }

    void enqueueSubterms(Term term) {
        const std::span subterms = calls_.store.getSubterms(term);
        if (pending_.size() + subterms.size() <= maxStepCount_) {
            pending_.append(subterms);
        } else {
            graph_.hasAllHolders_ = false;
        }
    }

    WaitForGraph& graph_;
    const CallTable& calls_;
    const ArgumentModes& modes_;
    Buffer<Edge>& edges_;
    std::size_t maxStepCount_;
    Buffer<Vertex> lastVisitors_;
    Buffer<Term> pending_;
};

WaitForGraph::WaitForGraph(const DeadlockState& deadlock, const CallTable& calls,
                           const std::function<Time(CallId)>& getEndTime, const Progress& progress) {
    for (const DeadlockState::Wait& wait : deadlock.waits) {
        processes_.push_back(wait.call);
        variables_.push_back(wait.variable);
    }
    sortUnique(processes_);
    sortUnique(variables_);
    const ArgumentModes modes(calls.program);
    drops_ = findVariableDrops(variables_, calls, modes, getEndTime, progress);

    Buffer<Edge> edges;
    for (const DeadlockState::Wait& wait : deadlock.waits) {
        edges.push_back({findVertex(wait.call), findVertex(wait.variable)});
    }
    setEdges(edges);
    HolderFinder holderFinder(*this, calls, modes, edges);
    for (std::span<const DeadlockState::TermReference> rest = deadlock.references; !rest.empty();) {
        progress.check();
        const auto last =
            std::ranges::find_if(rest, [&](const auto& other) { return other.call != rest.front().call; });
        holderFinder.addProcess({rest.begin(), last});
        rest = {last, rest.end()};
    }
    setEdges(edges);
    components_ = findStronglyConnectedComponents(successors_, progress).componentIds;
}

Vertex WaitForGraph::findNextOnCycle(Vertex vertex) const {
    const std::span candidates = successors_[vertex];
    const auto found =
        std::ranges::find(candidates, components_[vertex], [this](Vertex other) { return components_[other]; });
    return found == candidates.end() ? noVertex : *found;
}

std::vector<Vertex> WaitForGraph::findCycle(Vertex process) const {
    std::vector<Vertex> path;
    for (std::unordered_set<Vertex> visited; visited.insert(process).second;) {
        path.push_back(process);
        process = findNextOnCycle(findNextOnCycle(process));
    }
    path.erase(path.begin(), std::ranges::find(path, process));
    return path;
}

Vertex WaitForGraph::findVertex(CallId call) const {
    return static_cast<Vertex>(std::ranges::lower_bound(processes_, call) - processes_.begin());
}

Vertex WaitForGraph::findVertex(Term variable) const {
    const Term* const found = std::ranges::lower_bound(variables_, variable);
    const bool isAwaited = found != variables_.end() && *found == variable;
    return isAwaited ? getProcessCount() + static_cast<Vertex>(found - variables_.begin()) : noVertex;
}

void WaitForGraph::setEdges(Buffer<Edge>& edges) {
    sortUnique(edges);
    successors_ = Digraph(getVertexCount(), [&](auto addEdge) {
        std::ranges::for_each(edges, [&](Edge edge) { addEdge(edge.from, edge.to); });
    });
    predecessors_ = Digraph(getVertexCount(), [&](auto addEdge) {
        std::ranges::for_each(edges, [&](Edge edge) { addEdge(edge.to, edge.from); });
    });
}

} // namespace orrery::strand
