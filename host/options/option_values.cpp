#include "options/options.hpp"

#include "loader/source_encoding.hpp"
#include "view/panels.hpp"
#include "view/settings.hpp"
#include "view/style.hpp"
#include "view/view_edits.hpp"
#include "view/view_file.hpp"

#include <orrery/base/names.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/time_parser.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>

namespace orrery {
namespace {

struct Assignment {
    std::string stage;
    std::string key;
    Value text;

    void applyTo(Value::Map& settings, const std::vector<Parameter>& parameters, const std::string& ownerName) const {
        assignValue(settings, key, validateValue(getParameter(parameters, key, ownerName), text));
    }

    template <typename Kind>
    void applyTo(StageConfig& config, const std::vector<LoadedStage<Kind>>& loadedStages,
                 const std::string& kind) const {
        if (const LoadedStage<Kind>* loaded = findStage(loadedStages, config.name)) {
            applyTo(config.settings, loaded->info.parameters, "the " + kind + ' ' + config.name);
        } else {
            validateAgainstCandidates(collectParameters(loadedStages), key, text, "the " + kind);
            assignValue(config.settings, key, text);
        }
    }
};

Assignment parseAssignment(const std::string& text) {
    const std::size_t dotIndex = text.find('.');
    const std::size_t equalsIndex = text.find('=');
    if (equalsIndex == std::string::npos || dotIndex > equalsIndex) {
        throw Error("--set takes STAGE.KEY=VALUE, such as style.color=lane, not " + quoteText(text));
    }
    return {text.substr(0, dotIndex), text.substr(dotIndex + 1, equalsIndex - dotIndex - 1),
            text.substr(equalsIndex + 1)};
}

StageConfig* findLastConfig(std::vector<StageConfig>& configs, const std::string& name) {
    const auto found = std::ranges::find(configs.rbegin(), configs.rend(), name, &StageConfig::name);
    return found == configs.rend() ? nullptr : &*found;
}

void applyAssignment(const PluginRegistry& registry, View& view, const Assignment& assignment) {
    const std::string& stage = assignment.stage;
    if (stage == "source") {
        assignment.applyTo(view.source, registry.formats, "format");
    } else if (stage == "layout") {
        assignment.applyTo(view.layout, registry.layouts, "layout");
    } else if (stage == "style") {
        assignment.applyTo(view.style, getStyleParameters(), "the style");
    } else if (StageConfig* const transform = findLastConfig(view.transforms, stage)) {
        assignment.applyTo(*transform, registry.transforms, "transform");
    } else if (findStage(registry.reports, stage) != nullptr) {
        StageConfig* const report = findLastConfig(view.reports, stage);
        assignment.applyTo(report != nullptr ? *report : view.reports.emplace_back(StageConfig{stage}),
                           registry.reports, "report");
    } else if (findStage(registry.transforms, stage) != nullptr) {
        throw Error("--set names the transform " + stage + ", which is not in use; add --transform " + stage);
    } else if (findStage(registry.formats, stage) != nullptr || findStage(registry.layouts, stage) != nullptr) {
        const std::string prefix = findStage(registry.formats, stage) != nullptr ? "source." : "layout.";
        throw Error("the settings of " + stage + " are given as --set " + prefix + assignment.key + "=VALUE");
    } else {
        std::vector<std::string> stages = collectNames(view.transforms);
        stages.insert(stages.end(), {"source", "layout", "style"});
        throw Error("--set: " + formatUnknownName("stage", stage, stages));
    }
}

/// Returns whether `panel` has the transform that `assignment` names, or a layout that may have its key.
bool hasAssignmentTarget(const PluginRegistry& registry, const View& panel, const Assignment& assignment) {
    if (assignment.stage == "layout") {
        return panel.layout.name.empty() ||
               hasParameter(registry.getLayout(panel.layout.name).info.parameters, assignment.key);
    }
    return std::ranges::count(panel.transforms, assignment.stage, &StageConfig::name) > 0;
}

/// Applies "panelN.STAGE.KEY=VALUE" to panel N, and "STAGE.KEY=VALUE" to each panel that has such a setting.
void applySetOption(const PluginRegistry& registry, View& view, const std::string& text) {
    constexpr std::string_view panelPrefix = "panel";
    const Assignment assignment = parseAssignment(text);
    const std::string& stage = assignment.stage;
    std::vector<View> panels = expandPanels(view);
    if (stage.starts_with(panelPrefix) && assignment.key.find('.') != std::string::npos) {
        std::vector<std::string> panelNames(panels.size());
        for (std::size_t index = 0; index < panels.size(); ++index) {
            panelNames[index] = std::string(panelPrefix) + std::to_string(index + 1);
        }
        const auto name = std::ranges::find(panelNames, stage);
        if (name == panelNames.end()) {
            throw Error("--set: " + formatUnknownName("panel", stage, panelNames));
        }
        updatePanel(view, name - panelNames.begin(), [&](View& panel) {
            applyAssignment(registry, panel, parseAssignment(text.substr(stage.size() + 1)));
        });
        return;
    }
    const auto isTarget = [&](const View& panel) { return hasAssignmentTarget(registry, panel, assignment); };
    // Any other stage belongs to all panels, or is an error that applyAssignment() reports.
    const bool appliesToAll = std::ranges::none_of(panels, isTarget);
    for (View& panel : panels) {
        if (appliesToAll || isTarget(panel)) {
            applyAssignment(registry, panel, assignment);
        }
    }
    view = combinePanels(std::move(panels));
}

/// Applies the flags other than --set.
void applyStageFlags(const PluginRegistry& registry, const Options& options, View& view) {
    if (!options.format.empty()) {
        selectStage(view.source, registry.getFormat(options.format).info);
    }
    if (!options.encoding.empty()) {
        validateEncodingName(options.encoding);
        assignValue(view.source.settings, encodingSetting, options.encoding);
    }
    std::vector<StageConfig> addedStages;
    addedStages.reserve(options.transforms.size());
    for (const std::string& name : options.transforms) {
        addedStages.push_back({name});
    }
    insertTransforms(registry, view, addedStages);
    if (!options.baseline.empty()) {
        setBaseline(registry, view, options.baseline);
    }
    if (!options.layout.empty()) {
        selectStage(view.layout, registry.getLayout(options.layout).info);
    }
}

void applyFlags(const PluginRegistry& registry, const Options& options, View& view) {
    for (std::size_t index = 0; index < countPanels(view); ++index) {
        updatePanel(view, index, [&](View& panel) { applyStageFlags(registry, options, panel); });
    }
    for (const std::string& text : options.settings) {
        applySetOption(registry, view, text);
    }
}

} // namespace

View resolveView(const PluginRegistry& registry, const Options& options) {
    View view = options.view.empty() ? View() : loadView(registry, options.view);
    try {
        applyFlags(registry, options, view);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return view;
}

Time resolveTime(const Options& options, const Trace& trace) {
    if (options.at.empty()) {
        return never;
    }
    if (trace.at.empty()) {
        throw Error("--at needs timestamps, and " + trace.name + " has none");
    }
    try {
        return parseTimeArgument(options.at, trace);
    } catch (const Error& error) {
        throw UsageError("--at: " + std::string(error.what()));
    }
}

} // namespace orrery
