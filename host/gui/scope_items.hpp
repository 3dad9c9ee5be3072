#pragma once

#include "gui/widgets/link_bar.hpp"
#include "session/commands/commands.hpp"

#include <vector>

namespace orrery {

/// Returns a chip for each restriction of the tables, which a click removes: the scope of the document, the selected
/// range and the root.
std::vector<LinkBar::Item> makeScopeItems(Session& session, const std::vector<Command>& commands);

} // namespace orrery
