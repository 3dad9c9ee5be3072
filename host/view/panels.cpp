#include "view/panels.hpp"

#include "view/settings.hpp"
#include "view/view_edits.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

View expandPanel(View view, const Panel& panel) {
    view.panels.clear();
    view = appendToTitle(std::move(view), panel.title);
    view.transforms.insert(view.transforms.end(), panel.transforms.begin(), panel.transforms.end());
    if (!panel.layout.name.empty()) {
        if (!view.layout.name.empty() && view.layout.name != panel.layout.name) {
            view.layout.settings.clear();
        }
        view.layout.name = panel.layout.name;
    }
    view.layout.settings = applyOverrides(view.layout.settings, panel.layout.settings);
    view.style = applyOverrides(view.style, panel.style);
    return view;
}

/// If all `panels` have the same value in `member`, clears it in each and returns it. Otherwise returns an empty value.
template <typename T> T extractSharedValue(std::vector<View>& panels, T View::* member) {
    T shared = panels.front().*member;
    if (!std::ranges::all_of(panels, [&](const View& panel) { return panel.*member == shared; })) {
        return {};
    }
    for (View& panel : panels) {
        panel.*member = {};
    }
    return shared;
}

/// Removes and returns the transforms that all `panels` start with.
std::vector<StageConfig> extractSharedTransforms(std::vector<View>& panels) {
    std::vector<StageConfig> shared = panels.front().transforms;
    for (const View& panel : panels) {
        shared.erase(std::ranges::mismatch(shared, panel.transforms).in1, shared.end());
    }
    for (View& panel : panels) {
        panel.transforms.erase(panel.transforms.begin(), panel.transforms.begin() + std::ssize(shared));
    }
    return shared;
}

/// Returns text such as "filter (lanes: main), sort".
std::string formatTransforms(const std::vector<StageConfig>& transforms) {
    std::string text;
    for (const StageConfig& transform : transforms) {
        std::string settings;
        for (const auto& [name, value] : transform.settings) {
            settings += (settings.empty() ? "" : "; ") + name + ": " + formatParameterValue(value);
        }
        text += (text.empty() ? "" : ", ") + transform.name + (settings.empty() ? "" : " (" + settings + ')');
    }
    return text;
}

} // namespace

std::vector<View> expandPanels(const View& view) {
    if (view.panels.empty()) {
        return {view};
    }
    std::vector<View> panels;
    panels.reserve(view.panels.size());
    for (const Panel& panel : view.panels) {
        panels.push_back(expandPanel(view, panel));
    }
    return panels;
}

View combinePanels(std::vector<View> panels) {
    View view{.title = extractSharedValue(panels, &View::title),
              .source = panels.front().source,
              .transforms = extractSharedTransforms(panels),
              .layout = extractSharedValue(panels, &View::layout),
              .style = extractSharedValue(panels, &View::style),
              .reports = panels.front().reports};
    if (panels.size() > 1) {
        for (const View& panel : panels) {
            view.panels.push_back({panel.title, panel.transforms, panel.layout, panel.style});
        }
    }
    return view;
}

void updatePanel(View& view, std::size_t panelIndex, const std::function<void(View&)>& update) {
    std::vector<View> panels = expandPanels(view);
    View updated = panels.at(panelIndex);
    update(updated);
    if (updated == panels[panelIndex]) {
        return;
    }
    for (View& panel : panels) {
        panel.source = updated.source;
        panel.reports = updated.reports;
    }
    panels[panelIndex] = std::move(updated);
    view = combinePanels(std::move(panels));
}

std::vector<View> expandTitledPanels(const View& view) {
    View titled = view;
    for (Panel& panel : titled.panels) {
        panel.title = panel.title.empty() ? formatTransforms(panel.transforms) : panel.title;
    }
    return expandPanels(titled);
}

} // namespace orrery
