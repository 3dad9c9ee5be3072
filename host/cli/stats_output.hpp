#pragma once

#include "tables/table_registry.hpp"

#include <orrery/model/trace.hpp>

#include <string>

// The output of `orrery stats`. `tables` are those of `trace`, which is not clipped to `scope`, and
// `time` is an animation time.
namespace orrery {

std::string formatJsonSummary(const Trace& trace, const TableRegistry& tables, const Scope& scope, Time time,
                              const Progress& progress);
std::string formatTextSummary(const Trace& trace, const TableRegistry& tables, const Scope& scope, Time time,
                              const Progress& progress);

/// Returns text such as "unmatched_end x 12, first at run.json:840".
std::string describeProblem(const Problem& problem);

} // namespace orrery
