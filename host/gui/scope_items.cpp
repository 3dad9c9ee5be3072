#include "gui/scope_items.hpp"

#include "gui/command_controls.hpp"
#include "pipeline/scope_request.hpp"
#include "session/session.hpp"

namespace orrery {

std::vector<LinkBar::Item> makeScopeItems(Session& session, const std::vector<Command>& commands) {
    std::vector<LinkBar::Item> items;
    if (!session.isOpen()) {
        return items;
    }
    // The cross comes first, so that it remains when a narrow pane truncates the text.
    const auto addChip = [&](std::string_view commandId, const std::string& text) {
        if (!text.empty()) {
            items.push_back(
                makeCommandLink(getCommand(commands, commandId), "×  " + text, LinkBar::Item::ItemStyle::Selected));
        }
    };
    const DocumentView& view = session.getView();
    addChip("selection.whole-trace",
            view.stagePlan.appliedScope ? view.stagePlan.appliedScope->resolved.description : "");
    addChip("range.clear", session.getScopeModel().formatRange());
    addChip("view.reset-zoom", formatScope(view.getTrace(), {.root = view.composer.getRoot()}, 0));
    return items;
}

} // namespace orrery
