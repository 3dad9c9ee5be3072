#include "event_selection.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/hidden_events.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/order/group_order.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

namespace orrery {
namespace {

/// Returns, by vertex, whether the event is selected, shares a message with a selected event, or is in a top-level
/// group with one.
Buffer<bool> findRetainedEvents(const Trace& trace, const HappenedBefore& graph, const Buffer<bool>& isSelected) {
    Buffer<bool> isRetained(std::span<const bool>(isSelected.data(), isSelected.size()));
    graph.forEachMessage(trace, [&](Vertex from, Vertex to) {
        if (isSelected[from] || isSelected[to]) {
            isRetained[from] = isRetained[to] = true;
        }
    });
    Buffer<GroupId> rootGroups;
    for (const Group& group : trace.groups) {
        rootGroups.push_back(group.parent == noGroup ? static_cast<GroupId>(rootGroups.size())
                                                     : rootGroups[group.parent]);
    }
    Buffer<bool> isGroupRetained(trace.groups.size(), false);
    for (const auto [event, group] : trace.members) {
        if (graph.contains(event) && isSelected[graph.getVertex(event)]) {
            isGroupRetained[rootGroups[group]] = true;
        }
    }
    for (const auto [event, group] : trace.members) {
        if (graph.contains(event) && isGroupRetained[rootGroups[group]]) {
            isRetained[graph.getVertex(event)] = true;
        }
    }
    return isRetained;
}

struct SelectionCounts {
    std::uint64_t selectedCount = 0;
    std::uint64_t deletedCount = 0;
};

/// Flags the unselected events as outside the perspective, and hides those that are not retained.
SelectionCounts applySelection(const Trace& trace, HappenedBefore& graph, const Buffer<bool>& isSelected) {
    const Buffer<bool> isRetained = findRetainedEvents(trace, graph, isSelected);
    SelectionCounts counts;
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
        if (graph.isVisible(vertex)) {
            graph.setFlags(vertex, (isSelected[vertex] ? 0 : EventFlag::outsidePerspective) |
                                       (isRetained[vertex] ? 0 : EventFlag::hidden));
            counts.selectedCount += isSelected[vertex] ? 1 : 0;
            counts.deletedCount += isRetained[vertex] ? 0 : 1;
        }
    }
    return counts;
}

/// Returns the unselected events that violate the group order. With `canMove`, returns only those in groups of
/// conflicting steps.
Buffer<Vertex> findEventsToDrop(const GroupOrder& groups, bool canMove, const Progress& progress) {
    StepValidation fit = groups.validateSteps();
    if (fit.violationCount == 0 || (canMove && fit.conflictingEvents.empty())) {
        return {};
    }
    if (!groups.isTotalOrder()) {
        const Components cycles = findStronglyConnectedComponents(groups.buildSeparationGraph(), progress);
        if (cycles.isAcyclic()) {
            return {};
        }
        if (!canMove) {
            fit = groups.validateSteps(&cycles);
        }
    }
    if (canMove) {
        return std::move(fit.conflictingEvents);
    }
    Buffer<Vertex> violatingEvents;
    for (Vertex vertex = 0; vertex < fit.violationLevels.size(); ++vertex) {
        if (fit.violationLevels[vertex] != StepValidation::noViolation) {
            violatingEvents.push_back(vertex);
        }
    }
    return violatingEvents;
}

void deleteGroupsWithoutStep(Trace& trace, const GroupOrder& order) {
    Buffer<bool> lacksStep(trace.groups.size());
    for (GroupId group = 0; group < lacksStep.size(); ++group) {
        lacksStep[group] = order[group].step == noStep;
    }
    eraseGroups(trace, lacksStep);
}

class Perspective final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        Parameter kinds = Parameter::textList("kinds", "Select the events of these kinds, such as send");
        kinds.choices = listEventKindNames();
        return {
            "perspective",
            "Orders groups by the selected events only; follow it with synchronize",
            {Parameter::textList("lanes", "Select the events on these lanes").withSubject(Parameter::Subject::Lane),
             kinds,
             Parameter::textList("labels", "Select the events with these labels")
                 .withSubject(Parameter::Subject::Label),
             Parameter::textList("groups", "Select the members of these groups").withSubject(Parameter::Subject::Group),
             Parameter::textList("events", "Select the events with these ids"),
             Parameter::choice("conflicts", {"drop", "move"},
                               "How to handle an unselected event that contradicts the order")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Lane,
                 .title = "Use as perspective",
                 .parameter = "lanes",
                 .followUpTransforms = {"synchronize"},
                 .requirement = MenuEntry::Requirement::Messages}};
    }

    [[nodiscard]] std::vector<std::string> listDependentTransforms() const override { return {"synchronize"}; }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        requireEvents(trace);
        HappenedBefore graph(trace, progress);
        const SelectionCounts counts = applySelection(trace, graph, selectEvents(trace, graph, settings));
        const GroupOrder groups(trace, graph, progress);
        const Buffer<Vertex> dropped = findEventsToDrop(groups, settings.text("conflicts") == "move", progress);
        for (const Vertex vertex : dropped) {
            graph.setFlags(vertex, EventFlag::outsidePerspective | EventFlag::hidden | EventFlag::dropped);
        }

        Trace result = trace;
        graph.storeFlags(result);
        deleteGroupsWithoutStep(result, groups);
        const std::size_t deletedGroupCount = trace.groups.size() - result.groups.size();
        assignValue(result.details, "perspective",
                    Value::Map{{"named", counts.selectedCount},
                               {"deleted", counts.deletedCount},
                               {"deleted_groups", deletedGroupCount},
                               {"dropped", dropped.size()}});
        result.notes.push_back({Note::Level::Info, "The perspective selects " +
                                                       formatCount(counts.selectedCount, "event") + " and omits " +
                                                       formatCount(deletedGroupCount, "group") + " and " +
                                                       formatCount(counts.deletedCount, "event") + '.'});
        if (!dropped.empty()) {
            result.notes.push_back({Note::Level::Warning, "Dropped " + formatCount(dropped.size(), "event") +
                                                              " that contradicted the perspective's order."});
        }
        return removeHiddenNodes(result, progress);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Perspective);
