#include "gui/panes/pipeline_pane.hpp"

#include "gui/command_controls.hpp"
#include "gui/widgets/widget.hpp"
#include "session/session.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>

#include <wx/button.h>
#include <wx/checkbox.h>
#include <wx/choice.h>
#include <wx/sizer.h>
#include <wx/stattext.h>
#include <wx/textctrl.h>

#include <algorithm>

namespace orrery {
namespace {

using Kind = FormSection::Kind;

constexpr int formMargin = 8;
constexpr int parameterLabelWidth = 92;
constexpr int minControlWidth = 90;

wxStaticText* makeLabel(wxWindow* parent, const std::string& text, Color color, int width = wxDefaultCoord) {
    auto* const label = new wxStaticText(parent, wxID_ANY, {}, wxDefaultPosition, {width, wxDefaultCoord},
                                         width == wxDefaultCoord ? 0 : wxST_ELLIPSIZE_END | wxST_NO_AUTORESIZE);
    label->SetLabelText(toWx(escapeControlCharacters(text)));
    label->SetForegroundColour(toWx(color));
    return label;
}

wxSizerFlags makeRowFlags() {
    return wxSizerFlags().Expand().Border(wxLEFT | wxRIGHT, formMargin);
}

int findItemIndex(const std::vector<std::string>& items, const std::string& item) {
    const auto found = std::ranges::find(items, item);
    return found == items.end() ? wxNOT_FOUND : static_cast<int>(found - items.begin());
}

wxButton* makeSymbolButton(wxWindow* parent, const char* symbol, const std::string& tooltip,
                           const std::function<void()>& action) {
    auto* const button =
        new wxButton(parent, wxID_ANY, toWx(symbol), wxDefaultPosition, wxDefaultSize, wxBU_EXACTFIT | wxBORDER_NONE);
    button->SetToolTip(toWx(tooltip));
    button->Bind(wxEVT_BUTTON, [action](wxCommandEvent&) { action(); });
    return button;
}

bool offersValues(const Parameter& parameter) {
    return parameter.subject != Parameter::Subject::None ||
           (parameter.type != Parameter::Type::Choice && !parameter.choices.empty());
}

std::string getSettingPrefix(const FormSection& section) {
    const std::array<std::string, 4> prefixes{"source", section.stage.name, "layout", "style"};
    return prefixes.at(static_cast<std::size_t>(section.kind));
}

} // namespace

PipelinePane::PipelinePane(wxWindow* parent, const Palette& palette, Session& session)
    : wxScrolledWindow(parent, wxID_ANY, wxDefaultPosition, wxDefaultSize, wxVSCROLL | wxTAB_TRAVERSAL),
      palette_(palette), session_(session), valueModel_(session) {
    SetScrollRate(0, 12);
    SetSizer(new wxBoxSizer(wxVERTICAL));
}

void PipelinePane::sync() {
    std::vector<FormSection> form = buildPipelineForm(session_);
    const auto getStructureKey = [](const FormSection& section) {
        return std::tie(section.kind, section.stage.name, section.isExplicit);
    };
    const bool hasSameStructure =
        std::ranges::equal(form, form_, {}, getStructureKey, getStructureKey) && wasDark_ == palette_.isDark;
    const bool hasSameValues = std::ranges::equal(form, form_, {}, &FormSection::values, &FormSection::values);
    form_ = std::move(form);
    valueModel_.sync(form_);
    if (hasSameStructure && hasSameValues) {
        return;
    }
    if (!hasSameStructure) {
        rebuild();
    }
    for (const auto& update : updaters_) {
        update();
    }
}

void PipelinePane::rebuild() {
    wasDark_ = palette_.isDark;
    updaters_.clear();
    GetSizer()->Clear(true);
    SetBackgroundColour(toWx(palette_.theme->background));
    for (std::size_t index = 0; index < form_.size(); ++index) {
        const FormSection& section = form_[index];
        if (section.kind == Kind::Transform) {
            addTransformHeading(section, form_[index + 1].kind != Kind::Transform);
        } else if (section.kind == Kind::Style) {
            addHeading("Style");
        } else {
            addStageChoice(section);
        }
        addParameters(index);
        if (section.kind == Kind::Source) {
            addHeading("Transforms");
        }
        if (index + 1 < form_.size() && form_[index + 1].kind == Kind::Layout) {
            addTransformChoice();
        }
    }
    GetSizer()->AddSpacer(formMargin);
    FitInside();
    Layout();
}

void PipelinePane::addHeading(const std::string& title) {
    wxStaticText* const label = makeLabel(this, title, palette_.theme->text);
    label->SetFont(label->GetFont().Bold());
    GetSizer()->AddSpacer(formMargin + 2);
    GetSizer()->Add(label, makeRowFlags());
    GetSizer()->AddSpacer(formMargin / 2);
}

wxChoice* PipelinePane::makeChoice(const std::vector<std::string>& items,
                                   const std::function<void(std::size_t)>& onSelected) {
    auto* const choice = new wxChoice(this, wxID_ANY);
    for (const std::string& item : items) {
        choice->Append(toWx(escapeControlCharacters(item)));
    }
    choice->SetMinSize({minControlWidth, wxDefaultCoord});
    choice->Bind(wxEVT_CHOICE, [onSelected](const wxCommandEvent& event) { onSelected(event.GetSelection()); });
    // The mouse wheel scrolls the pane and must not change the selected item.
    choice->Bind(wxEVT_MOUSEWHEEL, [this](const wxMouseEvent& event) {
        Scroll(0, GetViewStart().y - (3 * event.GetWheelRotation() / event.GetWheelDelta()));
    });
    return choice;
}

void PipelinePane::addStageChoice(const FormSection& section) {
    const bool isSource = section.kind == Kind::Source;
    std::vector<std::string> names =
        isSource ? collectNames(session_.getRegistry().formats) : collectNames(session_.getRegistry().layouts);
    if (isSource) {
        names.insert(names.begin(), "");
    }
    std::vector<std::string> items = names;
    if (isSource) {
        items.front() =
            section.isExplicit || section.stage.name.empty() ? "auto-detect" : section.stage.name + " (detected)";
    }
    wxChoice* const choice = makeChoice(items, [this, names, isSource](std::size_t index) {
        isSource ? selectFormat(session_, names[index]) : session_.getPipeline().switchLayout(names[index]);
    });
    choice->SetName(toWx(getSettingPrefix(section)));
    choice->SetSelection(section.isExplicit ? findItemIndex(names, section.stage.name) : 0);
    choice->SetToolTip(toWx(escapeControlCharacters(section.stage.summary)));
    addHeading(isSource ? "Format" : "Layout");
    GetSizer()->Add(choice, makeRowFlags());
    GetSizer()->AddSpacer(formMargin / 2);
}

void PipelinePane::addTransformHeading(const FormSection& section, bool isLast) {
    const std::size_t index = section.index;
    auto* const row = new wxBoxSizer(wxHORIZONTAL);
    wxStaticText* const label =
        makeLabel(this, std::to_string(index + 1) + ".  " + section.stage.name, palette_.accent, parameterLabelWidth);
    label->SetToolTip(toWx(escapeControlCharacters(section.stage.summary)));
    row->Add(label, wxSizerFlags(1).CentreVertical());
    const auto addButton = [&](const char* symbol, const std::string& tooltip, bool enabled,
                               const std::function<void()>& action) {
        wxButton* const button = makeSymbolButton(this, symbol, tooltip, action);
        button->SetName(toWx(tooltip + ' ' + section.stage.name));
        button->Enable(enabled);
        row->Add(button);
    };
    addButton("↑", "Apply earlier", index > 0, [this, index] { moveTransformDown(session_, index - 1); });
    addButton("↓", "Apply later", !isLast, [this, index] { moveTransformDown(session_, index); });
    addButton("✕", "Remove", true, [this, index] { removeTransform(session_, index); });
    GetSizer()->Add(row, makeRowFlags());
}

void PipelinePane::addTransformChoice() {
    std::vector<std::string> items = collectNames(session_.getRegistry().transforms);
    items.insert(items.begin(), "add a transform…");
    wxChoice* const choice = makeChoice(items, [this, items](std::size_t index) {
        if (index > 0) {
            addDefaultTransform(session_, items[index]);
        }
    });
    choice->SetName("transforms");
    choice->SetSelection(0);
    GetSizer()->Add(choice, makeRowFlags());
}

void PipelinePane::addParameters(std::size_t sectionIndex) {
    const FormSection& section = form_[sectionIndex];
    for (std::size_t index = 0; index < section.values.size(); ++index) {
        const Parameter& parameter = section.stage.parameters[index];
        wxWindow* const label = makeLabel(this, parameter.name, palette_.theme->mutedText, parameterLabelWidth);
        wxWindow* const control = makeControl(sectionIndex, index);
        control->SetName(toWx(getSettingPrefix(section) + '.' + parameter.name));
        for (wxWindow* const window : {label, control}) {
            window->SetToolTip(toWx(escapeControlCharacters(parameter.name + ": " + parameter.help)));
        }
        auto* const row = new wxBoxSizer(wxHORIZONTAL);
        row->Add(label, wxSizerFlags().CentreVertical());
        row->Add(control, wxSizerFlags(1));
        if (offersValues(parameter)) {
            wxWindow* const button = makeValueButton(sectionIndex, index);
            button->SetName(control->GetName() + " values");
            row->Add(button);
        }
        GetSizer()->Add(row, makeRowFlags());
        GetSizer()->AddSpacer(formMargin / 2);
    }
}

wxWindow* PipelinePane::makeValueButton(std::size_t sectionIndex, std::size_t parameterIndex) {
    return makeSymbolButton(this, "▾", "Choose from the trace", [=, this] {
        // The form may be rebuilt while the menu is open, which would destroy the button in its own handler.
        CallAfter([this, commands = valueModel_.buildValueCommands(form_[sectionIndex], parameterIndex)] {
            showPopupMenu(*this, commands);
        });
    });
}

wxWindow* PipelinePane::makeControl(std::size_t sectionIndex, std::size_t parameterIndex) {
    const FormSection section = form_[sectionIndex];
    const Parameter& parameter = section.stage.parameters[parameterIndex];
    const auto getValue = [=, this] { return form_[sectionIndex].values[parameterIndex]; };
    const auto setValue = [=, this](const std::string& text) { setParameter(session_, section, parameter, text); };
    if (parameter.type == Parameter::Type::Flag) {
        auto* const checkBox = new wxCheckBox(this, wxID_ANY, {});
        checkBox->Bind(wxEVT_CHECKBOX,
                       [setValue](const wxCommandEvent& event) { setValue(event.IsChecked() ? "true" : "false"); });
        updaters_.emplace_back([=] { checkBox->SetValue(getValue() == "true"); });
        return checkBox;
    }
    if (parameter.type == Parameter::Type::Choice) {
        wxChoice* const choice =
            makeChoice(parameter.choices, [=](std::size_t index) { setValue(parameter.choices[index]); });
        updaters_.emplace_back([=] { choice->SetSelection(findItemIndex(parameter.choices, getValue())); });
        return choice;
    }
    auto* const field =
        new wxTextCtrl(this, wxID_ANY, {}, wxDefaultPosition, {minControlWidth, wxDefaultCoord}, wxTE_PROCESS_ENTER);
    const auto commit = [=, this](wxEvent& event) {
        event.Skip(event.GetEventType() == wxEVT_KILL_FOCUS);
        // A field also loses the focus when the form is rebuilt, and its text is then stale.
        if (field->IsModified() && !updaters_.empty()) {
            field->DiscardEdits();
            setValue(fromWx(field->GetValue()));
        }
    };
    field->Bind(wxEVT_TEXT_ENTER, commit);
    field->Bind(wxEVT_KILL_FOCUS, commit);
    updaters_.emplace_back([=] {
        if (!field->IsModified() && fromWx(field->GetValue()) != getValue()) {
            field->ChangeValue(toWx(getValue()));
        }
    });
    return field;
}

} // namespace orrery
