#include "session/document/layout_history.hpp"

#include "view/settings.hpp"
#include "view/view_edits.hpp"

#include <algorithm>

namespace orrery {

void LayoutHistory::recordLayout(const StageConfig& current) {
    if (!current.name.empty()) {
        std::erase_if(layouts_, [&](const StageConfig& layout) { return layout.name == current.name; });
        layouts_.insert(layouts_.begin(), current);
    }
}

StageConfig LayoutHistory::switchLayout(const PluginRegistry& registry, StageConfig current, const std::string& name) {
    const StageInfo& target = registry.getLayout(name).info;
    recordLayout(current);
    const auto recorded = std::ranges::find(layouts_, name, &StageConfig::name);
    StageConfig result = recorded == layouts_.end() ? std::move(current) : StageConfig(*recorded);
    selectStage(result, target);
    for (const Parameter& parameter : target.parameters) {
        const Value carried = parameter.carriesOver ? findCarriedValue(registry, parameter.name) : Value();
        if (!carried.isNull() && isValidSetting(target.parameters, parameter.name, carried)) {
            assignValue(result.settings, parameter.name, carried);
        }
    }
    return result;
}

Value LayoutHistory::findCarriedValue(const PluginRegistry& registry, const std::string& name) const {
    for (const StageConfig& layout : layouts_) {
        const std::vector<Parameter>& parameters = registry.getLayout(layout.name).info.parameters;
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        if (parameter != parameters.end() && parameter->carriesOver) {
            return Settings(parameters, layout.settings).value(name);
        }
    }
    return {};
}

} // namespace orrery
