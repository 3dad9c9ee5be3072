#pragma once

#include <orrery/base/buffer.hpp>
#include <orrery/table/scope.hpp>

#include <cstdint>

// Counts and sums over a scope. Each takes linear time and excludes hidden events.
namespace orrery {

struct TraceCounts {
    std::uint32_t nodeCount = 0;
    /// The number of nodes that are neither synthetic nor sampled.
    std::uint32_t itemCount = 0;
    std::uint32_t leafCount = 0;
    /// The number of edges from the scope's root to its deepest node.
    std::uint32_t height = 0;
    std::uint64_t eventCount = 0;
    std::uint64_t messageCount = 0;
    std::uint64_t sampleCount = 0;
};

std::uint64_t countEvents(const Trace& trace, const Scope& scope = {});

TraceCounts computeTraceCounts(const Trace& trace, const Scope& scope = {});

/// The result is indexed by the depth below the scope's root.
Buffer<std::uint32_t> countNodesByDepth(const Trace& trace, const Scope& scope);

/// Returns the clipped total of the scope's root or, if `scope` selects lanes, the sum of the self values on them.
/// A flame chart counts only in a scope that has no slices.
double computeTotalValue(const Trace& trace, const Scope& scope);

} // namespace orrery
