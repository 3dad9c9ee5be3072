#pragma once

#include "session/commands/commands.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace orrery {

/// Returns a command for each LayoutAction of the view `viewIndex` at `position` or, for nullopt, of its whole layout.
std::vector<Command> buildLayoutActionCommands(Session& session, WindowServices& services, std::size_t viewIndex,
                                               std::optional<Point> position);

} // namespace orrery
