#include "event_selection.hpp"

#include <orrery/base/names.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/order/relation.hpp>

#include <algorithm>
#include <unordered_map>

namespace orrery {
namespace {

using NameList = std::vector<std::string>;

/// Matches the names given for one filter, and records which of them occur in the trace.
class NameMatcher {
public:
    explicit NameMatcher(const NameList& names) : names_(names) {
        for (const std::string& name : names) {
            isMatched_[name] = false;
        }
    }

    bool matchName(std::string_view name) {
        const auto entry = isMatched_.find(name);
        if (entry != isMatched_.end()) {
            entry->second = true;
        }
        return entry != isMatched_.end();
    }

    /// Returns null if all names were matched.
    [[nodiscard]] const std::string* findUnmatchedName() const {
        const auto name =
            std::ranges::find_if(names_, [&](const std::string& candidate) { return !isMatched_.at(candidate); });
        return name == names_.end() ? nullptr : &*name;
    }

private:
    const NameList& names_;
    std::unordered_map<std::string_view, bool> isMatched_;
};

/// Returns, for each of `knownNames`, whether it is in `names`. Throws Error for an unknown name.
Buffer<bool> matchKnownNames(std::string_view noun, const NameList& names, const NameList& knownNames) {
    NameMatcher matcher(names);
    Buffer<bool> isRequested;
    for (const std::string& name : knownNames) {
        isRequested.push_back(matcher.matchName(name));
    }
    if (const std::string* name = matcher.findUnmatchedName()) {
        throw Error(formatUnknownName(noun, *name, knownNames));
    }
    return isRequested;
}

class EventSelector {
public:
    EventSelector(const Trace& trace, const HappenedBefore& graph)
        : trace_(trace), graph_(graph), isSelected_(Buffer<bool>::uninitialized(graph.size())) {
        for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
            isSelected_[vertex] = graph.isVisible(vertex);
        }
    }

    void filterByLanes(const NameList& names) {
        NameMatcher matcher(names);
        const std::vector<bool> isLaneSelected =
            selectLanes(trace_, [&](std::string_view name) { return matcher.matchName(name); });
        if (const std::string* name = matcher.findUnmatchedName()) {
            throw Error(formatUnknownName("lane", *name, collectNames(trace_.lanes)));
        }
        retainIf([&](EventId event) {
            return trace_.getEventLane(event) != noLane && isLaneSelected[trace_.getEventLane(event)];
        });
    }

    void filterByKinds(const NameList& names) {
        const Buffer<bool> isKindSelected = matchKnownNames("kind", names, listEventKindNames());
        retainIf([&](EventId event) { return isKindSelected[static_cast<std::size_t>(trace_.getEventKind(event))]; });
    }

    void filterByLabels(const NameList& names) {
        NameMatcher matcher(names);
        retainIf([&](EventId event) { return matcher.matchName(trace_.getEventLabel(event)); });
        if (const std::string* name = matcher.findUnmatchedName()) {
            throw Error("no event has the label " + quoteText(*name) + "; the table 'events' lists the labels");
        }
    }

    void filterByGroups(const NameList& names) {
        NameMatcher matcher(names);
        NameList paths;
        Buffer<bool> isGroupSelected;
        for (const Group& group : trace_.groups) {
            const bool matchesPath = matcher.matchName(
                paths.emplace_back(formatGroupPath(trace_, static_cast<GroupId>(isGroupSelected.size()))));
            isGroupSelected.push_back(matcher.matchName(group.name) || matchesPath ||
                                      (group.parent != noGroup && isGroupSelected[group.parent]));
        }
        if (const std::string* name = matcher.findUnmatchedName()) {
            throw Error(formatUnknownName("group", *name, paths));
        }
        Buffer<bool> isMember(graph_.size(), false);
        for (const Membership member : trace_.members) {
            if (isGroupSelected[member.group] && graph_.contains(member.event)) {
                isMember[graph_.getVertex(member.event)] = true;
            }
        }
        retainIf([&](EventId event) { return isMember[graph_.getVertex(event)]; });
    }

    void filterByIds(const NameList& names) {
        NameMatcher matcher(names);
        retainIf([&](EventId event) { return matcher.matchName(trace_.formatEventId(event)); });
        if (const std::string* name = matcher.findUnmatchedName()) {
            throw Error("no event has the id " + quoteText(*name) + "; the table 'events' lists the ids");
        }
    }

    [[nodiscard]] bool isSelectionEmpty() const { return std::ranges::find(isSelected_, true) == isSelected_.end(); }
    Buffer<bool> finish() && { return std::move(isSelected_); }

private:
    template <typename Predicate> void retainIf(Predicate predicate) {
        for (Vertex vertex = 0; vertex < graph_.size(); ++vertex) {
            isSelected_[vertex] = predicate(graph_.getEvent(vertex)) && isSelected_[vertex];
        }
    }

    const Trace& trace_;
    const HappenedBefore& graph_;
    Buffer<bool> isSelected_;
};

} // namespace

std::vector<std::string> listEventKindNames() {
    NameList names;
    for (std::size_t kind = 0; kind <= static_cast<std::size_t>(EventKind::Receive); ++kind) {
        names.emplace_back(getEventKindName(static_cast<EventKind>(kind)));
    }
    return names;
}

Buffer<bool> selectEvents(const Trace& trace, const HappenedBefore& graph, const Settings& settings) {
    EventSelector selector(trace, graph);
    std::string appliedFilters;
    for (const auto& [key, filter] :
         {std::pair("lanes", &EventSelector::filterByLanes), std::pair("kinds", &EventSelector::filterByKinds),
          std::pair("labels", &EventSelector::filterByLabels), std::pair("groups", &EventSelector::filterByGroups),
          std::pair("events", &EventSelector::filterByIds)}) {
        if (const NameList names = settings.textList(key); !names.empty()) {
            (selector.*filter)(names);
            appliedFilters += (appliedFilters.empty() ? "" : " and ") + quoteText(key);
        }
    }
    if (appliedFilters.empty()) {
        throw Error("no filter is set; set at least one of lanes, kinds, labels, groups and events");
    }
    if (selector.isSelectionEmpty()) {
        throw Error("no visible event matches " + appliedFilters + "; add a name to a list, or remove a filter");
    }
    return std::move(selector).finish();
}

} // namespace orrery
