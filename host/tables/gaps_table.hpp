#pragma once

#include <orrery/table/scope.hpp>

namespace orrery {

/// Returns the table `gaps`: the periods between two nodes in which their lane has no work, longest first. A gap is
/// clipped to the time range, so the nodes before and after it may lie outside.
Table buildGapsTable(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery
