#include "durations.hpp"
#include "lane_tree.hpp"
#include "negative_values.hpp"
#include "sample_builder_impl.hpp"
#include "sample_nodes.hpp"
#include "trace_builder_impl.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/model/implied_times.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>

namespace orrery {
namespace {

constexpr std::size_t rowsPerTask = 1U << 16U;
constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

template <typename T, typename Update> void parallelForEach(Buffer<T>& values, Update update) {
    parallelFor(values.size(), rowsPerTask, [&](std::size_t first, std::size_t last) {
        std::for_each(values.begin() + first, values.begin() + last, update);
    });
}

/// A stable counting sort.
Buffer<Attribute> sortByOwner(const Buffer<Attribute>& attributes) {
    PerEventBuffer<std::uint32_t> offsets;
    for (const Attribute& attribute : attributes) {
        Buffer<std::uint32_t>& counts = offsets.getColumn(attribute.owner.source());
        counts.resize(std::max<std::size_t>(counts.size(), attribute.owner.row() + 1));
        ++counts[attribute.owner.row()];
    }
    std::uint32_t nextOffset = 0;
    for (Buffer<std::uint32_t>* counts : {&offsets.instants, &offsets.starts, &offsets.ends}) {
        for (std::uint32_t& offset : *counts) {
            nextOffset += std::exchange(offset, nextOffset);
        }
    }
    auto sorted = Buffer<Attribute>::uninitialized(attributes.size());
    for (const Attribute& attribute : attributes) {
        sorted[offsets[attribute.owner]++] = attribute;
    }
    return sorted;
}

/// Later stages subtract times and divide by totals without overflow checks.
void checkRanges(const Trace& trace) {
    const auto checkSpan = [](const PerEvent<Time>& times) {
        const TimeSpan span = computeTimeSpan(times);
        if (Time length = 0; __builtin_sub_overflow(span.last, span.first, &length)) {
            throw Error("the time span of the trace exceeds the limit of 2^63 units");
        }
    };
    checkSpan(trace.time);
    checkSpan(trace.at);
    if (!trace.tree.empty() && !std::isfinite(trace.nodes.value[0])) {
        throw Error("the total value of the trace exceeds the limit of about 10^308");
    }
}

} // namespace

/// Converts the builder's buffers to a Trace, one column at a time to limit peak memory.
class TraceBuilder::Finisher {
public:
    explicit Finisher(TraceBuilder& builder)
        : builder_(builder), trace_(builder.impl_->trace), columns_(builder.columns_),
          times_(columns_.get<&Trace::time>()), instantCount_(builder.instantCount()) {}

    Trace finish(const Progress& progress) {
        progress.report("Building the tree", 0, 3);
        checkNodeIds();
        finishLaneTree(trace_.lanes);
        trace_.counters = finishCounters(std::move(builder_.impl_->counters));
        std::optional<SampleNodes> sampleNodes = addSampleNodes(progress);
        addRootIfMultiple();
        rankNodes();
        progress.report("Building the tree", 1, 3);
        reorderNodes();
        progress.report("Building the tree", 2, 3);
        dropUnknownTimes();
        fillImpliedTimes(trace_.tree, times_, columns_.get<&Nodes::flags>());
        trace_.at = trace_.time = std::move(times_).finish();
        columns_.forEach<RowDomain::Nodes>(
            [&](const auto& column, auto& buffer) { column.getStorage(trace_) = std::move(buffer); });
        const auto negativeCount = std::ranges::count_if(builder_.values_, [](double value) { return value < 0; });
        parallelInvoke({[&] { computeTotals(); },
                        [&] {
                            moveEvents();
                            moveExtras();
                        }});
        trace_.strings = std::move(builder_.strings_).finish();
        if (sampleNodes) {
            std::move(*sampleNodes).moveToTrace(trace_, ranks_);
        }
        for (const Amendment& amendment : std::exchange(builder_.impl_->amendments, {})) {
            amendment(trace_, ranks_);
        }
        handleNegativeValues(trace_, static_cast<std::uint64_t>(negativeCount));
        checkRanges(trace_);
        return std::move(trace_);
    }

private:
    /// Remapping an invalid id would read out of bounds, before the host can validate the trace.
    void checkNodeIds() const {
        const NodeId count = builder_.nodeCount();
        const auto isValidNode = [count](NodeId node) { return node < count || node == noNode; };
        const auto isValidEvent = [&](EventId event) {
            return event.isInstant() || event == noEvent || event.row() < count;
        };
        const auto isValidMessage = [&](const Message& message) {
            return isValidEvent(message.from) && isValidEvent(message.to);
        };
        if (!std::ranges::all_of(builder_.parents_, isValidNode) ||
            !std::ranges::all_of(columns_.get<&Instants::node>(), isValidNode) ||
            !std::ranges::all_of(builder_.attributes_, isValidEvent, &Attribute::owner) ||
            !std::ranges::all_of(builder_.members_, isValidEvent, &Membership::event) ||
            !std::ranges::all_of(builder_.messages_, isValidMessage)) {
            throw std::logic_error("a node id is out of range (node count " + std::to_string(count) + ")");
        }
    }

