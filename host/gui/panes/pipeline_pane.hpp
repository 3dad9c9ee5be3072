#pragma once

#include "session/panes/parameter_value_model.hpp"
#include "session/panes/pipeline_form.hpp"

#include <wx/scrolwin.h>

#include <functional>
#include <vector>

class wxChoice;

namespace orrery {

struct Palette;

/// The controls of the pipeline form. Each parameter's control is named "STAGE.KEY", as in --set.
class PipelinePane final : public wxScrolledWindow {
public:
    PipelinePane(wxWindow* parent, const Palette& palette, Session& session);

    void sync();

private:
    void rebuild();
    void addHeading(const std::string& title);
    void addStageChoice(const FormSection& section);
    void addTransformHeading(const FormSection& section, bool isLast);
    void addTransformChoice();
    void addParameters(std::size_t sectionIndex);
    wxWindow* makeControl(std::size_t sectionIndex, std::size_t parameterIndex);
    /// Returns a button that opens the menu of ParameterValueModel::buildValueCommands().
    wxWindow* makeValueButton(std::size_t sectionIndex, std::size_t parameterIndex);
    wxChoice* makeChoice(const std::vector<std::string>& items, const std::function<void(std::size_t)>& onSelected);

    const Palette& palette_;
    Session& session_;
    ParameterValueModel valueModel_;
    bool wasDark_ = false;
    std::vector<FormSection> form_;
    /// Each copies one value from `form_` to its control.
    std::vector<std::function<void()>> updaters_;
};

} // namespace orrery
