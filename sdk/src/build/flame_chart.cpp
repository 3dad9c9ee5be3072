#include <orrery/build/flame_chart.hpp>

#include "sample_slices.hpp"

#include <orrery/build/remapping.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/sample_queries.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns the slices of `profile`, whose stacks are its nodes that are not synthetic.
SampleSlices computeProfileSlices(const Trace& profile, const Progress& progress) {
    Buffer<NodeId> callers;
    Buffer<NodeId> nearestFrames;
    for (NodeId node = 0; node < profile.tree.size(); ++node) {
        callers.push_back(node == 0 ? noNode : nearestFrames[profile.tree.parent(node)]);
        nearestFrames.push_back(profile.hasFlag(node, NodeFlag::synthetic) ? callers.back() : node);
    }
    const SampleSet& samples = *profile.samples;
    const Column<NodeId> sampleStacks =
        remapIdColumn(samples.totalNode.empty() ? samples.node : samples.totalNode, nearestFrames);
    return computeSampleSlices(samples, sampleStacks.span(), callers, progress);
}

/// Replaces the nodes of `chart`, a copy of `profile`, by a root and `slices`. Returns the profile's node for each.
Column<NodeId> setChartNodes(Trace& chart, const Trace& profile, const Buffer<SampleSlice>& slices) {
    constexpr std::uint8_t impliedFlags = NodeFlag::impliedStart | NodeFlag::impliedEnd;
    Buffer<NodeId> sources(1, 0);
    Buffer<NodeId> parents(1, noNode);
    Buffer<LaneId> lanes(1, noLane);
    Buffer<std::uint8_t> flags(1, NodeFlag::synthetic | impliedFlags);
    PerEventBuffer<Time> times;
    times.starts.push_back(std::ranges::min(profile.samples->time));
    times.ends.push_back(std::ranges::max(profile.samples->endTime));
    for (const SampleSlice& slice : slices) {
        sources.push_back(slice.stack);
        parents.push_back(slice.parent == noNode ? 0 : slice.parent + 1);
        lanes.push_back(slice.lane);
        flags.push_back(NodeFlag::sampled | impliedFlags);
        times.starts.push_back(slice.start);
        times.ends.push_back(slice.end);
    }
    Column<NodeId> sourceColumn = std::move(sources);
    chart.tree = Tree(std::move(parents));
    chart.nodes = {};
    chart.nodes.label = remapIdColumn(sourceColumn, profile.nodes.label.span());
    chart.nodes.flags = std::move(flags);
    chart.nodes.lane = std::move(lanes);
    chart.nodes.origin = remapIdColumn(sourceColumn, profile.nodes.origin.span());
    chart.at = chart.time = std::move(times).finish();
    return sourceColumn;
}

/// Returns the samples of `profile` with the nodes of `chart`, whose node n is a run of the profile's `sources[n]`.
SampleSet moveSamplesToChart(const Trace& profile, const Trace& chart, const Column<NodeId>& sources,
                             const Buffer<NodeId>& innermostSlices) {
    SampleSet samples = *profile.samples;
    Buffer<NodeId> nodes(samples.size(), noNode);
    Buffer<NodeId> totalNodes(samples.size(), noNode);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        if (samples.getTotalNode(sample) != noNode) {
            totalNodes[sample] = innermostSlices[sample] == noNode ? 0 : innermostSlices[sample] + 1;
        }
        if (samples.node[sample] != noNode) {
            NodeId& node = nodes[sample] = totalNodes[sample];
            while (node != 0 && node != noNode && sources[node] > samples.node[sample]) {
                node = chart.tree.parent(node);
            }
        }
    }
    samples.node = std::move(nodes);
    samples.totalNode = std::move(totalNodes);
    return samples;
}

} // namespace

bool canBuildFlameChart(const Trace& trace) {
    return !trace.hasNodeTimes() && isSampledProfile(trace) && !trace.samples->time.empty();
}

Trace buildFlameChart(const Trace& profile, const Progress& progress) {
    const auto [slices, innermostSlices] = computeProfileSlices(profile, progress);
    Trace chart = removeEvents(profile);
    const Column<NodeId> sources = setChartNodes(chart, profile, slices);
    chart.samples = std::make_shared<const SampleSet>(moveSamplesToChart(profile, chart, sources, innermostSlices));
    chart.attributes = {};
    chart.tables.clear();
    chart.columns.clear();
    for (const ExtraColumn& column : profile.columns) {
        if (column.subject == ExtraColumn::Subject::Nodes && !column.isTotal && !isSelfColumn(profile, column)) {
            chart.columns.push_back(remapColumn(column, sources));
        }
    }
    return aggregateSamples(std::move(chart), [](std::size_t /*sample*/) { return true; });
}

} // namespace orrery
