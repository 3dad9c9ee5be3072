#pragma once

#include <orrery/model/samples.hpp>
#include <orrery/model/trace.hpp>

#include <functional>

namespace orrery {

/// Returns whether `node` is the parent of a flame chart among slices. Its total is 0, so that the chart, whose nodes
/// have totals of their own, adds nothing to its thread.
inline bool isSampleGrouping(const Trace& trace, NodeId node) {
    return trace.hasFlag(node, NodeFlag::sampled) && trace.hasFlag(node, NodeFlag::synthetic);
}

/// Like isSampleGrouping(), but false once a transform has left only flame charts, which then make up the total.
inline bool isUncountedSampleGrouping(const Trace& trace, NodeId node) {
    return isSampleGrouping(trace, node) && trace.nodes.value[node] == 0;
}

/// Returns whether `column` has the role SourceFile or SourceLine.
inline bool isSourceColumn(const ExtraColumn& column) {
    return column.role == ExtraColumn::Role::SourceFile || column.role == ExtraColumn::Role::SourceLine;
}

/// Returns whether the values of `trace` are the aggregate of its samples, as opposed to the durations of slices.
bool isSampledProfile(const Trace& trace);

/// Returns `profile` with the total and self value of each node summed over the samples for which
/// `isSelected(sampleIndex)` is true. Ids are unchanged. Requires isSampledProfile().
Trace aggregateSamples(Trace profile, const std::function<bool(std::size_t)>& isSelected);

} // namespace orrery
