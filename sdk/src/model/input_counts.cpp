#include <orrery/model/input_counts.hpp>

#include <orrery/model/lane_queries.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns the number of events without the EventFlag `excludedFlag`. It reads only the columns of flags.
std::uint64_t countEvents(const Trace& trace, std::uint8_t excludedFlag) {
    const auto isExcluded = [&](std::uint8_t flags) { return (flags & excludedFlag) != 0; };
    std::uint64_t count = trace.instants.size() - std::ranges::count_if(trace.eventFlags.instants, isExcluded);
    for (const auto& [eventFlags, impliedFlag] : {std::pair(&trace.eventFlags.starts, NodeFlag::impliedStart),
                                                  std::pair(&trace.eventFlags.ends, NodeFlag::impliedEnd)}) {
        const std::span<const std::uint8_t> nodeFlags = trace.nodes.flags.span().first(trace.time.starts.size());
        const std::span<const std::uint8_t> flags = eventFlags->span();
        for (std::size_t node = 0; node < nodeFlags.size(); ++node) {
            count += (nodeFlags[node] & impliedFlag) == 0 && (node >= flags.size() || !isExcluded(flags[node])) ? 1 : 0;
        }
    }
    return count;
}

} // namespace

InputCounts getInputCounts(const Trace& trace) {
    if (trace.inputCounts.eventCount > 0) {
        return trace.inputCounts;
    }
    return {countEvents(trace, EventFlag::junction), countEventLanes(trace)};
}

bool isReduced(const Trace& trace) {
    if (trace.inputCounts.eventCount == 0 && trace.eventFlags.empty()) {
        return false;
    }
    return countEvents(trace, EventFlag::hidden) < getInputCounts(trace).eventCount;
}

} // namespace orrery
