#pragma once

#include <orrery/order/happened_before.hpp>
#include <orrery/plugin/parameters.hpp>

namespace orrery {

/// Returns the name of each EventKind, indexed by it.
std::vector<std::string> listEventKindNames();

/// Returns, by vertex, whether the event is visible and matches every filter in `settings`. Throws Error if a filter
/// has an unknown name or no event matches.
Buffer<bool> selectEvents(const Trace& trace, const HappenedBefore& graph, const Settings& settings);

} // namespace orrery
