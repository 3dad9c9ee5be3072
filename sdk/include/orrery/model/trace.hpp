#pragma once

#include <orrery/base/column.hpp>
#include <orrery/base/value.hpp>
#include <orrery/model/events.hpp>
#include <orrery/model/extras.hpp>
#include <orrery/model/ids.hpp>
#include <orrery/model/strings.hpp>
#include <orrery/model/tree.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

struct SampleSet;
class VariableIndex;

/// Bits of Nodes::flags.
struct NodeFlag {
    /// The node corresponds to no input record: an added root, or a process or thread grouping.
    static constexpr std::uint8_t synthetic = 1;
    static constexpr std::uint8_t error = 2;
    /// The time was inferred from the surrounding nodes, so it is not an event.
    static constexpr std::uint8_t impliedStart = 4;
    static constexpr std::uint8_t impliedEnd = 8;
    /// The subtree was not fully read, as at a mount point. Drawn with a ring.
    static constexpr std::uint8_t incomplete = 16;
    /// Drawn, but not counted as work: an annotation or a duplicate record. Its self time adds to no total.
    static constexpr std::uint8_t weightless = 32;
    /// A frame of a flame chart: its times are inferred from samples, so it is no item of the input.
    static constexpr std::uint8_t sampled = 64;
};

/// Columns indexed by NodeId. The optional ones may be empty.
struct Nodes {
    Column<StringId> label;
    /// The total (inclusive) value of the subtree, in Trace::valueUnit.
    Column<double> value;
    Column<std::uint8_t> flags;
    /// Optional; may hold noLane.
    Column<LaneId> lane;
    /// Optional: the lane on which the node ended, if that differs from `lane`, else noLane.
    Column<LaneId> endLane;
    /// Optional: the corresponding node of the trace as loaded, before transforms, or noNode.
    Column<NodeId> origin;
    /// Optional: the weight that layouts use instead of `value`, such as the larger side of a comparison.
    Column<double> layoutWeight;
    /// Optional: self values, if they cannot be derived from the totals, as in a bottom-up or filtered tree.
    Column<double> self;
    /// Optional: the CPU time of the node's thread between its start and its end, in Trace::timeUnit, or NaN.
    Column<double> cpuTime;
};

/// A key-value pair of an instant or, if `owner` is EventId::startOf(node), of a node.
struct Attribute {
    EventId owner;
    StringId key;
    StringId value;
    /// Whether `value` is JSON (a number, boolean, array or object) instead of plain text.
    bool isJson = false;
};

/// The size of a trace before any transform.
struct InputCounts {
    std::uint64_t eventCount = 0;
    std::uint64_t laneCount = 0;
};

/// An execution trace, a profile or a disk scan. Members for which the input has no data are empty. Copies share their
/// columns, so a transform copies its input and replaces what it changes. Concurrent reads are safe.
struct Trace {
    // Not inline: each is kilobytes of code, which every source file would compile again.
    Trace();
    Trace(const Trace& other);
    Trace(Trace&& other) noexcept;
    Trace& operator=(const Trace& other);
    Trace& operator=(Trace&& other) noexcept;
    ~Trace();

    /// The name of the format that read the trace, and its display name. The host sets each unless the format does.
    std::string format;
    std::string name;
    /// Optional: for a trace that was saved and reopened, the format that first read it. It selects the default view.
    std::string originalFormat;
    /// Files that were read besides the inputs, such as a program's modules. Outputs must not overwrite them.
    std::vector<std::string> otherFiles;
    /// Set by the host at the first transform, so that it can report how much is hidden.
    InputCounts inputCounts;
    /// "ns", "us", "ms", "s", or a plural such as "ticks".
    std::string timeUnit;
    /// A time unit, "bytes", or a plural such as "samples".
    std::string valueUnit;

    StringTable strings;
    Tree tree;
    Nodes nodes;

