#include "grouping.hpp"

#include <orrery/base/names.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/order/happened_before.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

Grouping computeGrouping(const Trace& trace, const Settings& settings, const Progress& progress) {
    const std::string& by = settings.text("by");
    const std::string& pattern = settings.text("pattern");
    if (!settings.text("key").empty() && by != "attribute") {
        throw Error("key is valid only with by: attribute");
    }
    if (by == "label") {
        return groupByLabel(trace, pattern, progress);
    }
    if (by == "occurrence") {
        return groupByOccurrence(trace, pattern, progress);
    }
    if (by == "subtree") {
        return groupBySubtree(trace, pattern, static_cast<std::uint32_t>(settings.integer("depth")), progress);
    }
    if (!pattern.empty()) {
        throw Error("pattern is valid only with by: label, occurrence or subtree");
    }
    if (by == "attribute") {
        return groupByAttribute(trace, settings.text("key"), progress);
    }
    return by == "lane" ? groupByLane(trace) : groupByCommunication(trace, progress);
}

/// Adds the groups of `grouping` that share no event with the existing groups of `trace`.
void addGroups(Trace& trace, const Grouping& grouping) {
    const EventIndex index(trace);
    Buffer<bool> shouldAdd(grouping.names.size(), false);
    trace.forEachEvent([&](EventId event) { shouldAdd[grouping.nameByVertex[index.getVertex(event)]] = true; });
    for (const Membership member : trace.members) {
        if (index.contains(member.event)) {
            shouldAdd[grouping.nameByVertex[index.getVertex(member.event)]] = false;
        }
    }
    Buffer<GroupId> groupByName(grouping.names.size(), noGroup);
    for (StringId name = 1; name < groupByName.size(); ++name) {
        if (shouldAdd[name]) {
            groupByName[name] = static_cast<GroupId>(trace.groups.size());
            trace.groups.push_back({std::string(grouping.names[name])});
        }
    }
    Buffer<Membership> members = trace.members.copy();
    for (Vertex vertex = 0; vertex < index.size(); ++vertex) {
        if (groupByName[grouping.nameByVertex[vertex]] != noGroup && !isImplied(trace, index.getEvent(vertex))) {
            members.push_back({index.getEvent(vertex), groupByName[grouping.nameByVertex[vertex]]});
        }
    }
    std::ranges::inplace_merge(members, members.begin() + trace.members.size());
    trace.members = std::move(members);
}

/// Subdivides each leaf group of `trace` by `grouping`.
void nestGroups(Trace& trace, const Grouping& grouping) {
    const EventIndex index(trace);
    Buffer<bool> isParent(trace.groups.size(), false);
    for (const Group& group : trace.groups) {
        if (group.parent != noGroup) {
            isParent[group.parent] = true;
        }
    }
    KeyMap children;
    Buffer<Membership> members = trace.members.copy();
    for (Membership& member : members) {
        const StringId name = index.contains(member.event) ? grouping.nameByVertex[index.getVertex(member.event)] : 0;
        if (name != 0 && !isParent[member.group]) {
            const auto nextGroup = static_cast<GroupId>(trace.groups.size());
            const GroupId child = children.insert(std::uint64_t{member.group} << 32U | name, nextGroup);
            if (child == nextGroup) {
                trace.groups.push_back({std::string(grouping.names[name]), member.group});
            }
            member.group = child;
        }
    }
    trace.members = sortMembers(std::move(members));
}

[[noreturn]] void throwEmptyGrouping(const Settings& settings) {
    const std::string& pattern = settings.text("pattern");
    if (!pattern.empty()) {
        throw Error("the pattern " + quoteText(pattern) + " matches no label; the table 'labels' lists them");
    }
    throw Error(settings.text("by") == "subtree"
                    ? "no event is in a subtree at depth " + std::to_string(settings.integer("depth"))
                    : "no event has a " + (settings.text("by") == "occurrence" ? "label" : settings.text("by")) +
                          " to group by");
}

class GroupTransform final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"group",
                "Groups events, for ordering by synchronize and perspective",
                {Parameter::choice("by", {"auto", "label", "attribute", "occurrence", "subtree", "lane"},
                                   "The grouping key; auto finds phases of communication"),
                 Parameter::text("pattern", "", "A regex that selects labels; its first capture names the group"),
                 Parameter::text("key", "", "The attribute whose value names the group")
                     .withSubject(Parameter::Subject::Attribute),
                 Parameter::integer("depth", 1, 0, maxRows, "The depth of the subtrees, if no pattern is set"),
                 Parameter::choice(
                     "existing", {"replace", "nest", "add"},
                     "If there are groups already: replace them, subdivide them, or add those that share no event")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Canvas,
                 .title = "Find phases of communication",
                 .followUpTransforms = {"synchronize"},
                 .requirement = MenuEntry::Requirement::Messages},
                {.target = MenuEntry::Target::Attribute,
                 .title = "Group events by this argument",
                 .parameter = "key",
                 .settings = {{"by", "attribute"}},
                 .followUpTransforms = {"synchronize"},
                 .requirement = MenuEntry::Requirement::Times,
                 .id = "attribute"}};
    }

    [[nodiscard]] std::vector<std::string> listDependentTransforms() const override {
        return {"perspective", "synchronize"};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        requireEvents(trace);
        const Grouping grouping = computeGrouping(trace, settings, progress);
        Trace result = trace;
        if (std::ranges::all_of(grouping.nameByVertex, [](StringId name) { return name == 0; })) {
            if (settings.text("by") != "auto") {
                throwEmptyGrouping(settings);
            }
            const Note note{Note::Level::Info, "There are no messages, and so no phases of communication."};
            result.notes.push_back(note);
        }
        if (settings.text("existing") == "replace") {
            result.groups.clear();
            result.members = {};
        }
        if (settings.text("existing") == "nest" && !trace.groups.empty()) {
            nestGroups(result, grouping);
        } else {
            addGroups(result, grouping);
        }
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::GroupTransform);
