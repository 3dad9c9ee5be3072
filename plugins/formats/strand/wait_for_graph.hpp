#pragma once

#include "machine.hpp"
#include "variable_drops.hpp"

#include <orrery/order/digraph.hpp>

#include <functional>
#include <span>
#include <vector>

namespace orrery::strand {

/// The wait-for graph of a deadlock. Its vertices are the suspended processes, followed by the variables that they wait
/// for. A process has edges to those variables, and a variable to its holders: the processes that could still bind it.
class WaitForGraph {
public:
    WaitForGraph(const DeadlockState& deadlock, const CallTable& calls, const std::function<Time(CallId)>& getEndTime,
                 const Progress& progress);

    [[nodiscard]] Vertex getProcessCount() const { return static_cast<Vertex>(processes_.size()); }
    [[nodiscard]] Vertex getVertexCount() const { return static_cast<Vertex>(processes_.size() + variables_.size()); }
    /// Returns the suspended processes in ascending order, indexed by vertex.
    [[nodiscard]] std::span<const CallId> getCalls() const { return processes_; }
    /// Requires that `call` is suspended.
    [[nodiscard]] Vertex findVertex(CallId call) const;
    [[nodiscard]] Term getVariable(Vertex variable) const { return variables_[variable - getProcessCount()]; }
    [[nodiscard]] VariableDrop getDrop(Vertex variable) const { return drops_[variable - getProcessCount()]; }

    /// Both are in ascending order.
    [[nodiscard]] std::span<const Vertex> getSuccessors(Vertex vertex) const { return successors_[vertex]; }
    [[nodiscard]] std::span<const Vertex> getPredecessors(Vertex vertex) const { return predecessors_[vertex]; }
    /// Returns false if a process references terms that are too large to search completely.
    [[nodiscard]] bool hasAllHolders() const { return hasAllHolders_; }

    /// Returns the id of the strongly connected component of `vertex`, which is less than getVertexCount().
    [[nodiscard]] std::uint32_t getComponent(Vertex vertex) const { return components_[vertex]; }
    /// Returns a successor of `vertex` in the same component, or noVertex if it is on no cycle.
    [[nodiscard]] Vertex findNextOnCycle(Vertex vertex) const;
    /// Returns the processes of a cycle in the component of `process`, in wait-for order. Requires that there is one.
    [[nodiscard]] std::vector<Vertex> findCycle(Vertex process) const;

private:
    struct Edge {
        Vertex from;
        Vertex to;

        auto operator<=>(const Edge&) const = default;
    };
    class HolderFinder;

    /// Returns noVertex unless a process waits for `variable`.
    [[nodiscard]] Vertex findVertex(Term variable) const;
    void setEdges(Buffer<Edge>& edges);

    Buffer<CallId> processes_;
    Buffer<Term> variables_;
    Buffer<VariableDrop> drops_;
    Digraph successors_;
    Digraph predecessors_;
    Buffer<std::uint32_t> components_;
    bool hasAllHolders_ = true;
};

} // namespace orrery::strand
