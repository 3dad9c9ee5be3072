#include "pipeline/transform_runner.hpp"

#include "loader/plugin_call.hpp"
#include "pipeline/pipeline.hpp"
#include "view/panels.hpp"
#include "view/settings.hpp"
#include "view/view_edits.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/model/input_counts.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/model/validation.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns whether `config` sets the parameter `member` of a menu entry whose target is a node.
bool hasNodeSetting(const PluginRegistry& registry, const StageConfig& config, std::string MenuEntry::* member) {
    return std::ranges::any_of(registry.getTransform(config.name).stage->menuEntries(), [&](const MenuEntry& entry) {
        return entry.target == MenuEntry::Target::Node && !lookupValue(config.settings, entry.*member).isNull();
    });
}

bool takesSecondaryInput(const PluginRegistry& registry, const StageConfig& config) {
    return !listSecondaryInputs(registry, {config}).empty();
}

/// Returns the transforms before `index`, except those that take a secondary input themselves.
std::vector<StageConfig> listSecondaryInputTransforms(const PluginRegistry& registry, const View& view,
                                                      std::size_t index) {
    std::vector<StageConfig> precedingTransforms;
    for (const StageConfig& config : std::span(view.transforms).first(index)) {
        if (hasNodeSetting(registry, config, &MenuEntry::parameter)) {
            throw Error("put " + view.transforms[index].name + " before " + config.name +
                        ", whose node id would refer to a different node in the second input");
        }
        if (!takesSecondaryInput(registry, config)) {
            precedingTransforms.push_back(config);
        }
    }
    return precedingTransforms;
}

bool requiresScopedInput(const PluginRegistry& registry, const StageConfig& config, const Trace& input) {
    return takesSecondaryInput(registry, config) ||
           (isSampledProfile(input) && !hasNodeSetting(registry, config, &MenuEntry::parameter) &&
            !hasNodeSetting(registry, config, &MenuEntry::pathParameter));
}

bool dropsTimesOrLanes(const Trace& input, const Trace& output) {
    const auto hasSampleTimes = [](const Trace& trace) {
        return trace.samples != nullptr && !trace.samples->time.empty();
    };
    return (input.hasNodeTimes() && !output.hasNodeTimes()) || (!input.time.empty() && output.time.empty()) ||
           (hasSampleTimes(input) && !hasSampleTimes(output)) || (!input.lanes.empty() && output.lanes.empty());
}

/// Replaces the order warnings in `output`, the result of `transforms`. The last transform may resolve a warning, and
/// later ones are ignored, so that a cached output stays valid when they change.
void updateOrderWarnings(const PluginRegistry& registry, std::span<const StageConfig> transforms, Trace& output) {
    const std::vector<std::string> previous = listOrderWarnings(registry, transforms.first(transforms.size() - 1));
    std::erase_if(output.notes, [&](const Note& note) { return std::ranges::count(previous, note.text) > 0; });
    for (std::string& warning : listOrderWarnings(registry, transforms)) {
        output.notes.push_back({Note::Level::Warning, std::move(warning)});
    }
}

} // namespace

TransformRunner::TransformRunner(const PluginRegistry& registry, View view, ScopeRequest request, ScopeContext context)
    : registry_(registry), view_(std::move(view)), request_(std::move(request)), context_(context) {}

Trace TransformRunner::applyTransform(const Trace& trace, std::size_t index, const Progress& progress) {
    // Only its output shows whether a transform drops what the scope needs.
    if (!isScopePending() || !requiresScopedInput(registry_, view_.transforms.at(index), trace)) {
        Trace output = callTransform(trace, index, progress);
        if (!isScopePending() || !dropsTimesOrLanes(trace, output)) {
            return output;
        }
    }
    Trace input = trace;
    const Scope scope = resolvePendingScope(input, index);
    return callTransform(restrictToScope(input, scope, progress, context_), index, progress);
}

