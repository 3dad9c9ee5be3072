#pragma once

#include <orrery/table/scope.hpp>

// A counter belongs to no node, so the root of a scope restricts it to the time in which that node runs.
namespace orrery {

/// Returns the table `counters`: one row for each counter that has a value in `scope`. The value that is in force at
/// the start of the range counts in every column but `samples`. The last value holds until the end of the trace.
Table buildCountersTable(const Trace& trace, const Scope& scope, const Progress& progress);

/// Returns the table `counter-samples`, by counter, then by time.
Table buildCounterSamplesTable(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery
