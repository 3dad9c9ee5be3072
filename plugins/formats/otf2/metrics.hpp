#pragma once

#include "lane_tree.hpp"

#include <orrery/build/keys.hpp>

namespace orrery::otf2 {

/// Converts metric values to counters: one for each metric member and the lane that it describes.
class MetricCounters {
public:
    MetricCounters(const Definitions& definitions, LaneTree& lanes, TraceBuilder& builder)
        : definitions_(definitions), lanes_(lanes), builder_(builder) {}

    /// Adds `value`, which the location of `recorderLane` wrote at `time`. Returns false if its metric is not defined
    /// or its scaled value is not finite.
    bool addValue(const MetricValue& value, Time time, LaneId recorderLane);

private:
    struct Series {
        /// Null if the metric is not defined.
        const MetricMember* member = nullptr;
        CounterId counter = noCounter;
        /// The base to the power of the exponent's magnitude.
        double scale = 1;
        /// Time 0 is the start of the measurement.
        Time previousTime = 0;
    };

    Series makeSeries(const MetricValue& value, LaneId recorderLane);
    LaneId getOrAddScopeLane(const MetricInstance& instance);

    const Definitions& definitions_;
    LaneTree& lanes_;
    TraceBuilder& builder_;
    /// Dense ids for pairs of a metric and a member index.
    KeyMap memberIds_;
    /// By recorder lane and member id.
    KeyMap seriesIndexes_;
    std::vector<Series> series_;
};

} // namespace orrery::otf2
