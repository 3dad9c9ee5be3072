#pragma once

#include <orrery/model/ids.hpp>

#include <string>
#include <string_view>

namespace orrery {

struct Trace;

/// Parses a user-entered animation time: "120" in the unit of `trace`, "1.5ms", or "+2s" relative to the start of
/// `trace`. Throws Error, listing the accepted forms, if `text` is invalid.
Time parseTimeArgument(std::string_view text, const Trace& trace);
/// Like the above, for a time in `unit`; "+2s" is relative to `origin`.
Time parseTimeArgument(std::string_view text, const std::string& unit, Time origin);

} // namespace orrery
