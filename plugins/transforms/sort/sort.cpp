#include <orrery/base/names.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/sort.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/input/attribute_values.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>
#include <array>
#include <deque>

namespace orrery {
namespace {

/// Siblings are sorted by `number`, then by `text`; ties keep their order.
constexpr std::array builtInSortKeys{"value", "nodes", "label", "start"};

struct SortKey {
    std::int64_t number = 0;
    std::string_view text{};

    auto operator<=>(const SortKey&) const = default;
};

/// The text of a returned key is valid until clearTexts().
class SortKeyExtractor {
public:
    SortKeyExtractor(const Trace& trace, const std::string& by) {
        if (by == "value") {
            getKey_ = [&](NodeId node) { return SortKey{makeDescendingKey(trace.nodes.value[node])}; };
        } else if (by == "nodes") {
            getKey_ = [&](NodeId node) { return SortKey{-std::int64_t{trace.tree.getSubtree(node).size()}}; };
        } else if (by == "label") {
            getKey_ = [&](NodeId node) { return SortKey{0, trace.getLabel(node)}; };
        } else if (by == "start") {
            if (!trace.hasNodeTimes()) {
                throw Error("the nodes of this input have no times to sort by");
            }
            getKey_ = [&](NodeId node) { return SortKey{trace.at.starts[node]}; };
        } else {
            getKey_ = [this, getCell = makeCellGetter(trace, by)](NodeId node) { return makeCellKey(getCell(node)); };
        }
    }

    SortKey operator()(NodeId node) const { return getKey_(node); }
    void clearTexts() { texts_.clear(); }

private:
    /// Returns the getter of the node column or the attribute `name`.
    static std::function<Value(NodeId)> makeCellGetter(const Trace& trace, const std::string& name) {
        std::vector<std::string> names(builtInSortKeys.begin(), builtInSortKeys.end());
        for (const ExtraColumn& column : trace.columns) {
            if (column.subject == ExtraColumn::Subject::Nodes) {
                if (column.name == name) {
                    return column.value;
                }
                names.push_back(column.name);
            }
        }
        const StringId key = trace.strings.find(name).value_or(0);
        if (key == 0 || std::ranges::find(trace.attributes, key, &Attribute::key) == trace.attributes.end()) {
            throw Error(formatUnknownName("key", name, names));
        }
        return [&trace, key](NodeId node) { return findAttributeValue(trace, EventId::startOf(node), key); };
    }

    /// Numbers sort first, then text, then null.
    SortKey makeCellKey(const Value& cell) {
        if (cell.isNumber() || cell.type() == Value::Type::Flag) {
            return {makeDescendingKey(cell.real())};
        }
        return cell.isNull() ? SortKey{never} : SortKey{never - 1, texts_.emplace_back(cell.display())};
    }

    std::function<SortKey(NodeId)> getKey_;
    std::deque<std::string> texts_;
};

class Sort final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        Parameter by =
            Parameter::text("by", "value",
                            "value or nodes (descending), label, start, or the name of a column or attribute.")
                .withSubject(Parameter::Subject::Field);
        by.choices.assign(builtInSortKeys.begin(), builtInSortKeys.end());
        return {"sort", "Sorts sibling nodes", {by, Parameter::flag("reverse", false, "Reverse the sort order.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.title = "Sort by value", .requirement = MenuEntry::Requirement::Tree, .id = "value"},
                {.title = "Sort by label",
                 .settings = {{"by", "label"}},
                 .requirement = MenuEntry::Requirement::Tree,
                 .id = "label"}};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        struct Sibling {
            SortKey key;
            NodeId node;
        };
        Reshaper reshaper(trace);
        SortKeyExtractor extractKey(trace, settings.text("by"));
        const auto isOrderedAfter = [isReversed = settings.flag("reverse")](const Sibling& a, const Sibling& b) {
            const auto order = a.key <=> b.key;
            return std::is_eq(order) ? a.node > b.node : std::is_gt(order) != isReversed;
        };
        const Tree& tree = trace.tree;
        Buffer<Sibling> siblings;
        for (Buffer<NodeId> stack(1, 0); !stack.empty();) {
            const NodeId node = stack.back();
            stack.pop_back();
            if (reshaper.keepNode(node, node == 0 ? noNode : reshaper.getRepresentative(tree.parent(node))) %
                    (1U << 16U) ==
                0) {
                progress.report("Sorting", reshaper.size(), tree.size());
            }
            if (tree.isLeaf(node)) {
                continue;
            }
            siblings.clear();
            extractKey.clearTexts();
            for (const NodeId child : tree.getChildren(node)) {
                siblings.push_back({extractKey(child), child});
            }
            std::ranges::sort(siblings, isOrderedAfter);
            for (const Sibling& sibling : siblings) {
                stack.push_back(sibling.node);
            }
        }
        return reshaper.finish(TotalsMode::Preserve, progress);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Sort);
