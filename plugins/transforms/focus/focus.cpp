#include <orrery/base/text.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/model/label_path.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

namespace orrery {
namespace {

/// Returns the outermost nodes labeled `labelText` in the subtree of `subtreeRoot`. Throws Error if there is none.
Buffer<NodeId> findOutermostByLabel(const Trace& trace, NodeId subtreeRoot, const std::string& labelText) {
    const std::optional<StringId> label = trace.strings.find(labelText);
    Buffer<NodeId> matches;
    for (NodeId node = subtreeRoot; node < trace.tree.getSubtreeEnd(subtreeRoot);) {
        if (trace.nodes.label[node] == label) {
            matches.push_back(node);
            node = trace.tree.getSubtreeEnd(node);
        } else {
            ++node;
        }
    }
    if (matches.empty()) {
        throw Error("no node has the label '" + escapeControlCharacters(labelText) +
                    "'; the table `labels` lists them");
    }
    return matches;
}

class Focus final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"focus",
                "Keeps one subtree, or those of all nodes with one label",
                {Parameter::integer("node", 0, 0, maxRows, "The id of the new root, from the table `nodes`."),
                 Parameter::textList("path", "The label path from that node to the new root; a#2 is the second a."),
                 Parameter::text("label", "", "Keep the subtrees of the outermost nodes with exactly this label.")
                     .withSubject(Parameter::Subject::Label)}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Node,
                 .title = "Focus on this subtree",
                 .parameter = "node",
                 .requirement = MenuEntry::Requirement::Tree,
                 .pathParameter = "path",
                 .id = "subtree"},
                {.target = MenuEntry::Target::Label,
                 .title = "Focus on all with this label",
                 .parameter = "label",
                 .requirement = MenuEntry::Requirement::Tree,
                 .id = "label"}};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        Reshaper reshaper(trace);
        const Tree& tree = trace.tree;
        auto focusNode = static_cast<NodeId>(settings.integer("node"));
        if (focusNode >= tree.size()) {
            throw Error("node id " + std::to_string(focusNode) + " is out of range; the maximum is " +
                        std::to_string(tree.size() - 1));
        }
        focusNode = resolveLabelPath(trace, focusNode, settings.textList("path"));
        const std::string& label = settings.text("label");
        const Buffer<NodeId> subtreeRoots =
            label.empty() ? Buffer<NodeId>(1, focusNode) : findOutermostByLabel(trace, focusNode, label);
        const NodeId root = subtreeRoots.size() == 1 ? noNode : reshaper.addRoot();
        for (const NodeId subtreeRoot : subtreeRoots) {
            reshaper.keepNode(subtreeRoot, root);
            for (NodeId node = subtreeRoot + 1; node < tree.getSubtreeEnd(subtreeRoot); ++node) {
                reshaper.keepNode(node, reshaper.getRepresentative(tree.parent(node)));
            }
        }
        return reshaper.finish(TotalsMode::Preserve, progress);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Focus);
