#include "view/defaults.hpp"

#include "view/field.hpp"
#include "view/settings.hpp"
#include "view/style.hpp"
#include "view/view_edits.hpp"
#include "view/view_file.hpp"

#include <orrery/model/trace.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns the default views that apply to `trace`, in order of preference.
std::vector<View> listDefaultViews(const PluginRegistry& registry, const Trace& trace) {
    View primary = loadDefaultView(registry, "any.tree").value_or(View());
    View fallback = loadDefaultView(registry, "any.events").value_or(View());
    if (trace.tree.empty()) {
        std::swap(primary, fallback);
    }
    std::vector<View> candidates;
    const std::string& format = trace.originalFormat.empty() ? trace.format : trace.originalFormat;
    if (const std::optional<View> formatDefault = loadDefaultView(registry, format.substr(0, format.find('+')))) {
        // A format's default view assumes a typical trace; this one may have no tree or no timestamps.
        const bool lacksTreeOrTimes = trace.tree.empty() || trace.at.empty();
        const bool usesFallbackLayout = !formatDefault->layout.name.empty() &&
                                        formatDefault->layout.name == fallback.layout.name &&
                                        formatDefault->layout.name != primary.layout.name;
        if (!lacksTreeOrTimes || !usesFallbackLayout) {
            candidates.push_back(*formatDefault);
        }
    }
    candidates.push_back(primary);
    if (!trace.at.empty()) {
        candidates.push_back(fallback);
    }
    return candidates;
}

StageConfig resolveLayout(const PluginRegistry& registry, StageConfig requested, const std::vector<View>& candidates) {
    const auto defaultView = std::ranges::find_if(candidates, [&](const View& candidate) {
        return requested.name.empty() ? !candidate.layout.name.empty() : candidate.layout.name == requested.name;
    });
    if (defaultView != candidates.end()) {
        requested = {defaultView->layout.name, applyOverrides(defaultView->layout.settings, requested.settings)};
    } else if (requested.name.empty()) {
        if (registry.layouts.empty()) {
            throw Error("no layout plugin is loaded; see `orrery plugins`");
        }
        requested.name = registry.layouts.front().info.name;
    }
    const StageInfo& info = registry.getLayout(requested.name).info;
    // Settings that carry over, such as the weight, depend on the format, so they apply to any layout that accepts
    // them.
    for (const Parameter& parameter : info.parameters) {
        const Value& preferred = lookupValue(candidates.front().layout.settings, parameter.name);
        if (parameter.carriesOver && !preferred.isNull() && lookupValue(requested.settings, parameter.name).isNull() &&
            isValidSetting(info.parameters, parameter.name, preferred)) {
            assignValue(requested.settings, parameter.name, preferred);
        }
    }
    return {info.name, validateSettings(info.parameters, requested.settings, "the layout " + info.name)};
}

/// A Change column is always the default color field; a Highlight column only if `view` has a transform.
bool isDefaultColorColumn(const ExtraColumn& column, const View& view) {
    return column.subject == ExtraColumn::Subject::Nodes &&
           (column.role == ExtraColumn::Role::Change ||
            (column.scale == ExtraColumn::Scale::Highlight && !view.transforms.empty()));
}

} // namespace

View applyDefaults(const PluginRegistry& registry, View view, const Trace& trace) {
    const std::vector<View> candidates = listDefaultViews(registry, trace);
    view.layout = resolveLayout(registry, view.layout, candidates);
    Value::Map style = candidates.front().style;
    // A transform may have removed the field that the format's default view names.
    std::erase_if(style, [&](const auto& setting) {
        const std::string field = setting.second.display();
        return (setting.first == "color" || setting.first == "label") && field != "none" && !hasField(trace, field);
    });
    for (const ExtraColumn& column : trace.columns) {
        if (isDefaultColorColumn(column, view)) {
            assignValue(style, "color", column.name);
        }
    }
    view.style = validateSettings(getStyleParameters(), applyOverrides(style, view.style), "the style");
    return view;
}

} // namespace orrery
