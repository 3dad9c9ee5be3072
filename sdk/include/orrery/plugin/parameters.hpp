#pragma once

#include <orrery/base/value.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

struct Trace;

/// Declares one setting of a stage. View files, --set, `orrery plugins` and the settings pane all derive from it.
struct Parameter {
    /// An Input is the path of a second trace, which the host loads.
    enum class Type : std::uint8_t { Flag, Integer, Real, Text, Choice, TextList, Input };
    /// What a Text or TextList parameter names, so that the window can offer the trace's own. A Field is an attribute
    /// or a column.
    enum class Subject : std::uint8_t { None, Lane, Label, Group, Attribute, Field };

    std::string name;
    Type type = Type::Text;
    Value defaultValue{};
    std::string help;
    double minimum = std::numeric_limits<double>::lowest();
    double maximum = std::numeric_limits<double>::max();
    std::vector<std::string> choices{};
    /// For a layout: when the user switches layouts, the value in effect, even a default, is copied to the new layout's
    /// parameter of the same name, if that carries over too.
    bool carriesOver = false;
    /// For a format's parameter: the key of the detail that holds the value which the format chose. If the user sets
    /// none, the host reads a second input, such as a baseline, with that value.
    std::string resolvedDetail{};
    /// For an Input of a transform: --baseline and the Compare menu set this parameter.
    bool isBaseline = false;
    Subject subject = Subject::None;

    /// Returns this parameter with `subject` set to `newSubject`.
    [[nodiscard]] Parameter withSubject(Subject newSubject) && {
        subject = newSubject;
        return std::move(*this);
    }

    static Parameter flag(std::string name, bool defaultValue, std::string help);
    static Parameter integer(std::string name, std::int64_t defaultValue, std::int64_t minimum, std::int64_t maximum,
                             std::string help);
    static Parameter real(std::string name, double defaultValue, double minimum, double maximum, std::string help);
    static Parameter text(std::string name, std::string defaultValue, std::string help);
    /// The first of `choices` is the default.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
    static Parameter textList(std::string name, std::string help);
    static Parameter input(std::string name, std::string help);
};

/// The value of each parameter of a stage, validated by the host. The value getters throw std::logic_error for an
/// undeclared `name`.
class Settings {
public:
    Settings() = default;
    /// Each of `parameters` that is absent from `overrides` gets its default value.
    explicit Settings(const std::vector<Parameter>& parameters, const Value::Map& overrides = {});

    [[nodiscard]] const Value& value(std::string_view name) const;
    [[nodiscard]] bool flag(std::string_view name) const { return value(name).flag(); }
    [[nodiscard]] std::int64_t integer(std::string_view name) const { return value(name).integer(); }
    [[nodiscard]] double real(std::string_view name) const { return value(name).real(); }
    /// Returns the value of a Text or Choice parameter, or the path of an Input parameter.
    [[nodiscard]] const std::string& text(std::string_view name) const { return value(name).text(); }
    [[nodiscard]] std::vector<std::string> textList(std::string_view name) const;
    /// Returns the trace loaded for the Input parameter `name`, or nullptr if the parameter is not set.
    [[nodiscard]] const Trace* input(std::string_view name) const;

    void setInput(std::string name, std::shared_ptr<const Trace> trace);

private:
    Value::Map values_;
    std::vector<std::pair<std::string, std::shared_ptr<const Trace>>> inputs_;
};

} // namespace orrery
