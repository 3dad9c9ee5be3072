#pragma once

#include <orrery/model/trace.hpp>

namespace orrery {

/// The key of the detail that is true if the children of a node are its callers.
inline constexpr const char* bottomUpDetailKey = "bottom_up";

inline bool isBottomUp(const Trace& trace) {
    return lookupValue(trace.details, bottomUpDetailKey) == Value(true);
}

} // namespace orrery
