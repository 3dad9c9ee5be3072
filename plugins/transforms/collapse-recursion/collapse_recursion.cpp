#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/overlaps.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

namespace orrery {
namespace {

/// Maps a label to the output node that has it on the path from the root to the current node.
class AncestorLabelIndex {
public:
    AncestorLabelIndex(const Reshaper& reshaper, std::size_t labelCount)
        : reshaper_(reshaper), nodeByLabel_(labelCount, noNode) {}

    /// Makes `node` the current node. The cost is its distance from the previous one in the output tree.
    void moveTo(NodeId node) {
        Buffer<NodeId>& entered = scratch_;
        entered.clear();
        // A parent has a smaller id than its children, so the larger of two ids is never the ancestor.
        for (NodeId target = node; target != currentNode_;) {
            if (target + 1 > currentNode_ + 1) {
                entered.push_back(target);
                target = reshaper_.getParent(target);
            } else {
                nodeByLabel_[reshaper_.getLabel(currentNode_)] = noNode;
                currentNode_ = reshaper_.getParent(currentNode_);
            }
        }
        for (const NodeId enteredNode : entered) {
            nodeByLabel_[reshaper_.getLabel(enteredNode)] = enteredNode;
        }
        currentNode_ = node;
    }

    /// Returns the node with `label` on the current path, or noNode. Valid only for collapsed labels, which occur at
    /// most once on a path.
    [[nodiscard]] NodeId findNode(StringId label) const { return nodeByLabel_[label]; }

private:
    const Reshaper& reshaper_;
    Buffer<NodeId> nodeByLabel_;
    Buffer<NodeId> scratch_;
    NodeId currentNode_ = noNode;
};

/// The summed self time of parallel recursive calls can exceed the duration of the call that they are merged into.
void clampSelfValuesToTotals(Trace& trace) {
    Buffer<SelfValue> clampedValues;
    for (NodeId node = 0; trace.hasNodeTimes() && node < trace.nodes.self.size(); ++node) {
        if (const double total = trace.nodes.value[node]; total >= 0 && trace.nodes.self[node] > total) {
            clampedValues.push_back({node, total});
        }
    }
    overrideSelfValues(trace, clampedValues);
}

class CollapseRecursion final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"collapse-recursion",
                "Merges each recursive call into the outermost call with the same label",
                {Parameter::text("label", "", "Collapse only the nodes with exactly this label.")
                     .withSubject(Parameter::Subject::Label),
                 Parameter::flag("indirect", true, "Also collapse indirect recursion, such as a -> b -> a.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "Collapse all recursion", .requirement = MenuEntry::Requirement::Tree, .id = "all"},
                {.target = MenuEntry::Target::Label,
                 .title = "Collapse recursion of this label",
                 .parameter = "label",
                 .requirement = MenuEntry::Requirement::Tree,
                 .id = "label"}};
    }

    [[nodiscard]] Trace apply(const Trace& input, const Settings& settings, const Progress& progress) const override {
        Trace trace = input;
        Reshaper reshaper(trace);
        const std::string& labelText = settings.text("label");
        const std::optional<StringId> labelId = trace.strings.find(labelText);
        if (!labelId) {
            throw Error("no node has the label '" + escapeControlCharacters(labelText) +
                        "'; the table `labels` lists them");
        }
        const bool isIndirect = settings.flag("indirect");
        AncestorLabelIndex ancestorLabels(reshaper, trace.strings.size());
        bool hasIndirectRecursion = false;
        reshaper.keepNode(0, noNode);
        for (NodeId node = 1; node < trace.tree.size(); ++node) {
            const NodeId parent = reshaper.getRepresentative(trace.tree.parent(node));
            const StringId label = trace.nodes.label[node];
            NodeId outerCall = reshaper.getLabel(parent) == label ? parent : noNode;
            if (isIndirect && outerCall == noNode) {
                ancestorLabels.moveTo(parent);
                outerCall = ancestorLabels.findNode(label);
            }
            if (outerCall != noNode && label != 0 && (labelText.empty() || label == labelId) &&
                !reshaper.isSynthetic(outerCall)) {
                reshaper.collapseNode(node, outerCall);
                hasIndirectRecursion = hasIndirectRecursion || outerCall != parent;
            } else if (trace.time.empty() && label != 0) {
                // In a profile, merge the callees of all recursion levels by label.
                reshaper.mergeNode(node, parent);
            } else {
                reshaper.keepNode(node, parent);
            }
            if (node % (1U << 16U) == 0) {
                progress.report("Collapsing", node, trace.tree.size());
            }
        }
        if (hasIndirectRecursion) {
            normalizeOverlappingValues(trace);
        }
        Trace result = reshaper.finish(TotalsMode::Recompute, progress);
        clampSelfValuesToTotals(result);
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::CollapseRecursion);
