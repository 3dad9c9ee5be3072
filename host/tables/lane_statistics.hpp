#pragma once

#include "tables/aggregation.hpp"

#include <orrery/table/scope.hpp>

#include <vector>

namespace orrery {

/// Hidden events are not counted.
struct LaneStatistics {
    std::uint32_t nodeCount = 0;
    double selfValue = 0;
    /// In the time unit; nested nodes count once.
    double cpuTime = unrecorded;
    std::uint64_t eventCount = 0;
    std::uint64_t sentCount = 0;
    std::uint64_t receivedCount = 0;
    /// Includes the samples of the lane's Samples lane.
    std::uint64_t sampleCount = 0;

    [[nodiscard]] bool isEmpty() const { return nodeCount == 0 && eventCount == 0 && sampleCount == 0; }
};

/// The result is indexed by LaneId.
std::vector<LaneStatistics> computeLaneStatistics(const Trace& trace, const Scope& scope = {},
                                                  const Progress& progress = {});

} // namespace orrery
