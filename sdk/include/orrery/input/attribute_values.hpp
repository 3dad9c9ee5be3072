#pragma once

#include <orrery/model/trace.hpp>

namespace orrery {

/// Returns the value of the attribute `key` of `owner`, as a number if it is a JSON number and otherwise as text.
/// Returns null if `owner` has no such attribute.
Value findAttributeValue(const Trace& trace, EventId owner, StringId key);

} // namespace orrery
