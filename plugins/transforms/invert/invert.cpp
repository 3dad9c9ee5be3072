#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/model/schema.hpp>
#include <orrery/model/tree_direction.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns the maximum number of steps from a frame to its caller. A stack costs its depth, so the output for
/// a deep tree is quadratic; this bound is linear in `nodeCount`.
std::uint64_t computeStepBudget(std::uint64_t nodeCount) {
    return std::min(1'000'000 + (256 * nodeCount), 16'000'000 + nodeCount);
}

/// Walks from leaf to root on behalf of all stacks with the same label path.
struct StackCursor {
    /// The current node in the input tree.
    NodeId frame;
    /// The current node in the inverted tree.
    NodeId invertedNode;
};

/// Returns whether the total of `node` differs from its children's sum in one of `totalColumns`. The layout weight
/// covers the baseline of a comparison.
bool hasSelfValue(const Trace& trace, std::span<Column<double> Nodes::* const> totalColumns, NodeId node) {
    return std::ranges::any_of(totalColumns, [&](const auto member) {
        const Column<double>& totals = trace.nodes.*member;
        return !totals.empty() && subtractChildTotals(trace.tree, node, [&](NodeId id) { return totals[id]; }) != 0;
    });
}

/// Returns, by node, the nearest node on its path to the root (itself included) that has no ancestor with the same
/// label.
Buffer<NodeId> findOutermostCalls(const Trace& trace) {
    Buffer<NodeId> subtreeEndByLabel(trace.strings.size(), 0);
    auto outermostCalls = Buffer<NodeId>::uninitialized(trace.tree.size());
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        NodeId& subtreeEnd = subtreeEndByLabel[trace.nodes.label[node]];
        if (node >= subtreeEnd && !trace.hasFlag(node, NodeFlag::synthetic)) {
            subtreeEnd = trace.tree.getSubtreeEnd(node);
            outermostCalls[node] = node;
        } else {
            outermostCalls[node] = node == 0 ? noNode : outermostCalls[trace.tree.parent(node)];
        }
    }
    return outermostCalls;
}

/// Returns, by node of `inverted`, the node of the innermost frame of its stacks. A synthetic node is its own.
Column<NodeId> findInnermostFrames(const Trace& inverted) {
    Buffer<NodeId> frames(inverted.tree.size(), 0);
    for (NodeId node = 1; node < inverted.tree.size(); ++node) {
        const NodeId parent = inverted.tree.parent(node);
        frames[node] = parent == 0 || isSampleGrouping(inverted, parent) ? node : frames[parent];
    }
    return frames;
}

/// In a bottom-up tree the self values belong to the innermost frames; the callers below them have none.
void assignSelfValues(Trace& inverted) {
    const Column<NodeId> innermostFrames = findInnermostFrames(inverted);
    const auto isInnermostFrame = [innermostFrames](NodeId node) { return node != 0 && innermostFrames[node] == node; };
    Buffer<double> selfValues(inverted.tree.size(), 0);
    for (NodeId node = 0; node < inverted.tree.size(); ++node) {
        selfValues[node] = isInnermostFrame(node) ? inverted.nodes.value[node] : 0;
    }
    inverted.nodes.self = std::move(selfValues);
    for (const ExtraColumn& column : std::vector(inverted.columns)) {
        if (column.isTotal) {
            setSelfColumn(inverted, column, [isInnermostFrame, getTotal = column.value](NodeId node) {
                return isInnermostFrame(node) ? getTotal(node) : Value(0.0);
            });
        }
    }
    if (inverted.samples != nullptr) {
        SampleSet samples = *inverted.samples;
        samples.totalNode = std::exchange(samples.node, remapIdColumn(samples.node, innermostFrames.span()));
        inverted.samples = std::make_shared<const SampleSet>(std::move(samples));
    }
}

void flagSampledNodes(Trace& inverted, NodeId sampleGrouping) {
    Buffer<std::uint8_t> flags = inverted.nodes.flags.copy();
    for (NodeId node = sampleGrouping; node < inverted.tree.getSubtreeEnd(sampleGrouping); ++node) {
        flags[node] |= NodeFlag::sampled;
    }
    inverted.nodes.flags = std::move(flags);
}

class TreeInverter {
public:
    explicit TreeInverter(const Trace& trace) : trace_(trace), reshaper_(trace) {}

    Trace run(const Progress& progress) {
        reshaper_.addRoot();
        const Buffer<std::uint32_t> cursorByNode = createCursors(progress);
        const std::uint32_t levelCount = advanceCursors(progress);
        const bool hasAllCallers = activeCursors_.empty() || appendDistinctCallers(progress);
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            reshaper_.removeNode(node, cursorByNode[node] == noNode ? 0 : cursors_[cursorByNode[node]].invertedNode);
        }
        Trace result = reshaper_.finish(TotalsMode::Recompute, progress);
        if (sampleGrouping_ != noNode) {
            flagSampledNodes(result, reshaper_.getFinalId(sampleGrouping_));
        }
        assignSelfValues(result);
        if (!activeCursors_.empty()) {
            result.notes.push_back(
                {Note::Level::Warning,
                 "The inverted tree exceeds the size limit and is truncated: only the innermost " +
                     formatCount(levelCount, "frame") + " of each stack are shown" +
                     (hasAllCallers ? ", then each further label once."
                                    : ". Self values are exact; the totals by label are lower bounds.")});
        }
        return result;
    }

