#include <orrery/base/progress.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/sample_remapping.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/input_counts.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/table/node_clipping.hpp>
#include <orrery/table/restriction.hpp>
#include <orrery/table/sample_scope.hpp>

#include <algorithm>
#include <iterator>

namespace orrery {
namespace {

Column<Time> clampTimeColumn(const Column<Time>& times, TimeSpan bounds) {
    auto clampedTimes = Buffer<Time>::uninitialized(times.size());
    std::ranges::transform(times, clampedTimes.begin(),
                           [bounds](Time time) { return std::clamp(time, bounds.first, bounds.last); });
    return clampedTimes;
}

PerEvent<Time> clampEventTimes(const PerEvent<Time>& times, TimeSpan bounds) {
    return {clampTimeColumn(times.instants, bounds), clampTimeColumn(times.starts, bounds),
            clampTimeColumn(times.ends, bounds)};
}

std::vector<Counter> clipCounters(const std::vector<Counter>& counters, const Scope& scope) {
    std::vector<Counter> clippedCounters;
    for (const Counter& counter : counters) {
        const auto nextIndex =
            static_cast<std::size_t>(std::ranges::upper_bound(counter.times, scope.from) - counter.times.begin());
        const std::size_t first = nextIndex == 0 ? 0 : nextIndex - 1;
        const auto last =
            static_cast<std::size_t>(std::ranges::lower_bound(counter.times, scope.to) - counter.times.begin());
        if (scope.root != 0 || !scope.containsLane(counter.lane) || first >= last) {
            continue;
        }
        Buffer<Time> times(counter.times.span().subspan(first, last - first));
        times[0] = std::max(times[0], scope.from);
        Counter& clippedCounter = clippedCounters.emplace_back(counter);
        clippedCounter.times = std::move(times);
        clippedCounter.values = Buffer<double>(counter.values.span().subspan(first, last - first));
    }
    return clippedCounters;
}

/// Every step decides from `source_` and changes `result_`. The two have the same ids until removeNodes().
class ScopeRestrictor {
public:
    ScopeRestrictor(const Trace& trace, const Scope& scope, ScopeContext context)
        : source_(clipValues(trace, scope)), scope_(scope), context_(context), result_(source_),
          roles_(trace.tree.size(), NodeRole::Removed) {}

    Trace run(const Progress& progress) && {
        constexpr std::uint64_t stepCount = 3;
        progress.report("Applying the scope", 0, stepCount);
        result_.inputCounts = getInputCounts(source_);
        removeWholeTraceData();
        result_.counters = clipCounters(source_.counters, scope_);
        assignNodeRoles();
        restrictSamples();
        progress.report("Applying the scope", 1, stepCount);
        restrictMessages();
        restrictAttributes();
        restrictInstants();
        clampTimes();
        progress.report("Applying the scope", 2, stepCount);
        if (!source_.tree.empty()) {
            convertAncestors();
            result_ = removeNodes(progress);
        }
        removeLanes();
        eraseEmptyGroups(result_);
        return std::move(result_);
    }

private:
    /// An Ancestor is outside the scope, but has a descendant in it.
    enum class NodeRole : std::uint8_t { Removed, Ancestor, Included };

    void removeWholeTraceData() {
        if (context_ == ScopeContext::Omit) {
            result_.tables.clear();
            result_.details.clear();
        }
        if (scope_.hasTimeRange() || !scope_.lanes.empty()) {
            result_.nodes.layoutWeight = {};
            std::erase_if(result_.columns, [&](const ExtraColumn& column) {
                return column.isTotal || isSelfColumn(source_, *source_.findColumn(column.name));
            });
        }
    }

    void assignNodeRoles() {
        const NodeRange subtree = scope_.getSubtree(source_);
        // A sample keeps its node even if it has no weight.
        for (std::size_t sample = 0; source_.samples != nullptr && sample < source_.samples->size(); ++sample) {
            if (containsSample(source_, scope_, sample)) {
                roles_[source_.samples->node[sample]] = NodeRole::Included;
            }
        }
        const NodeRole ancestorRole = selectsNodesBySamples(source_, scope_) ? NodeRole::Included : NodeRole::Ancestor;
        for (NodeId node = subtree.last; node-- > subtree.first;) {
            const bool isGrouping = source_.hasFlag(node, NodeFlag::synthetic) && source_.nodes.value[node] == 0;
            if (!isGrouping && scope_.containsNode(source_, node)) {
                roles_[node] = NodeRole::Included;
            }
            if (node == subtree.first) {
                roles_[node] = std::max(roles_[node], NodeRole::Ancestor);
            } else if (roles_[node] != NodeRole::Removed) {
                NodeRole& parentRole = roles_[source_.tree.parent(node)];
                parentRole = std::max(parentRole, ancestorRole);
            }
        }
    }

