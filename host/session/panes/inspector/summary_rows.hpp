#pragma once

#include "session/document/document.hpp"
#include "session/panes/list_model.hpp"

#include <vector>

// The sections of the inspector that aggregate many nodes. Except for the notes, each takes linear time.
namespace orrery {

std::vector<Row> buildNoteRows(const Trace& trace);

/// Returns the notes, then the summary statistics, with one column per run.
std::vector<Row> buildRunSummaryRows(const std::vector<DocumentView>& views);

/// Returns the statistics of `scope`, which restricts the time range or the lanes, and its costliest sampled functions.
std::vector<Row> buildRangeSummaryRows(const FrameComposer& composer, const Scope& scope, const Progress& progress);

/// Returns the functions that were sampled most often on the lane of `node` while it ran.
std::vector<Row> buildSampledFunctionRows(const Trace& trace, NodeId node, const Progress& progress);

std::vector<Row> buildLaneRows(const Trace& trace, LaneId lane, const Progress& progress);

} // namespace orrery
