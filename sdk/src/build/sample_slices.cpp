#include "sample_slices.hpp"

#include <orrery/base/error.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {

SampleSlices computeSampleSlices(const SampleSet& samples, std::span<const std::uint32_t> sampleStacks,
                                 std::span<const std::uint32_t> stackParents, const Progress& progress) {
    // Samples that alternate between deep stacks need a number of slices that is quadratic in the size of the input.
    const std::size_t maxSliceCount = std::min<std::size_t>(16'000'000 + (64 * samples.size()), maxRows - 2);
    SampleSlices result;
    Buffer<SampleSlice>& slices = result.slices;
    Buffer<NodeId> openSliceByStack(stackParents.size(), noNode);
    NodeId innermostSlice = noNode;
    Time previousEnd = never;
    const auto closeSlicesInside = [&](NodeId outerSlice) {
        for (; innermostSlice != outerSlice; innermostSlice = slices[innermostSlice].parent) {
            slices[innermostSlice].end = previousEnd;
            openSliceByStack[slices[innermostSlice].stack] = noNode;
        }
    };
    Buffer<std::uint32_t> enteredStacks;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        if (sample % 4096 == 0) {
            progress.report("Building the flame chart", sample, samples.size());
        }
        const LaneId lane = samples.lane.valueOr(sample, noLane);
        if (innermostSlice != noNode && (slices[innermostSlice].lane != lane || samples.time[sample] != previousEnd)) {
            closeSlicesInside(noNode);
        }
        std::uint32_t stack = sampleStacks[sample];
        for (; stack != noNode && openSliceByStack[stack] == noNode; stack = stackParents[stack]) {
            enteredStacks.push_back(stack);
        }
        closeSlicesInside(stack == noNode ? noNode : openSliceByStack[stack]);
        if (slices.size() + enteredStacks.size() > maxSliceCount) {
            throw Error("the flame chart of " + formatCount(samples.size(), "sample") +
                        " would have more nodes than the limit of " + formatCount(maxSliceCount));
        }
        for (; !enteredStacks.empty(); enteredStacks.pop_back()) {
            slices.push_back({enteredStacks.back(), innermostSlice, lane, samples.time[sample], never});
            openSliceByStack[enteredStacks.back()] = innermostSlice = static_cast<NodeId>(slices.size() - 1);
        }
        result.innermostSlices.push_back(innermostSlice);
        previousEnd = samples.endTime[sample];
    }
    closeSlicesInside(noNode);
    return result;
}

} // namespace orrery
