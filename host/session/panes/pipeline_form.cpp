#include "session/panes/pipeline_form.hpp"

#include "session/session.hpp"
#include "view/settings.hpp"
#include "view/style.hpp"
#include "view/view_edits.hpp"

#include <algorithm>

namespace orrery {
namespace {

using Kind = FormSection::Kind;

FormSection makeFormSection(Kind kind, const StageInfo& stage, const Value::Map& requested,
                            const Value::Map& resolved = {}) {
    FormSection section{.kind = kind, .stage = stage};
    for (const Parameter& parameter : stage.parameters) {
        Value value = lookupValue(requested, parameter.name);
        value = value.isNull() ? lookupValue(resolved, parameter.name) : value;
        section.values.push_back(formatParameterValue(value.isNull() ? parameter.defaultValue : value));
    }
    return section;
}

template <typename Stage>
StageInfo findStageInfo(const std::vector<LoadedStage<Stage>>& stages, const std::string& name) {
    const LoadedStage<Stage>* loaded = findStage(stages, name);
    return loaded == nullptr ? StageInfo() : loaded->info;
}

/// Returns the output of the first `transformCount` transforms of `view`, or null if the active view lacks it.
std::shared_ptr<const Trace> findStageInput(const Session& session, const View& view, std::size_t transformCount) {
    if (!session.isOpen()) {
        return nullptr;
    }
    const DocumentView& displayed = session.getActiveView();
    const auto firstChanged = std::ranges::mismatch(view.transforms, displayed.resolvedView.transforms).in1;
    return std::cmp_less(firstChanged - view.transforms.begin(), transformCount)
               ? nullptr
               : displayed.stageOutputs[transformCount];
}

void applyFormEdit(Session& session, const std::function<void(View&)>& update) {
    session.getPipeline().editView(update, LivePipeline::FailurePolicy::Keep);
}

Value::Map& getSectionSettings(View& view, const FormSection& section) {
    switch (section.kind) {
    case Kind::Source: view.source.name = section.stage.name; return view.source.settings;
    case Kind::Transform: return view.transforms.at(section.index).settings;
    case Kind::Layout: return view.layout.settings;
    default: return view.style;
    }
}

} // namespace

std::vector<FormSection> buildPipelineForm(const Session& session) {
    const PluginRegistry& registry = session.getRegistry();
    const View view = session.getPipeline().getActivePanel();
    const View resolved = session.isOpen() ? session.getActiveView().resolvedView : View();
    const std::string detectedFormat =
        session.isOpen() ? session.getView().stageOutputs.front()->format : session.getPipeline().getDetectedFormat();

    const StageInfo format =
        findStageInfo(registry.formats, view.source.name.empty() ? detectedFormat : view.source.name);
    std::vector<FormSection> form{makeFormSection(Kind::Source, format, view.source.settings)};
    form.back().isExplicit = !view.source.name.empty();
    for (std::size_t index = 0; index < view.transforms.size(); ++index) {
        const StageConfig& transform = view.transforms[index];
        form.push_back(
            makeFormSection(Kind::Transform, findStageInfo(registry.transforms, transform.name), transform.settings));
        form.back().index = index;
        form.back().input = findStageInput(session, view, index);
    }
    const StageInfo layout =
        findStageInfo(registry.layouts, view.layout.name.empty() ? resolved.layout.name : view.layout.name);
    form.push_back(makeFormSection(Kind::Layout, layout, view.layout.settings,
                                   layout.name == resolved.layout.name ? resolved.layout.settings : Value::Map()));
    form.push_back(makeFormSection(Kind::Style, {"", "", getStyleParameters()}, view.style, resolved.style));
    if (session.isOpen()) {
        form.back().input = form[form.size() - 2].input = session.getActiveView().stageOutputs.back();
    }
    return form;
}

void setParameter(Session& session, const FormSection& section, const Parameter& parameter, const std::string& text) {
    applyFormEdit(session, [&](View& view) {
        Value::Map& settings = getSectionSettings(view, section);
        if (text.empty()) {
            std::erase_if(settings, [&](const auto& setting) { return setting.first == parameter.name; });
        } else {
            assignValue(settings, parameter.name, validateValue(parameter, text));
        }
    });
}

void selectFormat(Session& session, const std::string& name) {
    applyFormEdit(session, [&](View& view) {
        if (name.empty()) {
            view.source = {};
        } else {
            selectStage(view.source, session.getRegistry().getFormat(name).info);
        }
    });
}

void addDefaultTransform(Session& session, const std::string& name) {
    applyFormEdit(session, [&](View& view) { insertTransforms(session.getRegistry(), view, {{name}}); });
}

void removeTransform(Session& session, std::size_t index) {
    applyFormEdit(session, [&](View& view) {
        if (index < view.transforms.size()) {
            view.transforms.erase(view.transforms.begin() + static_cast<std::ptrdiff_t>(index));
        }
    });
}

void moveTransformDown(Session& session, std::size_t index) {
    applyFormEdit(session, [&](View& view) {
        if (index + 1 < view.transforms.size()) {
            std::swap(view.transforms[index], view.transforms[index + 1]);
        }
    });
}

} // namespace orrery
