#include "session/document/live_pipeline.hpp"

#include "pipeline/pipeline.hpp"
#include "view/defaults.hpp"
#include "view/panels.hpp"
#include "view/view_edits.hpp"

#include <algorithm>

// The methods of LivePipeline that add, remove and edit panels.
namespace orrery {

std::size_t LivePipeline::getActivePanelIndex() const {
    return std::min(activePanelIndex_, countPanels(config_.view) - 1);
}

std::size_t LivePipeline::getActiveViewIndex() const {
    return getActivePanelIndex() < getViews().size() ? getActivePanelIndex() : 0;
}

void LivePipeline::setActiveViewIndex(std::size_t viewIndex) {
    if (std::exchange(activePanelIndex_, viewIndex) != viewIndex) {
        listener_.onChanged();
    }
}

View LivePipeline::getActivePanel() const {
    return expandPanels(config_.view)[getActivePanelIndex()];
}

void LivePipeline::editView(const std::function<void(View&)>& update, FailurePolicy policy) {
    editWholeView([&](View& view) { updatePanel(view, getActivePanelIndex(), update); }, policy);
}

void LivePipeline::editOtherPanel(const std::function<void(View&)>& update) {
    editWholeView([&](View& view) {
        const std::size_t activeIndex = getActivePanelIndex();
        if (countPanels(view) == 1) {
            const View panel = getActivePanel();
            view = combinePanels({panel, panel});
            config_.secondInputs.clear();
        }
        activePanelIndex_ = (activeIndex + 1) % countPanels(view);
        updatePanel(view, activePanelIndex_, update);
    });
    listener_.onChanged();
}

StageConfig LivePipeline::resolveLayout(const StageConfig& requested) const {
    if (!document_) {
        return requested;
    }
    // The requested settings are added afterwards, since applying the defaults throws for those of a failed edit.
    StageConfig layout =
        applyDefaults(*registry_, {.layout = {requested.name}}, getViews()[getActiveViewIndex()].getTrace()).layout;
    layout.settings = applyOverrides(layout.settings, requested.settings);
    return layout;
}

void LivePipeline::switchPanelLayout(View& panel, const std::string& name) {
    if (name != panel.layout.name) {
        panel.layout = config_.layoutHistory.switchLayout(*registry_, resolveLayout(panel.layout), name);
    }
}

void LivePipeline::switchLayout(const std::string& name) {
    editView([&](View& panel) { switchPanelLayout(panel, name); });
}

void LivePipeline::editLayoutSettings(const Value::Map& settings, std::size_t viewIndex) {
    // Two runs share one panel.
    updatePanel(config_.view, std::min(viewIndex, countPanels(config_.view) - 1), [&](View& panel) {
        panel.layout = {getViews()[viewIndex].resolvedView.layout.name,
                        applyOverrides(panel.layout.settings, settings)};
    });
    startRebuild(FailurePolicy::Revert);
}

void LivePipeline::showSelection(const View& selectionView, const Scope& selection, std::size_t viewIndex) {
    config_.scope = narrowScopeRequest(config_.scope, getViews()[viewIndex].getTrace(), selection);
    // A node of one run is none of another. The root of the window still follows the node.
    if (!config_.secondInputs.empty() || std::ranges::any_of(expandPanels(config_.view), [&](const View& panel) {
            return !listSecondaryInputs(*registry_, panel.transforms).empty();
        })) {
        config_.scope.rootOrigin = 0;
    }
    updatePanel(config_.view, getActivePanelIndex(), [&](View& panel) {
        std::vector<StageConfig>& transforms = panel.transforms;
        panel.title = selectionView.title;
        if (!std::ranges::search(transforms, selectionView.transforms)) {
            transforms.insert(transforms.end(), selectionView.transforms.begin(), selectionView.transforms.end());
        }
        config_.layoutHistory.recordLayout(resolveLayout(panel.layout));
        panel.layout = selectionView.layout;
        // The other settings may name a column that the new transforms remove.
        std::erase_if(panel.style, [](const auto& setting) { return setting.first != "theme"; });
        panel.style = applyOverrides(panel.style, selectionView.style);
    });
    startRebuild(FailurePolicy::Revert);
}

void LivePipeline::splitByLayout(const std::string& name) {
    // The second panel follows the first.
    activePanelIndex_ = 0;
    editOtherPanel([&](View& panel) { switchPanelLayout(panel, name); });
}

void LivePipeline::splitByRun(std::vector<std::string> inputs) {
    config_.view = expandPanels(config_.view).front();
    config_.secondInputs = std::move(inputs);
    startRebuild(FailurePolicy::Revert);
}

} // namespace orrery
