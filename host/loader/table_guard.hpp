#pragma once

#include <orrery/model/extras.hpp>

#include <memory>

namespace orrery {

struct Trace;

/// Returns a plugin's `table`, wrapped so that its exceptions include the table name, and so that a node, event, group
/// or lane id that is out of range for `trace` becomes null, as does a source file that is no text or a line below 1.
ExtraTable guardTable(ExtraTable table, std::shared_ptr<const Trace> trace);

} // namespace orrery