ScopedTrace TransformRunner::finish(Trace trace) {
    Scope scope = isScopePending() ? resolvePendingScope(trace, view_.transforms.size()) : Scope();
    return {std::move(trace), std::move(scope), appliedScope_ ? appliedScope_->resolved.description : ""};
}

ScopedTrace TransformRunner::run(Trace trace, const Progress& progress, std::size_t firstIndex) {
    for (std::size_t index = firstIndex; index < view_.transforms.size(); ++index) {
        trace = applyTransform(trace, index, progress);
    }
    return finish(std::move(trace));
}

std::vector<ScopedTrace> TransformRunner::runPanels(Trace trace, const Progress& progress) {
    for (std::size_t index = 0; index < view_.transforms.size(); ++index) {
        trace = applyTransform(trace, index, progress);
    }
    std::vector<ScopedTrace> outputs;
    for (View& panel : expandPanels(view_)) {
        TransformRunner panelRunner = *this;
        panelRunner.view_ = std::move(panel);
        outputs.push_back(panelRunner.run(trace, progress, view_.transforms.size()));
    }
    return outputs;
}

Scope TransformRunner::resolvePendingScope(Trace& trace, std::size_t transformIndex) {
    const ResolvedScope& resolved =
        appliedScope_.emplace(AppliedScope{resolveScope(request_, trace), transformIndex}).resolved;
    const std::string timeHint = resolved.scope.hasTimeRange() ? " These times count from the start of the trace." : "";
    trace.notes.push_back({Note::Level::Info, "Scope: " + resolved.description + '.' + timeHint});
    return resolved.scope;
}

Trace TransformRunner::callTransform(const Trace& trace, std::size_t index, const Progress& progress) const {
    progress.check();
    const StageConfig& config = view_.transforms.at(index);
    const LoadedStage<Transform>& transform = registry_.getTransform(config.name);
    const std::string pluginName = "the transform " + config.name;
    Settings settings(transform.info.parameters,
                      validateSettings(transform.info.parameters, config.settings, pluginName));
    std::vector<std::string> otherFiles = trace.otherFiles;
    for (const Parameter& parameter : transform.info.parameters) {
        const std::string path = getSecondaryInputPath(parameter, config);
        if (path.empty()) {
            continue;
        }
        const std::vector<StageConfig> precedingTransforms = listSecondaryInputTransforms(registry_, view_, index);
        const Trace secondaryTrace = readSecondaryInput(registry_, path, view_.source, trace, progress);
        otherFiles.insert(otherFiles.end(), secondaryTrace.otherFiles.begin(), secondaryTrace.otherFiles.end());
        settings.setInput(parameter.name, callPlugin(path, [&] {
                              return std::make_shared<const Trace>(
                                  transformSecondaryInput(secondaryTrace, precedingTransforms, progress));
                          }));
    }
    Trace result = callPlugin(pluginName, [&] {
        Trace transformed = transform.stage->apply(trace, settings, progress);
        validateTrace(transformed);
        return transformed;
    });
    wrapPluginCallbacks(pluginName, trace, result);
    updateOrderWarnings(registry_, std::span(view_.transforms).first(index + 1), result);
    result.otherFiles = std::move(otherFiles);
    result.inputCounts = getInputCounts(trace);
    result.format = result.format.empty() ? trace.format : result.format;
    result.name = result.name.empty() ? trace.name : result.name;
    return result;
}

Trace TransformRunner::transformSecondaryInput(const Trace& trace, std::vector<StageConfig> transforms,
                                               const Progress& progress) const {
    ScopeRequest request = appliedScope_ ? adaptScopeRequest(request_, appliedScope_->resolved, trace) : ScopeRequest();
    const ScopedTrace output =
        TransformRunner(registry_, {.transforms = std::move(transforms)}, std::move(request), context_)
            .run(trace, progress);
    return restrictToScope(output.trace, output.scope, progress, context_);
}

} // namespace orrery
