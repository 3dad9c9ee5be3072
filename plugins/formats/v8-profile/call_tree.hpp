#pragma once

#include "profile_node.hpp"

#include <orrery/build/keys.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>

#include <span>

namespace orrery::v8 {

/// Adds the nodes of one profile as call sites, and resolves the node ids of its samples. It counts the problems
/// "repeated_id", "missing_parent", "parent_cycle" and "missing_node".
class CallTree {
public:
    /// Whether siblings of one function share a node of the trace.
    enum class SiblingPolicy : std::uint8_t { Merge, KeepApart };

    /// `nodes` may be in any order, and must outlive this object.
    CallTree(std::span<const ProfileNode> nodes, SiblingPolicy siblingPolicy, TraceBuilder& builder,
             const LocationTable& locations);

    [[nodiscard]] CallSiteId getCallSite(NodeIndex index) const { return callSites_[index]; }
    /// Adds a sample of the node `id`, taken on `line` unless that is 0. For an unknown `id`, it counts a problem at
    /// `location` and only ends the previous sample. See SampleBuilder::addSample() for the other parameters.
    void addSample(std::int64_t id, std::uint32_t line, double weight, Time time, LaneId lane, PackedLocation location);

    /// Reports the problems. Returns the number of samples that addSample() skipped.
    [[nodiscard]] std::uint64_t finish() const;

private:
    [[nodiscard]] NodeIndex findNode(std::int64_t id) const { return indexById_.find(static_cast<std::uint64_t>(id)); }
    void linkParents();
    void addCallSites(SiblingPolicy siblingPolicy);
    [[nodiscard]] CallSiteId getParentCallSite(NodeIndex index) const;
    FrameId getOrAddFrame(NodeIndex index, std::uint32_t line);
    void addLineHits(NodeIndex index);

    std::span<const ProfileNode> nodes_;
    TraceBuilder& builder_;
    SampleBuilder& samples_;
    const LocationTable& locations_;
    KeyMap indexById_;
    Buffer<NodeIndex> parents_;
    Buffer<CallSiteId> callSites_;
    /// By line and node index.
    KeyMap lineCallSites_;
    ProblemCounter repeatedIds_;
    ProblemCounter missingParents_;
    ProblemCounter parentCycles_;
    ProblemCounter missingNodes_;
    std::uint64_t skippedSampleCount_ = 0;
};

/// Warns that `sampleCount` samples were skipped for an unknown node id, unless that is 0.
void reportSkippedSamples(std::uint64_t sampleCount, TraceBuilder& builder);

} // namespace orrery::v8
