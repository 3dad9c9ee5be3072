#include "causal_bridges.hpp"
#include "table_remapping.hpp"

#include <orrery/build/hidden_events.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/sample_remapping.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>

namespace orrery {
namespace {

using EventPredicate = std::function<bool(EventId)>;

/// Maps the events of a trace to those of one with fewer instants. Copies share their storage.
struct InstantMapping {
    /// Indexed by old row, then by junction; noEvent for a removed instant.
    Column<EventId> newInstants;
    /// Indexed by new row, without the junctions.
    Column<std::uint32_t> oldRows;

    [[nodiscard]] EventId getNewEvent(EventId event) const {
        return event.isInstant() ? newInstants.valueOr(event.row(), noEvent) : event;
    }
    [[nodiscard]] EventId getOldEvent(EventId event) const {
        if (!event.isInstant()) {
            return event;
        }
        return event.row() < oldRows.size() ? EventId::instant(oldRows[event.row()]) : noEvent;
    }
};

InstantMapping mapInstants(const Trace& trace, const EventPredicate& isRemoved, std::size_t junctionCount) {
    Buffer<EventId> newInstants;
    Buffer<std::uint32_t> oldRows;
    std::uint32_t nextRow = 0;
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        const bool isKept = !isRemoved(EventId::instant(row));
        newInstants.push_back(isKept ? EventId::instant(nextRow++) : noEvent);
        if (isKept) {
            oldRows.push_back(row);
        }
    }
    for (std::size_t junction = 0; junction < junctionCount; ++junction) {
        newInstants.push_back(EventId::instant(nextRow++));
    }
    return {std::move(newInstants), std::move(oldRows)};
}

/// Returns `table` without the rows that refer to a removed instant.
ExtraTable remapEventCells(ExtraTable table, const InstantMapping& mapping) {
    table.make = [make = std::move(table.make), mapping](const Progress& progress) {
        Table result = make(progress);
        const std::vector<std::size_t> keyColumns = findColumnsWithRole(result, TableColumn::Role::Event);
        return remapCells(std::move(result), keyColumns, [mapping](TableColumn::Role role, std::uint32_t id) {
            return role == TableColumn::Role::Event ? mapping.getNewEvent(EventId::fromBits(id)).bits() : id;
        });
    };
    return table;
}

/// Removes instants, and the messages of removed starts and ends, and appends the junctions that replace them.
class EventRemover {
public:
    EventRemover(const Trace& trace, EventPredicate isRemoved, const Progress& progress)
        : source_(trace), isRemoved_(std::move(isRemoved)), bridges_(buildCausalBridges(trace, isRemoved_, progress)),
          mapping_(mapInstants(trace, isRemoved_, bridges_.timeSources.size())) {}

    [[nodiscard]] Trace remove() const {
        Trace result = source_;
        forEachColumn<RowDomain::Instants>([&](const auto& column) {
            if (auto& values = column.getStorage(result); !values.empty() || !column.isOptional) {
                values = selectInstants(values, column.absentValue);
            }
        });
        forEachColumn<RowDomain::Events>([&](const auto& column) {
            if (auto& values = column.getStorage(result).instants; !values.empty() && column.isOptional) {
                values = selectInstants(values, column.absentValue);
            }
        });
        result.time.instants = selectTimes(source_.time);
        result.at.instants = selectTimes(source_.at);
        flagJunctions(result);
        result.messages = selectMessages();
        result.members = selectRows(source_.members, &Membership::event);
        result.attributes = selectRows(source_.attributes, &Attribute::owner);
        preserveIds(result);
        for (ExtraColumn& column : result.columns) {
            if (column.subject == ExtraColumn::Subject::Events) {
                column.value = [getValue = std::move(column.value), mapping = mapping_](std::uint32_t bits) {
                    const EventId oldEvent = mapping.getOldEvent(EventId::fromBits(bits));
                    return oldEvent == noEvent ? Value() : getValue(oldEvent.bits());
                };
            }
        }
        for (ExtraTable& table : result.tables) {
            table = remapEventCells(std::move(table), mapping_);
        }
        return result;
    }

private:
    /// Returns the elements of the remaining instants, followed by `absentValue` for each junction.
    template <typename T> [[nodiscard]] Buffer<T> selectInstants(const Column<T>& column, T absentValue) const {
        Buffer<T> values;
        for (const std::uint32_t row : mapping_.oldRows) {
            values.push_back(column.valueOr(row, absentValue));
        }
        values.resize(values.size() + bridges_.timeSources.size(), absentValue);
        return values;
    }

