#pragma once

#include "session/panes/list_model.hpp"

#include <orrery/model/trace.hpp>

#include <vector>

namespace orrery {

/// Returns the section "Arguments" for the attributes of `owner`, or nothing if it has none. A value that is a JSON
/// object or array becomes a tree, which is expanded if it is small. The row count is bounded for any input.
std::vector<Row> buildArgumentRows(const Trace& trace, EventId owner);

} // namespace orrery