    std::vector<Lane> lanes;
    Instants instants;
    /// Recorded times. Either every node has a start and an end, or none has.
    PerEvent<Time> time;
    /// Animation times, which layouts read. Equal to `time` unless an ordering transform rewrites them.
    PerEvent<Time> at;
    /// Whether `at` counts logical steps instead of `timeUnit`.
    bool logicalTime = false;
    /// Optional: the input order, which breaks ties between equal times on a lane. If empty, tree order does.
    PerEvent<std::uint32_t> sequence;
    /// Optional: the event ids given in the input; 0 for none.
    PerEvent<StringId> eventIds;
    /// Optional: EventFlag bits.
    PerEvent<std::uint8_t> eventFlags;
    Column<Message> messages;
    std::vector<Group> groups;
    /// Sorted, without duplicates.
    Column<Membership> members;
    /// Sorted by owner.
    Column<Attribute> attributes;
    std::vector<Counter> counters;
    /// Null if the trace has no sampled stacks; see model/samples.hpp.
    std::shared_ptr<const SampleSet> samples;
    /// Null unless the trace is the run of a program whose variables can be inspected; see model/variables.hpp.
    std::shared_ptr<const VariableIndex> variables;

    std::vector<ExtraColumn> columns;
    std::vector<ExtraTable> tables;
    std::vector<Problem> problems;
    std::vector<Note> notes;
    /// Metadata and statistics from the format and the transforms.
    Value::Map details;

    [[nodiscard]] bool hasNodeTimes() const { return !time.starts.empty(); }
    [[nodiscard]] std::string_view getLabel(NodeId node) const { return strings[nodes.label[node]]; }
    /// Returns whether `node` has the NodeFlag `flag`.
    [[nodiscard]] bool hasFlag(NodeId node, std::uint8_t flag) const { return (nodes.flags[node] & flag) != 0; }
    /// Returns whether `event` has the EventFlag `flag`.
    [[nodiscard]] bool hasFlag(EventId event, std::uint8_t flag) const {
        return (eventFlags.valueOr(event, 0) & flag) != 0;
    }
    /// Returns the value of `node` minus its children's, clamped to 0 unless the value is negative. For a duration,
    /// this is the time during which no child ran. Nodes::self overrides it.
    [[nodiscard]] double getSelfValue(NodeId node) const;

    /// Returns the node that contains, starts or ends with `event`, or noNode.
    [[nodiscard]] NodeId getEventNode(EventId event) const {
        return event.isInstant() ? instants.node[event.row()] : event.row();
    }
    /// Returns the lane of `event`, or noLane.
    [[nodiscard]] LaneId getEventLane(EventId event) const {
        if (event.isInstant()) {
            return instants.lane[event.row()];
        }
        const LaneId endLane =
            event.source() == EventId::Source::End ? nodes.endLane.valueOr(event.row(), noLane) : noLane;
        return endLane != noLane ? endLane : nodes.lane.valueOr(event.row(), noLane);
    }
    [[nodiscard]] EventKind getEventKind(EventId event) const;
    /// Returns the label of `event` if it is an instant that has one, else the label of its node.
    [[nodiscard]] std::string_view getEventLabel(EventId event) const;
    /// Returns the id of `event` in the input, else "#7" for an instant and "#12.start" or "#12.end" for a node.
    [[nodiscard]] std::string formatEventId(EventId event) const;
    [[nodiscard]] std::span<const Membership> getMemberships(EventId event) const;
    [[nodiscard]] std::span<const Attribute> getAttributes(EventId owner) const;
    /// Returns the extra column named `columnName`, or nullptr.
    [[nodiscard]] const ExtraColumn* findColumn(std::string_view columnName) const;

    /// Calls `visit(EventId)` for each event, including hidden ones: instants, then starts and ends by node.
    template <typename Visit> void forEachEvent(Visit visit) const {
        for (std::uint32_t row = 0; row < instants.size(); ++row) {
            visit(EventId::instant(row));
        }
        for (NodeId node = 0; node < time.starts.size(); ++node) {
            if (!hasFlag(node, NodeFlag::impliedStart)) {
                visit(EventId::startOf(node));
            }
            if (!hasFlag(node, NodeFlag::impliedEnd)) {
                visit(EventId::endOf(node));
            }
        }
    }
};

/// The closed interval [`first`, `last`].
struct TimeSpan {
    Time first = 0;
    Time last = 0;
};

/// Returns the minimum and maximum of `times`, or {0, 0} if it is empty. Takes linear time.
TimeSpan computeTimeSpan(const PerEvent<Time>& times);
/// Like computeTimeSpan(), but ignores hidden instants. `times` is `trace.time` or `trace.at`.
TimeSpan computeVisibleTimeSpan(const Trace& trace, const PerEvent<Time>& times);

} // namespace orrery
