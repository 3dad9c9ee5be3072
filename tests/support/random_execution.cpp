#include "support/random_execution.hpp"

#include "support/plugins.hpp"
#include "tables/cells.hpp"
#include "tables/table_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/trace_builder.hpp>

#include <algorithm>
#include <random>

namespace orrery::test {
namespace {

/// A sequential lane, or a node on a concurrent one.
struct Actor {
    LaneId lane = 0;
    NodeId node = noNode;
    NodeId parent = noNode;
    Time clock = 0;
    /// The direct predecessors of the actor's next event; the first is the actor's latest event.
    std::vector<std::size_t> causes{};
    std::uint32_t stage = 0;
    std::uint32_t substage = 0;
    bool hasEnded = false;
};

class Simulation {
public:
    Simulation(std::uint32_t seed, ExecutionOptions options)
        : random_(seed), options_(options), groupingMode_(randomBelow(3)) {
        const std::uint32_t laneCount = 2 + randomBelow(4);
        for (LaneId lane = 0; lane < laneCount; ++lane) {
            builder_.addLane("P" + std::to_string(lane), options.isConcurrent);
            if (options.isConcurrent) {
                spawnActor(noNode, lane);
            } else {
                actors_.push_back({.lane = lane, .clock = randomBelow(500)});
            }
        }
        for (const std::size_t eventCount = 10 + randomBelow(50); edges_.size() < eventCount;) {
            stepActor(randomBelow(actors_.size()), randomBelow(laneCount));
        }
    }

