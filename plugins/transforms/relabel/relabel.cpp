#include "label_rewriter.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/label_transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr StringId noLabel = std::numeric_limits<StringId>::max();

/// Calls `mapLabel(label)` to replace the label of each stack frame of `trace`.
template <typename MapLabel> void mapFrameLabels(Trace& trace, MapLabel mapLabel) {
    if (trace.samples == nullptr) {
        return;
    }
    SampleSet samples = *trace.samples;
    Buffer<StackFrame> frames = samples.frames.copy();
    for (StackFrame& frame : frames) {
        frame.label = mapLabel(frame.label);
    }
    samples.frames = std::move(frames);
    trace.samples = std::make_shared<const SampleSet>(std::move(samples));
}

/// Returns, by old label, the new label of the first node that has it, or noLabel.
Buffer<StringId> findFirstNewLabels(const Trace& trace, const Buffer<StringId>& newLabels) {
    Buffer<StringId> firstNewLabels(trace.strings.size(), noLabel);
    for (NodeId node = trace.tree.size(); node-- > 0;) {
        firstNewLabels[trace.nodes.label[node]] = newLabels[node];
    }
    return firstNewLabels;
}

void labelByAttribute(Trace& trace, const std::string& keyText) {
    const std::optional<StringId> key = trace.strings.find(keyText);
    Buffer<StringId> labels = trace.nodes.label.copy();
    bool hasKey = false;
    for (const Attribute& attribute : trace.attributes) {
        if (attribute.key == key && attribute.owner.source() == EventId::Source::Start) {
            hasKey = true;
            StringId& label = labels[attribute.owner.row()];
            label = attribute.value == 0 ? label : attribute.value;
        }
    }
    if (!hasKey) {
        throw Error("no node has the attribute " + quoteText(keyText) + "; the table `attributes` lists the keys");
    }
    // The nodes of one function have one label and the same attributes.
    const Buffer<StringId> newLabels = findFirstNewLabels(trace, labels);
    mapFrameLabels(trace, [&](StringId label) { return newLabels[label] == noLabel ? label : newLabels[label]; });
    trace.nodes.label = std::move(labels);
}

void rewriteLabels(Trace& trace, LabelRewriter rewriter, const Progress& progress) {
    StringPool strings(trace.strings);
    Buffer<StringId> newLabels(trace.strings.size(), noLabel);
    newLabels[0] = 0;
    const auto mapLabel = [&](StringId label) {
        if (newLabels[label] == noLabel) {
            progress.check();
            newLabels[label] = strings.intern(rewriter.rewriteLabel(trace.strings[label]));
        }
        return newLabels[label];
    };
    // A synthetic root is labeled with the file name.
    const bool skipsRoot = !trace.tree.empty() && trace.hasFlag(NodeId{0}, NodeFlag::synthetic);
    for (Column<StringId>* column : {&trace.nodes.label, &trace.instants.label}) {
        Buffer<StringId> labels = column->copy();
        StringId* const first = labels.begin() + (column == &trace.nodes.label && skipsRoot ? 1 : 0);
        std::transform(first, labels.end(), first, mapLabel);
        *column = std::move(labels);
    }
    mapFrameLabels(trace, mapLabel);
    trace.strings = std::move(strings).finish();
}

/// A tree without times has one node for each label path, so siblings whose labels have become equal are merged.
Trace mergeRelabeledSiblings(const Trace& trace, const Column<StringId>& oldLabels, const Progress& progress) {
    Buffer<bool> isNewLabel(trace.strings.size(), false);
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (trace.nodes.label[node] != oldLabels[node]) {
            isNewLabel[trace.nodes.label[node]] = true;
        }
    }
    Reshaper reshaper(trace);
    reshaper.keepNode(0, noNode);
    Buffer<bool> isMergeable(trace.tree.size(), false);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        const NodeId parent = trace.tree.parent(node);
        isMergeable[node] = isMergeable[parent] || isNewLabel[trace.nodes.label[node]];
        if (isMergeable[node]) {
            reshaper.mergeNode(node, reshaper.getRepresentative(parent));
        } else {
            reshaper.keepNode(node, reshaper.getRepresentative(parent));
        }
    }
    return reshaper.size() == trace.tree.size() ? trace : reshaper.finish(TotalsMode::Recompute, progress);
}

class Relabel final : public LabelTransform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"relabel",
                "Labels nodes by an attribute, or rewrites labels with a regex",
                {Parameter::text("key", "", "Label each node that has this attribute by its value.")
                     .withSubject(Parameter::Subject::Attribute),
                 Parameter::text("pattern", "", "A regex; every match in a label is replaced, after key is applied."),
                 Parameter::text("replacement", "", "The new text of a match; $1 is the first capture group.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Attribute, .title = "Label nodes by this argument", .parameter = "key"}};
    }

    [[nodiscard]] Trace apply(const Trace& input, const Settings& settings, const Progress& progress) const override {
        const std::string& key = settings.text("key");
        const std::string& pattern = settings.text("pattern");
        Trace trace = input;
        if (!key.empty()) {
            labelByAttribute(trace, key);
        }
        if (!pattern.empty()) {
            rewriteLabels(trace, LabelRewriter(Pattern(pattern), settings.text("replacement")), progress);
        } else if (!settings.text("replacement").empty()) {
            throw Error("`replacement` needs a `pattern`");
        }
        return trace.tree.empty() || trace.hasNodeTimes() ? trace
                                                          : mergeRelabeledSiblings(trace, input.nodes.label, progress);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Relabel);
