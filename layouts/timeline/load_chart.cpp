#include "load_chart.hpp"

#include "visible_events.hpp"

#include <algorithm>
#include <unordered_map>

namespace orrery::timeline {
namespace {

struct LabelDuration {
    StringId text = 0;
    NodeId sampleNode = noNode;
    double duration = 0;
};

/// Returns up to `maxLabelCount` + 1 labels in descending order of total duration.
std::vector<LabelDuration> findTopLabels(const Trace& trace, std::span<const NodeId> spans, std::size_t maxLabelCount) {
    std::unordered_map<StringId, LabelDuration> labels;
    for (const NodeId node : spans) {
        const StringId text = trace.nodes.label[node];
        const TimeSpan interval = getSpanInterval(trace, node);
        labels.try_emplace(text, LabelDuration{text, node}).first->second.duration +=
            computeElapsed(interval.first, interval.last);
    }
    std::vector<LabelDuration> ranked;
    ranked.reserve(labels.size());
    for (const auto& [text, label] : labels) {
        ranked.push_back(label);
    }
    std::ranges::sort(ranked, {},
                      [](const LabelDuration& label) { return std::pair(-label.duration, label.sampleNode); });
    ranked.resize(std::min(ranked.size(), maxLabelCount + 1));
    return ranked;
}

} // namespace

void LoadChart::Layer::addDelta(double time, int delta) {
    if (steps_.empty()) {
        steps_.push_back({time, 0, 0});
    } else if (const Step last = steps_.back(); last.time != time) {
        steps_.push_back({time, last.integralBefore + ((time - last.time) * static_cast<double>(last.activeCount)),
                          last.activeCount});
    }
    steps_.back().activeCount += delta;
}

double LoadChart::Layer::integrateTo(double time) const {
    const Step* const after = std::ranges::upper_bound(steps_, time, {}, &Step::time);
    if (after == steps_.begin()) {
        return 0;
    }
    const Step& step = *(after - 1);
    return step.integralBefore + ((time - step.time) * static_cast<double>(step.activeCount));
}

LoadChart::LoadChart(const Trace& trace, std::span<const NodeId> spans, std::size_t maxLabelCount, Time origin) {
    const auto getInterval = [&](NodeId node) { return getSpanInterval(trace, node); };
    std::vector<LabelDuration> labels = findTopLabels(trace, spans, maxLabelCount);
    if (labels.size() > maxLabelCount) {
        labels.back().sampleNode = noNode;
    }
    for (const LabelDuration& label : labels) {
        layers_.emplace_back(label.sampleNode);
    }
    const auto addLayerDelta = [&](NodeId node, Time time, int delta) {
        const auto label =
            std::ranges::find(labels.begin(), labels.end() - 1, trace.nodes.label[node], &LabelDuration::text);
        layers_[static_cast<std::size_t>(label - labels.begin())].addDelta(computeElapsed(origin, time), delta);
    };
    const Buffer<std::uint32_t> orderByEnd =
        sortIndexes(spans.size(), [&](std::uint32_t index) { return getInterval(spans[index]).last; });
    std::size_t startedCount = 0;
    for (std::size_t endedCount = 0; endedCount < spans.size(); ++endedCount) {
        const NodeId endingNode = spans[orderByEnd[endedCount]];
        const Time end = getInterval(endingNode).last;
        for (; startedCount < spans.size() && getInterval(spans[startedCount]).first < end; ++startedCount) {
            addLayerDelta(spans[startedCount], getInterval(spans[startedCount]).first, 1);
        }
        peak_ = std::max<std::uint64_t>(peak_, startedCount - std::min(startedCount, endedCount));
        addLayerDelta(endingNode, end, -1);
    }
    // The remaining spans start at the last end time and have zero duration.
    for (const NodeId node : spans.subspan(startedCount)) {
        addLayerDelta(node, getInterval(node).first, 1);
    }
}

} // namespace orrery::timeline
