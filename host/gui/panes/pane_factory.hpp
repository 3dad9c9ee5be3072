#pragma once

#include "gui/panes/pane_view.hpp"

namespace orrery {

/// Returns the view of `pane`, which `parent` owns.
PaneView* makePaneView(Pane pane, wxWindow* parent, const PaneContext& context);

} // namespace orrery
