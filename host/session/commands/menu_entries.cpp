#include "session/commands/menu_entries.hpp"

#include "view/view_edits.hpp"

#include <algorithm>

namespace orrery {

const Parameter* TransformMenuEntry::findParameter() const {
    const auto found = std::ranges::find(transform->parameters, entry.parameter, &Parameter::name);
    return found == transform->parameters.end() ? nullptr : &*found;
}

std::vector<TransformMenuEntry> listMenuEntries(const PluginRegistry& registry) {
    std::vector<TransformMenuEntry> items;
    for (const LoadedStage<Transform>& transform : registry.transforms) {
        for (MenuEntry& entry : transform.stage->menuEntries()) {
            const std::string baseId = "transform." + transform.info.name + (entry.id.empty() ? "" : '.' + entry.id);
            std::string id = baseId;
            for (int number = 2; std::ranges::count(items, id, &TransformMenuEntry::commandId) > 0; ++number) {
                id = baseId + '#' + std::to_string(number);
            }
            items.push_back({std::move(id), &transform.info, std::move(entry)});
        }
    }
    return items;
}

bool hasTransform(const View& view, const std::string& transform) {
    return std::ranges::find(view.transforms, transform, &StageConfig::name) != view.transforms.end();
}

void addTransform(const PluginRegistry& registry, View& view, const TransformMenuEntry& item, const Value& argument) {
    StageConfig stage{item.transform->name, item.entry.settings};
    if (const Parameter* const parameter = item.findParameter(); parameter != nullptr && !argument.isNull()) {
        const bool needsList = parameter->type == Parameter::Type::TextList && argument.type() != Value::Type::List;
        assignValue(stage.settings, parameter->name, needsList ? Value(Value::List{argument}) : argument);
    }
    insertTransforms(registry, view, {stage});
    for (const std::string& follower : item.entry.followUpTransforms) {
        if (!hasTransform(view, follower)) {
            view.transforms.push_back({follower});
        }
    }
}

} // namespace orrery
