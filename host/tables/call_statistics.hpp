#pragma once

#include <orrery/table/scope.hpp>

#include <vector>

// A node calls its children. Synthetic nodes are neither callers nor callees.
namespace orrery {

struct CallStatistics {
    StringId caller = 0;
    StringId callee = 0;
    /// The number of the callee's nodes under the caller's.
    std::uint32_t callCount = 0;
    /// The total of those nodes, in the value unit; nested ones count once.
    double value = 0;
};

/// Each list is sorted by descending value.
struct LabelCalls {
    std::vector<CallStatistics> callers;
    std::vector<CallStatistics> callees;
};

/// Returns the calls to and from `label` in `scope`.
LabelCalls computeLabelCalls(const Trace& trace, const Scope& scope, StringId label, const Progress& progress);

/// Returns the table `calls`: one row for each pair of a caller and a callee, by descending value.
Table buildCallsTable(const Trace& trace, const Scope& scope, const Progress& progress);

} // namespace orrery