    void flagJunctions(Trace& result) const {
        Buffer<std::uint8_t> flags = result.eventFlags.instants.copy();
        flags.resize(mapping_.oldRows.size());
        flags.resize(result.instants.size(), EventFlag::hidden | EventFlag::junction);
        result.eventFlags.instants = std::move(flags);
    }

    [[nodiscard]] Buffer<Time> selectTimes(const PerEvent<Time>& times) const {
        Buffer<Time> values = selectInstants(times.instants, Time{0});
        std::ranges::transform(bridges_.timeSources, values.begin() + mapping_.oldRows.size(),
                               [&](EventId event) { return times[event]; });
        return values;
    }

    [[nodiscard]] Buffer<Message> selectMessages() const {
        Buffer<Message> messages;
        for (const auto [from, to] : source_.messages) {
            if (!isRemoved_(from) && !isRemoved_(to)) {
                messages.push_back({mapping_.getNewEvent(from), mapping_.getNewEvent(to)});
            }
        }
        for (const auto [from, to] : bridges_.edges) {
            messages.push_back({mapping_.getNewEvent(from), mapping_.getNewEvent(to)});
        }
        return messages;
    }

    template <typename Row> [[nodiscard]] Buffer<Row> selectRows(const Column<Row>& rows, EventId Row::* event) const {
        Buffer<Row> selected;
        for (Row row : rows) {
            if (!isRemoved_(row.*event)) {
                row.*event = mapping_.getNewEvent(row.*event);
                selected.push_back(row);
            }
        }
        return selected;
    }

    /// A default id is derived from the row, so an instant whose row changes gets its old id stored explicitly.
    void preserveIds(Trace& result) const {
        Buffer<StringId> ids = result.eventIds.instants.copy();
        ids.resize(result.instants.size());
        StringPool strings(source_.strings);
        for (std::uint32_t row = 0; row < mapping_.oldRows.size(); ++row) {
            if (ids[row] == 0 && mapping_.oldRows[row] != row) {
                ids[row] = strings.intern(source_.formatEventId(EventId::instant(mapping_.oldRows[row])));
            }
        }
        result.eventIds.instants = std::move(ids);
        result.strings = std::move(strings).finish();
    }

    const Trace& source_;
    EventPredicate isRemoved_;
    CausalBridges bridges_;
    InstantMapping mapping_;
};

/// Returns, for each node, whether its subtree has hidden starts or ends and no event that is drawn.
Buffer<bool> findHiddenSubtrees(const Trace& trace) {
    Buffer<bool> hasHiddenEvent(trace.tree.size(), false);
    Buffer<bool> hasDrawnEvent(trace.tree.size(), false);
    trace.forEachEvent([&](EventId event) {
        if (const NodeId node = trace.getEventNode(event); node != noNode) {
            // The timeline marks a dropped event.
            const bool isDrawn = !trace.hasFlag(event, EventFlag::hidden) || trace.hasFlag(event, EventFlag::dropped);
            hasDrawnEvent[node] = hasDrawnEvent[node] || isDrawn;
            hasHiddenEvent[node] = hasHiddenEvent[node] || (!isDrawn && !event.isInstant());
        }
    });
    for (NodeId node = trace.tree.size(); node-- > 1;) {
        const NodeId parent = trace.tree.parent(node);
        hasDrawnEvent[parent] = hasDrawnEvent[parent] || hasDrawnEvent[node];
        hasHiddenEvent[parent] = hasHiddenEvent[parent] || hasHiddenEvent[node];
    }
    Buffer<bool> isHidden(trace.tree.size(), false);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        isHidden[node] = isHidden[trace.tree.parent(node)] || (hasHiddenEvent[node] && !hasDrawnEvent[node]);
    }
    return isHidden;
}

