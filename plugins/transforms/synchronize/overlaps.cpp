#include "overlaps.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/order/relation.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// The sequence of one component's groups on one lane, or on the lane's events of one kind.
struct GroupSequence {
    GroupId lastGroup = noGroup;
    std::uint32_t groupCount = 0;
    bool isInterleaved = false;
};

constexpr std::size_t sequencesPerLane = static_cast<std::size_t>(EventKind::Receive) + 2;

/// Returns, for each lane, the sequence over all its events followed by one for each event kind.
std::vector<GroupSequence> computeGroupSequences(const Trace& trace, const HappenedBefore& graph,
                                                 const GroupOrder& groups, GroupId component) {
    constexpr GroupId multipleGroups = noGroup - 1;
    Buffer<GroupId> groupByVertex(graph.size(), noGroup);
    for (const auto [vertex, group] : groups.getMembers(groups[component].level)) {
        if (groups[group].component == component) {
            groupByVertex[vertex] = groupByVertex[vertex] == noGroup ? group : multipleGroups;
        }
    }
    std::vector<GroupSequence> sequences(trace.lanes.size() * sequencesPerLane);
    KeyMap seenGroups;
    const auto recordGroup = [&](std::size_t sequenceIndex, GroupId group) {
        GroupSequence& sequence = sequences[sequenceIndex];
        if (!sequence.isInterleaved && std::exchange(sequence.lastGroup, group) != group) {
            const std::uint32_t nextId = seenGroups.size();
            sequence.isInterleaved =
                group == multipleGroups || seenGroups.insert(sequenceIndex << 32U | group, nextId) != nextId;
            ++sequence.groupCount;
        }
    };
    for (const Vertex vertex : graph.getTopologicalOrder()) {
        const LaneId lane = groupByVertex[vertex] == noGroup ? noLane : trace.getEventLane(graph.getEvent(vertex));
        if (isSequential(trace, lane)) {
            recordGroup(lane * sequencesPerLane, groupByVertex[vertex]);
            recordGroup(lane * sequencesPerLane + 1 +
                            static_cast<std::size_t>(trace.getEventKind(graph.getEvent(vertex))),
                        groupByVertex[vertex]);
        }
    }
    return sequences;
}

struct PerspectiveAdvice {
    std::string text;
    /// Empty if no lane separates the groups.
    std::vector<SuggestedTransform> suggestions{};
};

PerspectiveAdvice suggestPerspective(const Trace& trace, const HappenedBefore& graph, const GroupOrder& groups,
                                     GroupId component) {
    const std::vector<GroupSequence> sequences = computeGroupSequences(trace, graph, groups, component);
    const auto countSeparatedGroups = [](const GroupSequence& sequence) {
        return sequence.isInterleaved ? 0 : sequence.groupCount;
    };
    const auto best = std::ranges::max_element(sequences, {}, countSeparatedGroups);
    if (best == sequences.end() || countSeparatedGroups(*best) < 2) {
        return {"To separate them, add a perspective that selects one event of each, by its labels, kinds or events."};
    }
    const auto sequenceIndex = static_cast<std::size_t>(best - sequences.begin());
    const std::string& laneName = trace.lanes[sequenceIndex / sequencesPerLane].name;
    constexpr std::size_t maxNameLength = 30;
    SuggestedTransform suggestion{"Use lane " + truncateText(laneName, maxNameLength) + " as perspective",
                                  "perspective",
                                  {{"lanes", Value::List{laneName}}}};
    std::string text = "A perspective with lanes: [" + escapeControlCharacters(laneName) + ']';
    if (const std::size_t kind = sequenceIndex % sequencesPerLane; kind != 0) {
        const std::string kindName(getEventKindName(static_cast<EventKind>(kind - 1)));
        suggestion.title += " (" + kindName + " events)";
        assignValue(suggestion.settings, "kinds", Value::List{kindName});
        text += " and kinds: [" + kindName + ']';
    }
    // The default would drop the events of other lanes that contradict the order.
    assignValue(suggestion.settings, "conflicts", "move");
    return {text + " would separate " + formatCount(best->groupCount) + " of them.", {std::move(suggestion)}};
}

std::string describeChain(const Trace& trace, const std::vector<ChainLink>& chain, GroupId from, GroupId to) {
    const bool isDirect = std::ranges::find(chain, ChainLink::Kind::Group, &ChainLink::kind) == chain.end();
    return quoteText(formatGroupPath(trace, from)) + " has " + describeEvent(trace, chain.front().event) +
           (isDirect ? ", which happened before " : ", which leads through other groups to ") +
           describeEvent(trace, chain.back().event) + ", in " + quoteText(formatGroupPath(trace, to));
}

/// Returns "" for groups with different parents, whose component is derived from their parents'.
std::string describeOverlap(const Trace& trace, const HappenedBefore& graph, GroupId a, GroupId b) {
    const GroupRelation proof = computeRelation(trace, graph, a, b);
    if (proof.relation != Relation::Overlaps) {
        return "";
    }
    if (proof.forward.size() == 1) {
        return quoteText(formatGroupPath(trace, proof.first)) + " and " +
               quoteText(formatGroupPath(trace, proof.second)) + " share " +
               describeEvent(trace, proof.forward.front().event) + ". ";
    }
    return describeChain(trace, proof.forward, proof.first, proof.second) + "; but " +
           describeChain(trace, proof.backward, proof.second, proof.first) + ". ";
}

std::string formatGroupList(const Trace& trace, const std::vector<GroupId>& componentGroups) {
    constexpr std::size_t maxListedCount = 5;
    const std::size_t count =
        componentGroups.size() <= maxListedCount ? componentGroups.size() - 1 : maxListedCount - 1;
    std::string list;
    for (std::size_t index = 0; index < count; ++index) {
        list += (index == 0 ? "" : ", ") + quoteText(formatGroupPath(trace, componentGroups[index]));
    }
    return list + " and " +
           (count + 1 == componentGroups.size() ? quoteText(formatGroupPath(trace, componentGroups.back()))
                                                : formatCount(componentGroups.size() - count) + " more");
}

} // namespace

std::vector<Note> explainOverlaps(const Trace& trace, const HappenedBefore& graph, const GroupOrder& groups) {
    std::vector<GroupId> firstComponent;
    std::size_t otherCount = 0;
    for (GroupId group = 0; group < trace.groups.size(); ++group) {
        if (groups[group].hasOverlap && (firstComponent.empty() || groups[group].component == firstComponent.front())) {
            firstComponent.push_back(group);
        } else if (groups[group].hasOverlap) {
            ++otherCount;
        }
    }
    if (firstComponent.empty()) {
        return {};
    }
    const std::string suffix =
        otherCount == 0 ? "" : "; so do " + formatCount(otherCount) + " others (see the table 'groups')";
    const PerspectiveAdvice advice = suggestPerspective(trace, graph, groups, firstComponent[0]);
    return {{.level = Note::Level::Warning,
             .text = formatGroupList(trace, firstComponent) + " overlap and cannot be separated" + suffix + '.',
             .suggestions = advice.suggestions},
            {Note::Level::Info, describeOverlap(trace, graph, firstComponent[0], firstComponent[1]) + advice.text}};
}

} // namespace orrery
