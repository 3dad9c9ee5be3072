#include "gui/panes/function_pane.hpp"

#include "gui/widgets/histogram_view.hpp"
#include "gui/widgets/link_bar.hpp"

#include <wx/sizer.h>

namespace orrery {

FunctionPane::FunctionPane(wxWindow* parent, const PaneContext& context)
    : PaneView(parent, context), model_(context.session),
      titleBar_(new LinkBar(this, context.palette, LinkBar::Appearance::Content)),
      histogramView_(new HistogramView(this, context.palette, model_)), listSizer_(new wxBoxSizer(wxHORIZONTAL)),
      bodySizer_(new wxBoxSizer(wxHORIZONTAL)) {
    // The pane's background shows through the borders as separator lines.
    const wxSizerFlags flags = wxSizerFlags(1).Expand().Border(wxTOP | wxRIGHT, 1);
    listSizer_->Add(addListView(model_.getCallers()), flags);
    listSizer_->Add(addListView(model_.getCallees()), flags);
    bodySizer_->Add(listSizer_, wxSizerFlags(2).Expand());
    bodySizer_->Add(histogramView_, flags);
    SetSizer(new wxBoxSizer(wxVERTICAL));
    GetSizer()->Add(titleBar_, wxSizerFlags().Expand());
    GetSizer()->Add(bodySizer_, wxSizerFlags(1).Expand());
    Bind(wxEVT_SIZE, [this](wxSizeEvent&) { layOutParts(); });
}

void FunctionPane::layOutParts() {
    constexpr int minPartWidth = 280;
    const wxSize size = GetClientSize();
    const int partCount = histogramView_->IsShown() ? 3 : 2;
    listSizer_->SetOrientation(size.x >= partCount * minPartWidth ? wxHORIZONTAL : wxVERTICAL);
    bodySizer_->SetOrientation(size.x > size.y ? wxHORIZONTAL : wxVERTICAL);
    Layout();
}

void FunctionPane::sync(bool isVisible) {
    SetBackgroundColour(toWx(getContext().palette.border));
    model_.sync(isVisible);
    syncListViews(isVisible);
    std::vector<LinkBar::Item> items;
    if (!model_.getTitle().empty()) {
        items.push_back({model_.getTitle(), LinkBar::Item::ItemStyle::Bold});
    }
    items.push_back({model_.getSummary(), LinkBar::Item::ItemStyle::Muted});
    titleBar_->setItems(std::move(items));
    histogramView_->sync();
    if (histogramView_->Show(!model_.getBins().empty())) {
        layOutParts();
    }
}

} // namespace orrery
