#include "event_remapper.hpp"
#include "sample_reshaping.hpp"

#include <orrery/base/lazy.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/sample_remapping.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr std::uint8_t impliedTimeFlags = NodeFlag::impliedStart | NodeFlag::impliedEnd;

/// Computes the totals of the new tree from those of the old. The map is linear, so it preserves differences.
struct TotalsMapper {
    Tree oldTree;
    Tree tree;
    Column<NodeId> sources;
    /// Empty for TotalsMode::Preserve.
    Column<NodeId> representatives{};

    template <typename GetOldTotal> Buffer<double> operator()(GetOldTotal getOldTotal) const {
        Buffer<double> totals(tree.size(), 0);
        for (NodeId oldNode = 0; oldNode < representatives.size(); ++oldNode) {
            if (representatives[oldNode] != noNode) {
                totals[representatives[oldNode]] += subtractChildTotals(oldTree, oldNode, getOldTotal);
            }
        }
        for (NodeId node = tree.size(); node-- > 0;) {
            if (representatives.empty() && sources[node] != noNode) {
                totals[node] = getOldTotal(sources[node]);
            }
            if (node > 0) {
                totals[tree.parent(node)] += totals[node];
            }
        }
        if (!representatives.empty() && representatives[0] == 0) {
            totals[0] = getOldTotal(0); // avoids rounding error
        }
        return totals;
    }

    template <typename GetOldSelfValue>
    [[nodiscard]] Buffer<double> mapSelfValues(GetOldSelfValue getOldSelfValue) const {
        Buffer<double> selfValues(tree.size(), 0);
        for (NodeId oldNode = 0; oldNode < representatives.size(); ++oldNode) {
            if (representatives[oldNode] != noNode) {
                selfValues[representatives[oldNode]] += getOldSelfValue(oldNode);
            }
        }
        for (NodeId node = 0; representatives.empty() && node < tree.size(); ++node) {
            selfValues[node] = sources[node] == noNode ? 0 : getOldSelfValue(sources[node]);
        }
        return selfValues;
    }

    /// Maps inclusive amounts with NaN for none. Mapping them as totals counts a recursive call once.
    [[nodiscard]] Buffer<double> mapSums(const Column<double>& oldSums) const {
        Buffer<double> oldTotals(oldTree.size(), 0);
        Buffer<bool> hasSum(tree.size(), false);
        for (NodeId oldNode = oldTree.size(); oldNode-- > 0;) {
            if (!std::isnan(oldSums[oldNode]) && representatives[oldNode] != noNode) {
                oldTotals[oldNode] = oldSums[oldNode];
                hasSum[representatives[oldNode]] = true;
            }
            if (oldNode > 0) {
                oldTotals[oldTree.parent(oldNode)] += oldTotals[oldNode];
            }
        }
        Buffer<double> sums = (*this)([&](NodeId oldNode) { return oldTotals[oldNode]; });
        for (NodeId node = 0; node < tree.size(); ++node) {
            sums[node] = hasSum[node] ? std::max(sums[node], 0.0) : std::numeric_limits<double>::quiet_NaN();
        }
        return sums;
    }
};

} // namespace

class Reshaper::Finisher {
public:
    explicit Finisher(Reshaper& reshaper)
        : reshaper_(reshaper), oldTrace_(reshaper.oldTrace_), trace_(reshaper.oldTrace_) {}

    Trace finish(TotalsMode totalsMode, const Progress& progress) {
        progress.report("Rebuilding the tree", 0, 3);
        reshaper_.children_ = {};
        sortInPreOrder();
        const NodeMapping mapping{std::move(reshaper_.sources_), reshaper_.representatives_};
        if (std::ranges::any_of(oldTrace_.columns, isSourceColumn)) {
            oldOrigins_ = Buffer<NodeId>(std::span<const NodeId>(reshaper_.origins_));
        }
        moveNodes(mapping);
        progress.report("Rebuilding the tree", 1, 3);
        remapTotals(totalsMode, mapping);
        progress.report("Rebuilding the tree", 2, 3);
        remapEvents(oldTrace_, mapping, trace_);
        remapSamples(trace_, mapping, totalsMode);
        if (trace_.tree.size() < oldTrace_.tree.size()) {
            eraseEmptyGroups(trace_);
        }
        for (ExtraTable& table : trace_.tables) {
            table = remapTable(std::move(table), mapping.sources);
        }
        if (reshaper_.strings_) {
            trace_.strings = std::move(*reshaper_.strings_).finish();
        }
        return std::move(trace_);
    }

private:
    template <typename T> void reorderColumn(Buffer<T>& column) const {
        column = scatterNodes(reshaper_.ranks_, [&](NodeId node) { return column[node]; });
    }

