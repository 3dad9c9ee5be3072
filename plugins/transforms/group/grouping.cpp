#include "grouping.hpp"

#include <orrery/base/names.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/input/pattern.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/tree_index.hpp>
#include <orrery/order/event_order.hpp>
#include <orrery/order/happened_before.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Caches the regex match of each distinct label.
class LabelMatchCache {
public:
    LabelMatchCache(const Trace& trace, const std::string& pattern)
        : trace_(trace), matcher_(Pattern(pattern)), matchesAll_(pattern.empty()),
          captureCount_(Pattern(pattern).groupCount()), matchByLabel_(trace.strings.size(), notCached) {}

    /// Returns the id of the match for getText(), or 0 if there is none. An instant matches only by its own label.
    StringId findMatch(EventId event) {
        const StringId label =
            event.isInstant() ? trace_.instants.label.valueOr(event.row(), 0) : trace_.nodes.label[event.row()];
        if (matchByLabel_[label] == notCached) {
            matchByLabel_[label] = texts_.intern(matchLabel(trace_.strings[label]));
        }
        return matchByLabel_[label];
    }
    [[nodiscard]] std::string_view getText(StringId match) const { return texts_[match]; }

private:
    static constexpr StringId notCached = std::numeric_limits<StringId>::max();

    std::string_view matchLabel(std::string_view label) {
        if (matchesAll_) {
            return label;
        }
        if (!matcher_.find(label)) {
            return {};
        }
        for (std::size_t capture = 1; capture <= captureCount_; ++capture) {
            if (!matcher_.group(capture).empty()) {
                return matcher_.group(capture);
            }
        }
        return matcher_.group().empty() ? label : matcher_.group();
    }

    const Trace& trace_;
    Matcher matcher_;
    bool matchesAll_;
    std::size_t captureCount_;
    Buffer<StringId> matchByLabel_;
    StringPool texts_;
};

/// Collects the matching nodes and instants, and propagates each match to the node's descendants and events.
class GroupingBuilder {
public:
    explicit GroupingBuilder(const Trace& trace)
        : trace_(trace), nameByNode_(trace.tree.size(), 0), nameByInstant_(trace.instants.size(), 0) {}

    /// `owner` is an instant, or a node's start.
    void addMatch(EventId owner, std::string_view name) {
        (owner.isInstant() ? nameByInstant_ : nameByNode_)[owner.row()] = names_.intern(name);
    }

    Grouping finish(const Progress& progress) && {
        for (NodeId node = 1; node < nameByNode_.size(); ++node) {
            nameByNode_[node] = nameByNode_[node] != 0 ? nameByNode_[node] : nameByNode_[trace_.tree.parent(node)];
        }
        const bool hasOrphanInstants =
            trace_.hasNodeTimes() && std::ranges::find(trace_.instants.node, noNode) != trace_.instants.node.end();
        const Buffer<NodeId> openNodeByVertex =
            hasOrphanInstants ? computeOpenNodes(trace_, HappenedBefore(trace_, progress)) : Buffer<NodeId>();
        for (std::uint32_t row = 0; row < nameByInstant_.size(); ++row) {
            const NodeId enclosingNode = hasOrphanInstants && trace_.instants.node[row] == noNode
                                             ? openNodeByVertex[row]
                                             : trace_.instants.node[row];
            if (nameByInstant_[row] == 0 && enclosingNode != noNode) {
                nameByInstant_[row] = nameByNode_[enclosingNode];
            }
        }
        Grouping grouping{std::move(names_), std::move(nameByInstant_)};
        if (trace_.hasNodeTimes()) {
            grouping.nameByVertex.append(nameByNode_);
            grouping.nameByVertex.append(nameByNode_);
        }
        return grouping;
    }

private:
    const Trace& trace_;
    StringPool names_;
    Buffer<StringId> nameByNode_;
    Buffer<StringId> nameByInstant_;
};

std::string formatNumberedName(std::string_view name, std::uint32_t number) {
    return std::string(name) + ' ' + std::to_string(number);
}

[[noreturn]] void throwUnknownAttribute(const Trace& trace, const std::string& key) {
    Buffer<bool> isKey(trace.strings.size(), false);
    std::vector<std::string> keys;
    for (const Attribute& attribute : trace.attributes) {
        if (!std::exchange(isKey[attribute.key], true)) {
            keys.emplace_back(trace.strings[attribute.key]);
        }
    }
    throw Error(key.empty() ? "set key to the attribute that names the groups"
                            : formatUnknownName("attribute", key, keys));
}

} // namespace

Grouping groupByLabel(const Trace& trace, const std::string& pattern, const Progress& progress) {
    LabelMatchCache matches(trace, pattern);
    GroupingBuilder builder(trace);
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        builder.addMatch(EventId::instant(row), matches.getText(matches.findMatch(EventId::instant(row))));
    }
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (!trace.hasFlag(node, NodeFlag::synthetic)) {
            builder.addMatch(EventId::startOf(node), matches.getText(matches.findMatch(EventId::startOf(node))));
        }
    }
    return std::move(builder).finish(progress);
}

