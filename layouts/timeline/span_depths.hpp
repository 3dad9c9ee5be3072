#pragma once

#include "visible_events.hpp"

#include <vector>

namespace orrery::timeline {

/// The depth of a node that is not drawn, and of a span that is only counted in its lane's load chart.
inline constexpr std::uint32_t noDepth = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t loadChartDepth = noDepth - 1;

/// The rows that the spans of one lane occupy.
struct SpanRows {
    /// For each row, the duration of its longest span, or -1 if it is empty.
    std::vector<double> maxDurations;
    /// The total duration of the spans in the first row.
    double busyTime = 0;
    bool needsLoadChart = false;
};

/// Assigns each of `spans` the first free row below its parent, among `maxOverlapRows` candidates. `spans` must be
/// those of one lane, sorted by start. Stores the rows in `depths`, which is indexed by node - `events.root`.
SpanRows assignSpanDepths(const VisibleEvents& events, std::span<const NodeId> spans, std::uint32_t maxOverlapRows,
                          std::span<std::uint32_t> depths);

} // namespace orrery::timeline
