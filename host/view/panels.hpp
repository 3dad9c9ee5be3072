#pragma once

#include "view/view.hpp"

#include <functional>
#include <vector>

// Converts between a view with panels and one plain view per panel, which is all that the stages need to know.
namespace orrery {

inline constexpr std::size_t maxPanelCount = 4;

/// Returns the size of expandPanels().
inline std::size_t countPanels(const View& view) {
    return view.panels.empty() ? 1 : view.panels.size();
}

/// Returns one view without panels for each panel of `view`, or only `view` if it has none.
std::vector<View> expandPanels(const View& view);

/// Returns a view for which expandPanels() returns `panels`, with their common parts shared. `panels` is not empty, and
/// its elements have the same source and reports.
View combinePanels(std::vector<View> panels);

/// Applies `update` to the element `panelIndex` of expandPanels(). Only a change of the source or the reports affects
/// the other panels.
void updatePanel(View& view, std::size_t panelIndex, const std::function<void(View&)>& update);

/// Like expandPanels(), but a panel without a title is titled by its own transforms, so that an image identifies it.
std::vector<View> expandTitledPanels(const View& view);

} // namespace orrery
