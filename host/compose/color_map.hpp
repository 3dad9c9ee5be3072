#pragma once

#include "compose/draw_list.hpp"
#include "compose/folds.hpp"
#include "view/field.hpp"

#include <orrery/base/buffer.hpp>

#include <string>
#include <unordered_map>

namespace orrery {

/// Maps a field to colors. A category's color depends only on its name or, for a field with an order, on its rank. A
/// numeric scale is computed from the whole subtree, so that colors are stable during zoom and replay.
class ColorMap {
public:
    /// Keeps references to `trace` and `theme`.
    ColorMap(const Trace& trace, NodeId root, Field field, const Theme& theme);

    [[nodiscard]] const Legend& getLegend() const { return legend_; }
    [[nodiscard]] const Field& getField() const { return field_; }
    /// `containsHighlight` is whether `mark` contains one of getHighlightedNodes().
    [[nodiscard]] Color getMarkColor(const Mark& mark, bool containsHighlight) const;
    /// Returns the color of a fold. With `includesSubtrees` it is drawn down to its deepest node.
    [[nodiscard]] Color getFoldColor(const FoldSummary& fold, bool includesSubtrees, bool containsHighlight) const;
    /// For a Highlight field, returns the nodes for which it is set, in ascending order.
    [[nodiscard]] std::span<const NodeId> getHighlightedNodes() const { return highlightedNodes_; }
    /// Returns the messages with both endpoints highlighted, or a uniform sample if there are very many.
    [[nodiscard]] std::span<const Message> getHighlightedMessages() const { return highlightedMessages_; }

private:
    struct Sample;

    [[nodiscard]] std::vector<Sample> collectSamples(NodeId root) const;
    void sampleNodes(NodeId root, std::vector<Sample>& samples) const;
    void addSample(EventId event, double weight, std::vector<Sample>& samples) const;
    void listCategories(const std::vector<Sample>& samples);
    void computeRange(const std::vector<Sample>& samples);
    void collectHighlights();

    [[nodiscard]] Color getCategoryColor(const std::string& category) const;
    [[nodiscard]] Color getNumberColor(double number) const;
    [[nodiscard]] double applyScale(double number) const;
    [[nodiscard]] double invertScale(double scaledValue) const;

    const Trace& trace_;
    const Theme& theme_;
    Field field_;
    Legend legend_;
    /// The first categories of a field with an order, which take the theme's palette.
    std::unordered_map<std::string, Color> orderedColors_;
    /// The range of the applyScale() results.
    double scaledMin_ = 0;
    double scaledMax_ = 0;
    Buffer<NodeId> highlightedNodes_;
    std::vector<Message> highlightedMessages_;
};

} // namespace orrery
