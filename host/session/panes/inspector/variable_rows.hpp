#pragma once

#include "compose/frame_composer.hpp"
#include "compose/search.hpp"
#include "session/panes/list_model.hpp"

#include <vector>

// Values are those at the animation time `time`.
namespace orrery {

/// Returns a link to each variable in the arguments of `node`, with its value.
std::vector<Row> buildNodeVariableRows(const FrameComposer& composer, NodeId node, Time time);

/// Returns the value of the variable that `matches` names, and links to its uses; no rows if it names none.
std::vector<Row> buildVariableRows(const FrameComposer& composer, const SearchMatches& matches, Time time,
                                   std::size_t viewIndex);

} // namespace orrery
