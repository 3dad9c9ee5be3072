#include "compose/search.hpp"

#include "compose/frame_composer.hpp"
#include "compose/variables.hpp"
#include "tables/cells.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/label_matching.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace orrery {
namespace {

/// Returns, by StringId, whether the string is a label or part of an attribute, and has a match of `pattern`.
Buffer<bool> matchSearchableStrings(const Trace& trace, const Pattern& pattern, const Progress& progress) {
    Buffer<bool> matches(trace.strings.size(), false);
    for (const std::span<const StringId> labels : {trace.nodes.label.span(), trace.instants.label.span()}) {
        for (const StringId label : labels) {
            matches[label] = true;
        }
    }
    for (const Attribute& attribute : trace.attributes) {
        matches[attribute.key] = matches[attribute.value] = true;
    }
    retainMatches(matches, pattern, progress, [&](StringId id) { return trace.strings[id]; });
    return matches;
}

/// Returns, by NodeId, whether its label matches or, if no label does, its name in `composer`.
Buffer<bool> matchNodeNames(const FrameComposer& composer, const Buffer<bool>& stringMatches, const Pattern& pattern,
                            const Progress& progress) {
    const Column<StringId>& labels = composer.getTrace().nodes.label;
    Buffer<bool> matches = Buffer<bool>::uninitialized(labels.size());
    std::ranges::transform(labels, matches.begin(), [&](StringId label) { return stringMatches[label]; });
    if (!composer.usesLabelsAsNames() && std::ranges::none_of(matches, std::identity())) {
        std::ranges::fill(matches, true);
        retainMatches(matches, pattern, progress, [&](NodeId node) { return composer.getNodeName(node); });
    }
    return matches;
}

} // namespace

SearchMatches searchVariable(const Trace& trace, std::string_view name, const Progress& progress) {
    Column<VariableUse> uses = findVariableUses(trace, name, progress);
    Buffer<NodeId> nodes;
    for (const VariableUse& use : uses) {
        if (use.node != noNode) {
            nodes.push_back(use.node);
        }
    }
    std::ranges::sort(nodes);
    nodes.resize(nodes.size() - std::ranges::unique(nodes).size());
    return {.nodes = std::move(nodes),
            .variableName = std::string(uses.empty() ? "" : name),
            .variableUses = std::move(uses)};
}

SearchMatches searchTrace(const FrameComposer& composer, std::string_view query, SearchMode mode,
                          const Progress& progress) {
    const Trace& trace = composer.getTrace();
    if (mode == SearchMode::Text) {
        if (SearchMatches matches = searchVariable(trace, query, progress); !matches.variableName.empty()) {
            return matches;
        }
    }
    const Pattern pattern(query, {.ignoreCase = true, .literal = mode == SearchMode::Text});
    const Buffer<bool> stringMatches = matchSearchableStrings(trace, pattern, progress);
    Buffer<bool> nodeMatches = matchNodeNames(composer, stringMatches, pattern, progress);
    const bool searchesInstants = std::ranges::none_of(nodeMatches, std::identity());
    Buffer<bool> instantMatches(trace.instants.size(), false);
    for (const Attribute& attribute : trace.attributes) {
        if ((stringMatches[attribute.key] || stringMatches[attribute.value]) &&
            !trace.hasFlag(attribute.owner, EventFlag::hidden)) {
            (attribute.owner.isInstant() ? instantMatches : nodeMatches)[attribute.owner.row()] = true;
        }
    }
    Buffer<EventId> events;
    for (std::uint32_t row = 0; searchesInstants && row < instantMatches.size(); ++row) {
        const StringId label = trace.instants.label.valueOr(row, 0);
        if (instantMatches[row] ||
            (label != 0 && stringMatches[label] && !trace.hasFlag(EventId::instant(row), EventFlag::hidden))) {
            events.push_back(EventId::instant(row));
        }
    }
    return {filterNodes(trace, [&](NodeId node) { return nodeMatches[node]; }), std::move(events)};
}

std::string formatMatchCount(std::size_t matchCount) {
    return formatCount(matchCount) + (matchCount == 1 ? " match" : " matches");
}

std::string formatMatchTotal(const Trace& trace, NodeId root, std::span<const NodeId> nodes) {
    // A synthetic root has the name of the file, and a match in that would make every total 100%.
    const bool skipsRoot = root == 0 && !nodes.empty() && trace.hasFlag(root, NodeFlag::synthetic);
    auto next = std::ranges::lower_bound(nodes, skipsRoot ? 1 : root);
    const auto isUnderRoot = [&] { return next != nodes.end() && *next < trace.tree.getSubtreeEnd(root); };
    if (!isUnderRoot()) {
        return {};
    }
    double recordedTotal = 0;
    double sampledTotal = 0;
    for (NodeId countedEnd = root; isUnderRoot(); ++next) {
        if (*next >= countedEnd && trace.nodes.value[*next] != 0) {
            (trace.hasFlag(*next, NodeFlag::sampled) ? sampledTotal : recordedTotal) += trace.nodes.value[*next];
            countedEnd = trace.tree.getSubtreeEnd(*next);
        }
    }
    // Sampled frames cover the same time as the slices of their thread, so a sum would count it twice.
    const double total = sampledTotal > std::abs(recordedTotal) ? sampledTotal : recordedTotal;
    const double rootTotal = trace.nodes.value[root];
    return formatEscapedQuantity(total, trace.valueUnit) +
           (rootTotal > 0 ? " (" + formatPercentage(total / rootTotal) + ')' : "");
}

} // namespace orrery
