#include "event_remapper.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// The start or end of a removed node is replaced by a proxy instant if a message refers to it.
class EventRemapper {
public:
    EventRemapper(const Trace& oldTrace, const NodeMapping& mapping, Trace& newTrace)
        : oldTrace_(oldTrace), mapping_(mapping), newTrace_(newTrace), oldInstantCount_(oldTrace.instants.size()) {}

    void remap() {
        remapMessages();
        parallelInvoke({[&] { remapInstants(); }, [&] { newTrace_.time = remapTimes(oldTrace_.time); }});
        const bool usesRecordedTimes = oldTrace_.at.starts.data() == oldTrace_.time.starts.data() &&
                                       oldTrace_.at.ends.data() == oldTrace_.time.ends.data() &&
                                       oldTrace_.at.instants.data() == oldTrace_.time.instants.data();
        newTrace_.at = usesRecordedTimes ? newTrace_.time : remapTimes(oldTrace_.at);
        forEachColumn<RowDomain::Events>([&](const auto& column) {
            if (column.isOptional) {
                column.getStorage(newTrace_) = remapValues(column.getStorage(oldTrace_), column.absentValue).finish();
            }
        });
        hideOrphans();
        remapNodeReferences();
        newTrace_.members = remapRows(oldTrace_.members, &Membership::event);
        newTrace_.attributes = remapRows(oldTrace_.attributes, &Attribute::owner);
        remapColumns();
    }

private:
    [[nodiscard]] bool isOrphan(EventId event) const {
        const NodeId node = oldTrace_.getEventNode(event);
        return node == noNode ? mapping_.representatives[0] == noNode : mapping_.findKeptNode(node) == noNode;
    }

    [[nodiscard]] NodeId getRepresentative(EventId event) const {
        const NodeId node = oldTrace_.getEventNode(event);
        return node == noNode ? noNode : mapping_.representatives[node];
    }

    [[nodiscard]] EventId getOldEvent(std::uint32_t row) const {
        return row < oldInstantCount_ ? EventId::instant(row) : proxiedEvents_[row - oldInstantCount_];
    }

    /// Returns noEvent if `oldEvent` was removed and has no proxy.
    [[nodiscard]] EventId findNewEvent(EventId oldEvent) {
        if (oldEvent.isInstant()) {
            return oldEvent;
        }
        if (const NodeId node = mapping_.findKeptNode(oldEvent.row()); node != noNode) {
            return {oldEvent.source(), node};
        }
        const Buffer<EventId>& proxies = proxyInstants_.getColumn(oldEvent.source());
        return oldEvent.row() < proxies.size() ? proxies[oldEvent.row()] : noEvent;
    }

    /// Returns the new endpoint of a message, adding a proxy if needed. `role` is Mark for an invisible message.
    EventId remapEndpoint(EventId oldEvent, EventKind role) {
        EventId endpoint = findNewEvent(oldEvent);
        if (endpoint == noEvent) {
            if (roles_.size() + 1 >= maxRows) {
                throw Error("the result would have more events than the limit of " + std::to_string(maxRows - 1));
            }
            endpoint = EventId::instant(static_cast<std::uint32_t>(roles_.size()));
            proxyInstants_.put(oldEvent, endpoint, noEvent);
            proxiedEvents_.push_back(oldEvent);
            roles_.push_back(EventKind::Mark);
        }
        if (endpoint.isInstant() && role != EventKind::Mark) {
            roles_[endpoint.row()] = role;
        }
        return endpoint;
    }

    enum class Disposition : std::uint8_t { Removed, Invisible, Visible };

    [[nodiscard]] Disposition classifyMessage(Message message) const {
        bool hasOrphan = false;
        bool isVisible = getRepresentative(message.from) != getRepresentative(message.to);
        for (const EventId event : {message.from, message.to}) {
            const bool isEventOrphan = isOrphan(event);
            hasOrphan = hasOrphan || isEventOrphan;
            isVisible = isVisible && !oldTrace_.hasFlag(event, EventFlag::hidden) &&
                        (!isEventOrphan || getRepresentative(event) != noNode);
        }
        if (hasOrphan && (oldTrace_.time.valueOr(message.from, never) == never ||
                          oldTrace_.time.valueOr(message.to, never) == never)) {
            return Disposition::Removed;
        }
        return isVisible ? Disposition::Visible : Disposition::Invisible;
    }

