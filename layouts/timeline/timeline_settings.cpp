#include "timeline_settings.hpp"

#include <array>
#include <set>

namespace orrery::timeline {
namespace {

/// Indexed by TimelineMode and by CollapseRule.
using ChoiceNames = std::array<std::string_view, 3>;
constexpr ChoiceNames modeNames{"auto", "rows", "overview"};
constexpr ChoiceNames collapseRuleNames{"auto", "all", "none"};

template <typename Enum> Enum parseChoice(const ChoiceNames& names, std::string_view name) {
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

/// Omits the parameters that no action changes.
Value::Map listSettingValues(const TimelineSettings& settings) {
    return {{"mode", modeNames.at(static_cast<std::size_t>(settings.mode))},
            {"collapse", collapseRuleNames.at(static_cast<std::size_t>(settings.collapseRule))},
            {"collapsed", settings.collapsed.toValue()},
            {"expanded", settings.expanded.toValue()},
            {"unlimited", settings.unlimited.toValue()},
            {"pinned", settings.pinned.toValue()},
            {"hidden", settings.hidden.toValue()},
            {"order", settings.order.toValue()},
            {"filter", settings.filter}};
}

} // namespace

std::size_t NameList::findIndex(const TrackName& name) const {
    const auto entry = std::ranges::find_if(names_, [&](const std::string& text) { return name.matches(text); });
    return static_cast<std::size_t>(entry - names_.begin());
}

void NameList::prepend(std::span<const TrackName> names) {
    std::vector<std::string> fullNames(names.size());
    std::ranges::transform(names, fullNames.begin(), &TrackName::fullName);
    const std::set<std::string_view> addedNames(fullNames.begin(), fullNames.end());
    std::erase_if(names_, [&](const std::string& text) { return addedNames.contains(text); });
    names_.insert(names_.begin(), fullNames.begin(), fullNames.end());
}

void NameList::remove(const TrackName& name) {
    std::erase_if(names_, [&](const std::string& text) { return name.matches(text); });
}

TimelineSettings::TimelineSettings(const Settings& settings)
    : mode(parseChoice<TimelineMode>(modeNames, settings.text("mode"))),
      collapseRule(parseChoice<CollapseRule>(collapseRuleNames, settings.text("collapse"))),
      collapsed(settings.textList("collapsed")), expanded(settings.textList("expanded")),
      unlimited(settings.textList("unlimited")), pinned(settings.textList("pinned")),
      hidden(settings.textList("hidden")), order(settings.textList("order")), filter(settings.text("filter")),
      depthLimit(static_cast<std::uint32_t>(settings.integer("depth"))),
      maxOverlapRows(static_cast<std::uint32_t>(settings.integer("rows"))) {}

Value::Map TimelineSettings::listChanges(const TimelineSettings& previous) const {
    const Value::Map previousValues = listSettingValues(previous);
    Value::Map changes = listSettingValues(*this);
    std::erase_if(changes, [&](const auto& entry) { return entry.second == lookupValue(previousValues, entry.first); });
    return changes;
}

std::vector<Parameter> listTimelineParameters() {
    return {
        Parameter::choice("mode", {modeNames.begin(), modeNames.end()},
                          "rows have a fixed height and scroll; the overview fits all lanes, and is chosen for many "
                          "flat lanes"),
        Parameter::choice("collapse", {collapseRuleNames.begin(), collapseRuleNames.end()},
                          "which lanes are collapsed by default; auto collapses the less busy lanes of a large trace"),
        Parameter::textList("collapsed", "the lanes to collapse to a summary of their activity")
            .withSubject(Parameter::Subject::Lane),
        Parameter::textList("expanded", "the lanes to expand").withSubject(Parameter::Subject::Lane),
        Parameter::textList("pinned", "the lanes and counters that stay at the top")
            .withSubject(Parameter::Subject::Lane),
        Parameter::textList("hidden", "the lanes and counters to omit").withSubject(Parameter::Subject::Lane),
        Parameter::textList("order", "the lanes and counters that come first among their siblings, in this order")
            .withSubject(Parameter::Subject::Lane),
        Parameter::text("filter", "", "a case-insensitive regex; only the lanes and counters that match it are shown"),
        Parameter::integer("depth", 10, 1, 1'000'000,
                           "the number of full-height rows of a deep lane in a large trace; the rest are thin"),
        Parameter::textList("unlimited", "the lanes to which depth does not apply")
            .withSubject(Parameter::Subject::Lane),
        Parameter::integer(
            "rows", 48, 1, 1000,
            "the maximum number of rows for overlapping spans on a lane; beyond it a load chart is shown")};
}

} // namespace orrery::timeline
