#pragma once

#include "machine.hpp"

#include <memory>

namespace orrery::strand {

/// Both lists are in ascending order.
struct DeadlockedCalls {
    Buffer<CallId> causes;
    Buffer<CallId> suspended;
};

/// Adds the tables "deadlock-causes" and "deadlock", and notes that start with the cause that blocks the most
/// processes. `firstNode` is the builder's node for the first call.
DeadlockedCalls reportDeadlock(const DeadlockState& deadlock, const std::shared_ptr<const CallTable>& calls,
                               NodeId firstNode, TraceBuilder& builder, const Progress& progress);

} // namespace orrery::strand