    [[nodiscard]] bool isIncluded(NodeId node) const { return node != noNode && roles_[node] == NodeRole::Included; }

    [[nodiscard]] bool isKept(NodeId node) const {
        return isIncluded(node) || (node != noNode && roles_[node] == NodeRole::Ancestor &&
                                    (context_ == ScopeContext::Keep || source_.hasFlag(node, NodeFlag::synthetic)));
    }

    /// Unlike Scope::containsEvent(), this is true for a hidden event too, which preserves a causal chain.
    [[nodiscard]] bool isInside(EventId event) const {
        return (event.isInstant() ? isInSubtree(source_, scope_.root, event) : isIncluded(event.row())) &&
               scope_.containsLane(source_.getEventLane(event)) &&
               isInTimeRange(scope_, source_.time.valueOr(event, scope_.from));
    }

    void restrictSamples() {
        if (source_.samples == nullptr) {
            return;
        }
        result_.samples = selectSamples(*source_.samples,
                                        [&](std::size_t sample) { return containsSample(source_, scope_, sample); });
        assignValue(result_.details, "samples", result_.samples == nullptr ? 0 : result_.samples->size());
        if (result_.samples != nullptr) {
            SampleSet samples = *result_.samples;
            samples.endTime = clampTimeColumn(samples.endTime, {scope_.from, scope_.to});
            result_.samples = std::make_shared<const SampleSet>(std::move(samples));
        }
    }

    void restrictMessages() {
        Buffer<Message> messages;
        Buffer<EventKind> kinds = source_.instants.kind.copy();
        for (const Message message : source_.messages) {
            if (isInside(message.from) && isInside(message.to)) {
                messages.push_back(message);
                continue;
            }
            // A send without a message would be shown as never received.
            if (message.from.isInstant() && kinds[message.from.row()] == EventKind::Send) {
                kinds[message.from.row()] = EventKind::Mark;
            }
        }
        for (const Message message : messages) {
            if (message.from.isInstant()) {
                kinds[message.from.row()] = source_.instants.kind[message.from.row()];
            }
        }
        result_.messages = std::move(messages);
        result_.instants.kind = std::move(kinds);
    }

    void restrictAttributes() {
        // Those of a start describe the whole node.
        Buffer<Attribute> attributes;
        std::ranges::copy_if(source_.attributes, std::back_inserter(attributes), [&](const Attribute& attribute) {
            return attribute.owner.source() != EventId::Source::End || isInside(attribute.owner) ||
                   (isIncluded(attribute.owner.row()) && source_.time.valueOr(attribute.owner, never) == scope_.to);
        });
        result_.attributes = std::move(attributes);
    }

    /// Whether the instant `row` suspends or resumes an included node.
    [[nodiscard]] bool changesIncludedNode(std::uint32_t row) const {
        const EventKind kind = source_.instants.kind[row];
        return (kind == EventKind::Suspend || kind == EventKind::Resume) && isIncluded(source_.instants.node[row]);
    }

    /// Returns, by node, the last instant before the time range that suspends or resumes it, or noEvent.
    [[nodiscard]] Column<EventId> findInitialStateChanges() const {
        Buffer<EventId> changes;
        for (std::uint32_t row = 0; row < source_.instants.size(); ++row) {
            if (source_.time.instants[row] < scope_.from && changesIncludedNode(row)) {
                changes.resize(source_.tree.size(), noEvent);
                EventId& change = changes[source_.instants.node[row]];
                if (change == noEvent || source_.time[change] <= source_.time.instants[row]) {
                    change = EventId::instant(row);
                }
            }
        }
        return changes;
    }

