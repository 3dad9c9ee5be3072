#include "counter_builder.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/build/remapping.hpp>

#include <algorithm>

namespace orrery {
namespace {

void sortCounterSamples(Buffer<Time>& times, Buffer<double>& values) {
    if (!std::ranges::is_sorted(times)) {
        const Buffer<std::uint32_t> order = sortIndexes(times.size(), [&](std::uint32_t row) { return times[row]; });
        times = gatherRows<Time>(times, order);
        values = gatherRows<double>(values, order);
    }
    std::size_t keptCount = 0;
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (row + 1 == times.size() || times[row] != times[row + 1]) {
            times[keptCount] = times[row];
            values[keptCount++] = values[row];
        }
    }
    times.resize(keptCount);
    values.resize(keptCount);
}

} // namespace

std::vector<Counter> finishCounters(std::vector<CounterBuffer> buffers) {
    std::erase_if(buffers, [](const CounterBuffer& buffer) { return buffer.times.empty(); });
    std::vector<Counter> counters(buffers.size());
    parallelFor(buffers.size(), 1, [&](std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            CounterBuffer& buffer = buffers[index];
            sortCounterSamples(buffer.times, buffer.values);
            counters[index] = std::move(buffer.counter);
            counters[index].times = std::move(buffer.times);
            counters[index].values = std::move(buffer.values);
        }
    });
    return counters;
}

} // namespace orrery
