#include <orrery/build/sample_remapping.hpp>

#include <orrery/base/sort.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>

namespace orrery {
namespace {

SampleSet gatherSamples(SampleSet samples, std::span<const std::uint32_t> indexes) {
    const auto gatherColumns = [&](auto&... columns) {
        ((columns = gatherRows(columns.span(), indexes.first(columns.empty() ? 0 : indexes.size()))), ...);
    };
    gatherColumns(samples.callSite, samples.weight, samples.node, samples.totalNode, samples.time, samples.endTime,
                  samples.lane);
    return samples;
}

/// Returns, by call site, whether it is on the stack of a sample that has a node.
Buffer<bool> findShownCallSites(const SampleSet& samples) {
    Buffer<bool> isShown(samples.callSites.size(), false);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        for (CallSiteId site = samples.callSite[sample];
             samples.node[sample] != noNode && site != noCallSite && !isShown[site];
             site = samples.callSites[site].parent) {
            isShown[site] = true;
        }
    }
    return isShown;
}

} // namespace

SampleSet sortSamples(SampleSet samples) {
    const auto sortBy = [&](auto key) {
        if (!std::ranges::is_sorted(key)) {
            samples = gatherSamples(samples, sortIndexes(key.size(), [&](std::uint32_t row) { return key[row]; }));
        }
    };
    sortBy(samples.time);
    sortBy(samples.lane);
    return samples;
}

std::shared_ptr<const SampleSet> selectSamples(const SampleSet& samples,
                                               const std::function<bool(std::size_t)>& isSelected) {
    Buffer<std::uint32_t> indexes;
    for (std::uint32_t sample = 0; sample < samples.size(); ++sample) {
        if (isSelected(sample)) {
            indexes.push_back(sample);
        }
    }
    if (indexes.empty()) {
        return nullptr;
    }
    return std::make_shared<const SampleSet>(indexes.size() == samples.size() ? samples
                                                                              : gatherSamples(samples, indexes));
}

void removeSampleTimes(Trace& trace) {
    if (trace.samples != nullptr) {
        SampleSet samples = *trace.samples;
        samples.time = samples.endTime = {};
        samples.lane = {};
        trace.samples = std::make_shared<const SampleSet>(std::move(samples));
    }
}

void removeHiddenSamples(Trace& trace) {
    if (trace.samples == nullptr) {
        return;
    }
    SampleSet samples = *trace.samples;
    Buffer<bool> isNodeLabel(trace.strings.size(), false);
    for (const StringId label : trace.nodes.label) {
        isNodeLabel[label] = true;
    }
    const Buffer<bool> isShown = findShownCallSites(samples);
    Buffer<StackFrame> frames;
    KeyMap newFrames;
    Buffer<CallSite> callSites;
    // The id of a removed call site is that of its nearest remaining caller.
    Buffer<CallSiteId> newIds;
    Buffer<bool> isKept;
    for (const auto [parent, frameId] : samples.callSites) {
        const StackFrame& frame = samples.frames[frameId];
        const CallSiteId newParent = parent == noCallSite ? noCallSite : newIds[parent];
        isKept.push_back(isShown[newIds.size()] && (frame.isSynthetic || isNodeLabel[frame.label]));
        newIds.push_back(isKept.back() ? static_cast<CallSiteId>(callSites.size()) : newParent);
        if (isKept.back()) {
            callSites.push_back({newParent, newFrames.getOrAssignId(frameId)});
            frames.put(callSites.back().frame, frame);
        }
    }
    Buffer<LineFraction> lineFractions;
    for (const auto [site, line, fraction] : samples.lineFractions) {
        if (isKept[site]) {
            lineFractions.push_back({newIds[site], line, fraction});
        }
    }
    samples.frames = std::move(frames);
    samples.callSites = std::move(callSites);
    samples.lineFractions = std::move(lineFractions);
    samples.callSite = remapIdColumn(samples.callSite, newIds);
    trace.samples = selectSamples(samples, [&](std::size_t sample) {
        return samples.node[sample] != noNode && samples.callSite[sample] != noCallSite;
    });
}

} // namespace orrery
