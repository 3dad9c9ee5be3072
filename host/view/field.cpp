#include "view/field.hpp"

#include "view/node_fields.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/attribute_values.hpp>
#include <orrery/model/tree_index.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace orrery {
namespace {

using Scale = ExtraColumn::Scale;

/// Adapts a function of a node: an event has the value of the node that contains it.
template <typename NodeGetter>
std::function<Value(EventId)> makeEventGetter(const Trace& trace, NodeGetter getNodeValue) {
    return [&trace, getNodeValue](EventId event) {
        const NodeId node = trace.getEventNode(event);
        return node == noNode ? Value() : Value(getNodeValue(node));
    };
}

Field makeNumericNodeField(const Trace& trace, NodeField nodeField) {
    Field field;
    field.scale = Scale::Sequential;
    field.unit = describeNodeField(trace, nodeField).unit;
    field.getValue =
        makeEventGetter(trace, [&trace, nodeField](NodeId node) { return getNodeField(trace, nodeField, node); });
    return field;
}

Field makeDepthField(const Trace& trace, NodeId /*root*/) {
    Field field = makeNumericNodeField(trace, NodeField::Depth);
    field.increasesWithDepth = true;
    return field;
}

Field makeTotalField(const Trace& trace, NodeId /*root*/) {
    Field field = makeNumericNodeField(trace, NodeField::Total);
    field.isLogarithmic = true;
    return field;
}

Field makeLabelField(const Trace& trace, NodeId /*root*/) {
    return {.getValue = [&trace](EventId event) { return Value(trace.getEventLabel(event)); },
            .getCategoryKey = [&trace](NodeId node) { return trace.nodes.label[node]; }};
}

Field makeLaneField(const Trace& trace, NodeId /*root*/) {
    Field field{.getValue = [&trace](EventId event) {
        const LaneId lane = trace.getEventLane(event);
        return lane == noLane ? Value() : Value(trace.lanes[lane].name);
    }};
    field.getCategoryKey = [&trace](NodeId node) { return trace.nodes.lane.valueOr(node, noLane); };
    for (const Lane& lane : trace.lanes) {
        field.categoryOrder.push_back(lane.name);
    }
    return field;
}

Field makeGroupField(const Trace& trace, NodeId /*root*/) {
    Field field{.getValue = [&trace](EventId event) {
        const std::span<const Membership> groups = trace.getMemberships(event);
        return groups.empty() ? Value() : Value(trace.groups[findRootGroup(trace, groups[0].group)].name);
    }};
    for (const Group& group : trace.groups) {
        if (group.parent == noGroup) {
            field.categoryOrder.push_back(group.name);
        }
    }
    return field;
}

/// A node's value is the label of its ancestor just below the first fork under `root`.
Field makeBranchField(const Trace& trace, NodeId root) {
    NodeId fork = root;
    while (fork + 1 < trace.tree.size() && trace.tree.getSubtreeEnd(fork + 1) == trace.tree.getSubtreeEnd(fork) &&
           !trace.tree.isLeaf(fork)) {
        ++fork;
    }
    const auto findBranch = [&trace, fork](NodeId node) {
        const TreeIndex& index = trace.tree.getIndex();
        const std::uint32_t depth = index.getDepth(fork) + 1;
        return index.getDepth(node) < depth ? noNode : index.findAncestor(node, depth);
    };
    const auto getBranchLabel = [&trace, findBranch](NodeId node) {
        const NodeId branch = findBranch(node);
        return branch == noNode ? Value() : Value(trace.getLabel(branch));
    };
    Field field;
    field.getValue = makeEventGetter(trace, getBranchLabel);
    field.getCategoryKey = [&trace, findBranch](NodeId node) { return trace.nodes.label.valueOr(findBranch(node), 0); };
    return field;
}

Field makeTimeField(const Trace& trace, NodeId /*root*/) {
    if (trace.at.empty()) {
        throw Error("this input has no timestamps to color or label by");
    }
    return {.scale = Scale::Sequential,
            .unit = getAnimationTimeUnit(trace),
            .getValue = [&trace](EventId event) { return makeTimeCell(trace.at.valueOr(event, never)); },
            .origin = getSecondsPerUnit(getAnimationTimeUnit(trace)) == 0
                          ? 0
                          : static_cast<double>(computeVisibleTimeSpan(trace, trace.at).first),
            .increasesWithDepth = true};
}

struct BuiltInField {
    const char* name;
    /// Returns the field without its name.
    Field (*make)(const Trace& trace, NodeId root);
    bool (*hasData)(const Trace& trace) = [](const Trace&) { return true; };
};

constexpr auto builtInFields = std::to_array<BuiltInField>({
    {"label", makeLabelField},
    {"branch", makeBranchField},
    {"lane", makeLaneField, [](const Trace& trace) { return !trace.lanes.empty(); }},
    {"group", makeGroupField},
    {"time", makeTimeField, [](const Trace& trace) { return !trace.at.empty(); }},
    {"depth", makeDepthField},
    {"value", makeTotalField},
});

const BuiltInField* findBuiltInField(std::string_view name) {
    const auto* const found = std::ranges::find(builtInFields, name, &BuiltInField::name);
    return found == builtInFields.end() ? nullptr : found;
}

/// A name may have a column for nodes and another for events.
std::optional<Field> findColumnField(const Trace& trace, const std::string& name) {
    const ExtraColumn* nodeColumn = nullptr;
    const ExtraColumn* eventColumn = nullptr;
    for (const ExtraColumn& column : trace.columns) {
        if (column.name == name) {
            (column.subject == ExtraColumn::Subject::Nodes ? nodeColumn : eventColumn) = &column;
        }
    }
    const ExtraColumn* const primaryColumn = nodeColumn != nullptr ? nodeColumn : eventColumn;
    if (primaryColumn == nullptr) {
        return std::nullopt;
    }
    return Field{
        name, primaryColumn->scale, primaryColumn->unit, [&trace, nodeColumn, eventColumn](EventId event) {
            if (nodeColumn == nullptr || (eventColumn != nullptr && event.source() != EventId::Source::Start)) {
                return eventColumn->value(event.bits());
            }
            return trace.getEventNode(event) == noNode ? Value() : nodeColumn->value(trace.getEventNode(event));
        }};
}

std::optional<Field> findAttributeField(const Trace& trace, const std::string& name) {
    const StringId key = trace.strings.find(name).value_or(0);
    const auto* const first = std::ranges::find(trace.attributes, key, &Attribute::key);
    if (key == 0 || first == trace.attributes.end()) {
        return std::nullopt;
    }
    return Field{name, findAttributeValue(trace, first->owner, key).isNumber() ? Scale::Sequential : Scale::Category,
                 "", [&trace, key](EventId event) { return findAttributeValue(trace, event, key); }};
}

} // namespace

