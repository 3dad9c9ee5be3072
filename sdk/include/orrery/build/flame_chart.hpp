#pragma once

#include <orrery/model/trace.hpp>

namespace orrery {

class Progress;

/// Returns whether `trace` is a profile whose samples have times, and whose nodes have none.
bool canBuildFlameChart(const Trace& trace);

/// Returns the samples of `profile` as slices: consecutive equal frames on a lane are one node, flagged as sampled.
/// Values are the samples' weights, and Nodes::origin leads to the nodes as loaded. Requires canBuildFlameChart().
Trace buildFlameChart(const Trace& profile, const Progress& progress);

} // namespace orrery
