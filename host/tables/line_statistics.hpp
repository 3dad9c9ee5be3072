#pragma once

#include <orrery/table/scope.hpp>

#include <string>
#include <string_view>
#include <vector>

// Costs by source line: from the samples of a trace, or else from its node columns with the source roles.
namespace orrery {

/// Values are in the trace's value unit.
struct LineStatistics {
    StringId label = 0;
    std::string file{};
    /// 0 if it is unknown.
    std::uint32_t line = 0;
    double selfValue = 0;
    /// Includes the callees; a stack that passes the line repeatedly counts once. Where a profiler does not record the
    /// line of a call, the callee counts on the line that defines the caller.
    double totalValue = 0;
    /// How long the nodes of the line were suspended, in the trace's time unit.
    double waitingTime = 0;
};

bool hasSourceLocations(const Trace& trace);

/// Returns one entry for each label, file and line that has a cost in `scope`, by descending self value.
std::vector<LineStatistics> computeLineStatistics(const Trace& trace, const Scope& scope, const Progress& progress);

/// Returns one entry for each known line of `file` that has a cost in `scope`, in ascending order. Its label is that of
/// the first function on the line.
std::vector<LineStatistics> computeFileLineStatistics(const Trace& trace, const Scope& scope, std::string_view file,
                                                      const Progress& progress);

/// Returns the table `lines`, with the rows of computeLineStatistics().
Table buildLinesTable(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery
