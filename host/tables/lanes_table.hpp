#pragma once

#include <orrery/table/scope.hpp>

namespace orrery {

/// Returns the table `lanes`. A Samples lane has no row, because it repeats the time of its thread.
Table buildLanesTable(const Trace& trace, const Scope& scope, const Progress& progress);

/// Returns the non-empty lanes by descending self value, or no rows if there is only one.
Table buildLaneRanking(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery
