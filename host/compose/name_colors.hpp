#pragma once

#include "compose/theme.hpp"

#include <string_view>

namespace orrery {

/// Returns the color of a label or another category. It depends on `name` alone, suits both themes, and is never gray.
Color getNameColor(std::string_view name);

} // namespace orrery
