#include "session/commands/commands.hpp"

#include "session/commands/entry_commands.hpp"
#include "session/commands/layout_actions.hpp"
#include "session/session.hpp"
#include "view/column_roles.hpp"

#include <algorithm>
#include <iterator>

namespace orrery {
namespace {

/// Adds the entries that act on `context`, or with `isWholeTrace` a submenu of those that have no target.
void addTransformCommands(Session& session, WindowServices& services, const MenuContext& context, bool isWholeTrace,
                          std::vector<Command>& commands) {
    bool isFirst = true;
    for (const TransformMenuEntry& item : listMenuEntries(session.getRegistry())) {
        if ((item.entry.target == MenuEntry::Target::Canvas) != isWholeTrace) {
            continue;
        }
        for (Command& command : buildEntryCommands(session, services, context, item)) {
            command.menu = isWholeTrace ? "Whole trace" : "";
            command.startsSection = std::exchange(isFirst, false);
            commands.push_back(std::move(command));
        }
    }
}

/// Returns the value of `node` in the first node column with the role FilePath; empty if there is none.
std::string findNodeFilePath(const Trace& trace, NodeId node) {
    const ExtraColumn* const column = findNodeColumn(trace, ExtraColumn::Role::FilePath);
    return column == nullptr ? "" : column->value(node).text();
}

class ContextMenuBuilder {
public:
    ContextMenuBuilder(Session& session, WindowServices& services, const MenuContext& context)
        : session_(session), services_(services), context_(context),
          menuBarCommands_(buildCommands(session, services)) {}

    std::vector<Command> build() && {
        const Selection& selection = context_.selection;
        if (context_.label) {
            addCopyLabel(*context_.label);
        } else if (selection.node == noNode) {
            addIfEnabled("view.reset-zoom");
            if (selection.event != noEvent) {
                addWakerCommand();
            }
            addIfEnabled("edit.copy-image");
        } else {
            addNodeCommands(session_.getView(selection.viewIndex), selection.node);
        }
        if (!context_.label) {
            addSelectionViewCommands();
        }
        if (context_.position) {
            std::ranges::move(buildLayoutActionCommands(session_, services_, selection.viewIndex, context_.position),
                              std::back_inserter(commands_));
        }
        addTransformCommands(session_, services_, context_, false, commands_);
        addTransformCommands(session_, services_, context_, true, commands_);
        return std::move(commands_);
    }

private:
    void addIfEnabled(std::string_view id, bool startsSection = false) {
        if (const Command& command = getCommand(menuBarCommands_, id); command.isEnabled()) {
            commands_.push_back(command);
            commands_.back().menu.clear();
            commands_.back().startsSection = startsSection;
        }
    }

    void addCopyLabel(const std::string& label) {
        commands_.push_back({.id = "context.copy-label", .title = "Copy label", .run = [&services = services_, label] {
                                 services.copyText(label);
                             }});
    }

    /// Without messages, the waker is just the parent.
    void addWakerCommand() {
        if (!session_.getView(context_.selection.viewIndex).getTrace().messages.empty()) {
            addIfEnabled("go.waker");
        }
    }

    void addNodeCommands(const DocumentView& view, NodeId node) {
        const Trace& trace = view.getTrace();
        if (!trace.tree.isLeaf(node) && node != view.composer.getRoot()) {
            addIfEnabled("go.root-to-selection");
        }
        addIfEnabled("view.zoom-to-selection");
        addIfEnabled("range.select-slice");
        addWakerCommand();
        addCopyLabel(std::string(trace.getLabel(node)));
        if (const std::string path = findNodeFilePath(trace, node); !path.empty()) {
            commands_.push_back({.id = "context.copy-path",
                                 .title = "Copy path",
                                 .run = [&services = services_, path] { services.copyText(path); },
                                 .startsSection = true});
            commands_.push_back({.id = "context.show-in-file-manager",
                                 .title = "Show in file manager",
                                 .run = [&services = services_, path] { services.showInFileManager(path); }});
            addIfEnabled("file.reload");
        }
    }

    void addSelectionViewCommands() {
        const bool isSlice = context_.selection.node != noNode &&
                             session_.getViewport(context_.selection.viewIndex).getDrawList().scene.showsTime;
        if (!isSlice && !session_.getScopeModel().getRange()) {
            return;
        }
        bool isFirst = true;
        for (const Command& command : menuBarCommands_) {
            if (command.id.starts_with(selectionViewIdPrefix)) {
                addIfEnabled(command.id, std::exchange(isFirst, false));
            }
        }
        addIfEnabled("range.zoom");
        addIfEnabled("range.clear");
    }

    Session& session_;
    WindowServices& services_;
    const MenuContext& context_;
    std::vector<Command> menuBarCommands_;
    std::vector<Command> commands_;
};

} // namespace

std::vector<Command> buildContextCommands(Session& session, WindowServices& services, const MenuContext& context) {
    return ContextMenuBuilder(session, services, context).build();
}

} // namespace orrery
