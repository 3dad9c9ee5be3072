#include "session/panes/parameter_value_model.hpp"

#include "session/session.hpp"
#include "view/settings.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t maxOfferedValueCount = 100;
constexpr std::size_t maxOfferedValueLength = 80;

Command makeValueCommand(Session& session, const FormSection& section, std::size_t parameterIndex,
                         const std::string& name) {
    const Parameter& parameter = section.stage.parameters[parameterIndex];
    std::string newText = name;
    bool isChecked = section.values[parameterIndex] == name;
    if (parameter.type == Parameter::Type::TextList) {
        Value::List items = parseParameterValue(parameter, section.values[parameterIndex]).list();
        isChecked = std::erase(items, Value(name)) > 0;
        if (!isChecked) {
            items.emplace_back(name);
        }
        newText = formatParameterValue(items);
    }
    return {.id = "value." + name,
            .title = truncateText(name, maxOfferedValueLength),
            .run = [&session, section, parameter, newText] { setParameter(session, section, parameter, newText); },
            .checked = [isChecked] { return isChecked; }};
}

} // namespace

void ParameterValueModel::sync(const std::vector<FormSection>& form) {
    std::erase_if(entries_, [&](const CacheEntry& entry) {
        return std::ranges::none_of(
            form, [&](const FormSection& section) { return findEntry(section, entry.subject) == &entry; });
    });
    for (const FormSection& section : form) {
        const std::shared_ptr<const Trace> input = section.input.lock();
        for (const Parameter& parameter : section.stage.parameters) {
            if (input && parameter.subject != Parameter::Subject::None &&
                findEntry(section, parameter.subject) == nullptr) {
                startJob(input, parameter.subject);
            }
        }
    }
}

std::vector<Command> ParameterValueModel::buildValueCommands(const FormSection& section,
                                                             std::size_t parameterIndex) const {
    const Parameter& parameter = section.stage.parameters[parameterIndex];
    const CacheEntry* const entry = findEntry(section, parameter.subject);
    const SubjectValues values = entry == nullptr ? SubjectValues() : entry->values;
    std::vector<Command> commands;
    for (const std::vector<std::string>* const names : {&parameter.choices, &values.names}) {
        bool isFirst = true;
        for (const std::string& name : *names) {
            Command command = makeValueCommand(session_, section, parameterIndex, name);
            if (findCommand(commands, command.id) == nullptr) {
                command.startsSection = std::exchange(isFirst, false);
                commands.push_back(std::move(command));
            }
        }
    }
    std::string remark;
    if (entry != nullptr && entry->job.isRunning()) {
        remark = "Reading the trace…";
    } else if (values.omittedCount > 0) {
        remark = formatCount(values.omittedCount) + " more; type the name";
    } else if (commands.empty()) {
        remark = entry == nullptr ? "This stage has no input yet" : "None in the input of this stage";
    }
    if (!remark.empty()) {
        commands.push_back(
            {.id = "value-remark", .title = remark, .enabled = [] { return false; }, .startsSection = true});
    }
    return commands;
}

const ParameterValueModel::CacheEntry* ParameterValueModel::findEntry(const FormSection& section,
                                                                      Parameter::Subject subject) const {
    const std::shared_ptr<const Trace> input = section.input.lock();
    const auto found = std::ranges::find_if(
        entries_, [&](const CacheEntry& entry) { return entry.subject == subject && entry.input.lock() == input; });
    return !input || found == entries_.end() ? nullptr : &*found;
}

void ParameterValueModel::startJob(const std::shared_ptr<const Trace>& input, Parameter::Subject subject) {
    CacheEntry& entry = entries_.emplace_back(CacheEntry{input, subject});
    entry.job = session_.getJobRunner().submit(
        [input, subject](const Progress& progress) {
            return listSubjectValues(*input, subject, maxOfferedValueCount, progress);
        },
        [&entry](SubjectValues values) { entry.values = std::move(values); }, session_.makeErrorHandler());
}

} // namespace orrery
