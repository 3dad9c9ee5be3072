#pragma once

#include "compose/draw_list.hpp"

namespace orrery {

/// Returns `to` with each mark and arrow interpolated between its position in `from` (`fraction` 0) and in `to` (1).
/// Both must show the same nodes and events, under any layout, camera or time base. Labels and the scale are omitted.
DrawList interpolateDrawLists(const DrawList& from, DrawList to, double fraction);

} // namespace orrery
