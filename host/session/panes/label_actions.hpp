#pragma once

#include "session/job_runner.hpp"

#include <string>

// What the panes do with a row that sums the nodes of one label.
namespace orrery {

class Session;

/// Makes `label` the subject of the function and source panes, and highlights its nodes.
void selectAndHighlightLabel(Session& session, const std::string& label);

/// Returns a job that selects and reveals the node with `label` that has the largest total in the session's scope.
[[nodiscard]] Job revealLargestNode(Session& session, const std::string& label);

} // namespace orrery
