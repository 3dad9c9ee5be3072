#include "compose/color_map.hpp"

#include "compose/name_colors.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace orrery {
namespace {

using Scale = ExtraColumn::Scale;

/// The limit for each of heavy nodes, other nodes and instants.
constexpr std::uint32_t maxColorSamples = 10'000;
/// With more categories than the first number, the legend lists only the second number of them.
constexpr std::size_t maxLegendEntries = 16;
constexpr std::size_t partialLegendEntries = 8;
constexpr std::size_t maxHighlightedMessages = 500;
/// Small enough that marks can be painted in batches of one color, and even, so that 0 is a step.
constexpr double gradientStepCount = 32;

bool isTruthy(const Value& value) {
    return value.real() != 0 || !value.text().empty();
}

/// The stride is odd, to avoid aliasing with a pattern of period 2.
std::uint32_t computeSampleStride(std::uint32_t count) {
    return count / maxColorSamples | 1U;
}

std::vector<std::string> sortByDescendingWeight(const std::unordered_map<std::string, double>& weights) {
    std::vector<std::pair<std::string, double>> ranked(weights.begin(), weights.end());
    std::ranges::sort(
        ranked, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
    std::vector<std::string> categories;
    categories.reserve(ranked.size());
    for (auto& [category, weight] : ranked) {
        categories.push_back(std::move(category));
    }
    return categories;
}

} // namespace

struct ColorMap::Sample {
    Value value;
    /// Approximates the fraction of the image that it covers, up to a factor.
    double weight;
};

ColorMap::ColorMap(const Trace& trace, NodeId root, Field field, const Theme& theme)
    : trace_(trace), theme_(theme), field_(std::move(field)), legend_{.title = escapeControlCharacters(field_.name)} {
    if (field_.scale == Scale::Highlight) {
        collectHighlights();
    } else if (field_.scale == Scale::Category) {
        listCategories(collectSamples(root));
    } else {
        computeRange(collectSamples(root));
    }
}

std::vector<ColorMap::Sample> ColorMap::collectSamples(NodeId root) const {
    std::vector<Sample> samples;
    if (!trace_.tree.empty()) {
        sampleNodes(root, samples);
    }
    for (std::uint32_t row = 0; row < trace_.instants.size(); row += computeSampleStride(trace_.instants.size())) {
        if (trace_.hasFlag(EventId::instant(row), EventFlag::hidden)) {
            continue;
        }
        // A tree shows node start times, so later events inside nodes must not extend the scale.
        if (trace_.instants.node[row] == noNode || (field_.name != "time" && field_.name != "label")) {
            addSample(EventId::instant(row), trace_.tree.empty() ? 1 : 0, samples);
        }
    }
    return samples;
}

void ColorMap::sampleNodes(NodeId root, std::vector<Sample>& samples) const {
    const auto addNodeSample = [&](NodeId node, double weight) {
        // Omit the labels of synthetic nodes from the legend.
        if (field_.name != "label" || !trace_.hasFlag(node, NodeFlag::synthetic)) {
            addSample(EventId::startOf(node), weight, samples);
        }
    };
    const Tree& tree = trace_.tree;
    const NodeRange nodes = tree.getSubtree(root);
    const auto getWeight = [&](NodeId node) {
        return std::abs(trace_.nodes.layoutWeight.valueOr(node, trace_.nodes.value[node]));
    };
    const double heavyThreshold = getWeight(root) / 1000;
    for (NodeId node = nodes.first; node < nodes.last && samples.size() < maxColorSamples;) {
        const bool isHeavy = getWeight(node) > heavyThreshold;
        if (isHeavy) {
            addNodeSample(node, trace_.hasFlag(node, NodeFlag::synthetic) ? 0 : getWeight(node));
        }
        node = isHeavy ? node + 1 : tree.getSubtreeEnd(node);
    }
    for (NodeId node = nodes.first; node < nodes.last; node += computeSampleStride(nodes.size())) {
        addNodeSample(node, getWeight(node) > heavyThreshold ? 0 : getWeight(node) * computeSampleStride(nodes.size()));
    }
    addNodeSample(tree.getIndex().findDeepestNode(nodes), 0);
}

void ColorMap::addSample(EventId event, double weight, std::vector<Sample>& samples) const {
    if (Value value = field_.getValue(event); !value.isNull()) {
        samples.push_back({std::move(value), weight});
    }
}

void ColorMap::listCategories(const std::vector<Sample>& samples) {
    std::unordered_map<std::string, double> weights;
    for (const Sample& sample : samples) {
        weights[sample.value.display()] += sample.weight;
    }
    weights.erase("");
    std::vector<std::string> categories = std::exchange(field_.categoryOrder, {});
    const bool hasOrder = !categories.empty();
    const std::size_t hueCount = theme_.categories.size();
    for (std::size_t index = 0; index < categories.size() && orderedColors_.size() < 2 * hueCount; ++index) {
        const std::size_t rank = orderedColors_.size();
        const Color hue = theme_.categories[rank % hueCount];
        orderedColors_.emplace(categories[index], rank < hueCount ? hue : mixColors(hue, theme_.text, 0.42));
    }
    if (!hasOrder) {
        categories = sortByDescendingWeight(weights);
    }
    const std::size_t entryCount = weights.size() > maxLegendEntries ? partialLegendEntries : maxLegendEntries;
    for (const std::string& category : categories) {
        if (legend_.entries.size() < entryCount && weights.erase(category) > 0) {
            legend_.entries.push_back({truncateText(category, 200), getCategoryColor(category)});
        }
    }
    if (!weights.empty()) {
        legend_.title += (hasOrder ? " (first " : " (top ") + formatCount(legend_.entries.size()) + ')';
    }
}

void ColorMap::computeRange(const std::vector<Sample>& samples) {
    scaledMin_ = std::numeric_limits<double>::infinity();
    scaledMax_ = -scaledMin_;
    for (const Sample& sample : samples) {
        if (sample.value.isNumber() && std::isfinite(sample.value.real())) {
            scaledMin_ = std::min(scaledMin_, applyScale(sample.value.real()));
            scaledMax_ = std::max(scaledMax_, applyScale(sample.value.real()));
        }
    }
    if (scaledMin_ > scaledMax_) {
        scaledMin_ = scaledMax_ = 0;
        return;
    }
    const bool isDiverging = field_.scale == Scale::Diverging;
    if (isDiverging) {
        scaledMax_ = std::max(scaledMax_, -scaledMin_);
        scaledMin_ = -scaledMax_;
    }
    legend_.gradient = isDiverging ? theme_.diverging : theme_.sequential;
    for (const double fraction : {0.0, 0.5, 1.0}) {
        double number = invertScale(std::lerp(scaledMin_, scaledMax_, fraction));
        number = std::abs(number) >= 10 ? std::round(number) : number;
        legend_.gradientCaptions.push_back((isDiverging && number > 0 ? "+" : "") +
                                           escapeControlCharacters(formatQuantity(number, field_.unit)));
    }
}

void ColorMap::collectHighlights() {
    for (NodeId node = 0; node < trace_.tree.size(); ++node) {
        if (isTruthy(field_.getValue(EventId::startOf(node)))) {
            highlightedNodes_.push_back(node);
        }
    }
    const auto isHighlighted = [&](EventId event) {
        return !trace_.hasFlag(event, EventFlag::hidden) && isTruthy(field_.getValue(event));
    };
    std::vector<Message> messages;
    std::ranges::copy_if(trace_.messages, std::back_inserter(messages), [&](const Message& message) {
        return isHighlighted(message.from) && isHighlighted(message.to);
    });
    for (std::size_t index = 0; index < messages.size(); index += 1 + (messages.size() / maxHighlightedMessages)) {
        highlightedMessages_.push_back(messages[index]);
    }
    legend_.entries = {{"yes", theme_.diverging.back()}, {"no", theme_.neutral}};
}

Color ColorMap::getCategoryColor(const std::string& category) const {
    if (const auto ordered = orderedColors_.find(category); ordered != orderedColors_.end()) {
        return ordered->second;
    }
    return category.empty() ? theme_.neutral : getNameColor(category);
}

// Values and changes span many orders of magnitude; on a linear scale only the root would have a distinct color.
double ColorMap::applyScale(double number) const {
    number -= field_.origin;
    if (field_.scale == Scale::Diverging) {
        return std::copysign(std::sqrt(std::abs(number)), number);
    }
    return field_.isLogarithmic ? std::asinh(number) : number;
}

double ColorMap::invertScale(double scaledValue) const {
    if (field_.scale == Scale::Diverging) {
        return scaledValue * std::abs(scaledValue);
    }
    return field_.isLogarithmic ? std::sinh(scaledValue) : scaledValue;
}

Color ColorMap::getNumberColor(double number) const {
    const bool isDiverging = field_.scale == Scale::Diverging;
    const double defaultFraction = isDiverging ? 0.5 : 0;
    const double fraction = scaledMax_ > scaledMin_ && std::isfinite(number)
                                ? (applyScale(number) - scaledMin_) / (scaledMax_ - scaledMin_)
                                : defaultFraction;
    return sampleGradient(isDiverging ? theme_.diverging : theme_.sequential,
                          std::round(fraction * gradientStepCount) / gradientStepCount);
}

Color ColorMap::getMarkColor(const Mark& mark, bool containsHighlight) const {
    if (mark.kind == Mark::Kind::Group) {
        const GroupId group = findRootGroup(trace_, mark.group);
        return field_.name == "group" ? getCategoryColor(trace_.groups[group].name)
                                      : theme_.categories[group % theme_.categories.size()];
    }
    if (mark.kind == Mark::Kind::Counter) {
        // Without a counter, it summarizes the activity of a lane.
        return mark.counter == noCounter ? theme_.categories.front()
                                         : getCategoryColor(trace_.counters[mark.counter].name);
    }
    if (mark.event == noEvent && mark.node == noNode) {
        const bool isLane = field_.name == "lane" && mark.lane != noLane;
        return isLane ? getCategoryColor(trace_.lanes[mark.lane].name) : theme_.neutral;
    }
    const bool isEvent = mark.event != noEvent && (mark.kind == Mark::Kind::Event || mark.node == noNode);
    const Value value = field_.getValue(isEvent ? mark.event : EventId::startOf(mark.node));
    if (field_.scale == Scale::Highlight) {
        return containsHighlight || isTruthy(value) ? theme_.diverging.back() : theme_.neutral;
    }
    if (field_.scale == Scale::Category) {
        const bool isGrouping = !isEvent && field_.name == "label" && trace_.hasFlag(mark.node, NodeFlag::synthetic);
        return isGrouping ? theme_.neutral : getCategoryColor(value.display());
    }
    return value.isNumber() ? getNumberColor(value.real()) : theme_.neutral;
}

Color ColorMap::getFoldColor(const FoldSummary& fold, bool includesSubtrees, bool containsHighlight) const {
    if (!fold.mean) {
        return getMarkColor({.node = fold.representative}, containsHighlight);
    }
    if (!includesSubtrees || !field_.increasesWithDepth) {
        return getNumberColor(*fold.mean);
    }
    // The mean is that of the top nodes, and so the minimum of what the fold covers.
    const NodeId deepest = trace_.tree.getIndex().findDeepestNode(trace_.tree.getSubtree(fold.representative));
    const Value maximum = field_.getValue(EventId::startOf(deepest));
    return getNumberColor(maximum.isNumber() ? (*fold.mean + maximum.real()) / 2 : *fold.mean);
}

} // namespace orrery