    void sortInPreOrder() {
        if (reshaper_.parents_.empty()) {
            throw Error("the resulting tree has 0 nodes");
        }
        reshaper_.ranks_ = computePreOrderRanks(reshaper_.parents_, {},
                                                [](NodeId) { throw Error("the resulting tree has a parent cycle"); });
        if (!std::ranges::is_sorted(reshaper_.ranks_)) {
            remapIds(reshaper_.parents_, reshaper_.ranks_);
            remapIds(reshaper_.representatives_, reshaper_.ranks_);
            reorderColumn(reshaper_.parents_);
            reorderColumn(reshaper_.labels_);
            reorderColumn(reshaper_.flags_);
            reorderColumn(reshaper_.sources_);
            reorderColumn(reshaper_.origins_);
        }
    }

    void moveNodes(const NodeMapping& mapping) {
        trace_.tree = Tree(std::move(reshaper_.parents_));
        const std::uint8_t addedNodeFlags = oldTrace_.hasNodeTimes() ? impliedTimeFlags : 0;
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            std::uint8_t& flags = reshaper_.flags_[node];
            flags = mapping.sources[node] == noNode ? (flags & ~impliedTimeFlags) | addedNodeFlags : flags;
            reshaper_.origins_[node] =
                oldTrace_.nodes.origin.valueOr(reshaper_.origins_[node], reshaper_.origins_[node]);
        }
        Nodes& nodes = trace_.nodes;
        nodes = {};
        nodes.label = std::move(reshaper_.labels_);
        nodes.flags = std::move(reshaper_.flags_);
        nodes.origin = std::move(reshaper_.origins_);
        forEachColumn<RowDomain::Nodes>([&](const auto& column) {
            if (column.getStorage(trace_).empty() && column.aggregation == NodeAggregation::None) {
                column.getStorage(trace_) = mapping.gatherColumn(column.getStorage(oldTrace_), column.absentValue);
            }
        });
    }

    /// Whether a kept node has lost or gained an old child, so that its self value no longer follows from the totals.
    [[nodiscard]] bool hasChangedChildren(const NodeMapping& mapping) const {
        for (NodeId oldNode = 0; oldNode < oldTrace_.tree.size(); ++oldNode) {
            const NodeId node = mapping.findKeptNode(oldNode);
            const NodeId oldParent = oldTrace_.tree.parent(oldNode);
            const NodeId parent = node == noNode ? noNode : trace_.tree.parent(node);
            const bool wasUnderKeptNode = oldParent != noNode && mapping.findKeptNode(oldParent) != noNode;
            if (mapping.sources.valueOr(parent, noNode) != (wasUnderKeptNode ? oldParent : noNode)) {
                return true;
            }
        }
        return false;
    }

    void remapTotals(TotalsMode totalsMode, const NodeMapping& mapping) {
        Trace source = oldTrace_;
        if (totalsMode == TotalsMode::Preserve ? hasChangedChildren(mapping) : !isAdditive(oldTrace_)) {
            storeSelfValues(source);
        }
        TotalsMapper mapper{oldTrace_.tree, trace_.tree, mapping.sources};
        if (totalsMode != TotalsMode::Preserve) {
            mapper.representatives = Buffer<NodeId>(mapping.representatives);
        }
        for (const auto member : listAggregatedColumns(NodeAggregation::Total)) {
            if (const Column<double>& totals = source.nodes.*member; !totals.empty()) {
                trace_.nodes.*member = mapper([&](NodeId oldNode) { return totals[oldNode]; });
            }
        }
        for (const auto member : listAggregatedColumns(NodeAggregation::Self)) {
            if (const Column<double>& selfValues = source.nodes.*member; !selfValues.empty()) {
                trace_.nodes.*member = mapper.mapSelfValues([&](NodeId oldNode) { return selfValues[oldNode]; });
            }
        }
        for (const auto member : listAggregatedColumns(NodeAggregation::Sum)) {
            if (const Column<double>& sums = source.nodes.*member; !sums.empty()) {
                trace_.nodes.*member = totalsMode == TotalsMode::Preserve
                                           ? mapping.gatherColumn(sums, std::numeric_limits<double>::quiet_NaN())
                                           : mapper.mapSums(sums);
            }
        }
        trace_.columns = std::move(source.columns);
        remapNodeColumns(mapper);
    }

    void remapNodeColumns(const TotalsMapper& mapper) {
        for (ExtraColumn& column : trace_.columns) {
            if (column.subject == ExtraColumn::Subject::Events) {
                continue;
            }
            if (column.isTotal || isSelfColumn(trace_, column)) {
                const Lazy<Buffer<double>> sums([mapper, value = column.value, isTotal = column.isTotal] {
                    const auto getOldValue = [&](NodeId oldNode) { return value(oldNode).real(); };
                    return isTotal ? mapper(getOldValue) : mapper.mapSelfValues(getOldValue);
                });
                column.value = [sums](NodeId node) { return Value((*sums)[node]); };
            } else {
                // A merged node is the same function as its origin, so it has the same source location.
                const Column<NodeId>& oldIds = isSourceColumn(column) ? oldOrigins_ : mapper.sources;
                column = remapColumn(std::move(column), oldIds);
            }
        }
    }

    Reshaper& reshaper_;
    const Trace& oldTrace_;
    Trace trace_;
    /// By new node: its origin in the old tree. Empty unless a column needs it.
    Column<NodeId> oldOrigins_;
};

