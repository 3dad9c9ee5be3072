#include "session/commands/commands.hpp"

#include "session/commands/menu_builder.hpp"
#include "session/session.hpp"
#include "view/view_edits.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>

#include <algorithm>
#include <stdexcept>

namespace orrery {
namespace {

using WindowAction = WindowServices::WindowAction;
using Paths = std::vector<std::string>;
using FileDialogKind = WindowServices::FileDialogKind;

std::function<void()> bindWindowAction(WindowServices& services, WindowAction action) {
    return [&services, action] { services.runAction(action); };
}

void addFileMenu(MenuBuilder& builder, Session& session, WindowServices& services) {
    LivePipeline& pipeline = session.getPipeline();
    const auto addDialogCommand = [&](Command command, FileDialogKind kind,
                                      std::function<void(const Paths&)> onAccepted) {
        command.run = [&services, kind, title = command.title, onAccepted = std::move(onAccepted)] {
            if (const Paths paths = services.promptForPaths(kind, title); !paths.empty()) {
                onAccepted(paths);
            }
        };
        command.title += "…";
        builder.addCommand(std::move(command));
    };
    const auto isOpen = [&] { return session.isOpen(); };
    const auto hasInputs = [&] { return !pipeline.getConfig().inputs.empty(); };
    const auto openInputs = [&](const Paths& paths) { pipeline.open(paths); };
    const auto compareWithBaseline = [&](const Paths& paths) {
        pipeline.editView([&](View& view) { setBaseline(session.getRegistry(), view, paths.front()); });
    };
    const auto splitByRun = [&](const Paths& paths) { pipeline.splitByRun(paths); };
    const auto saveView = [&](const Paths& paths) {
        session.setStatusMessage(pipeline.saveView(paths.front()) ? "Wrote " + escapeControlCharacters(paths.front())
                                                                  : "");
    };
    builder.startMenu("File");
    addDialogCommand({.id = "file.open", .title = "Open", .shortcut = "Ctrl+O", .icon = "open"},
                     FileDialogKind::OpenFiles, openInputs);
    addDialogCommand(
        {.id = "file.open-directory", .title = "Open directory", .shortcut = "Ctrl+Shift+O", .icon = "directory"},
        FileDialogKind::OpenDirectory, openInputs);
    builder.addCommand({.id = "file.reload",
                        .title = "Reload or rescan",
                        .shortcut = "F5",
                        .icon = "reload",
                        .run = [&] { pipeline.reload(); },
                        .enabled = hasInputs});
    builder.addCommand({.id = "file.close",
                        .title = "Close",
                        .shortcut = "Ctrl+W",
                        .run = [&] { pipeline.close(); },
                        .enabled = hasInputs});
    builder.startMenu("File/Compare");
    addDialogCommand({.id = "compare.baseline", .title = "With a baseline", .shortcut = "Ctrl+B", .enabled = isOpen},
                     FileDialogKind::OpenFile, compareWithBaseline);
    addDialogCommand({.id = "compare.baseline-directory", .title = "With a baseline directory", .enabled = isOpen},
                     FileDialogKind::OpenDirectory, compareWithBaseline);
    addDialogCommand(
        {.id = "compare.side-by-side", .title = "Side by side", .shortcut = "Ctrl+Shift+B", .enabled = isOpen},
        FileDialogKind::OpenFiles, splitByRun);
    addDialogCommand(
        {.id = "compare.side-by-side-directory", .title = "Side by side with a directory", .enabled = isOpen},
        FileDialogKind::OpenDirectory, splitByRun);
    builder.startMenu("File");
    addDialogCommand({.id = "file.open-view", .title = "Open view"}, FileDialogKind::OpenView,
                     [&](const Paths& paths) { pipeline.applyView(paths.front()); });
    addDialogCommand({.id = "file.save-view", .title = "Save view", .shortcut = "Ctrl+S"}, FileDialogKind::SaveView,
                     saveView);
    addDialogCommand({.id = "file.export-image", .title = "Export image", .shortcut = "Ctrl+E", .enabled = isOpen},
                     FileDialogKind::SaveImage, [&](const Paths& paths) { session.exportImage(paths.front()); });
    builder.startSection();
    builder.addCommand({.id = "file.quit",
                        .title = "Quit",
                        .shortcut = "Ctrl+Q",
                        .run = bindWindowAction(services, WindowAction::Quit)});
}

void cancelOrClear(Session& session) {
    if (session.getActiveJobStatus()) {
        session.cancelActiveJob();
    } else if (!session.getPipeline().getError().empty()) {
        session.getPipeline().setError({});
    } else if (session.isOpen()) {
        session.getSelectionModel().select({});
        session.getScopeModel().selectRange({});
        session.getSearchModel().setHighlight({});
    }
}

void addEditMenu(MenuBuilder& builder, Session& session, WindowServices& services) {
    LivePipeline& pipeline = session.getPipeline();
    SearchModel& searchModel = session.getSearchModel();
    const auto isOpen = [&] { return session.isOpen(); };
    const auto hasMatches = [&] { return !searchModel.getMatches().empty(); };
    builder.startMenu("Edit");
    builder.addCommand({.id = "edit.undo",
                        .title = "Undo view change",
                        .shortcut = "Ctrl+Z",
                        .run = [&] { pipeline.undo(); },
                        .enabled = [&] { return pipeline.canUndo(); }});
    builder.addCommand({.id = "edit.redo",
                        .title = "Redo",
                        .shortcut = "Ctrl+Shift+Z",
                        .run = [&] { pipeline.redo(); },
                        .enabled = [&] { return pipeline.canRedo(); }});
    builder.startSection();
    builder.addCommand({.id = "edit.copy",
                        .title = "Copy",
                        .shortcut = "Ctrl+C",
                        .run = bindWindowAction(services, WindowAction::Copy)});
    builder.addCommand({.id = "edit.copy-image",
                        .title = "Copy image",
                        .shortcut = "Ctrl+Shift+C",
                        .run = bindWindowAction(services, WindowAction::CopyImage),
                        .enabled = isOpen});
    builder.startSection();
    builder.addCommand({.id = "search.find",
                        .title = "Find",
                        .shortcut = "Ctrl+F",
                        .run = bindWindowAction(services, WindowAction::FocusSearch),
                        .enabled = isOpen});
    builder.addCommand({.id = "search.next",
                        .title = "Next match",
                        .shortcut = "F3",
                        .run = [&] { searchModel.selectNextMatch(Direction::Forward); },
                        .enabled = hasMatches});
    builder.addCommand({.id = "search.previous",
                        .title = "Previous match",
                        .shortcut = "Shift+F3",
                        .run = [&] { searchModel.selectNextMatch(Direction::Backward); },
                        .enabled = hasMatches});
    builder.addCommand(
        {.id = "edit.cancel", .title = "Cancel, or clear selection and search", .shortcut = "Esc", .run = [&] {
             cancelOrClear(session);
         }});
}

void addGoMenu(MenuBuilder& builder, Session& session) {
    Navigator& navigator = session.getNavigator();
    SelectionModel& selectionModel = session.getSelectionModel();
    const auto getRoot = [&] { return session.getView().composer.getRoot(); };
    const auto canFindWaker = [&] {
        const Selection& selection = selectionModel.getSelection();
        return (selection.node != noNode || selection.event != noEvent) && !session.getTrace()->at.empty();
    };
    builder.startMenu("Go");
    builder.addCommand({.id = "go.back",
                        .title = "Back",
                        .shortcut = "Alt+Left",
                        .icon = "back",
                        .run = [&] { navigator.navigate(Direction::Backward); },
                        .enabled = [&] { return navigator.canNavigate(Direction::Backward); }});
    builder.addCommand({.id = "go.forward",
                        .title = "Forward",
                        .shortcut = "Alt+Right",
                        .icon = "forward",
                        .run = [&] { navigator.navigate(Direction::Forward); },
                        .enabled = [&] { return navigator.canNavigate(Direction::Forward); }});
    builder.addCommand({.id = "go.root-to-parent",
                        .title = "Set root to parent",
                        .shortcut = "Alt+Up",
                        .icon = "up",
                        .run = [&, getRoot] { navigator.setRoot(session.getTrace()->tree.parent(getRoot())); },
                        .enabled = [&, getRoot] { return session.isOpen() && getRoot() != 0; }});
    builder.addCommand({.id = "go.root-to-selection",
                        .title = "Set root to selection",
                        .shortcut = "Alt+Down",
                        .run = [&] { navigator.setRoot(selectionModel.getSelectedNode()); },
                        .enabled = [&] { return selectionModel.getSelectedNode() != noNode; }});
    builder.startSection();
    builder.addCommand({.id = "go.waker",
                        .title = "Go to waker",
                        .shortcut = "B",
                        .run = [&] { selectionModel.selectWaker(); },
                        .enabled = canFindWaker});
}

/// Returns a submenu for each pane.
std::vector<Command> buildMoveMenu(WindowServices& services) {
    std::vector<Command> commands;
    for (const PaneInfo& info : paneInfos) {
        for (Command& command : buildMovePaneCommands(services, info.pane)) {
            command.menu = info.title;
            commands.push_back(std::move(command));
        }
    }
    return commands;
}

void addPanesMenu(MenuBuilder& builder, WindowServices& services) {
    builder.startMenu("Panes");
    for (const PaneInfo& info : paneInfos) {
        const Pane pane = info.pane;
        builder.addCommand({.id = makePaneCommandId(pane),
                            .title = info.title,
                            .shortcut = "Ctrl+" + std::to_string((static_cast<int>(pane) + 1) % 10),
                            .run = [&services, pane] { services.setPaneVisible(pane, !services.isPaneVisible(pane)); },
                            .checked = [&services, pane] { return services.isPaneVisible(pane); }});
    }
    builder.startSection();
    builder.addCommand(
        {.id = "pane.move", .title = "Move", .buildSubcommands = [&] { return buildMoveMenu(services); }});
    builder.addCommand(
        {.id = "pane.reset", .title = "Reset panes", .run = bindWindowAction(services, WindowAction::ResetPanes)});
}

void addHelpMenu(MenuBuilder& builder, WindowServices& services) {
    builder.startMenu("Help");
    builder.addCommand({.id = "help.manual",
                        .title = "Manual",
                        .shortcut = "F1",
                        .run = bindWindowAction(services, WindowAction::ShowManual)});
    builder.addCommand({.id = "help.shortcuts",
                        .title = "Keyboard shortcuts",
                        .shortcut = "?",
                        .run = bindWindowAction(services, WindowAction::ShowShortcuts)});
    builder.addCommand(
        {.id = "help.about", .title = "About Orrery", .run = bindWindowAction(services, WindowAction::ShowAbout)});
}

} // namespace

std::string Command::formatFullTitle() const {
    const std::size_t slash = menu.find('/');
    return slash == std::string::npos ? title : menu.substr(slash + 1) + ": " + title;
}

std::vector<Command> buildCommands(Session& session, WindowServices& services) {
    MenuBuilder builder;
    addFileMenu(builder, session, services);
    addEditMenu(builder, session, services);
    addViewMenu(builder, session);
    addTransformMenu(builder, session, services);
    addLayoutMenu(builder, session, services);
    addSelectionMenu(builder, session);
    addGoMenu(builder, session);
    addReplayMenu(builder, session);
    addPanesMenu(builder, services);
    addHelpMenu(builder, services);
    return builder.takeCommands();
}

std::vector<Command> buildMovePaneCommands(WindowServices& services, Pane pane) {
    const auto makeCommand = [&](const char* name, const char* title, PaneLocation location) {
        return Command{.id = std::string("pane.move.") + getPaneInfo(pane).id + '.' + name,
                       .title = title,
                       .run = [&services, pane, location] { services.movePane(pane, location); }};
    };
    return {makeCommand("left", "Dock left", PaneLocation::Left),
            makeCommand("right", "Dock right", PaneLocation::Right),
            makeCommand("bottom", "Dock at bottom", PaneLocation::Bottom),
            makeCommand("float", "Float", PaneLocation::Floating)};
}

const Command* findCommand(const std::vector<Command>& commands, std::string_view id) {
    const auto found = std::ranges::find(commands, id, &Command::id);
    return found == commands.end() ? nullptr : &*found;
}

const Command& getCommand(const std::vector<Command>& commands, std::string_view id) {
    if (const Command* const command = findCommand(commands, id)) {
        return *command;
    }
    throw std::logic_error("unknown command id " + quoteText(id));
}

std::string makePaneCommandId(Pane pane) {
    return std::string("pane.toggle.") + getPaneInfo(pane).id;
}

} // namespace orrery
