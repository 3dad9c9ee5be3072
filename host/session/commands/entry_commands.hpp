#pragma once

#include "session/commands/commands.hpp"
#include "session/commands/menu_entries.hpp"

#include <vector>

// The commands for the menu entries of transforms, shared by the context menu and the Transform menu.
namespace orrery {

/// Returns whether a document is open and the trace of its active view meets `requirement`.
bool isRequirementMet(const Session& session, MenuEntry::Requirement requirement);

/// Returns the commands that add the transform of `item` for `context`; none if `item` does not apply to it.
std::vector<Command> buildEntryCommands(Session& session, WindowServices& services, const MenuContext& context,
                                        TransformMenuEntry item);

} // namespace orrery