std::vector<std::string> listBuiltInFieldNames() {
    return collectNames(builtInFields);
}

bool hasField(const Trace& trace, const std::string& name) {
    if (const BuiltInField* const builtIn = findBuiltInField(name)) {
        return builtIn->hasData(trace);
    }
    return trace.findColumn(name) != nullptr || findAttributeField(trace, name).has_value();
}

Field resolveField(const Trace& trace, NodeId root, const std::string& name) {
    if (const BuiltInField* const builtIn = findBuiltInField(name)) {
        Field field = builtIn->make(trace, root);
        field.name = name;
        return field;
    }
    std::optional<Field> field = findColumnField(trace, name);
    field = field ? field : findAttributeField(trace, name);
    if (field) {
        return *field;
    }
    std::string names = fmt::format("{}", fmt::join(listBuiltInFieldNames(), ", "));
    for (const ExtraColumn& column : trace.columns) {
        names += ", " + escapeControlCharacters(column.name);
    }
    throw Error("the style names the field '" + escapeControlCharacters(name) + "', which this input lacks; use " +
                names + " or the key of an attribute");
}

std::string Field::formatNumber(double number) const {
    return scale == Scale::Diverging ? formatChange(number, unit)
                                     : escapeControlCharacters(formatQuantity(number - origin, unit));
}

const ExtraColumn* findTotalColumn(const Trace& trace, ExtraColumn::Role role) {
    const auto found = std::ranges::find_if(trace.columns, [role](const ExtraColumn& column) {
        return column.subject == ExtraColumn::Subject::Nodes && column.role == role && column.isTotal;
    });
    return found == trace.columns.end() ? nullptr : &*found;
}

std::string formatChange(double change, std::string_view unit) {
    const char* const nonzeroSign = change < 0 ? "-" : "+";
    return (change == 0 ? "±" : nonzeroSign) + escapeControlCharacters(formatQuantity(std::abs(change), unit));
}

std::string getAnimationTimeUnit(const Trace& trace) {
    return trace.logicalTime ? "steps" : trace.timeUnit;
}

GroupId findRootGroup(const Trace& trace, GroupId group) {
    while (trace.groups[group].parent != noGroup) {
        group = trace.groups[group].parent;
    }
    return group;
}

} // namespace orrery
