#include "view/view_edits.hpp"

#include "view/settings.hpp"

#include <orrery/base/error.hpp>
#include <orrery/plugin/label_transform.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <ranges>

namespace orrery {
namespace {

/// Returns the Input parameter of `transform` that has `isBaseline`, or null.
const Parameter* findBaselineParameter(const StageInfo& transform) {
    const auto found = std::ranges::find_if(transform.parameters, [](const Parameter& parameter) {
        return parameter.isBaseline && parameter.type == Parameter::Type::Input;
    });
    return found == transform.parameters.end() ? nullptr : &*found;
}

/// Returns the index of the first of `transforms` that depends on the transform `name`, or their count.
std::size_t findFirstDependent(const PluginRegistry& registry, const std::string& name,
                               std::span<const StageConfig> transforms) {
    const Transform& transform = *registry.getTransform(name).stage;
    std::vector<std::string> dependents = transform.listDependentTransforms();
    for (const MenuEntry& entry : transform.menuEntries()) {
        dependents.insert(dependents.end(), entry.followUpTransforms.begin(), entry.followUpTransforms.end());
    }
    return std::ranges::find_first_of(transforms, dependents, {}, &StageConfig::name) - transforms.begin();
}

} // namespace

void selectStage(StageConfig& config, const StageInfo& stage) {
    std::erase_if(config.settings, [&](const auto& setting) {
        return !config.name.empty() && config.name != stage.name &&
               !isValidSetting(stage.parameters, setting.first, setting.second);
    });
    config.name = stage.name;
}

void insertTransforms(const PluginRegistry& registry, View& view, const std::vector<StageConfig>& stages) {
    std::vector<StageConfig>& transforms = view.transforms;
    auto end = transforms.end();
    for (std::size_t index = stages.size(); index-- > 0;) {
        const std::string& name = stages[index].name;
        const std::span<const StageConfig> laterStages = std::span(stages).subspan(index + 1);
        if (findFirstDependent(registry, name, laterStages) == laterStages.size()) {
            // It stays after the stages of the same transform, which could overwrite its result.
            const auto begin =
                std::ranges::find(std::reverse_iterator(end), transforms.rend(), name, &StageConfig::name).base();
            end = begin + static_cast<std::ptrdiff_t>(findFirstDependent(registry, name, {begin, end}));
        }
        end = transforms.insert(end, stages[index]);
    }
}

std::vector<std::string> listOrderWarnings(const PluginRegistry& registry, std::span<const StageConfig> transforms) {
    std::vector<std::string> warnings;
    for (std::size_t index = 1; index < transforms.size(); ++index) {
        const std::string& name = transforms[index].name;
        const std::span<const StageConfig> laterStages = transforms.subspan(index + 1);
        const std::size_t dependentIndex = findFirstDependent(registry, name, transforms.first(index));
        if (dependentIndex < index && findFirstDependent(registry, name, laterStages) == laterStages.size()) {
            warnings.push_back(
                fmt::format("The transform {0} has no effect on {1}, which runs before it. Put {0} first.", name,
                            transforms[dependentIndex].name));
        }
    }
    return warnings;
}

void setBaseline(const PluginRegistry& registry, View& view, const std::string& path) {
    for (StageConfig& config : view.transforms) {
        if (const Parameter* const parameter = findBaselineParameter(registry.getTransform(config.name).info)) {
            assignValue(config.settings, parameter->name, path);
            return;
        }
    }
    for (const LoadedStage<Transform>& transform : registry.transforms) {
        if (const Parameter* const parameter = findBaselineParameter(transform.info)) {
            // Inserted as early as the labels are final, so that the other transforms apply equally to both traces.
            const auto lastLabelTransform =
                std::ranges::find_if(view.transforms | std::views::reverse, [&](const StageConfig& config) {
                    return dynamic_cast<const LabelTransform*>(registry.getTransform(config.name).stage.get()) !=
                           nullptr;
                });
            view.transforms.insert(lastLabelTransform.base(), {transform.info.name, {{parameter->name, path}}});
            return;
        }
    }
    throw Error("--baseline needs a transform that compares, and none is loaded; see `orrery plugins`");
}

View appendToTitle(View view, const std::string& suffix) {
    view.title += (view.title.empty() || suffix.empty() ? "" : ": ") + suffix;
    return view;
}

Value::Map applyOverrides(Value::Map settings, const Value::Map& overrides) {
    for (const auto& [name, value] : overrides) {
        assignValue(settings, name, value);
    }
    return settings;
}

} // namespace orrery
