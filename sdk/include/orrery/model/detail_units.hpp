#pragma once

namespace orrery {

/// A map in Trace::details may have a member of this name, which maps the names of its other members to their units:
/// {"length": 264242000, "units": {"length": "ns"}} is displayed as "length = 264 ms".
inline constexpr const char* detailUnitsKey = "units";

} // namespace orrery
