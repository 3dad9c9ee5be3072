#pragma once

#include "gui/panes/pane_view.hpp"
#include "session/panes/table_model.hpp"

class wxChoice;
class wxSearchCtrl;

namespace orrery {

class LinkBar;

/// The tabs of a TableModel, its filter box and its rows.
class TablePane final : public PaneView {
public:
    TablePane(wxWindow* parent, const PaneContext& context, TableModel::Kind kind);

    void sync(bool isVisible) override;
    [[nodiscard]] TableModel& getModel() { return *model_; }

private:
    void syncTabs();
    void handleFilterKey(wxKeyEvent& event);

    std::shared_ptr<TableModel> model_;
    /// Replaces the tabs if they do not fit.
    wxChoice* tableChoice_;
    LinkBar* tabBar_;
    wxSearchCtrl* filterField_;
    ListView* listView_;
    /// Says that the table ignores the scope.
    LinkBar* noticeBar_;
};

} // namespace orrery
