#pragma once

#include "gui/panes/pane_view.hpp"
#include "session/panes/function_model.hpp"

class wxBoxSizer;

namespace orrery {

class HistogramView;
class LinkBar;

/// The callers, the callees and the histogram of a FunctionModel: side by side, or stacked in a narrow pane.
class FunctionPane final : public PaneView {
public:
    FunctionPane(wxWindow* parent, const PaneContext& context);

    void sync(bool isVisible) override;

private:
    void layOutParts();

    FunctionModel model_;
    LinkBar* titleBar_;
    HistogramView* histogramView_;
    /// The callers and the callees.
    wxBoxSizer* listSizer_;
    /// The lists and the histogram.
    wxBoxSizer* bodySizer_;
};

} // namespace orrery
