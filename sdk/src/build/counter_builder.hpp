#pragma once

#include <orrery/model/events.hpp>

#include <vector>

namespace orrery {

/// A counter whose samples are in input order.
struct CounterBuffer {
    Counter counter;
    Buffer<Time> times{};
    Buffer<double> values{};
};

/// Returns the counters that have samples, sorted by time. Of several samples at one time, the last remains.
std::vector<Counter> finishCounters(std::vector<CounterBuffer> buffers);

} // namespace orrery
