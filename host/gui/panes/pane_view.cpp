#include "gui/panes/pane_view.hpp"

#include "gui/dialogs.hpp"
#include "session/session.hpp"

namespace orrery {

ListView* PaneView::addListView(std::shared_ptr<ListModel> model) {
    // Showing a pane moves the others, so it waits until the click has been handled.
    model->setPaneRequestHandler(
        [this](Pane pane) { CallAfter([this, pane] { context_.services.setPaneVisible(pane, true); }); });
    const auto copyRows = [this](const ClipboardText& clipboardText) {
        copyToClipboard(clipboardText.text);
        context_.session.setStatusMessage(clipboardText.statusMessage);
    };
    return listViews_.emplace_back(new ListView(this, context_.palette, std::move(model), context_.showMenu, copyRows));
}

void PaneView::syncListViews(bool isVisible) {
    for (ListView* const listView : listViews_) {
        listView->getModel().setHidden(!isVisible);
        listView->sync();
    }
}

} // namespace orrery
