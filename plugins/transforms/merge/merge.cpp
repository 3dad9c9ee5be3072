#include <orrery/base/progress.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/self_values.hpp>
#include <orrery/model/sample_queries.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

namespace orrery {
namespace {

/// Returns the column `merged`: the number of original nodes in each merged node, accumulated over repeated merges.
ExtraColumn makeMergedCountColumn(const Trace& input, const Reshaper& reshaper, NodeId nodeCount) {
    const ExtraColumn* const previousCounts = input.findColumn("merged");
    Buffer<std::int64_t> counts(nodeCount, 0);
    for (NodeId inputNode = 0; inputNode < input.tree.size(); ++inputNode) {
        if (!input.hasFlag(inputNode, NodeFlag::synthetic)) {
            counts[reshaper.getRepresentative(inputNode)] +=
                previousCounts == nullptr ? 1 : previousCounts->value(inputNode).integer();
        }
    }
    return {.name = "merged",
            .help = "The number of nodes, such as calls, merged into this one.",
            .value = [countColumn =
                          Column<std::int64_t>(std::move(counts))](NodeId node) { return Value(countColumn[node]); },
            .type = ColumnType::Integer};
}

/// Whether the sum of calls that ran in parallel exceeds the total of their caller.
bool hasChildExceedingParent(const Trace& merged) {
    const Column<double>& totals = merged.nodes.value;
    for (NodeId node = 1; node < merged.tree.size(); ++node) {
        const NodeId parent = merged.tree.parent(node);
        if (totals[node] > totals[parent] * (1 + 1e-9) && !isUncountedSampleGrouping(merged, parent)) {
            return true;
        }
    }
    return false;
}

class Merge final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"merge",
                "Merges nodes with the same label path, which turns a timed trace into a call tree",
                {Parameter::flag("across-lanes", false,
                                 "Omit process and thread groupings, so that all threads are merged too.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "Merge equal paths", .requirement = MenuEntry::Requirement::Tree},
                {.title = "Merge equal paths of all lanes",
                 .settings = {{"across-lanes", true}},
                 .requirement = MenuEntry::Requirement::Tree,
                 .id = "across-lanes"}};
    }

    [[nodiscard]] Trace apply(const Trace& input, const Settings& settings, const Progress& progress) const override {
        const Trace trace = removeEvents(input);
        const bool dropsGroupings = settings.flag("across-lanes");
        Reshaper reshaper(trace);
        reshaper.keepNode(0, noNode);
        for (NodeId node = 1; node < trace.tree.size(); ++node) {
            const NodeId parent = reshaper.getRepresentative(trace.tree.parent(node));
            if (dropsGroupings && trace.hasFlag(node, NodeFlag::synthetic) && !isUncountedSampleGrouping(trace, node)) {
                reshaper.collapseNode(node, parent);
            } else {
                reshaper.mergeNode(node, parent);
            }
            if (node % (1U << 16U) == 0) {
                progress.report("Merging", node, trace.tree.size());
            }
        }
        Trace result = reshaper.finish(TotalsMode::Recompute, progress);
        if (input.hasNodeTimes() && hasChildExceedingParent(result)) {
            recomputeTotalsFromSelfValues(result);
        }
        setColumn(result, makeMergedCountColumn(trace, reshaper, result.tree.size()));
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Merge);
