#include <orrery/model/sample_queries.hpp>

#include <algorithm>

namespace orrery {

bool isSampledProfile(const Trace& trace) {
    if (trace.samples == nullptr) {
        return false;
    }
    const bool hasFlameChart =
        std::ranges::any_of(trace.nodes.flags, [](std::uint8_t flags) { return (flags & NodeFlag::sampled) != 0; });
    return hasFlameChart ? trace.valueUnit != trace.timeUnit : !trace.hasNodeTimes();
}

Trace aggregateSamples(Trace profile, const std::function<bool(std::size_t)>& isSelected) {
    const SampleSet& samples = *profile.samples;
    Buffer<double> totals(profile.tree.size(), 0);
    Buffer<double> selfValues(profile.tree.size(), 0);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const NodeId totalNode = samples.getTotalNode(sample);
        if (totalNode == noNode || !isSelected(sample)) {
            continue;
        }
        totals[totalNode] += samples.weight[sample];
        if (const NodeId node = samples.node[sample]; node != noNode) {
            selfValues[node] += samples.weight[sample];
        }
    }
    for (NodeId node = profile.tree.size(); node-- > 1;) {
        totals[profile.tree.parent(node)] += totals[node];
    }
    profile.nodes.value = std::move(totals);
    profile.nodes.self = std::move(selfValues);
    return profile;
}

} // namespace orrery
