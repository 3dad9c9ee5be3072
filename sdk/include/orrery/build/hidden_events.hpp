#pragma once

#include <orrery/model/trace.hpp>

// Both functions keep the happened-before relation among the remaining events. Where a chain of causes ran through
// removed events, they add junctions: hidden instants with EventFlag::junction and no lane, node, label or attribute.
namespace orrery {

class Progress;

/// Returns `trace` without the subtrees in which every event is hidden. The root stays.
Trace removeHiddenNodes(const Trace& trace, const Progress& progress);

/// Returns `trace` without its hidden events and samples, for export. The hidden start or end of a remaining node keeps
/// its time, but not its id, groups, attributes or column values. Instants keep the event ids that they have in
/// `trace`, default ids included.
Trace removeHiddenEvents(const Trace& trace, const Progress& progress);

} // namespace orrery
