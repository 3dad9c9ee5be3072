#include "compose/folds.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

constexpr std::size_t minSamplesPerFold = 2;
/// A fold with at most this many members costs little, however many samples it gets.
constexpr std::size_t maxSmallFoldSize = 8;
constexpr std::size_t maxSamplesPerFold = 256;
constexpr std::size_t tooltipSampleCount = 1024;
constexpr std::size_t maxListedCategories = 3;
constexpr std::size_t maxCategoryLength = 30;

struct CategoryWeight {
    std::uint64_t key = 0;
    /// Normalized: the fractions of all categories sum to 1.
    double fraction = 0;
    WeightedNode heaviestNode;
};

std::uint64_t getCategoryKey(const Field& field, NodeId node) {
    return field.getCategoryKey ? field.getCategoryKey(node)
                                : std::hash<std::string>()(field.getValue(EventId::startOf(node)).display());
}

/// Replaces `categories` with those of `samples`.
void groupByCategory(const Field& field, std::span<const WeightedNode> samples,
                     std::vector<CategoryWeight>& categories) {
    const double totalWeight = sumWeights(samples);
    categories.clear();
    for (const WeightedNode& sample : samples) {
        const double fraction = totalWeight > 0 ? sample.weight / totalWeight : 1 / static_cast<double>(samples.size());
        const std::uint64_t key = getCategoryKey(field, sample.node);
        const auto category = std::ranges::find(categories, key, &CategoryWeight::key);
        if (category == categories.end()) {
            categories.push_back({key, fraction, sample});
        } else {
            category->fraction += fraction;
            category->heaviestNode = sample.weight > category->heaviestNode.weight ? sample : category->heaviestNode;
        }
    }
}

std::optional<double> computeWeightedMean(const Field& field, std::span<const WeightedNode> samples) {
    const bool hasWeights = sumWeights(samples) > 0;
    double weightedSum = 0;
    double totalWeight = 0;
    for (const WeightedNode& sample : samples) {
        const Value value = field.getValue(EventId::startOf(sample.node));
        if (value.isNumber() && std::isfinite(value.real())) {
            const double weight = hasWeights ? sample.weight : 1;
            weightedSum += weight * (value.real() - field.origin);
            totalWeight += weight;
        }
    }
    return totalWeight > 0 ? std::optional(field.origin + (weightedSum / totalWeight)) : std::nullopt;
}

/// Replaces `samples` with those of `mark`, and returns whether there are any.
bool sampleFold(const Trace& trace, const Arrangement& arrangement, const Mark& mark, FoldQuery query,
                std::vector<WeightedNode>& samples) {
    samples.clear();
    if (mark.kind == Mark::Kind::Fold && mark.members.count > 0) {
        arrangement.sampleFold(mark, query, samples);
    }
    for (const auto [node, weight] : samples) {
        if (node >= trace.tree.size() || !std::isfinite(weight) || weight < 0) {
            throw std::logic_error(fmt::format("sampleFold() returned node {} with weight {} (node count {})", node,
                                               weight, trace.tree.size()));
        }
    }
    return !samples.empty();
}

std::size_t computeSamplesPerFold(const Scene& scene, std::size_t sampleBudget) {
    const auto largeFoldCount = static_cast<std::size_t>(
        std::ranges::count_if(scene.marks, [](const Mark& mark) { return mark.members.count > maxSmallFoldSize; }));
    // A power of two rarely changes between frames, so colors stay stable during a pan.
    return std::bit_floor(std::clamp(sampleBudget / (largeFoldCount + 1), minSamplesPerFold, maxSamplesPerFold));
}

} // namespace

double sumWeights(std::span<const WeightedNode> samples) {
    return std::accumulate(samples.begin(), samples.end(), 0.0,
                           [](double sum, const WeightedNode& sample) { return sum + sample.weight; });
}

FoldSummary summarizeFold(const Field& field, std::span<const WeightedNode> samples) {
    if (field.scale == ExtraColumn::Scale::Category && samples.size() > 1) {
        // Reused, because a frame summarizes thousands of folds.
        static thread_local std::vector<CategoryWeight> categories;
        groupByCategory(field, samples, categories);
        return {std::ranges::max_element(categories, {}, &CategoryWeight::fraction)->heaviestNode.node};
    }
    return {std::ranges::max_element(samples, {}, &WeightedNode::weight)->node,
            field.isNumeric() ? computeWeightedMean(field, samples) : std::nullopt};
}

std::string formatFractions(const Field& field, std::span<const WeightedNode> samples) {
    std::vector<CategoryWeight> categories;
    groupByCategory(field, samples, categories);
    std::ranges::stable_sort(categories, std::greater(), &CategoryWeight::fraction);
    std::string text;
    for (std::size_t index = 0; index < categories.size(); ++index) {
        const double percent = 100 * categories[index].fraction;
        if (index == maxListedCategories || percent == 0) {
            return text + ", …";
        }
        const std::string name = field.getValue(EventId::startOf(categories[index].heaviestNode.node)).display();
        text += fmt::format("{}{} {}%", index == 0 ? "" : ", ",
                            name.empty() ? "(none)" : truncateText(name, maxCategoryLength),
                            percent < 0.5 ? "<1" : fmt::format("{:.0f}", percent));
    }
    return text;
}

std::vector<FoldSummary> summarizeFolds(const Trace& trace, const Arrangement& arrangement, const Field& field,
                                        std::size_t sampleBudget, Scene& scene) {
    const std::size_t sampleCount = computeSamplesPerFold(scene, sampleBudget);
    std::vector<FoldSummary> folds(scene.marks.size());
    parallelFor(scene.marks.size(), 512, [&](std::size_t first, std::size_t last) {
        std::vector<WeightedNode> samples;
        for (std::size_t index = first; index < last; ++index) {
            Mark& mark = scene.marks[index];
            if (mark.kind != Mark::Kind::Fold || mark.node == noNode) {
                continue;
            }
            if (!sampleFold(trace, arrangement, mark, {sampleCount}, samples)) {
                samples.push_back({mark.node, 1});
            }
            folds[index] = summarizeFold(field, samples);
            mark.node = folds[index].representative;
            // A thread or a process has no color of its own, so its fold takes that of its content.
            if (!folds[index].mean && trace.hasFlag(mark.node, NodeFlag::synthetic) &&
                sampleFold(trace, arrangement, mark, {sampleCount, FoldQuery::Attribution::Self}, samples)) {
                folds[index] = summarizeFold(field, samples);
            }
        }
    });
    return folds;
}

FoldContent sampleFoldContent(const Trace& trace, const Arrangement& arrangement, const Field& colorField,
                              const Mark& mark) {
    FoldContent content{{}, {}, truncateText(arrangement.getWeightName(), 2 * maxCategoryLength), &colorField};
    sampleFold(trace, arrangement, mark, {tooltipSampleCount, FoldQuery::Attribution::Members}, content.members);
    sampleFold(trace, arrangement, mark, {tooltipSampleCount, FoldQuery::Attribution::Self}, content.selfWeights);
    return content;
}

} // namespace orrery
