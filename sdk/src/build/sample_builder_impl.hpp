#pragma once

#include <orrery/build/keys.hpp>
#include <orrery/build/sample_builder.hpp>

#include <array>
#include <map>

namespace orrery {

struct SampleBuilder::Impl {
    explicit Impl(TraceBuilder& traceBuilder) : builder(traceBuilder) {}

    CallSiteId appendCallSite(CallSiteId parent, FrameId frame);
    void appendSample(CallSiteId callSite, double weight, Time time, LaneId lane);
    /// Returns the samples without the idle ones, sorted, with their end times and final labels but no nodes.
    SampleSet finishSamples();

    TraceBuilder& builder;
    Buffer<StackFrame> frames;
    /// Keyed by the members of a StackFrame.
    std::map<std::array<std::uint32_t, 6>, FrameId> frameIds;
    Buffer<CallSite> callSites;
    /// Keyed by frame and parent.
    KeyMap callSiteIds;
    /// By call site: whether addCallSite() added it. May be short.
    Buffer<bool> hasOwnNode;
    Buffer<LineFraction> lineFractions;

    // By sample. An idle sample has noCallSite. `times` and `lanes` may be short.
    Buffer<CallSiteId> sampleCallSites;
    Buffer<double> weights;
    Buffer<Time> times;
    Buffer<LaneId> lanes;
};

} // namespace orrery
