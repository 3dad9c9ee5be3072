#pragma once

#include <orrery/base/column.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <limits>

// The sampled stacks of a profile. They lie beside the tree, so they keep their times, lines and callers however a
// transform reshapes it.
namespace orrery {

using FrameId = std::uint32_t;
using CallSiteId = std::uint32_t;
inline constexpr CallSiteId noCallSite = std::numeric_limits<CallSiteId>::max();

/// A position in a function. Absent strings and lines are 0; lines count from 1.
struct StackFrame {
    /// The label of the function's nodes. Different functions have different labels.
    StringId label = 0;
    StringId file = 0;
    StringId module = 0;
    /// The line on which the function is defined.
    std::uint32_t functionLine = 0;
    /// The line that was executing.
    std::uint32_t line = 0;
    /// The frame is no function, like V8's "(root)".
    bool isSynthetic = false;
};

/// A stack: `frame`, called from the stack `parent`. A parent has a lower id than its children.
struct CallSite {
    CallSiteId parent = noCallSite;
    FrameId frame = 0;
};

/// The part of the self value of `callSite` that was spent on `line`, for a profiler that records this only in total.
struct LineFraction {
    CallSiteId callSite = noCallSite;
    std::uint32_t line = 0;
    double fraction = 0;
};

struct SampleSet {
    Column<StackFrame> frames;
    Column<CallSite> callSites;
    /// Sorted by call site.
    Column<LineFraction> lineFractions;

    // One element per sample. With times, the samples are sorted by lane, then by time.
    Column<CallSiteId> callSite;
    /// In Trace::valueUnit.
    Column<double> weight;
    /// The node whose self value includes the weight, or noNode.
    Column<NodeId> node;
    /// Optional: the deepest node whose total includes the weight, or noNode. If empty, that is `node`. They differ in
    /// a bottom-up tree, and where a filter hides `node`.
    Column<NodeId> totalNode;
    /// Optional.
    Column<Time> time;
    /// Present with `time`: the time of the lane's next sample as recorded, even an idle one, else `time`.
    Column<Time> endTime;
    /// Optional; may hold noLane. Among slices, it is the lane of kind Samples.
    Column<LaneId> lane;

    [[nodiscard]] std::size_t size() const { return callSite.size(); }
    [[nodiscard]] NodeId getTotalNode(std::size_t sample) const { return totalNode.valueOr(sample, node[sample]); }
};

} // namespace orrery
