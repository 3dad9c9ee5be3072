#pragma once

#include <orrery/base/column.hpp>
#include <orrery/model/trace.hpp>
#include <orrery/model/variables.hpp>

#include <string>
#include <string_view>
#include <vector>

// Trace::variables in the node ids of a trace that transforms may have changed.
namespace orrery {

/// Returns the uses of the variable `name` in order of time; none if there is no such variable. The node of a use is
/// noNode if `trace` lacks it. May take time linear in the trace.
Column<VariableUse> findVariableUses(const Trace& trace, std::string_view name, const Progress& progress);

/// Returns the names of the variables in the arguments of `node`.
std::vector<std::string> listNodeVariables(const Trace& trace, NodeId node);

} // namespace orrery