    [[nodiscard]] bool hasKnownNodeTime() const {
        const auto isKnown = [](Time time) { return time != never; };
        return std::ranges::any_of(times_.starts, isKnown) || std::ranges::any_of(times_.ends, isKnown);
    }

    std::optional<SampleNodes> addSampleNodes(const Progress& progress) {
        const std::unique_ptr<SampleBuilder> sampleBuilder = std::move(builder_.impl_->sampleBuilder);
        if (sampleBuilder == nullptr || sampleBuilder->impl_->callSites.empty()) {
            return std::nullopt;
        }
        SampleSet samples = sampleBuilder->impl_->finishSamples();
        if (!hasKnownNodeTime()) {
            // A format of slices sets this rule before it knows that the input has none.
            if (builder_.impl_->valueRule == ValueRule::Duration) {
                builder_.impl_->valueRule.reset();
                trace_.valueUnit.clear();
            }
            builder_.setValues(ValueRule::Own, trace_.valueUnit.empty() ? "samples" : "");
            times_.starts = {};
            times_.ends = {};
            return addAggregatedTree(builder_, std::move(samples), std::move(sampleBuilder->impl_->hasOwnNode));
        }
        if (samples.time.empty()) {
            builder_.addProblem("sample_without_time", {}, samples.size());
            return std::nullopt;
        }
        builder_.setValues(ValueRule::Duration, trace_.timeUnit);
        return addFlameCharts(builder_, std::move(samples), progress);
    }

    void addRootIfMultiple() {
        if (std::ranges::count(builder_.parents_, noNode) > 1) {
            const NodeId root = builder_.nodeCount();
            std::ranges::replace(builder_.parents_, noNode, root);
            builder_.addNode(noNode, builder_.intern(trace_.name.empty() ? "all" : trace_.name), NodeFlag::synthetic);
            addedRoot_ = root;
        }
    }

    void rankNodes() {
        std::span<const Time> keys;
        Buffer<std::int64_t> givenKeys = std::move(builder_.impl_->siblingKeys);
        if (!givenKeys.empty()) {
            givenKeys.resize(builder_.nodeCount());
            keys = givenKeys;
        } else if (builder_.impl_->siblingOrder == SiblingOrder::ByStart && !times_.starts.empty()) {
            times_.starts.resize(builder_.nodeCount(), never);
            keys = times_.starts;
        }
        ranks_ = computePreOrderRanks(builder_.parents_, keys, [&](NodeId node) {
            throw Error("'" + escapeControlCharacters(builder_.text(builder_.labelOf(node))) + "' is its own ancestor");
        });
        isPreOrder_ = std::ranges::is_sorted(ranks_);
    }

    /// Permutes `column` into pre-order, with `defaultValue` for missing nodes. An empty column stays empty.
    template <typename T> [[nodiscard]] Buffer<T> reorderColumn(Buffer<T> column, T defaultValue) const {
        if (column.empty()) {
            return column;
        }
        if (isPreOrder_) {
            column.resize(ranks_.size(), defaultValue);
            return column;
        }
        return scatterNodes(ranks_, [&](NodeId node) { return node < column.size() ? column[node] : defaultValue; });
    }

    template <typename T> [[nodiscard]] Buffer<T> padToInstantCount(Buffer<T> column, T defaultValue) const {
        if (!column.empty()) {
            column.resize(instantCount_, defaultValue);
        }
        return column;
    }

    /// Remaps `ids` if `column` refers to nodes.
    template <typename T>
    void remapNodeIds([[maybe_unused]] const StoredColumnInfo& column, [[maybe_unused]] Buffer<T>& ids) const {
        if constexpr (std::same_as<T, NodeId>) {
            if (column.reference == ReferenceKind::Node && !isPreOrder_) {
                remapIds(ids, ranks_);
            }
        }
    }

    void reorderNodes() {
        if (!isPreOrder_) {
            remapIds(builder_.parents_, ranks_);
        }
        parallelInvoke({[&] { trace_.tree = Tree(reorderColumn(std::move(builder_.parents_), noNode)); },
                        [&] { reorderNodeColumns(); }});
    }

    void reorderNodeColumns() {
        columns_.forEach<RowDomain::Nodes>([&](const auto& column, auto& buffer) {
            remapNodeIds(column, buffer);
            buffer = reorderColumn(std::move(buffer), column.absentValue);
        });
        builder_.values_ = reorderColumn(std::move(builder_.values_), noValue);
        times_.starts = reorderColumn(std::move(times_.starts), never);
        times_.ends = reorderColumn(std::move(times_.ends), never);
    }

