#pragma once

#include "deadlock.hpp"

#include <memory>

namespace orrery::strand {

/// Makes `builder` add the node columns of a finished run and Trace::variables. `firstNode` is its node for the first
/// call.
void addProcessColumns(const std::shared_ptr<const CallTable>& calls, DeadlockedCalls deadlockedCalls, NodeId firstNode,
                       TraceBuilder& builder);

} // namespace orrery::strand
