#pragma once

#include <orrery/build/keys.hpp>
#include <orrery/model/trace.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace orrery {

class Progress;

/// How Reshaper::finish() computes the values, layout weights and total columns of the new tree.
enum class TotalsMode : std::uint8_t {
    /// A kept node preserves its total and its self value. An added node gets the sum of its children.
    Preserve,
    /// Each old node's self value, and its total minus its children's totals, go to its representative; the totals are
    /// then summed bottom-up. See normalizeOverlappingValues().
    Recompute,
};

/// Replaces the tree of a trace, and remaps its events, messages, columns and tables. Each old node has at most one
/// representative: the new node that takes its place. Messages of a removed node are redirected to its representative,
/// and its other events are hidden. New nodes are numbered from 0 in creation order. Create the root first, with the
/// parent noNode, and each node after its parent; siblings keep their creation order. Not thread-safe.
class Reshaper {
public:
    /// `trace` must outlive the Reshaper. Throws Error if `trace` has no tree.
    explicit Reshaper(const Trace& trace);

    /// Copies `oldNode`, with its times, attributes and column values, under `parent`. Returns the new node.
    NodeId keepNode(NodeId oldNode, NodeId parent) {
        return representatives_[oldNode] =
                   appendNode(parent, oldTrace_.nodes.label[oldNode], oldTrace_.nodes.flags[oldNode], oldNode, oldNode);
    }
    /// Adds and returns a node that has only `label` and `flags`. A selection of the old node `origin` moves to it.
    NodeId addNode(NodeId parent, StringId label, std::uint8_t flags = 0, NodeId origin = noNode) {
        return appendNode(parent, label, flags, noNode, origin);
    }
    /// Adds and returns a synthetic root. It has the old root's label if that was synthetic, else "all".
    NodeId addRoot();
    /// Returns the child of `parent` with `label` that this function or mergeNode() has created, else calls addNode().
    NodeId findOrAddChild(NodeId parent, StringId label, NodeId origin);
    /// Merges `oldNode` into the child of `parent` with the same label that this function or findOrAddChild() has
    /// created, else calls keepNode(). Returns that child. A merged node loses its per-node data, such as attributes.
    NodeId mergeNode(NodeId oldNode, NodeId parent);
    /// Omits `oldNode` and sets its representative. An old node that is passed to no function is omitted and has none.
    void removeNode(NodeId oldNode, NodeId representative) { representatives_[oldNode] = representative; }
    /// Like removeNode(), and also propagates NodeFlag::error to `representative`.
    void collapseNode(NodeId oldNode, NodeId representative);

    [[nodiscard]] NodeId size() const { return static_cast<NodeId>(parents_.size()); }
    /// Returns the new node that represents `oldNode`, or noNode.
    [[nodiscard]] NodeId getRepresentative(NodeId oldNode) const { return representatives_[oldNode]; }
    [[nodiscard]] NodeId getParent(NodeId node) const { return parents_[node]; }
    [[nodiscard]] StringId getLabel(NodeId node) const { return labels_[node]; }
    [[nodiscard]] bool isSynthetic(NodeId node) const { return (flags_[node] & NodeFlag::synthetic) != 0; }
    /// Returns the id of `text`; the old trace's strings keep their ids. The first call is linear in their number.
    StringId intern(std::string_view text);

    /// Returns the new trace, with its nodes in pre-order. Call it once. Afterwards only getRepresentative() and
    /// getFinalId() may be called, and both return ids of the new trace.
    Trace finish(TotalsMode totalsMode, const Progress& progress);
    /// After finish(): returns the id in the new trace of `node`, an id in creation order.
    [[nodiscard]] NodeId getFinalId(NodeId node) const { return ranks_[node]; }

private:
    class Finisher;

    NodeId appendNode(NodeId parent, StringId label, std::uint8_t flags, NodeId source, NodeId origin) {
        if (parents_.size() + 1 >= maxRows) {
            throwNodeLimitError();
        }
        parents_.push_back(parent);
        labels_.push_back(label);
        flags_.push_back(flags);
        sources_.push_back(source);
        origins_.push_back(origin);
        return size() - 1;
    }
    /// Returns the child of `parent` with `label`, or size() if there is none; the caller must then append that node.
    NodeId findOrReserveChild(NodeId parent, StringId label);
    [[noreturn]] static void throwNodeLimitError();

    const Trace& oldTrace_;
    Buffer<NodeId> representatives_;
    Buffer<NodeId> parents_;
    Buffer<StringId> labels_;
    Buffer<std::uint8_t> flags_;
    /// For each new node, the old node that it is a copy of, or noNode.
    Buffer<NodeId> sources_;
    Buffer<NodeId> origins_;
    Buffer<NodeId> ranks_;
    KeyMap children_;
    std::optional<StringPool> strings_;
};

/// Throws Error with a user-facing message if `trace` has no tree.
void requireTree(const Trace& trace);

/// Returns only the tree of `trace`, as in a profile: no times, lanes, counters, events, messages or groups. Self
/// values are preserved. A sampled profile keeps its lanes and counters, and the times of its samples.
Trace removeEvents(Trace trace);

/// Adds `column` to `trace`, replacing any column with the same name and subject.
void setColumn(Trace& trace, ExtraColumn column);

} // namespace orrery
