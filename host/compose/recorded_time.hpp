#pragma once

#include <orrery/model/node_state_index.hpp>
#include <orrery/model/trace.hpp>

// The replay counts in animation time, but plugins know their values by recorded time. If a transform has reordered
// the events, the two correspond only at the events of each node. `stateIndex` must belong to `trace`.
namespace orrery {

/// Returns the recorded time that `node` has reached at `animationTime`; `never` for `never`.
Time convertToRecordedTime(const Trace& trace, const NodeStateIndex& stateIndex, NodeId node, Time animationTime);
/// Returns the animation time at which `node` reaches `recordedTime`.
Time convertToAnimationTime(const Trace& trace, const NodeStateIndex& stateIndex, NodeId node, Time recordedTime);

/// Returns the value of the node column `column` that the replay shows at `animationTime`.
Value getValueAtTime(const Trace& trace, const NodeStateIndex& stateIndex, const ExtraColumn& column, NodeId node,
                     Time animationTime);

} // namespace orrery