    Execution finish() && {
        execution_.trace = std::move(builder_).finish({});
        for (std::size_t eventIndex = 0; eventIndex < edges_.size(); ++eventIndex) {
            execution_.events.push_back(findEventById(execution_.trace, 'e' + std::to_string(eventIndex)));
        }
        execution_.happenedBefore = computeTransitiveClosure(edges_);
        return std::move(execution_);
    }

private:
    std::uint32_t randomBelow(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

    Time advanceClock(Actor& actor) { return options_.isConcurrent ? ++clock_ : actor.clock += randomBelow(4); }

    void spawnActor(NodeId parent, LaneId lane) {
        Actor child{.lane = lane, .node = builder_.addNode(parent, 0), .parent = parent};
        if (parent != noNode) {
            child.causes = {actors_[parent].causes.front()};
            child.stage = actors_[parent].stage;
        }
        builder_.setLane(child.node, lane);
        builder_.setStart(child.node, advanceClock(child));
        recordEvent(child, EventId::startOf(child.node));
        actors_.push_back(child);
    }

    void stepActor(std::uint32_t index, LaneId lane) {
        Actor& actor = actors_[index];
        if (options_.isConcurrent && (actor.hasEnded || randomBelow(12) == 0)) {
            spawnActor(index, lane);
        } else if (options_.isConcurrent && randomBelow(8) == 0) {
            builder_.setEnd(actor.node, advanceClock(actor));
            const std::size_t end = recordEvent(actor, EventId::endOf(actor.node));
            actor.hasEnded = true;
            if (actor.parent != noNode && !actors_[actor.parent].hasEnded) {
                actors_[actor.parent].causes.push_back(end);
            }
        } else if (!inFlight_.empty() && randomBelow(5) < 2) {
            const auto pendingSend = inFlight_.begin() + randomBelow(inFlight_.size());
            const EventId event = builder_.addInstant(EventKind::Receive, actor.lane, advanceClock(actor), actor.node);
            builder_.addMessage(pendingSend->second, event);
            actor.causes.push_back(pendingSend->first);
            execution_.messages.emplace_back(pendingSend->first, recordEvent(actor, event));
            inFlight_.erase(pendingSend);
        } else {
            const EventKind kind = randomBelow(5) < 2 ? EventKind::Send : EventKind::Mark;
            const EventId event = builder_.addInstant(kind, actor.lane, advanceClock(actor), actor.node);
            if (const std::size_t eventIndex = recordEvent(actor, event); kind == EventKind::Send) {
                inFlight_.emplace_back(eventIndex, event);
            }
        }
    }

    std::size_t recordEvent(Actor& actor, EventId event) {
        const std::size_t eventIndex = edges_.size();
        edges_.emplace_back();
        for (const std::size_t cause : std::exchange(actor.causes, {eventIndex})) {
            edges_[cause].set(eventIndex);
        }
        builder_.setEventId(event, builder_.intern('e' + std::to_string(eventIndex)));
        if (randomBelow(options_.hasNestedGroups ? 6 : 3) == 0) {
            ++actor.stage;
            actor.substage = 0;
        }
        actor.substage += randomBelow(3) == 0 ? 1 : 0;
        if (randomBelow(7) != 0) {
            addToGroup(event, eventIndex, chooseGroup(actor));
        }
        if (!execution_.members.empty() && randomBelow(25) == 0) {
            addToGroup(event, eventIndex, randomBelow(execution_.members.size()));
        }
        return eventIndex;
    }

    GroupId getOrAddGroup(const std::string& name, GroupId parent) {
        const GroupId group = builder_.groupNamed(name, parent);
        if (group == parents_.size()) {
            parents_.push_back(parent);
            execution_.members.emplace_back();
        }
        return group;
    }

    GroupId chooseGroup(const Actor& actor) {
        const std::string lane = 'P' + std::to_string(actor.lane);
        const std::string stage = 'G' + std::to_string(groupingMode_ == 2 ? randomBelow(6) : actor.stage);
        GroupId group = getOrAddGroup(groupingMode_ == 1 ? lane + stage : stage, noGroup);
        if (options_.hasNestedGroups && randomBelow(5) != 0 && parents_.size() < 30) {
            group = getOrAddGroup((randomBelow(2) == 0 ? lane : "") + 'g' + std::to_string(actor.substage), group);
            group = randomBelow(3) == 0 ? getOrAddGroup(lane, group) : group;
        }
        return group;
    }

    void addToGroup(EventId event, std::size_t eventIndex, GroupId group) {
        builder_.addToGroup(event, group);
        for (; group != noGroup; group = parents_[group]) {
            execution_.members[group].set(eventIndex);
        }
    }

    std::mt19937 random_;
    ExecutionOptions options_;
    std::uint32_t groupingMode_;
    TraceBuilder builder_;
    std::vector<Actor> actors_;
    std::vector<std::pair<std::size_t, EventId>> inFlight_;
    std::vector<GroupId> parents_;
    Time clock_ = 0;
    AdjacencyMatrix edges_;
    Execution execution_;
};

} // namespace

AdjacencyMatrix computeTransitiveClosure(AdjacencyMatrix matrix) {
    for (std::size_t middle = 0; middle < matrix.size(); ++middle) {
        for (IndexSet& reachable : matrix) {
            reachable |= reachable.test(middle) ? matrix[middle] : IndexSet();
        }
    }
    return matrix;
}

AdjacencyMatrix Execution::computePartialPrecedence(const std::vector<GroupId>& parents,
                                                    IndexSet includedEvents) const {
    const auto isSibling = [&](GroupId group) { return std::ranges::count(parents, trace.groups[group].parent) > 0; };
    AdjacencyMatrix direct(members.size());
    for (GroupId a = 0; a < members.size(); ++a) {
        IndexSet reachable = members[a] & includedEvents;
        for (std::size_t event = 0; event < events.size(); ++event) {
            reachable |= members[a].test(event) && includedEvents.test(event) ? happenedBefore[event] : IndexSet();
        }
        for (GroupId b = 0; b < members.size(); ++b) {
            direct[a].set(b, isSibling(a) && isSibling(b) && (reachable & members[b] & includedEvents).any());
        }
    }
    return computeTransitiveClosure(direct);
}

AdjacencyMatrix Execution::computeSeparatedPairs(const AdjacencyMatrix& partialPrecedence) const {
    AdjacencyMatrix separated(events.size());
    for (GroupId a = 0; a < members.size(); ++a) {
        IndexSet laterEvents;
        for (GroupId b = 0; b < members.size(); ++b) {
            laterEvents |= partialPrecedence[a].test(b) && !partialPrecedence[b].test(a) ? members[b] : IndexSet();
        }
        for (std::size_t event = 0; event < events.size(); ++event) {
            separated[event] |= members[a].test(event) ? laterEvents : IndexSet();
        }
    }
    return separated;
}

Execution generateRandomExecution(std::uint32_t seed, ExecutionOptions options) {
    return Simulation(seed, options).finish();
}

std::vector<EventId> locateEvents(const Execution& execution, const Trace& trace) {
    std::vector<EventId> events(execution.events.size(), noEvent);
    trace.forEachEvent([&](EventId event) {
        if (!trace.hasFlag(event, EventFlag::junction)) {
            events.at(std::stoul(trace.formatEventId(event).substr(1))) = event;
        }
    });
    return events;
}

std::string findOrderViolation(const Execution& execution, const Trace& trace, const AdjacencyMatrix& matrix) {
    const std::vector<EventId> events = locateEvents(execution, trace);
    const auto isVisible = [&](EventId event) { return event != noEvent && !trace.hasFlag(event, EventFlag::hidden); };
    for (std::size_t a = 0; a < matrix.size(); ++a) {
        for (std::size_t b = 0; b < matrix.size(); ++b) {
            if (matrix[a].test(b) && isVisible(events[a]) && isVisible(events[b]) &&
                trace.at[events[a]] >= trace.at[events[b]]) {
                return 'e' + std::to_string(a) + " is not before e" + std::to_string(b);
            }
        }
    }
    return "";
}

std::vector<std::string> formatTableRows(const Trace& trace, const std::string& table,
                                         const std::vector<std::string>& columns, const Value::Map& settings,
                                         const Scope& scope) {
    const Table result = TableRegistry(getRegistry(), trace, {{table, settings}}).getEntry(table).make(scope, {});
    std::vector<std::string> rows(result.rows);
    for (const std::string& name : columns) {
        const auto column = static_cast<std::size_t>(std::ranges::find(result.columns, name, &TableColumn::name) -
                                                     result.columns.begin());
        const TableColumn::Role role = result.columns.at(column).role;
        for (std::size_t row = 0; row < result.rows; ++row) {
            Value cell = convertCellForExport(trace, result.columns[column], result.cell(row, column));
            if (cell.isNull()) {
                cell = "-";
            } else if (role == TableColumn::Role::Node) {
                cell = trace.getLabel(static_cast<NodeId>(cell.integer()));
            }
            rows[row] += (name == columns.front() ? "" : " ") + cell.display();
        }
    }
    return rows;
}

EventId findEventById(const Trace& trace, const std::string& id) {
    EventId found = noEvent;
    trace.forEachEvent([&](EventId event) { found = trace.formatEventId(event) == id ? event : found; });
    if (found == noEvent) {
        throw Error("no event has the id " + id);
    }
    return found;
}

std::string joinNotes(const Trace& trace) {
    std::string text;
    for (const Note& note : trace.notes) {
        text += note.text + '\n';
    }
    return text;
}

const Value& getTransformDetail(const Trace& trace, const std::string& transform, const std::string& key) {
    return lookupValue(lookupValue(trace.details, transform).map(), key);
}

} // namespace orrery::test
