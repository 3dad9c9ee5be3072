#include "view/style.hpp"

#include "view/field.hpp"

#include <fmt/format.h>

namespace orrery {
namespace {

/// Returns a parameter that names a column, an attribute or one of `builtInNames`.
Parameter makeFieldParameter(std::string name, std::vector<std::string> builtInNames, std::string_view helpPrefix) {
    Parameter parameter = Parameter::text(
        std::move(name), "label",
        fmt::format("{}{}, or the name of a column or attribute", helpPrefix, fmt::join(builtInNames, ", ")));
    parameter.subject = Parameter::Subject::Field;
    parameter.choices = std::move(builtInNames);
    return parameter;
}

} // namespace

const std::vector<Parameter>& getStyleParameters() {
    static const std::vector<Parameter> parameters{
        makeFieldParameter("color", listBuiltInFieldNames(), ""),
        makeFieldParameter("label", {"label", "none"}, "the text of node labels: "),
        Parameter::choice("messages", {"auto", "selection", "none", "lanes", "all"},
                          "which messages are drawn: the selection's, none, those between lanes, or all; auto is all "
                          "in a layout that shows time unless they are too dense, else the selection's"),
        Parameter::choice("theme", {"light", "dark"}, "the color theme"),
        Parameter::flag("title", true, "show the title and the summary line under it"),
        Parameter::flag("legend", true, "show the legend of colors and badges"),
        Parameter::flag("scale", true, "show rings, rows and axes"),
    };
    return parameters;
}

} // namespace orrery