Grouping groupByOccurrence(const Trace& trace, const std::string& pattern, const Progress& progress) {
    LabelMatchCache matches(trace, pattern);
    GroupingBuilder builder(trace);
    KeyMap counterIndexes;
    Buffer<std::uint32_t> counts;
    for (const EventId event : listEventsInLaneOrder(trace)) {
        if (const StringId match = event.source() == EventId::Source::End ? 0 : matches.findMatch(event); match != 0) {
            const std::uint32_t counterIndex =
                counterIndexes.insert(std::uint64_t{trace.getEventLane(event)} << 32U | match, counterIndexes.size());
            counts.resize(counterIndexes.size(), 0);
            builder.addMatch(event, formatNumberedName(matches.getText(match), ++counts[counterIndex]));
        }
    }
    return std::move(builder).finish(progress);
}

Grouping groupBySubtree(const Trace& trace, const std::string& pattern, std::uint32_t depth, const Progress& progress) {
    LabelMatchCache matches(trace, pattern);
    Buffer<NodeId> roots(pattern.empty() ? trace.tree.getIndex().getLevelNodes(depth) : std::span<const NodeId>());
    for (NodeId node = 0; !pattern.empty() && node < trace.tree.size();) {
        const bool isRoot = matches.findMatch(EventId::startOf(node)) != 0;
        if (isRoot) {
            roots.push_back(node);
        }
        node = isRoot ? trace.tree.getSubtreeEnd(node) : node + 1;
    }
    Buffer<std::uint32_t> rootCountByLabel(trace.strings.size(), 0);
    for (const NodeId root : roots) {
        ++rootCountByLabel[trace.nodes.label[root]];
    }
    // A numbered name can collide with an existing label, such as "a 1".
    StringPool usedNames;
    Buffer<std::uint32_t> counts(trace.strings.size(), 0);
    GroupingBuilder builder(trace);
    for (const NodeId root : roots) {
        const StringId label = trace.nodes.label[root];
        const std::string_view text = label == 0 ? "subtree" : trace.strings[label];
        std::string name = rootCountByLabel[label] == 1 ? std::string(text) : formatNumberedName(text, ++counts[label]);
        for (const std::size_t nextId = usedNames.size(); usedNames.intern(name) != nextId;) {
            name = formatNumberedName(text, ++counts[label]);
        }
        builder.addMatch(EventId::startOf(root), name);
    }
    return std::move(builder).finish(progress);
}

Grouping groupByAttribute(const Trace& trace, const std::string& key, const Progress& progress) {
    const std::optional<StringId> keyId = trace.strings.find(key);
    GroupingBuilder builder(trace);
    bool isKnown = false;
    for (const Attribute& attribute : trace.attributes) {
        if (attribute.key == keyId) {
            builder.addMatch(attribute.owner, trace.strings[attribute.value]);
            isKnown = true;
        }
    }
    if (!isKnown) {
        throwUnknownAttribute(trace, key);
    }
    Grouping grouping = std::move(builder).finish(progress);
    const EventIndex index(trace);
    const auto inheritGroup = [&](EventId target, EventId source) {
        if (target.isInstant() && grouping.nameByVertex[index.getVertex(target)] == 0 && index.contains(source)) {
            grouping.nameByVertex[index.getVertex(target)] = grouping.nameByVertex[index.getVertex(source)];
        }
    };
    for (const Message message : trace.messages) {
        inheritGroup(message.to, message.from);
        inheritGroup(message.from, message.to);
    }
    return grouping;
}

Grouping groupByLane(const Trace& trace) {
    Grouping grouping;
    Buffer<StringId> names;
    for (const Lane& lane : trace.lanes) {
        names.push_back(isEventLane(lane) ? grouping.names.intern(lane.name) : 0);
    }
    const EventIndex index(trace);
    for (Vertex vertex = 0; vertex < index.size(); ++vertex) {
        const LaneId lane = trace.getEventLane(index.getEvent(vertex));
        grouping.nameByVertex.push_back(lane == noLane ? 0 : names[lane]);
    }
    return grouping;
}

Grouping groupByCommunication(const Trace& trace, const Progress& progress) {
    const HappenedBefore graph(trace, progress);
    const Digraph bidirectionalGraph(graph.getPredecessors(), graph.size(), [&](auto emit) {
        graph.forEachMessage(trace, [&](Vertex from, Vertex to) { emit(from, to); });
    });
    const Components phases = findStronglyConnectedComponents(bidirectionalGraph, progress);
    Grouping grouping{{}, Buffer<StringId>(graph.size(), 0)};
    phases.forEachOnCycle([&](Vertex previous, Vertex vertex) {
        if (grouping.nameByVertex[previous] == 0) {
            const auto number = static_cast<std::uint32_t>(grouping.names.size());
            grouping.nameByVertex[previous] = grouping.names.intern(formatNumberedName("phase", number));
        }
        grouping.nameByVertex[vertex] = grouping.nameByVertex[previous];
    });
    return grouping;
}

} // namespace orrery
