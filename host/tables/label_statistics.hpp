#pragma once

#include "tables/aggregation.hpp"
#include "tables/distribution.hpp"

#include <orrery/table/scope.hpp>

namespace orrery {

/// Values are in the trace's value unit.
struct LabelStatistics {
    StringId label = 0;
    std::uint32_t nodeCount = 0;
    double selfValue = 0;
    /// The sum over the label's subtrees; nested ones count once.
    double totalValue = 0;
    /// In the time unit; nested nodes count once.
    double cpuTime = unrecorded;
    /// The self value in a baseline, and the change from it, each in the unit of the column with that role. A baseline
    /// has neither times nor lanes, so they are unrecorded in a scope that restricts them.
    double selfBaseline = unrecorded;
    double selfChange = unrecorded;
    /// Of the nodes' totals.
    Distribution distribution{};
};

/// Returns one entry per label in `scope`, in order of first appearance. Synthetic nodes without a self value are
/// excluded.
Buffer<LabelStatistics> computeLabelStatistics(const Trace& trace, const Scope& scope = {},
                                               const Progress& progress = {});

} // namespace orrery
