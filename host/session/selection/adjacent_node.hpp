#pragma once

#include <orrery/model/trace.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery {

/// Returns the node that an arrow key selects after `node`: its parent, its largest child, or the previous or next node
/// at its depth, whichever `scene` draws in `direction`, a unit vector along an axis. Returns noNode if the subtree of
/// `root` has none. If `node` is not in that subtree, returns the first node of `scene`.
NodeId findAdjacentNode(const Trace& trace, NodeId root, const Scene& scene, NodeId node, Point direction);

} // namespace orrery
