#include "compose/panel_layout.hpp"
#include "session/commands/menu_builder.hpp"
#include "session/session.hpp"
#include "view/panels.hpp"

#include <algorithm>

namespace orrery {
namespace {

/// A timeline is repeated, to be compared with a reordering of it. Any other layout is shown beside another one.
std::string chooseSecondLayout(const Session& session) {
    const DocumentView& view = session.getView();
    const std::string& currentName = view.resolvedView.layout.name;
    const auto& layouts = session.getRegistry().layouts;
    const auto other = std::ranges::find_if(layouts, [&](const LoadedStage<Layout>& layout) {
        return layout.info.name != currentName && view.canUseLayout(*layout.stage);
    });
    return hasTimeAxis(view.composer) || other == layouts.end() ? currentName : other->info.name;
}

} // namespace

void addSplitCommands(MenuBuilder& builder, Session& session) {
    LivePipeline& pipeline = session.getPipeline();
    const auto isOpen = [&] { return session.isOpen(); };
    const auto isSplit = [&] { return session.getViewCount() > 1; };
    const auto hasPanels = [&] { return session.isOpen() && countPanels(pipeline.getDocument()->config.view) > 1; };
    const auto toggleSplit = [&, isSplit] {
        isSplit() ? pipeline.closeSplit() : pipeline.splitByLayout(chooseSecondLayout(session));
    };
    builder.addCommand({.id = "layout.split",
                        .title = "Split window",
                        .shortcut = "\\",
                        .icon = "split",
                        .run = toggleSplit,
                        .enabled = isOpen,
                        .checked = isSplit});
    builder.addCommand(
        {.id = "layout.other-half",
         .title = "Activate other half",
         .shortcut = "O",
         .run = [&] { pipeline.setActiveViewIndex((pipeline.getActiveViewIndex() + 1) % session.getViewCount()); },
         .enabled = hasPanels});
    builder.startMenu("Layout/Second half");
    for (const LoadedStage<Layout>& layout : session.getRegistry().layouts) {
        const std::string name = layout.info.name;
        const auto isCurrent = [&session, hasPanels, name] {
            return hasPanels() && session.getView(1).resolvedView.layout.name == name;
        };
        builder.addCommand({.id = "layout.right." + name,
                            .title = name,
                            .run = [&pipeline, name] { pipeline.splitByLayout(name); },
                            .enabled = isOpen,
                            .checked = isCurrent});
    }
}

} // namespace orrery
