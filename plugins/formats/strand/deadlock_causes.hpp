#pragma once

#include "wait_for_graph.hpp"

namespace orrery::strand {

struct DeadlockCause {
    enum class Kind : std::uint8_t {
        /// `call` received `variable` and ended without binding it or passing it on.
        Drop,
        /// `call` created `variable` and passed it to no producer.
        NoProducer,
        /// `call` waits for `variable` on a cycle.
        Cycle,
    };

    Kind kind = Kind::Drop;
    Vertex variable = noVertex;
    CallId call = noCall;
    /// The number of processes that wait for `variable`, directly or transitively.
    std::uint32_t blockedCount = 0;
};

/// A suspended process with the first of the causes that block it.
struct BlockedProcess {
    Vertex process = noVertex;
    /// The variable of that cause.
    Vertex causeVariable = noVertex;
    /// The length of the shortest wait chain to `causeVariable`; 1 if the process waits for it directly.
    std::uint32_t distance = 0;
};

struct DeadlockCauses {
    /// One for each awaited variable without holders and one for each cycle, by descending `blockedCount`.
    Buffer<DeadlockCause> causes;
    /// Every suspended process, in the order of `causes` and then by distance.
    Buffer<BlockedProcess> blockedProcesses;
    /// False if a step limit made some `blockedCount` a lower bound.
    bool hasExactCounts = true;
};

DeadlockCauses findDeadlockCauses(const WaitForGraph& graph, const VariableHistory& history, const Progress& progress);

} // namespace orrery::strand
