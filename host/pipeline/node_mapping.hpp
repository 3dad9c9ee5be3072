#pragma once

#include <orrery/model/ids.hpp>

namespace orrery {

struct Trace;

/// Returns whether equal ids denote the same node in both traces.
bool haveSameNodeIds(const Trace& first, const Trace& second);

/// For two traces derived from the same loaded trace. Falls back to findNodeByLabelPath().
NodeId findNodeByOrigin(const Trace& to, const Trace& from, NodeId node);

/// For two traces derived from the same loaded trace. Returns noEvent if `to` lacks `event`, or if it is ambiguous.
EventId findEventByOrigin(const Trace& to, const Trace& from, EventId event);

} // namespace orrery
