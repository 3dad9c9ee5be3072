#pragma once

#include "call_table.hpp"

#include <orrery/model/trace.hpp>
#include <orrery/model/variables.hpp>

#include <memory>

namespace orrery::strand {

/// Returns the index of the variables of a finished run. `callByNode` has the call of each node of `trace`, or noCall.
std::shared_ptr<const VariableIndex> makeVariableIndex(std::shared_ptr<const CallTable> calls,
                                                       Column<CallId> callByNode, const Trace& trace);

} // namespace orrery::strand
