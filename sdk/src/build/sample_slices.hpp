#pragma once

#include <orrery/model/samples.hpp>

#include <span>

namespace orrery {

class Progress;

/// A run of consecutive samples on one lane whose stacks all start with `stack`.
struct SampleSlice {
    std::uint32_t stack;
    /// The index of the enclosing slice, or noNode.
    NodeId parent;
    LaneId lane;
    Time start;
    Time end;
};

struct SampleSlices {
    /// In pre-order.
    Buffer<SampleSlice> slices;
    /// By sample: the index of its innermost slice, or noNode.
    Buffer<NodeId> innermostSlices;
};

/// Returns the slices of `samples`, which must have times. `stackParents` is a forest of stacks, with noNode for a
/// root's parent. `sampleStacks` has the stack of each sample, or noNode for one that is in no slice. Throws Error if
/// there are too many slices for the number of samples.
SampleSlices computeSampleSlices(const SampleSet& samples, std::span<const std::uint32_t> sampleStacks,
                                 std::span<const std::uint32_t> stackParents, const Progress& progress);

} // namespace orrery
