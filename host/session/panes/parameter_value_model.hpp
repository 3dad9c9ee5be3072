#pragma once

#include "session/commands/commands.hpp"
#include "session/job_runner.hpp"
#include "session/panes/pipeline_form.hpp"
#include "view/subject_values.hpp"

#include <list>
#include <memory>
#include <vector>

namespace orrery {

/// The values that the pipeline form offers for text parameters: Parameter::choices, and the names of the
/// Parameter::subject in the stage's input, which jobs collect.
class ParameterValueModel {
public:
    explicit ParameterValueModel(Session& session) : session_(session) {}

    /// Starts the jobs for the inputs of `form` that are new, and discards the results for other inputs.
    void sync(const std::vector<FormSection>& form);

    /// Returns a menu with a checkable command for each value. It sets a Text parameter, and adds the value to a
    /// TextList or removes it. A last, disabled command tells why the list is incomplete.
    [[nodiscard]] std::vector<Command> buildValueCommands(const FormSection& section, std::size_t parameterIndex) const;

private:
    struct CacheEntry {
        std::weak_ptr<const Trace> input;
        Parameter::Subject subject;
        SubjectValues values{};
        Job job{};
    };

    [[nodiscard]] const CacheEntry* findEntry(const FormSection& section, Parameter::Subject subject) const;
    void startJob(const std::shared_ptr<const Trace>& input, Parameter::Subject subject);

    Session& session_;
    /// A list, since each job refers to its entry.
    std::list<CacheEntry> entries_;
};

} // namespace orrery