Reshaper::Reshaper(const Trace& trace) : oldTrace_(trace), representatives_(trace.tree.size(), noNode) {
    requireTree(trace);
}

NodeId Reshaper::addRoot() {
    if (oldTrace_.hasFlag(NodeId{0}, NodeFlag::synthetic)) {
        return addNode(noNode, oldTrace_.nodes.label[0], NodeFlag::synthetic, 0);
    }
    return addNode(noNode, intern("all"), NodeFlag::synthetic);
}

NodeId Reshaper::findOrReserveChild(NodeId parent, StringId label) {
    // A first child with the id `parent + 1` needs no entry in `children_`.
    const NodeId next = parent + 1;
    if (next == size() || (labels_[next] == label && parents_[next] == parent)) {
        return next;
    }
    return children_.insert(std::uint64_t{label} << 32U | parent, size());
}

NodeId Reshaper::findOrAddChild(NodeId parent, StringId label, NodeId origin) {
    const NodeId node = findOrReserveChild(parent, label);
    return node == size() ? addNode(parent, label, 0, origin) : node;
}

NodeId Reshaper::mergeNode(NodeId oldNode, NodeId parent) {
    const NodeId node = findOrReserveChild(parent, oldTrace_.nodes.label[oldNode]);
    if (node == size()) {
        return keepNode(oldNode, parent);
    }
    collapseNode(oldNode, node);
    sources_[node] = noNode;
    constexpr std::uint8_t intersectedFlags = NodeFlag::synthetic | NodeFlag::weightless | NodeFlag::sampled;
    flags_[node] &= static_cast<std::uint8_t>(oldTrace_.nodes.flags[oldNode] | ~intersectedFlags);
    return node;
}

void Reshaper::collapseNode(NodeId oldNode, NodeId representative) {
    removeNode(oldNode, representative);
    if (oldTrace_.hasFlag(oldNode, NodeFlag::error)) {
        flags_[representative] |= NodeFlag::error;
    }
}

StringId Reshaper::intern(std::string_view text) {
    return (strings_ ? *strings_ : strings_.emplace(oldTrace_.strings)).intern(text);
}

Trace Reshaper::finish(TotalsMode totalsMode, const Progress& progress) {
    return Finisher(*this).finish(totalsMode, progress);
}

void Reshaper::throwNodeLimitError() {
    throw Error("the result would have more nodes than the limit of " + std::to_string(maxRows - 1));
}

void requireTree(const Trace& trace) {
    if (trace.tree.empty()) {
        throw Error("a tree is required, but " + (trace.name.empty() ? "the input" : trace.name) + " has only events");
    }
}

Trace removeEvents(Trace trace) {
    if (trace.hasNodeTimes() || !isSampledProfile(trace)) {
        removeSampleTimes(trace);
        trace.counters.clear();
        remapLanes(trace, {}, Buffer<LaneId>(trace.lanes.size(), noLane));
    }
    if (trace.hasNodeTimes() && !isAdditive(trace)) {
        storeSelfValues(trace);
    }
    Buffer<Attribute> nodeAttributes;
    for (const Attribute& attribute : trace.attributes) {
        if (attribute.owner.source() == EventId::Source::Start) {
            nodeAttributes.push_back(attribute);
        }
    }
    std::erase_if(trace.columns,
                  [](const ExtraColumn& column) { return column.subject == ExtraColumn::Subject::Events; });
    trace.attributes = std::move(nodeAttributes);
    forEachColumn<RowDomain::Nodes, RowDomain::Instants, RowDomain::Events, RowDomain::Messages, RowDomain::Members>(
        [&]<typename Descriptor>(const Descriptor& column) {
            if (Descriptor::domain != RowDomain::Nodes || column.reference == ReferenceKind::Lane) {
                column.getStorage(trace) = {};
            }
        });
    trace.groups.clear();
    trace.logicalTime = false;
    return trace;
}

void setColumn(Trace& trace, ExtraColumn column) {
    std::erase_if(trace.columns, [&](const ExtraColumn& other) {
        return other.name == column.name && other.subject == column.subject;
    });
    trace.columns.push_back(std::move(column));
}

} // namespace orrery
