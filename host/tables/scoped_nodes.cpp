#include "tables/scoped_nodes.hpp"

#include <orrery/model/sample_queries.hpp>
#include <orrery/table/sample_scope.hpp>

namespace orrery {

ScopedNodes::ScopedNodes(const Trace& trace, const Scope& scope)
    : trace_(trace), scope_(scope), subtree_(scope.getSubtree(trace)),
      hasSlices_(hasDurationValues(trace) && !isSampledProfile(trace)),
      selectsBySamples_(selectsNodesBySamples(trace, scope)),
      changesValues_(selectsBySamples_ || !scope.lanes.empty() || (scope.hasTimeRange() && trace.hasNodeTimes())),
      clippedTrace_([&trace, &scope] { return clipValues(trace, scope); }) {}

} // namespace orrery
