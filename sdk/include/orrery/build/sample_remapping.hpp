#pragma once

#include <orrery/model/samples.hpp>

#include <functional>
#include <memory>

namespace orrery {

struct Trace;

/// Returns `samples` stably sorted by lane, then by time.
SampleSet sortSamples(SampleSet samples);

/// Returns the samples for which `isSelected(sampleIndex)` is true, or null if there is none. No node value changes.
std::shared_ptr<const SampleSet> selectSamples(const SampleSet& samples,
                                               const std::function<bool(std::size_t)>& isSelected);

/// Removes the times and lanes of the samples of `trace`, for a tree whose values a scope cannot derive from them.
void removeSampleTimes(Trace& trace);

/// Removes the samples that have no node, the stacks that only they have, and the frames whose label no node has.
void removeHiddenSamples(Trace& trace);

} // namespace orrery
