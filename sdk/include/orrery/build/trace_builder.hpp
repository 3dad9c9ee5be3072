#pragma once

#include <orrery/base/buffer.hpp>
#include <orrery/build/column_buffers.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace orrery {

class Progress;
class SampleBuilder;

/// How the values passed to TraceBuilder::addValue() are interpreted.
enum class ValueRule : std::uint8_t {
    /// Each is a self value; a node's total is the sum over its subtree.
    Own,
    /// Each is a total, which includes the descendants. A node without a value gets the sum of its children.
    Total,
    /// Like Total, but a node without a value gets the time covered by it or its descendants. A synthetic node gets the
    /// union of its children if it has a lane, else their sum.
    Duration,
    /// Every non-synthetic node has the self value 1.
    Count,
};

enum class SiblingOrder : std::uint8_t { Added, ByStart };

/// Collects nodes and events in any order and builds a Trace; every format writes to one. Node ids count from 0 in
/// insertion order, and finish() remaps them to pre-order. Not thread-safe.
class TraceBuilder {
public:
    TraceBuilder();
    TraceBuilder(const TraceBuilder&) = delete;
    TraceBuilder(TraceBuilder&&) = delete;
    TraceBuilder& operator=(const TraceBuilder&) = delete;
    TraceBuilder& operator=(TraceBuilder&&) = delete;
    ~TraceBuilder();

    /// Sets the name of the trace, which is also the label of a synthetic root. The last call wins.
    void setName(std::string name);
    /// Records a file that the format reads in addition to its inputs; see Trace::otherFiles.
    void addOtherFile(std::string path);
    /// Throws Error if an earlier input has set a different `unit`.
    void setTimeUnit(std::string_view unit);
    /// Throws Error if an earlier input has set a different `rule` or `unit`.
    void setValues(ValueRule rule, std::string_view unit);
    void setSiblingOrder(SiblingOrder order);
    /// Sorts siblings by `keys` (one per node, ascending), overriding setSiblingOrder().
    void setSiblingKeys(Buffer<std::int64_t> keys);

    StringId intern(std::string_view text) { return strings_.intern(text); }
    /// Prefetches the hash slot of `text` for a later intern().
    void expect(std::string_view text) const { strings_.prefetch(text); }
    /// Returns the string `id`, valid until the next intern().
    [[nodiscard]] std::string_view text(StringId id) const { return strings_[id]; }

    /// Adds a lane and returns its id. `name` need not be unique.
    LaneId addLane(std::string name, bool concurrent = false);
    /// Returns the lane that an earlier laneNamed() call added for `name`, or adds one.
    LaneId laneNamed(std::string_view name, bool concurrent = false);
    /// Adds a lane of kind Container and returns its id.
    LaneId addContainerLane(std::string name, std::string systemId = {}, LaneId parent = noLane);
    Lane& lane(LaneId id);

    /// Returns the counter `name` on `lane`, which may be noLane, adding it with `unit` if it is new.
    CounterId getOrAddCounter(std::string_view name, LaneId lane, std::string_view unit = {});
    /// Samples may be added in any order; of two at one time, the later call wins. finish() omits a counter without
    /// samples.
    void addCounterSample(CounterId counter, Time time, double value);
    /// Returns the builder of sampled stacks (sample_builder.hpp), which all inputs share.
    [[nodiscard]] SampleBuilder& getSampleBuilder();

    /// Adds a node and returns its id. `parent` is noNode for a root; multiple roots get a synthetic parent. Throws
    /// Error if the node count would reach maxRows.
    NodeId addNode(NodeId parent, StringId label, std::uint8_t flags = 0) {
        const NodeId node = getNextRow(parents_.size(), "nodes");
        parents_.push_back(parent);
        columns_.get<&Nodes::label>().push_back(label);
        columns_.get<&Nodes::flags>().push_back(flags);
        return node;
    }
    [[nodiscard]] NodeId nodeCount() const { return static_cast<NodeId>(parents_.size()); }
    /// `parent` may have been added after `node`. finish() throws Error for a cycle.
    void setParent(NodeId node, NodeId parent) { parents_[node] = parent; }
    void setLabel(NodeId node, StringId label) { columns_.get<&Nodes::label>()[node] = label; }
    void addFlags(NodeId node, std::uint8_t flags) { columns_.get<&Nodes::flags>()[node] |= flags; }
    void setLane(NodeId node, LaneId lane) { columns_.get<&Nodes::lane>().put(node, lane, noLane); }
    void setEndLane(NodeId node, LaneId lane) { columns_.get<&Nodes::endLane>().put(node, lane, noLane); }
    /// If any node has a time, finish() fills in the missing times and flags them as implied: a node with a start and
    /// no end lasts until the end of the trace, and any other spans its children.
    void setStart(NodeId node, Time time) { columns_.get<&Trace::time>().starts.put(node, time, never); }
    void setEnd(NodeId node, Time time) { columns_.get<&Trace::time>().ends.put(node, time, never); }
    /// See Nodes::cpuTime.
    void setCpuTime(NodeId node, double cpuTime) {
        columns_.get<&Nodes::cpuTime>().put(node, cpuTime, std::numeric_limits<double>::quiet_NaN());
    }
    /// Adds `value` to the value of `node`; see ValueRule.
    void addValue(NodeId node, double value);