bool hasHiddenFlag(const Column<std::uint8_t>& eventFlags) {
    return std::ranges::any_of(eventFlags, [](std::uint8_t flags) { return (flags & EventFlag::hidden) != 0; });
}

template <typename Row> Buffer<Row> selectShownRows(const Trace& trace, const Column<Row>& rows, EventId Row::* event) {
    Buffer<Row> selected;
    std::ranges::copy_if(rows, std::back_inserter(selected),
                         [&](const Row& row) { return !trace.hasFlag(row.*event, EventFlag::hidden); });
    return selected;
}

template <typename T> PerEvent<T> clearHiddenValues(const Trace& trace, const PerEvent<T>& values, T absentValue) {
    PerEventBuffer<T> result = values.copy();
    trace.forEachEvent([&](EventId event) {
        if (trace.hasFlag(event, EventFlag::hidden) && event.row() < values.getColumn(event.source()).size()) {
            result[event] = absentValue;
        }
    });
    return std::move(result).finish();
}

void clearHiddenStartsAndEnds(Trace& trace) {
    eraseEmptyGroups(trace);
    trace.members = selectShownRows(trace, trace.members, &Membership::event);
    trace.attributes = selectShownRows(trace, trace.attributes, &Attribute::owner);
    forEachColumn<RowDomain::Events>([&](const auto& column) {
        if (column.isOptional && column.isExported) {
            column.getStorage(trace) = clearHiddenValues(trace, column.getStorage(trace), column.absentValue);
        }
    });
    for (ExtraColumn& column : trace.columns) {
        if (column.subject == ExtraColumn::Subject::Events) {
            column.value = [getValue = std::move(column.value), flags = trace.eventFlags](std::uint32_t bits) {
                return (flags.valueOr(EventId::fromBits(bits), 0) & EventFlag::hidden) != 0 ? Value() : getValue(bits);
            };
        }
    }
}

} // namespace

Trace removeHiddenNodes(const Trace& trace, const Progress& progress) {
    if (!hasHiddenFlag(trace.eventFlags.starts) && !hasHiddenFlag(trace.eventFlags.ends)) {
        return trace;
    }
    const Buffer<bool> isHidden = findHiddenSubtrees(trace);
    if (std::ranges::find(isHidden, true) == isHidden.end()) {
        return trace;
    }
    const auto isInHiddenNode = [&](EventId event) {
        const NodeId node = trace.getEventNode(event);
        return node != noNode && isHidden[node];
    };
    const Trace bridged = EventRemover(trace, isInHiddenNode, progress).remove();
    Reshaper reshaper(bridged);
    reshaper.keepNode(0, noNode);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        const NodeId parent = reshaper.getRepresentative(trace.tree.parent(node));
        if (isHidden[node]) {
            reshaper.removeNode(node, parent);
        } else {
            reshaper.keepNode(node, parent);
        }
    }
    return reshaper.finish(TotalsMode::Preserve, progress);
}

Trace removeHiddenEvents(const Trace& trace, const Progress& progress) {
    Trace result = removeHiddenNodes(trace, progress);
    const Buffer<bool> isLaneEmptied = findEmptiedLanes(result);
    if (hasHiddenFlag(result.eventFlags.instants)) {
        eraseEmptyGroups(result);
        const auto isHiddenInstant = [&](EventId event) {
            return event.isInstant() && result.hasFlag(event, EventFlag::hidden);
        };
        result = EventRemover(result, isHiddenInstant, progress).remove();
    }
    if (hasHiddenFlag(result.eventFlags.starts) || hasHiddenFlag(result.eventFlags.ends)) {
        clearHiddenStartsAndEnds(result);
    }
    eraseLanes(result, isLaneEmptied);
    removeHiddenSamples(result);
    return result;
}

} // namespace orrery
