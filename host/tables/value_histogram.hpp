#pragma once

#include <orrery/table/scope.hpp>

#include <vector>

namespace orrery {

/// The nodes whose totals are in [`lowerBound`, `upperBound`). If both bounds are 0, those whose totals are at most 0.
struct HistogramBin {
    double lowerBound = 0;
    double upperBound = 0;
    std::uint32_t nodeCount = 0;
    /// The first of the nodes with the largest total, or noNode.
    NodeId largestNode = noNode;
};

/// Returns the histogram of the totals of the nodes with `label` in `scope`, from the first non-empty bin to the last.
/// The bounds are 1, 2 and 5 times the powers of ten, in the value unit.
std::vector<HistogramBin> computeValueHistogram(const Trace& trace, const Scope& scope, StringId label,
                                                const Progress& progress);

} // namespace orrery