private:
    /// Returns, by node, the index of the cursor that carries its self value, or noNode.
    Buffer<std::uint32_t> createCursors(const Progress& progress) {
        Reshaper paths(trace_);
        Buffer<std::uint32_t> cursorByPath;
        Buffer<std::uint32_t> cursorByNode(trace_.tree.size(), noNode);
        NodeId flameChartEnd = 0;
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            const NodeId path =
                paths.mergeNode(node, node == 0 ? noNode : paths.getRepresentative(trace_.tree.parent(node)));
            cursorByPath.resize(paths.size(), noNode);
            if (isUncountedSampleGrouping(trace_, node)) {
                flameChartEnd = trace_.tree.getSubtreeEnd(node);
                cursorByNode[node] = static_cast<std::uint32_t>(cursors_.size());
                cursors_.push_back({node, getOrAddSampleGrouping(node)});
            } else if (hasSelfValue(trace_, totalColumns_, node)) {
                if (cursorByPath[path] == noNode) {
                    cursorByPath[path] = static_cast<std::uint32_t>(cursors_.size());
                    activeCursors_.push_back(cursorByPath[path]);
                    cursors_.push_back({node, node < flameChartEnd ? sampleGrouping_ : 0});
                }
                cursorByNode[node] = cursorByPath[path];
            }
            if (node % (1U << 16U) == 0) {
                progress.report("Finding the stacks", node, trace_.tree.size());
            }
        }
        return cursorByNode;
    }

    /// Flame charts among slices are inverted under a node of their own, so that they still add nothing to the total.
    NodeId getOrAddSampleGrouping(NodeId origin) {
        if (sampleGrouping_ == noNode) {
            sampleGrouping_ = reshaper_.addNode(0, trace_.nodes.label[origin], NodeFlag::synthetic, origin);
        }
        return sampleGrouping_;
    }

    /// Advances all cursors in lockstep, so that every stack is truncated at the same depth. Returns that depth.
    std::uint32_t advanceCursors(const Progress& progress) {
        const std::uint64_t budget = computeStepBudget(trace_.tree.size());
        std::uint64_t stepCount = 0;
        std::uint32_t levelCount = 0;
        for (; !activeCursors_.empty() && stepCount + activeCursors_.size() <= budget; ++levelCount) {
            std::size_t activeCount = 0;
            for (const std::uint32_t index : activeCursors_) {
                auto& [frame, invertedNode] = cursors_[index];
                // Thread groupings and a synthetic root are not callers.
                if (levelCount == 0 || !trace_.hasFlag(frame, NodeFlag::synthetic)) {
                    invertedNode = reshaper_.findOrAddChild(invertedNode, trace_.nodes.label[frame], frame);
                }
                frame = trace_.tree.parent(frame);
                if (frame != noNode) {
                    activeCursors_[activeCount++] = index;
                }
                if (++stepCount % (1U << 16U) == 0) {
                    progress.report("Inverting", stepCount, budget);
                }
            }
            activeCursors_.resize(activeCount);
        }
        return levelCount;
    }

    /// Continues each truncated stack with the outermost call of each remaining label, which keeps the totals by
    /// label exact under deep recursion. Returns false, and changes nothing, if that exceeds a second budget.
    bool appendDistinctCallers(const Progress& progress) {
        const Buffer<NodeId> outermostCalls = findOutermostCalls(trace_);
        const auto getNextCaller = [&](NodeId frame) {
            return frame == 0 ? noNode : outermostCalls[trace_.tree.parent(frame)];
        };
        std::uint64_t remainingSteps = computeStepBudget(trace_.tree.size());
        for (const std::uint32_t index : activeCursors_) {
            for (NodeId frame = outermostCalls[cursors_[index].frame]; frame != noNode; frame = getNextCaller(frame)) {
                if (remainingSteps-- == 0) {
                    return false;
                }
            }
        }
        for (const std::uint32_t index : activeCursors_) {
            progress.check();
            NodeId& invertedNode = cursors_[index].invertedNode;
            for (NodeId frame = outermostCalls[cursors_[index].frame]; frame != noNode; frame = getNextCaller(frame)) {
                invertedNode = reshaper_.findOrAddChild(invertedNode, trace_.nodes.label[frame], frame);
            }
        }
        return true;
    }

    const Trace& trace_;
    std::vector<Column<double> Nodes::*> totalColumns_ = listAggregatedColumns(NodeAggregation::Total);
    Reshaper reshaper_;
    NodeId sampleGrouping_ = noNode;
    Buffer<StackCursor> cursors_;
    /// Indexes of the cursors that have not passed the root.
    Buffer<std::uint32_t> activeCursors_;
};

class Invert final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"invert", "Builds the bottom-up call tree: functions by self value, then their callers"};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "Invert (bottom-up)", .requirement = MenuEntry::Requirement::Tree}};
    }

    [[nodiscard]] Trace apply(const Trace& input, const Settings& /*settings*/,
                              const Progress& progress) const override {
        Trace trace = removeEvents(input);
        recomputeTotalsFromSelfValues(trace);
        // Inverted nodes do not correspond to input nodes, so only additive columns and source locations remain valid.
        std::erase_if(trace.columns,
                      [](const ExtraColumn& column) { return !column.isTotal && !isSourceColumn(column); });
        trace.nodes.cpuTime = {};
        assignValue(trace.details, bottomUpDetailKey, !isBottomUp(input));
        return TreeInverter(trace).run(progress);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Invert);
