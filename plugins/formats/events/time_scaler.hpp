#pragma once

#include "record.hpp"

#include <orrery/build/trace_builder.hpp>

#include <string>

namespace orrery::events {

/// Converts the fractional times of a log to integers, in the coarsest unit that represents them all.
class TimeScaler {
public:
    explicit TimeScaler(TraceBuilder& builder)
        : builder_(builder), firstNode_(builder.nodeCount()), firstInstant_(builder.instantCount()) {}

    void setTime(EventId event, DecimalTime time) {
        builder_.setTime(event, time.digits);
        if (time.decimals != 0) {
            decimals_.put(event, time.decimals);
            maxDecimals_ = std::max(maxDecimals_, int{time.decimals});
        }
    }

    /// Makes finish() choose a unit that also represents `time`, which is not that of an event.
    void includeTime(DecimalTime time);

    /// Rescales all times to `unit` or a finer unit, sets that unit on the builder and returns it.
    std::string finish(const std::string& unit);
    /// After finish(): returns `time` in the unit that it chose.
    [[nodiscard]] Time rescaleTime(DecimalTime time) const;

private:
    template <typename Visit> void forEachTime(Visit visit);

    TraceBuilder& builder_;
    NodeId firstNode_;
    std::uint32_t firstInstant_;
    PerEventBuffer<std::uint8_t> decimals_;
    int maxDecimals_ = 0;
    double maxMagnitude_ = 0;
    /// The decimals of the chosen unit, relative to that of the log.
    int unitDecimals_ = 0;
};

} // namespace orrery::events
