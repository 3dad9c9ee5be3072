#pragma once

#include "gui/widgets/list_view.hpp"

#include <wx/panel.h>

namespace orrery {

class Session;
class WindowServices;

/// What a pane needs from the window. The referenced objects outlive the pane.
struct PaneContext {
    const Palette& palette;
    Session& session;
    WindowServices& services;
    ContextMenuHandler showMenu;
};

/// The content of a dockable pane.
class PaneView : public wxPanel {
public:
    PaneView(wxWindow* parent, PaneContext context) : wxPanel(parent), context_(std::move(context)) {}

    /// Updates the pane from the session. A pane that is not visible only releases the previous trace.
    virtual void sync(bool isVisible) = 0;

    /// Returns the pane's lists, in order of creation.
    [[nodiscard]] const std::vector<ListView*>& getListViews() const { return listViews_; }

protected:
    [[nodiscard]] const PaneContext& getContext() const { return context_; }
    /// Returns a new child window that displays `model`.
    ListView* addListView(std::shared_ptr<ListModel> model);
    void syncListViews(bool isVisible);

private:
    PaneContext context_;
    std::vector<ListView*> listViews_;
};

} // namespace orrery
