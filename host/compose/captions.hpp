#pragma once

#include "compose/folds.hpp"

#include <orrery/model/trace.hpp>
#include <orrery/scene/scene.hpp>
#include <orrery/scene/visibility.hpp>
#include <orrery/table/scope.hpp>

#include <string>
#include <vector>

namespace orrery {

class NodeStateIndex;

/// Returns whether the values of `trace` are just subtree node counts.
bool hasNodeCountValues(const Trace& trace);

/// Formats subtitles, warnings and tooltips as escaped text. Keeps references to its constructor arguments.
class CaptionFormatter {
public:
    CaptionFormatter(const Trace& trace, const NodeStateIndex& stateIndex, TimeSpan timeSpan)
        : trace_(trace), stateIndex_(stateIndex), timeSpan_(timeSpan),
          changeColumn_(findTotalColumn(trace, ExtraColumn::Role::Change)) {}

    /// Returns the statistics of the subtree of `scope.root`, which `visibility` describes. With `countsEvents`, an
    /// event count replaces the tree statistics.
    [[nodiscard]] std::string formatSummary(const Scope& scope, const Visibility& visibility, bool countsEvents) const;
    /// Returns the hidden content and all warnings on one line. `visibility` describes the whole trace.
    [[nodiscard]] std::string formatWarnings(const Visibility& visibility) const;
    /// Returns what follows a node's label: its change in a comparison, else its total; "" if values only count nodes.
    [[nodiscard]] std::string formatAmount(NodeId node) const;
    /// See FrameComposer::formatTime().
    [[nodiscard]] std::string formatTime(Time time, double resolution = 0) const;
    /// `name` is the mark's label.
    [[nodiscard]] std::vector<std::string> describeMark(const Scene& scene, MarkId mark, const std::string& name,
                                                        Time now, const FoldContent& content) const;

private:
    using Lines = std::vector<std::string>;

    /// Returns the sum of the totals of the whole subtrees in `ranges`, with its change in a comparison.
    [[nodiscard]] std::string describeTotal(std::span<const NodeRange> ranges) const;
    [[nodiscard]] std::string describeValues(NodeId node) const;
    void describeTimes(NodeId node, Lines& lines) const;
    void describeNode(NodeId node, Time now, Lines& lines) const;
    void describeFold(const Mark& fold, const std::vector<NodeRange>& ranges, const FoldContent& content,
                      bool showsTime, Lines& lines) const;
    void describeFoldContent(const FoldContent& content, bool includesDescendants, Lines& lines) const;
    void describeEvent(EventId event, Lines& lines) const;

    const Trace& trace_;
    const NodeStateIndex& stateIndex_;
    TimeSpan timeSpan_;
    const ExtraColumn* changeColumn_;
};

} // namespace orrery
