#include "session/commands/entry_commands.hpp"
#include "session/commands/logical_time.hpp"
#include "session/commands/menu_builder.hpp"
#include "session/panes/pipeline_form.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <iterator>

// The Transform menu.
namespace orrery {
namespace {

using MenuEntryList = std::vector<TransformMenuEntry>;

void addLogicalTimeCommands(MenuBuilder& builder, Session& session, const MenuEntryList& items) {
    LivePipeline& pipeline = session.getPipeline();
    bool isFirst = true;
    for (const TransformMenuEntry& item : items) {
        if (item.entry.target != MenuEntry::Target::LogicalTime) {
            continue;
        }
        const auto toggle = std::make_shared<LogicalTimeToggle>(session.getRegistry(), item);
        const auto toggleView = [&pipeline, toggle](View& view) {
            toggle->toggleView(view, pipeline.getConfig().inputs);
        };
        const auto isChecked = [&session, toggle] {
            return session.isOpen() && toggle->isLogicalTime(session.getPipeline().getActivePanel());
        };
        Command command{
            .id = item.commandId,
            .title = escapeControlCharacters(item.entry.title),
            .run = [&pipeline, toggleView] { pipeline.editView(toggleView); },
            .enabled = [&session,
                        isChecked] { return isRequirementMet(session, MenuEntry::Requirement::Times) || isChecked(); },
            .checked = isChecked};
        // The first one gets a host id, so that the toolbar can refer to it without naming a plugin.
        if (std::exchange(isFirst, false)) {
            command.id = "view.logical-time";
            command.shortcut = "L";
            command.icon = "logical";
        }
        builder.addCommand(std::move(command));
    }
}

/// Returns what a right click on the selection would give; for the target Attribute, one for each of its attributes.
std::vector<MenuContext> listSelectionContexts(Session& session, MenuEntry::Target target) {
    constexpr std::size_t maxAttributeCount = 12;
    const Selection& selection = session.getSelectionModel().getSelection();
    if (target != MenuEntry::Target::Attribute) {
        return {{.selection = selection, .label = session.getSelectionModel().getSelectedLabel()}};
    }
    std::vector<MenuContext> contexts;
    if (selection.node == noNode && selection.event == noEvent) {
        return contexts;
    }
    const Trace& trace = session.getView(selection.viewIndex).getTrace();
    const bool isInstant = selection.event != noEvent && selection.event.isInstant();
    for (const Attribute& attribute :
         trace.getAttributes(isInstant ? selection.event : EventId::startOf(selection.node))) {
        if (contexts.size() < maxAttributeCount) {
            contexts.push_back({.selection = selection, .attributeKey = std::string(trace.strings[attribute.key])});
        }
    }
    return contexts;
}

/// Returns the suffix for the title of an entry whose `target` is not selected.
const char* getSelectionHint(MenuEntry::Target target) {
    switch (target) {
    case MenuEntry::Target::Node:
    case MenuEntry::Target::Label: return " (select a node)";
    case MenuEntry::Target::Lane: return " (select a lane)";
    case MenuEntry::Target::Group: return " (select a group)";
    case MenuEntry::Target::Attribute: return " (select a node that has arguments)";
    default: return "";
    }
}

/// Returns the commands of `item` for the selection, or one disabled command.
std::vector<Command> buildSelectionCommands(Session& session, WindowServices& services,
                                            const TransformMenuEntry& item) {
    std::vector<Command> commands;
    for (const MenuContext& context : listSelectionContexts(session, item.entry.target)) {
        const std::string idSuffix = context.attributeKey ? '.' + context.attributeKey.value_or("") : "";
        for (Command& command : buildEntryCommands(session, services, context, item)) {
            command.id += idSuffix;
            commands.push_back(std::move(command));
        }
    }
    if (commands.empty()) {
        const bool suitsTrace = isRequirementMet(session, item.entry.requirement);
        commands.push_back({.id = item.commandId,
                            .title = escapeControlCharacters(item.entry.title) +
                                     (suitsTrace ? getSelectionHint(item.entry.target) : ""),
                            .enabled = [] { return false; }});
    }
    return commands;
}

/// `items` are the menu entries of `transform`.
std::vector<Command> buildTransformSubmenu(Session& session, WindowServices& services, const StageInfo& transform,
                                           const MenuEntryList& items) {
    std::vector<Command> commands;
    if (!session.isOpen()) {
        return commands;
    }
    for (const TransformMenuEntry& item : items) {
        if (item.entry.target != MenuEntry::Target::LogicalTime) {
            std::ranges::move(buildSelectionCommands(session, services, item), std::back_inserter(commands));
        }
    }
    if (commands.empty() || !transform.parameters.empty()) {
        const auto addAndEdit = [&session, &services, name = transform.name] {
            addDefaultTransform(session, name);
            services.setPaneVisible(Pane::Pipeline, true);
        };
        commands.push_back({.id = "transform-add." + transform.name,
                            .title = "Add and edit in the Pipeline pane",
                            .run = addAndEdit,
                            .startsSection = true});
    }
    return commands;
}

} // namespace

void addTransformMenu(MenuBuilder& builder, Session& session, WindowServices& services) {
    const MenuEntryList allItems = listMenuEntries(session.getRegistry());
    builder.startMenu("Transform");
    addLogicalTimeCommands(builder, session, allItems);
    builder.startSection();
    for (const LoadedStage<Transform>& transform : session.getRegistry().transforms) {
        const StageInfo* const info = &transform.info;
        MenuEntryList items;
        std::ranges::copy_if(allItems, std::back_inserter(items),
                             [&](const TransformMenuEntry& item) { return item.transform == info; });
        const auto suitsTrace = [&session, items] {
            return items.empty() ? session.isOpen() : std::ranges::any_of(items, [&](const TransformMenuEntry& item) {
                return isRequirementMet(session, item.entry.requirement);
            });
        };
        builder.addCommand({.id = "transform-menu." + info->name,
                            .title = info->name,
                            .help = escapeControlCharacters(info->summary),
                            .enabled = suitsTrace,
                            .buildSubcommands = [&session, &services, info, items] {
                                return buildTransformSubmenu(session, services, *info, items);
                            }});
    }
}

} // namespace orrery
