#pragma once

#include <orrery/model/trace.hpp>

#include <string>
#include <vector>

namespace orrery::test {

/// Returns the names from the root lane to each lane, in pre-order: "[app] > main". Containers are in brackets.
std::vector<std::string> listLanePaths(const Trace& trace);

/// Returns "lane: name [unit] time=value ..." for each counter, sorted. An absent lane or unit is omitted.
std::vector<std::string> listCounters(const Trace& trace);

} // namespace orrery::test
