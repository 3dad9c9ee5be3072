#pragma once

#include <orrery/model/samples.hpp>

#include <span>

namespace orrery {

class Progress;
class TraceBuilder;
struct Trace;

/// The samples of a TraceBuilder and the nodes that were added for them, in the builder's ids.
struct SampleNodes {
    SampleSet samples;
    /// The frame of each node from `firstNode` on.
    Buffer<FrameId> nodeFrames{};
    NodeId firstNode = 0;

    /// Sets the samples and the source columns of the finished `trace`. `newIds` maps the builder's node ids to its.
    void moveToTrace(Trace& trace, std::span<const NodeId> newIds) &&;
};

/// Adds the aggregated tree of `samples` to `builder`. The call sites that `hasOwnNode` marks share no node.
SampleNodes addAggregatedTree(TraceBuilder& builder, SampleSet samples, const Column<bool>& hasOwnNode);

/// Adds a flame chart for each lane of `samples`, which must have times, to `builder`.
SampleNodes addFlameCharts(TraceBuilder& builder, SampleSet samples, const Progress& progress);

} // namespace orrery
