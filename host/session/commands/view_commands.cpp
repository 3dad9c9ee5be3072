#include "session/commands/layout_actions.hpp"
#include "session/commands/menu_builder.hpp"
#include "session/session.hpp"
#include "view/field.hpp"
#include "view/view_file.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

// The View and Layout menus.
namespace orrery {
namespace {

constexpr double zoomStep = 1.4;
constexpr double panStep = 70;
constexpr std::size_t digitShortcutCount = 9;

void addPageCommands(MenuBuilder& builder, Session& session) {
    // Consecutive pages overlap, to keep the context.
    constexpr double pageFraction = 0.9;
    Navigator& navigator = session.getNavigator();
    const auto getPageHeight = [&]() -> double {
        const std::optional<ScrollRange> range =
            session.isOpen() ? session.getViewport(navigator.getHoveredViewIndex()).getScrollRange() : std::nullopt;
        return range ? range->pageHeight : 0;
    };
    const auto addPageCommand = [&](const char* id, const char* title, const char* shortcut, double pageCount) {
        const auto scroll = [&navigator, getPageHeight, pageCount] {
            navigator.scrollDown(navigator.getHoveredViewIndex(), pageCount * getPageHeight());
        };
        builder.addCommand({.id = id,
                            .title = title,
                            .shortcut = shortcut,
                            .run = scroll,
                            .enabled = [getPageHeight] { return getPageHeight() > 0; },
                            .requiresImageFocus = true});
    };
    addPageCommand("view.page-up", "Scroll up one page", "PageUp", -pageFraction);
    addPageCommand("view.page-down", "Scroll down one page", "PageDown", pageFraction);
}

void addCameraCommands(MenuBuilder& builder, Session& session) {
    Navigator& navigator = session.getNavigator();
    const auto isOpen = [&] { return session.isOpen(); };
    const auto addZoomCommand = [&](const char* id, const char* title, const char* shortcut, double factor) {
        const auto zoom = [&navigator, factor] {
            navigator.zoom(navigator.getHoveredViewIndex(), navigator.computeZoomAnchor(), factor);
        };
        builder.addCommand({.id = id, .title = title, .shortcut = shortcut, .run = zoom, .enabled = isOpen});
    };
    const auto addPanCommand = [&](const char* id, const char* title, const char* shortcut, Point offset) {
        const auto pan = [&navigator, offset] {
            const Point anchor = navigator.computeZoomAnchor();
            navigator.pan(navigator.getHoveredViewIndex(), anchor, anchor + offset);
        };
        builder.addCommand({.id = id, .title = title, .shortcut = shortcut, .run = pan, .enabled = isOpen});
    };
    addZoomCommand("view.zoom-in", "Zoom in", "W", zoomStep);
    addZoomCommand("view.zoom-out", "Zoom out", "S", 1 / zoomStep);
    addPanCommand("view.pan-left", "Pan left", "A", {panStep, 0});
    addPanCommand("view.pan-right", "Pan right", "D", {-panStep, 0});
    addPanCommand("view.pan-up", "Pan up", "Shift+W", {0, panStep});
    addPanCommand("view.pan-down", "Pan down", "Shift+S", {0, -panStep});
    addPageCommands(builder, session);
    builder.addCommand({.id = "view.zoom-to-selection",
                        .title = "Zoom to selection",
                        .shortcut = "F",
                        .icon = "fit",
                        .run = [&] { navigator.zoomToSelection(); },
                        .enabled = isOpen});
    builder.addCommand({.id = "view.reset-zoom",
                        .title = "Reset zoom and root",
                        .shortcut = "0",
                        .icon = "all",
                        .run = [&] { navigator.resetZoom(); },
                        .enabled = isOpen});
}

bool hasStyleValue(const Session& session, const std::string& key, const std::string& value) {
    return session.isOpen() && session.getStyleValue(key) == value;
}

void setStyleValue(Session& session, const std::string& key, const std::string& value) {
    session.getPipeline().editView([&](View& view) { assignValue(view.style, key, value); });
}

void addStyleSubmenus(MenuBuilder& builder, Session& session) {
    const auto addChoice = [&](const std::string& title, const std::string& key, const std::string& value) {
        builder.addCommand({.id = "style." + key + '.' + value,
                            .title = title,
                            .run = [&session, key, value] { setStyleValue(session, key, value); },
                            .enabled = [&session] { return session.isOpen(); },
                            .checked = [&session, key, value] { return hasStyleValue(session, key, value); }});
    };
    builder.startMenu("View/Color by");
    for (const std::string& field : listBuiltInFieldNames()) {
        addChoice(field, "color", field);
    }
    builder.startMenu("View/Messages");
    addChoice("Automatic", "messages", "auto");
    addChoice("None", "messages", "none");
    addChoice("Selection only", "messages", "selection");
    addChoice("Between lanes", "messages", "lanes");
    addChoice("All", "messages", "all");
}

void addNamedViewsSubmenu(MenuBuilder& builder, LivePipeline& pipeline) {
    builder.startMenu("View/Named views");
    builder.addCommand({.id = "view.default", .title = "Default", .run = [&] { pipeline.applyView({}); }});
    for (const NamedView& view : listViews()) {
        builder.addCommand({.id = "view.named." + view.name,
                            .title = escapeControlCharacters(view.name),
                            .run = [&pipeline, view] { pipeline.applyView(view.path); },
                            .checked = [&pipeline, view] { return pipeline.getViewFile() == view.path; }});
    }
}

} // namespace

void addViewMenu(MenuBuilder& builder, Session& session) {
    LivePipeline& pipeline = session.getPipeline();
    const auto showsAllMessages = [&] { return hasStyleValue(session, "messages", "all"); };
    const auto isDark = [&] { return pipeline.getConfig().theme == "dark"; };
    const auto toggleMessages = [&session, showsAllMessages] {
        setStyleValue(session, "messages", showsAllMessages() ? "selection" : "all");
    };
    builder.startMenu("View");
    addCameraCommands(builder, session);
    addStyleSubmenus(builder, session);
    addNamedViewsSubmenu(builder, pipeline);
    builder.startMenu("View");
    builder.addCommand(
        {.id = "view.all-messages",
         .title = "Show all messages",
         .shortcut = "M",
         .icon = "messages",
         .run = toggleMessages,
         .enabled = [&] { return session.isOpen() && !session.getActiveView().getTrace().messages.empty(); },
         .checked = showsAllMessages});
    builder.addCommand({.id = "view.dark-theme",
                        .title = "Dark theme",
                        .shortcut = "T",
                        .icon = "theme",
                        .run = [&pipeline, isDark] { pipeline.setTheme(isDark() ? "light" : "dark"); },
                        .checked = isDark});
}

void addLayoutMenu(MenuBuilder& builder, Session& session, WindowServices& services) {
    LivePipeline& pipeline = session.getPipeline();
    const auto& layouts = session.getRegistry().layouts;
    const auto isOpen = [&] { return session.isOpen(); };
    builder.startMenu("Layout");
    for (std::size_t index = 0; index < layouts.size(); ++index) {
        const std::string name = layouts[index].info.name;
        const auto isCurrent = [&session, name] {
            return session.isOpen() && session.getActiveView().resolvedView.layout.name == name;
        };
        builder.addCommand({.id = "layout.use." + name,
                            .title = name,
                            .shortcut = index < digitShortcutCount ? std::to_string(index + 1) : "",
                            .run = [&pipeline, name] { pipeline.switchLayout(name); },
                            .enabled = isOpen,
                            .checked = isCurrent});
    }
    builder.startSection();
    const auto buildActions = [&] {
        return buildLayoutActionCommands(session, services, session.getNavigator().getHoveredViewIndex(), {});
    };
    builder.addCommand({.id = "layout.actions",
                        .title = "Actions",
                        .enabled = [buildActions] { return !buildActions().empty(); },
                        .buildSubcommands = buildActions});
    addSplitCommands(builder, session);
}

} // namespace orrery
