#pragma once

#include <orrery/model/samples.hpp>

#include <cstdint>
#include <memory>
#include <string_view>

namespace orrery {

class TraceBuilder;

/// A frame as a profiler names it. Empty texts and a line of 0 are unknown; lines count from 1.
struct FrameDescription {
    /// Empty for an anonymous function.
    std::string_view function{};
    std::string_view file{};
    std::string_view module{};
    std::uint32_t functionLine = 0;
    /// The line that was executing.
    std::uint32_t line = 0;
    /// The frame is no function, like V8's "(root)". Its node is synthetic; a flame chart among slices omits it.
    bool isSynthetic = false;
};

/// Collects sampled stacks, in any order; see TraceBuilder::getSampleBuilder().
///
/// If the trace has no node with a time, TraceBuilder::finish() aggregates the samples into the tree. Otherwise it adds
/// a flame chart for each sampled lane, on a child lane of kind Samples. Functions of one name in different files or
/// modules get different labels, as do anonymous functions on different lines.
///
/// The stacks of a lane go under the first synthetic node on that lane or, if there is none, at the top of the tree.
/// Their nodes get the columns `file` and `line` and, in an aggregated tree, attributes of the same names.
class SampleBuilder {
public:
    explicit SampleBuilder(TraceBuilder& builder);
    SampleBuilder(const SampleBuilder&) = delete;
    SampleBuilder(SampleBuilder&&) = delete;
    SampleBuilder& operator=(const SampleBuilder&) = delete;
    SampleBuilder& operator=(SampleBuilder&&) = delete;
    ~SampleBuilder();

    /// Returns the frame that equals `description`, adding it if it is new.
    FrameId getOrAddFrame(const FrameDescription& description);
    /// Returns the stack of `frame` called from `parent` (noCallSite for an outermost frame), adding it if it is new.
    /// An aggregated tree has a node for each call site, even without samples; siblings with one label share it.
    CallSiteId getOrAddCallSite(CallSiteId parent, FrameId frame);
    /// Adds and returns a call site that shares its node with no sibling, for an input that is already a tree.
    CallSiteId addCallSite(CallSiteId parent, FrameId frame);

    /// `weight` is in the value unit. In a flame chart among slices, a sample instead weighs the time until the next.
    /// Either all samples have a `time`, or finish() drops the times.
    void addSample(CallSiteId callSite, double weight, Time time = never, LaneId lane = noLane);
    /// Ends the stack that was last sampled on `lane` at `time`, as an idle sample or the end of the recording does.
    void addIdleSample(Time time, LaneId lane = noLane);
    /// Records that `hitCount` of the `totalHitCount` samples of `callSite` were on `line`.
    void addLineHits(CallSiteId callSite, std::uint32_t line, double hitCount, double totalHitCount);

private:
    friend class TraceBuilder;
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace orrery