    void remapMessages() {
        const Column<Message>& oldMessages = oldTrace_.messages;
        auto dispositions = Buffer<Disposition>::uninitialized(oldMessages.size());
        parallelFor(oldMessages.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
            for (std::size_t row = first; row < last; ++row) {
                dispositions[row] = classifyMessage(oldMessages[row]);
            }
        });
        roles_.resize(oldInstantCount_, EventKind::Mark);
        Buffer<Message> messages;
        for (std::size_t row = 0; row < oldMessages.size(); ++row) {
            if (dispositions[row] != Disposition::Removed) {
                const bool isVisible = dispositions[row] == Disposition::Visible;
                messages.push_back(
                    {remapEndpoint(oldMessages[row].from, isVisible ? EventKind::Send : EventKind::Mark),
                     remapEndpoint(oldMessages[row].to, isVisible ? EventKind::Receive : EventKind::Mark)});
            }
        }
        newTrace_.messages = std::move(messages);
    }

    void remapInstants() {
        auto kinds = Buffer<EventKind>::uninitialized(roles_.size());
        auto nodes = Buffer<NodeId>::uninitialized(roles_.size());
        parallelFor(roles_.size(), 1U << 16U, [&](std::size_t first, std::size_t last) {
            for (auto row = static_cast<std::uint32_t>(first); row < last; ++row) {
                const EventId oldEvent = getOldEvent(row);
                const EventKind kind = oldTrace_.getEventKind(oldEvent);
                // An orphan must not start, end, suspend or resume its representative.
                const bool keepsKind = !isOrphan(oldEvent) || kind == EventKind::Send || kind == EventKind::Receive;
                kinds[row] = keepsKind ? kind : roles_[row];
                nodes[row] = isHiddenOrphan(row) ? noNode : getRepresentative(oldEvent);
            }
        });
        newTrace_.instants.kind = std::move(kinds);
        newTrace_.instants.node = std::move(nodes);
        if (!proxiedEvents_.empty()) {
            Buffer<LaneId> lanes = oldTrace_.instants.lane.copy();
            Buffer<StringId> labels = oldTrace_.instants.label.copy();
            labels.resize(oldInstantCount_);
            for (const EventId oldEvent : proxiedEvents_) {
                lanes.push_back(oldTrace_.getEventLane(oldEvent));
                labels.push_back(oldTrace_.nodes.label[oldEvent.row()]);
            }
            newTrace_.instants.lane = std::move(lanes);
            newTrace_.instants.label = std::move(labels);
        }
        forEachColumn<RowDomain::Instants>([&](const auto& column) {
            if (auto& values = column.getStorage(newTrace_); !values.empty() && values.size() < roles_.size()) {
                auto extended = values.copy();
                extended.resize(roles_.size(), column.absentValue);
                values = std::move(extended);
            }
        });
    }

    void remapNodeReferences() {
        for (Column<NodeId>* nodes : listIdColumns(newTrace_, ReferenceKind::Node)) {
            if (nodes != &newTrace_.instants.node) { // set by remapInstants()
                *nodes = remapIdColumn(*nodes, mapping_.representatives);
            }
        }
    }

    [[nodiscard]] bool isHiddenOrphan(std::uint32_t row) const {
        return roles_[row] == EventKind::Mark && isOrphan(getOldEvent(row));
    }

    template <typename T> [[nodiscard]] PerEventBuffer<T> remapValues(const PerEvent<T>& values, T absentValue) const {
        PerEventBuffer<T> result{values.instants.copy(), mapping_.gatherColumn(values.starts, absentValue),
                                 mapping_.gatherColumn(values.ends, absentValue)};
        if (!values.empty()) {
            result.instants.resize(oldInstantCount_, absentValue);
            for (const EventId oldEvent : proxiedEvents_) {
                result.instants.push_back(values.valueOr(oldEvent, absentValue));
            }
        }
        return result;
    }

    /// An added root spans its children. Any other added node starts and ends at its parent's start.
    [[nodiscard]] PerEvent<Time> remapTimes(const PerEvent<Time>& oldTimes) const {
        PerEventBuffer<Time> times = remapValues(oldTimes, never);
        if (!times.starts.empty() && mapping_.sources[0] == noNode) {
            TimeSpan span{never, std::numeric_limits<Time>::min()};
            for (const NodeId child : newTrace_.tree.getChildren(0)) {
                if (mapping_.sources[child] != noNode) {
                    span = {std::min(span.first, times.starts[child]), std::max(span.last, times.ends[child])};
                }
            }
            span = span.first == never ? computeTimeSpan(oldTimes) : span;
            times.starts[0] = span.first;
            times.ends[0] = span.last;
        }
        for (NodeId node = 1; node < times.starts.size(); ++node) {
            if (mapping_.sources[node] == noNode) {
                times.starts[node] = times.ends[node] = times.starts[newTrace_.tree.parent(node)];
            }
        }
        return std::move(times).finish();
    }

    void hideOrphans() {
        Buffer<std::uint8_t> flags = newTrace_.eventFlags.instants.copy();
        for (std::uint32_t row = 0; row < roles_.size(); ++row) {
            if (isHiddenOrphan(row)) {
                flags.resize(roles_.size());
                flags[row] |= EventFlag::hidden;
            }
        }
        newTrace_.eventFlags.instants = std::move(flags);
    }

    /// Returns the rows whose event remains, sorted by event.
    template <typename Row> [[nodiscard]] Buffer<Row> remapRows(const Column<Row>& oldRows, EventId Row::* event) {
        Buffer<Row> rows;
        for (Row row : oldRows) {
            row.*event = findNewEvent(row.*event);
            if (row.*event != noEvent) {
                rows.push_back(row);
            }
        }
        if (std::ranges::is_sorted(rows, {}, event)) {
            return rows;
        }
        Buffer<Row> sorted;
        for (const auto index :
             sortIndexes(rows.size(), [&](std::uint32_t row) { return (rows[row].*event).bits(); })) {
            sorted.push_back(rows[index]);
        }
        return sorted;
    }

    void remapColumns() {
        const Column<EventId> proxiedEvents = std::move(proxiedEvents_);
        for (ExtraColumn& column : newTrace_.columns) {
            if (column.subject == ExtraColumn::Subject::Events) {
                column.value = [getOldValue = column.value, proxiedEvents, instantCount = oldInstantCount_,
                                sources = mapping_.sources](std::uint32_t bits) {
                    const EventId event = EventId::fromBits(bits);
                    const bool isProxy = event.isInstant() && event.row() >= instantCount;
                    const EventId oldEvent =
                        isProxy ? proxiedEvents[event.row() - instantCount] : remapEvent(event, sources.span());
                    return oldEvent == noEvent ? Value() : getOldValue(oldEvent.bits());
                };
            }
        }
    }

    const Trace& oldTrace_;
    const NodeMapping& mapping_;
    Trace& newTrace_;
    std::uint32_t oldInstantCount_;
    /// Maps an old start or end to its proxy instant; `proxiedEvents_` is the inverse.
    PerEventBuffer<EventId> proxyInstants_;
    Buffer<EventId> proxiedEvents_;
    /// Indexed by new instant: Send or Receive for an endpoint of a visible message, else Mark.
    Buffer<EventKind> roles_;
};

} // namespace

void remapEvents(const Trace& oldTrace, const NodeMapping& mapping, Trace& newTrace) {
    EventRemapper(oldTrace, mapping, newTrace).remap();
}

} // namespace orrery