    /// If no time is known, none can be implied, so the trace becomes untimed.
    void dropUnknownTimes() {
        if (times_.instants.empty() && !hasKnownNodeTime()) {
            times_ = {};
            columns_.get<&Trace::sequence>() = {};
        }
    }

    [[nodiscard]] double sumChildTotals(NodeId node) const {
        double sum = 0;
        for (const NodeId child : trace_.tree.getChildren(node)) {
            sum += builder_.values_[child];
        }
        return sum;
    }

    [[nodiscard]] double computeTotal(NodeId node, ValueRule rule) const {
        const double givenValue = builder_.values_[node];
        const bool isCounted = !trace_.hasFlag(node, NodeFlag::synthetic);
        if (rule == ValueRule::Count) {
            return sumChildTotals(node) + (isCounted ? 1 : 0);
        }
        if (!std::isnan(givenValue)) {
            return rule == ValueRule::Own ? givenValue + sumChildTotals(node) : givenValue;
        }
        return sumChildTotals(node);
    }

    void computeTotals() {
        const ValueRule rule =
            builder_.impl_->valueRule.value_or(builder_.values_.empty() ? ValueRule::Count : ValueRule::Own);
        if (rule == ValueRule::Count && trace_.valueUnit.empty()) {
            trace_.valueUnit = "nodes";
        }
        Buffer<double>& values = builder_.values_;
        values.resize(trace_.tree.size(), noValue);
        if (rule == ValueRule::Duration && trace_.hasNodeTimes()) {
            computeDurationTotals(trace_, std::move(values));
            return;
        }
        for (NodeId node = trace_.tree.size(); node-- > 0;) {
            values[node] = computeTotal(node, rule);
        }
        trace_.nodes.value = std::move(values);
    }

    void moveEvents() {
        columns_.forEach<RowDomain::Instants>([&](const auto& column, auto& buffer) {
            remapNodeIds(column, buffer);
            column.getStorage(trace_) = padToInstantCount(std::move(buffer), column.absentValue);
        });
        columns_.forEach<RowDomain::Events>([&](const auto& column, auto& buffers) {
            // computeTotals() reads the trace concurrently, so the columns without new data must not be written.
            if (buffers.instants.empty() && buffers.starts.empty() && buffers.ends.empty()) {
                return;
            }
            for (auto* buffer : {&buffers.instants, &buffers.starts, &buffers.ends}) {
                remapNodeIds(column, *buffer);
            }
            column.getStorage(trace_) = {padToInstantCount(std::move(buffers.instants), column.absentValue),
                                         reorderColumn(std::move(buffers.starts), column.absentValue),
                                         reorderColumn(std::move(buffers.ends), column.absentValue)};
        });

        std::atomic<std::uint64_t> backwardCount = 0;
        parallelForEach(builder_.messages_, [&](Message& message) {
            message = {remapEvent(message.from, ranks_), remapEvent(message.to, ranks_)};
            if (trace_.time.valueOr(message.to, 0) < trace_.time.valueOr(message.from, 0)) {
                ++backwardCount;
            }
        });
        builder_.addProblem("received_before_sent", {}, backwardCount);
        trace_.messages = std::move(builder_.messages_);

        Buffer<Membership>& members = builder_.members_;
        parallelForEach(members, [&](Membership& member) { member.event = remapEvent(member.event, ranks_); });
        trace_.members = sortMembers(std::move(members));
    }

    void moveExtras() {
        Buffer<Attribute>& attributes = builder_.attributes_;
        parallelForEach(attributes,
                        [&](Attribute& attribute) { attribute.owner = remapEvent(attribute.owner, ranks_); });
        if (!std::ranges::is_sorted(attributes, {}, &Attribute::owner)) {
            attributes = sortByOwner(attributes);
        }
        trace_.attributes = std::move(attributes);

        if ((isPreOrder_ && addedRoot_ == noNode) || (trace_.columns.empty() && trace_.tables.empty())) {
            return;
        }
        const Column<NodeId> oldIds =
            scatterNodes(ranks_, [&](NodeId node) { return node == addedRoot_ ? noNode : node; });
        for (ExtraColumn& column : trace_.columns) {
            column = remapColumn(std::move(column), oldIds);
        }
        for (ExtraTable& table : trace_.tables) {
            table = remapTable(std::move(table), oldIds);
        }
    }

    TraceBuilder& builder_;
    Trace& trace_;
    ColumnBuffers& columns_;
    PerEventBuffer<Time>& times_;
    std::uint32_t instantCount_;
    Buffer<NodeId> ranks_;
    bool isPreOrder_ = false;
    NodeId addedRoot_ = noNode;
};

Trace TraceBuilder::finish(const Progress& progress) && {
    return Finisher(*this).finish(progress);
}

} // namespace orrery
