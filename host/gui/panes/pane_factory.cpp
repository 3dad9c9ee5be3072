#include "gui/panes/pane_factory.hpp"

#include "gui/panes/function_pane.hpp"
#include "gui/panes/pipeline_pane.hpp"
#include "gui/panes/source_pane.hpp"
#include "gui/panes/table_pane.hpp"
#include "session/panes/inspector/inspector_model.hpp"
#include "session/panes/outline_model.hpp"
#include "session/panes/pane_models.hpp"

#include <wx/sizer.h>

namespace orrery {
namespace {

/// A pane that consists of one list.
template <typename Model> class ListPane final : public PaneView {
public:
    ListPane(wxWindow* parent, const PaneContext& context) : PaneView(parent, context) {
        SetSizer(new wxBoxSizer(wxVERTICAL));
        GetSizer()->Add(addListView(std::make_shared<Model>(context.session)), wxSizerFlags(1).Expand());
    }

    void sync(bool isVisible) override { syncListViews(isVisible); }
};

/// The pipeline's form, which scrolls and so cannot be a PaneView itself.
class PipelinePaneView final : public PaneView {
public:
    PipelinePaneView(wxWindow* parent, const PaneContext& context)
        : PaneView(parent, context), form_(new PipelinePane(this, context.palette, context.session)) {
        SetSizer(new wxBoxSizer(wxVERTICAL));
        GetSizer()->Add(form_, wxSizerFlags(1).Expand());
    }

    void sync(bool isVisible) override {
        if (isVisible) {
            form_->sync();
        }
    }

private:
    PipelinePane* form_;
};

} // namespace

PaneView* makePaneView(Pane pane, wxWindow* parent, const PaneContext& context) {
    switch (pane) {
    case Pane::Inspector: return new ListPane<InspectorModel>(parent, context);
    case Pane::Outline: return new ListPane<OutlineModel>(parent, context);
    case Pane::Statistics: return new TablePane(parent, context, TableModel::Kind::Statistics);
    case Pane::Tables: return new TablePane(parent, context, TableModel::Kind::Others);
    case Pane::Suspended: return new ListPane<SuspendedListModel>(parent, context);
    case Pane::Problems: return new ListPane<ProblemListModel>(parent, context);
    case Pane::Legend: return new ListPane<LegendModel>(parent, context);
    case Pane::Pipeline: return new PipelinePaneView(parent, context);
    case Pane::Function: return new FunctionPane(parent, context);
    case Pane::Source: return new SourcePane(parent, context);
    }
    return nullptr;
}

} // namespace orrery
