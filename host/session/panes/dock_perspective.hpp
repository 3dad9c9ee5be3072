#pragma once

#include <orrery/scene/geometry.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Validates a stored wxAUI perspective, which wxAuiManager::LoadPerspective() does not do. Returns `defaults` with the
/// fields that a user can change taken from `stored`, or nullopt if `stored` is malformed, incomplete or out of range.
/// A floating pane whose title bar is on none of `displays` gets its default position and size, and a
/// bottom dock that is too low for a table its default height.
/// Panes are matched by id, or by the name that older versions stored.
std::optional<std::string> sanitizeDockPerspective(std::string_view stored, std::string_view defaults,
                                                   const std::vector<Rect>& displays);

} // namespace orrery
