#pragma once

#include <orrery/table/scope.hpp>

#include <cstddef>

namespace orrery {

/// Returns whether the sample with the index `sample` in Trace::samples is under `scope.root`, on one of `scope.lanes`
/// and in the time range. No scope has a sample whose node a transform has removed.
bool containsSample(const Trace& trace, const Scope& scope, std::size_t sample);

/// Returns whether the nodes of `trace` aggregate samples of several times and lanes, among which `scope` selects. A
/// node is then in the scope if clipValues() leaves it a value.
bool selectsNodesBySamples(const Trace& trace, const Scope& scope);

} // namespace orrery
