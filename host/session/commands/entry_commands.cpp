#include "session/commands/entry_commands.hpp"

#include "pipeline/node_mapping.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/label_path.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>

namespace orrery {
namespace {

using Target = MenuEntry::Target;

/// Returns the value for a menu entry's parameter, or nullopt if the entry does not apply to `context`.
std::optional<Value> findEntryArgument(Target target, const Trace& trace, const MenuContext& context) {
    if (target == Target::Label && context.label) {
        return Value(*context.label);
    }
    if (target == Target::Attribute && context.attributeKey) {
        return Value(*context.attributeKey);
    }
    const Selection& selection = context.selection;
    LaneId lane = selection.lane;
    if (selection.event != noEvent) {
        lane = trace.getEventLane(selection.event);
    } else if (selection.node != noNode) {
        lane = trace.nodes.lane.valueOr(selection.node, noLane);
    }
    if (target == Target::Canvas) {
        return Value();
    }
    // Selecting the whole tree, or the only lane, would keep everything or nothing.
    if ((target == Target::Node || target == Target::Label) && selection.node != noNode && selection.node != 0) {
        return target == Target::Node ? Value(selection.node) : Value(trace.getLabel(selection.node));
    }
    if (target == Target::Lane && lane != noLane && countEventLanes(trace) > 1) {
        return Value(trace.lanes[lane].name);
    }
    if (target == Target::Group && !selection.groups.empty()) {
        return Value(trace.groups[selection.groups.back()].name);
    }
    return {};
}

/// Returns the selected node's label path if `entry` accepts one, and otherwise its id in the active view. Both refer
/// to the input of the new transform.
std::optional<Value> makeNodeArgument(Session& session, MenuEntry& entry) {
    constexpr std::uint32_t maxPathDepth = 200;
    const Selection& selection = session.getSelectionModel().getSelection();
    const auto findInputNode = [&](std::size_t viewIndex) {
        const DocumentView& view = session.getView(viewIndex);
        return findNodeByOrigin(view.getTransformedTrace(), view.getTrace(),
                                session.getSelectionModel().getSelectedNode(viewIndex));
    };
    // The transforms of two runs are shared, so a path of either run is valid.
    const std::size_t activeIndex = session.getPipeline().getActiveViewIndex();
    const std::size_t pathViewIndex =
        session.getPipeline().getConfig().secondInputs.empty() ? activeIndex : selection.viewIndex;
    const Trace& trace = session.getView(pathViewIndex).getTransformedTrace();
    const NodeId node = findInputNode(pathViewIndex);
    if (entry.pathParameter.empty() || node == 0 || node == noNode ||
        trace.tree.getIndex().getDepth(node) > maxPathDepth) {
        const NodeId activeViewNode = findInputNode(activeIndex);
        return activeViewNode == noNode ? std::nullopt : std::optional<Value>(activeViewNode);
    }
    entry.parameter = entry.pathParameter;
    const std::vector<std::string> path = buildLabelPath(trace, node);
    return Value::List(path.begin(), path.end());
}

/// Prompts for a file if the parameter of `item` is a second input.
void runMenuEntry(Session& session, WindowServices& services, const TransformMenuEntry& item, Value argument) {
    if (const Parameter* const parameter = item.findParameter();
        parameter != nullptr && parameter->type == Parameter::Type::Input) {
        const auto paths = services.promptForPaths(WindowServices::FileDialogKind::OpenFile,
                                                   escapeControlCharacters(item.entry.title));
        if (paths.empty()) {
            return;
        }
        argument = paths.front();
    }
    session.getPipeline().editView([&](View& view) { addTransform(session.getRegistry(), view, item, argument); });
}

/// Returns " (ARGUMENT)" for a text argument, and otherwise an empty string.
std::string formatArgumentSuffix(Target target, const Value& argument) {
    constexpr std::size_t maxArgumentLength = 30;
    const std::string prefix = target == Target::Lane ? "lane " : "";
    return argument.text().empty() ? "" : " (" + prefix + truncateText(argument.text(), maxArgumentLength) + ')';
}

/// Returns whether `entry` reorders the trace for one lane, which is worth comparing with the same for another lane.
bool isLaneReordering(const MenuEntry& entry) {
    return entry.target == Target::Lane && !entry.followUpTransforms.empty();
}

/// The new stage replaces any of the same transform, which the other half may have copied from the active one.
void runMenuEntryInOtherPanel(Session& session, const TransformMenuEntry& item, const Value& argument) {
    session.getPipeline().editOtherPanel([&](View& panel) {
        panel.title.clear();
        std::erase_if(panel.transforms, [&](const StageConfig& stage) { return stage.name == item.transform->name; });
        addTransform(session.getRegistry(), panel, item, argument);
    });
}

} // namespace

bool isRequirementMet(const Session& session, MenuEntry::Requirement requirement) {
    if (!session.isOpen()) {
        return false;
    }
    const Trace& trace = session.getActiveView().getTransformedTrace();
    switch (requirement) {
    case MenuEntry::Requirement::None: break;
    case MenuEntry::Requirement::Tree: return !trace.tree.empty();
    case MenuEntry::Requirement::Times: return !trace.at.empty();
    case MenuEntry::Requirement::Messages: return !trace.messages.empty();
    }
    return true;
}

std::vector<Command> buildEntryCommands(Session& session, WindowServices& services, const MenuContext& context,
                                        TransformMenuEntry item) {
    if (!isRequirementMet(session, item.entry.requirement)) {
        return {};
    }
    const Target target = item.entry.target;
    std::optional<Value> argument =
        findEntryArgument(target, session.getView(context.selection.viewIndex).getTrace(), context);
    if (argument && target == Target::Node) {
        argument = makeNodeArgument(session, item.entry);
    }
    if (!argument) {
        return {};
    }
    const std::string title = escapeControlCharacters(item.entry.title);
    const std::string suffix = formatArgumentSuffix(target, *argument);
    std::vector<Command> commands{
        {.id = item.commandId,
         .title = title + suffix,
         .run = std::bind_front(runMenuEntry, std::ref(session), std::ref(services), item, *argument)}};
    if (isLaneReordering(item.entry) && session.getPipeline().getConfig().secondInputs.empty()) {
        commands.push_back({.id = item.commandId + ".other-half",
                            .title = title + " in the other half" + suffix,
                            .run = std::bind_front(runMenuEntryInOtherPanel, std::ref(session), item, *argument)});
    }
    return commands;
}

} // namespace orrery
