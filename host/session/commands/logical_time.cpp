#include "session/commands/logical_time.hpp"

#include "view/view_edits.hpp"
#include "view/view_file.hpp"

#include <algorithm>

namespace orrery {

LogicalTimeToggle::LogicalTimeToggle(const PluginRegistry& registry, TransformMenuEntry item)
    : registry_(registry), item_(std::move(item)) {}

void LogicalTimeToggle::toggleView(View& view, const std::vector<std::string>& inputs) {
    if (lastToggle_ && lastToggle_->inputs != inputs) {
        lastToggle_.reset();
    }
    const bool wasLogical = isLogicalTime(view);
    if (!lastToggle_ || view != (wasLogical ? lastToggle_->logical : lastToggle_->recorded)) {
        lastToggle_ =
            wasLogical ? ViewPair{inputs, removeLogicalView(view), view} : ViewPair{inputs, view, addLogicalView(view)};
    }
    view = wasLogical ? lastToggle_->recorded : lastToggle_->logical;
}

View LogicalTimeToggle::loadLogicalView() const {
    View entryView;
    addTransform(registry_, entryView, item_, {});
    try {
        View namedView = loadView(registry_, "logical");
        return isLogicalTime(namedView) ? namedView : entryView;
    } catch (const Error&) {
        // The named view needs a plugin that is not loaded.
        return entryView;
    }
}

View LogicalTimeToggle::addLogicalView(View view) const {
    const View logicalView = loadLogicalView();
    for (const StageConfig& stage : logicalView.transforms) {
        if (!hasTransform(view, stage.name)) {
            insertTransforms(registry_, view, {stage});
        }
    }
    if (view.layout == StageConfig()) {
        view.layout = logicalView.layout;
    }
    view.style = applyOverrides(logicalView.style, view.style);
    return view;
}

View LogicalTimeToggle::removeLogicalView(View view) const {
    const View logicalView = loadLogicalView();
    std::erase_if(view.transforms, [&](const StageConfig& stage) {
        return stage.name == item_.transform->name || std::ranges::count(logicalView.transforms, stage) > 0;
    });
    // The layout also suits recorded time, so it stays unless addLogicalView() chose it.
    if (lastToggle_ && lastToggle_->recorded.layout == StageConfig() && view.layout == logicalView.layout) {
        view.layout = {};
    }
    std::erase_if(view.style,
                  [&](const auto& setting) { return setting.second == lookupValue(logicalView.style, setting.first); });
    return view;
}

} // namespace orrery
