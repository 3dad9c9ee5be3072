#pragma once

#include "session/document/document.hpp"
#include "session/panes/list_model.hpp"

#include <vector>

namespace orrery {

/// Returns the label of `node`, its timings and values, its links, and its arguments at the animation time `time`.
std::vector<Row> buildNodeRows(const FrameComposer& composer, NodeId node, Time time, std::size_t viewIndex);

/// With two runs side by side, returns the total and self value of the selected node in the other run.
std::vector<Row> buildOtherRunRows(const std::vector<DocumentView>& views, const Selection& selection);

/// Returns the depth of `node`, the size of its subtree, and links to its nearest ancestors.
std::vector<Row> buildTreePositionRows(const FrameComposer& composer, NodeId node, Time time, std::size_t viewIndex);

} // namespace orrery