    void restrictInstants() {
        const Instants& instants = source_.instants;
        const Column<EventId> initialChanges = findInitialStateChanges();
        Buffer<std::uint8_t> flags = source_.eventFlags.instants.copy();
        Buffer<NodeId> nodes = instants.node.copy();
        Buffer<LaneId> lanes = instants.lane.copy();
        for (std::uint32_t row = 0; row < instants.size(); ++row) {
            const EventId event = EventId::instant(row);
            const NodeId node = instants.node[row];
            const bool isInitialSuspension =
                instants.kind[row] == EventKind::Suspend && initialChanges.valueOr(node, noEvent) == event;
            if (isInside(event)) {
                nodes[row] = isKept(node) ? node : noNode;
            } else if (changesIncludedNode(row) &&
                       (isInitialSuspension || isInTimeRange(scope_, source_.time[event]))) {
                // A node needs its state changes, on whichever lane they happened.
                lanes[row] = scope_.containsLane(lanes[row]) ? lanes[row] : source_.nodes.lane.valueOr(node, noLane);
            } else {
                flags.resize(instants.size());
                flags[row] |= EventFlag::hidden;
                nodes[row] = noNode;
            }
        }
        result_.eventFlags.instants = std::move(flags);
        result_.instants.node = std::move(nodes);
        result_.instants.lane = std::move(lanes);
    }

    void clampTimes() {
        if (!scope_.hasTimeRange()) {
            return;
        }
        const PerEvent<Time>& times = source_.time;
        const PerEvent<Time>& animationTimes = source_.at;
        result_.time = clampEventTimes(times, {scope_.from, scope_.to});
        if (animationTimes.starts.data() == times.starts.data() && animationTimes.ends.data() == times.ends.data() &&
            animationTimes.instants.data() == times.instants.data()) {
            result_.at = result_.time;
            return;
        }
        // The animation times of the events in the scope do not change.
        TimeSpan bounds = source_.logicalTime ? TimeSpan{never, Scope::minTime} : TimeSpan{scope_.from, scope_.to};
        source_.forEachEvent([&](EventId event) {
            if (isInside(event)) {
                bounds = {std::min(bounds.first, animationTimes[event]), std::max(bounds.last, animationTimes[event])};
            }
        });
        if (bounds.first <= bounds.last) {
            result_.at = clampEventTimes(animationTimes, bounds);
        }
    }

    void convertAncestors() {
        const std::uint8_t impliedFlags = source_.hasNodeTimes() ? NodeFlag::impliedStart | NodeFlag::impliedEnd : 0;
        Buffer<std::uint8_t> flags = source_.nodes.flags.copy();
        Buffer<double> cpuTimes = source_.nodes.cpuTime.copy();
        for (NodeId node = 0; node < flags.size(); ++node) {
            if (roles_[node] == NodeRole::Ancestor && !source_.hasFlag(node, NodeFlag::synthetic)) {
                flags[node] = NodeFlag::synthetic | impliedFlags;
                if (!cpuTimes.empty()) {
                    cpuTimes[node] = std::numeric_limits<double>::quiet_NaN();
                }
            }
        }
        result_.nodes.flags = std::move(flags);
        result_.nodes.cpuTime = std::move(cpuTimes);
    }

    [[nodiscard]] Trace removeNodes(const Progress& progress) const {
        const NodeRange subtree = scope_.getSubtree(source_);
        Reshaper reshaper(result_);
        const NodeId root = isKept(subtree.first)
                                ? reshaper.keepNode(subtree.first, noNode)
                                : reshaper.addNode(noNode, reshaper.intern("all"), NodeFlag::synthetic, subtree.first);
        // Without a representative of the old root, Reshaper would hide the instants that have no node.
        for (const NodeId oldRoot : {NodeId{0}, subtree.first}) {
            if (!isKept(oldRoot)) {
                reshaper.removeNode(oldRoot, root);
            }
        }
        for (NodeId node = subtree.first + 1; node < subtree.last; ++node) {
            const NodeId parent = reshaper.getRepresentative(source_.tree.parent(node));
            if (isKept(node)) {
                reshaper.keepNode(node, parent);
            } else {
                reshaper.removeNode(node, parent);
            }
        }
        return reshaper.finish(TotalsMode::Preserve, progress);
    }

    void removeLanes() {
        Buffer<bool> isErased(result_.lanes.size(), false);
        for (LaneId lane = 0; lane < isErased.size(); ++lane) {
            isErased[lane] = !scope_.containsLane(lane);
        }
        eraseLanes(result_, isErased);
    }

    const Trace source_;
    const Scope& scope_;
    ScopeContext context_;
    Trace result_;
    Buffer<NodeRole> roles_;
};

} // namespace

Trace restrictToScope(const Trace& trace, const Scope& scope, const Progress& progress, ScopeContext context) {
    return scope.isWholeTrace() ? trace : ScopeRestrictor(trace, scope, context).run(progress);
}

} // namespace orrery