    /// Prefetches the parent and the end of `node`, for a caller that accesses nodes out of order.
    void expectNode(NodeId node) const {
        __builtin_prefetch(&parents_[node]);
        const Buffer<Time>& times = columns_.get<&Trace::time>().ends;
        const Buffer<std::uint32_t>& sequence = columns_.get<&Trace::sequence>().ends;
        __builtin_prefetch(times.data() + std::min<std::size_t>(node, times.size()));
        __builtin_prefetch(sequence.data() + std::min<std::size_t>(node, sequence.size()));
    }
    [[nodiscard]] NodeId parentOf(NodeId node) const { return parents_[node]; }
    [[nodiscard]] StringId labelOf(NodeId node) const { return columns_.get<&Nodes::label>()[node]; }
    [[nodiscard]] LaneId laneOf(NodeId node) const {
        const Buffer<LaneId>& lanes = columns_.get<&Nodes::lane>();
        return node < lanes.size() ? lanes[node] : noLane;
    }
    /// Returns the values added so far, indexed by node, with NaN for none. It may be shorter than nodeCount().
    [[nodiscard]] std::span<const double> values() const { return values_; }
    /// Returns the time of `event`, or `never` if it is not set.
    [[nodiscard]] Time timeOf(EventId event) {
        const Buffer<Time>& times = columns_.get<&Trace::time>().getColumn(event.source());
        return event.row() < times.size() ? times[event.row()] : never;
    }

    /// Adds an instant and returns it. `kind` must not be Spawn or End; use setStart() and setEnd() for those.
    EventId addInstant(EventKind kind, LaneId lane, Time time, NodeId node = noNode, StringId label = 0) {
        const std::uint32_t row = getNextRow(columns_.get<&Instants::kind>().size(), "events");
        columns_.get<&Instants::kind>().push_back(kind);
        columns_.get<&Instants::lane>().push_back(lane);
        columns_.get<&Instants::node>().push_back(node);
        columns_.get<&Trace::time>().instants.push_back(time);
        if (label != 0) {
            columns_.get<&Instants::label>().put(row, label);
        }
        return EventId::instant(row);
    }
    [[nodiscard]] std::uint32_t instantCount() const {
        return static_cast<std::uint32_t>(columns_.get<&Instants::kind>().size());
    }
    void setInstantNode(EventId instant, NodeId node) { columns_.get<&Instants::node>()[instant.row()] = node; }
    void setInstantLane(EventId instant, LaneId lane) { columns_.get<&Instants::lane>()[instant.row()] = lane; }
    void setTime(EventId event, Time time) { columns_.get<&Trace::time>().put(event, time, never); }
    void setEventId(EventId event, StringId id) { columns_.get<&Trace::eventIds>().put(event, id); }
    /// Sets the tie-break order of `event`. Call it for every event or for none; see Trace::sequence.
    void setSequence(EventId event, std::uint32_t sequence) { columns_.get<&Trace::sequence>().put(event, sequence); }
    /// If `to` has an earlier time than `from`, finish() counts the problem "received_before_sent".
    void addMessage(EventId from, EventId to) { messages_.push_back({from, to}); }

    /// Returns the group `name` within `parent`, adding it if it is new.
    GroupId groupNamed(std::string_view name, GroupId parent = noGroup);
    void addToGroup(EventId event, GroupId group) { members_.push_back({event, group}); }
    void addAttribute(const Attribute& attribute) { attributes_.push_back(attribute); }
    void addAttribute(NodeId node, std::string_view key, std::string_view text);

    /// Returns the buffers of the stored columns, in this builder's ids, for an optional column that has no setter.
    /// finish() fills a short buffer with the column's absent value.
    [[nodiscard]] ColumnBuffers& getColumnBuffers() { return columns_; }

    /// Adds `count` occurrences of the recoverable problem `name`. Only the first `location` for a name is kept.
    void addProblem(std::string_view name, const Place& location, std::uint64_t count = 1);
    void addNote(Note::Level level, std::string text);
    void setDetail(std::string_view key, Value value);
    /// The node ids in the value function of `column`, and in the Node and Event cells of `table`, are this builder's.
    void addColumn(ExtraColumn column);
    void addTable(ExtraTable table);
    /// Callback run at the end of finish(); `newIds` maps builder ids to final ids.
    using Amendment = std::function<void(Trace& trace, std::span<const NodeId> newIds)>;
    /// Registers `amendment`, for changes to the trace that no other method can make.
    void amend(Amendment amendment);

    /// Returns the trace. Throws Error for a parent cycle, or if the time span or the total overflows.
    Trace finish(const Progress& progress) &&;

private:
    class Finisher;
    struct Impl;

    static std::uint32_t getNextRow(std::size_t rowCount, const char* rowKind) {
        if (rowCount >= maxRows - 1) {
            throwRowLimitError(rowKind);
        }
        return static_cast<std::uint32_t>(rowCount);
    }
    [[noreturn]] static void throwRowLimitError(const char* rowKind);

    StringPool strings_;
    Buffer<NodeId> parents_;
    /// As passed to addValue(); finish() derives Nodes::value from them.
    Buffer<double> values_;
    ColumnBuffers columns_;
    Buffer<Message> messages_;
    Buffer<Membership> members_;
    Buffer<Attribute> attributes_;
    std::unique_ptr<Impl> impl_;
};

} // namespace orrery
