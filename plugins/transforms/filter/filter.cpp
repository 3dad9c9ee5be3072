#include "hidden_endpoints.hpp"
#include "lane_removal.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/pruning.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/input/label_matching.hpp>
#include <orrery/input/time_parser.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>
#include <orrery/table/restriction.hpp>
#include <orrery/table/time_range.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Returns, by string id, whether it matches the settings `pattern` and `label`. Empty if neither is set.
Buffer<bool> matchLabelSettings(const Trace& trace, const Settings& settings, const Progress& progress) {
    const std::string& exactLabel = settings.text("label");
    const std::string& patternText = settings.text("pattern");
    if (exactLabel.empty() && patternText.empty()) {
        return {};
    }
    const Pattern pattern(patternText);
    if (exactLabel.empty()) {
        return matchLabels(trace.strings, {trace.nodes.label, trace.instants.label}, pattern, progress);
    }
    Buffer<bool> isMatch(trace.strings.size(), false);
    if (const std::optional<StringId> label = trace.strings.find(exactLabel)) {
        isMatch[*label] = Matcher(pattern).find(exactLabel);
    }
    return isMatch;
}

/// Returns whether the settings `from` and `to` cut slices. With `exclude`, and in logical time, where a part of a
/// slice has no duration, they select whole nodes.
bool clipsTimeRange(const Trace& trace, const Settings& settings) {
    return !settings.flag("exclude") && !trace.logicalTime;
}

Trace clipToTimeRange(const Trace& trace, const Settings& settings, const Progress& progress) {
    if (!clipsTimeRange(trace, settings)) {
        return trace;
    }
    return restrictToScope(
        trace, parseTimeRange(trace, {"`from`", settings.text("from")}, {"`to`", settings.text("to")}), progress);
}

/// Returns the setting `name` as a bound for selecting whole nodes, else `defaultTime`.
Time parseSelectionBound(const Trace& trace, const Settings& settings, std::string_view name, Time defaultTime) {
    const std::string& text = settings.text(name);
    if (text.empty() || clipsTimeRange(trace, settings)) {
        return defaultTime;
    }
    if (trace.at.empty()) {
        throw Error("this input has no times, so `from` and `to` cannot be used");
    }
    return parseTimeArgument(text, trace);
}

/// Returns, by lane, whether `names` selects it. Empty if `names` is empty.
std::vector<bool> matchLanes(const Trace& trace, const std::vector<std::string>& names) {
    return names.empty() ? std::vector<bool>() : resolveLaneNames(trace, names);
}

class FilterCriteria {
public:
    FilterCriteria(const Trace& trace, const Settings& settings, const Progress& progress)
        : trace_(trace), labelMatches_(matchLabelSettings(trace, settings, progress)),
          laneMatches_(matchLanes(trace, settings.textList("lanes"))),
          from_(parseSelectionBound(trace, settings, "from", std::numeric_limits<Time>::min())),
          to_(parseSelectionBound(trace, settings, "to", never)), minValue_(settings.real("least")),
          isInverted_(settings.flag("exclude")) {
        if (from_ > to_) {
            throw Error("`from` is later than `to`");
        }
    }

    /// Returns, by node, whether it or a descendant passes the filter.
    [[nodiscard]] Buffer<bool> findVisibleNodes(const Buffer<bool>& hasLabelMatch) const {
        const Tree& tree = trace_.tree;
        Buffer<bool> isVisible(tree.size(), false);
        for (NodeId node = tree.size(); node-- > 0;) {
            const bool matches =
                hasLabelMatch[node] && matchesLane(trace_.nodes.lane.valueOr(node, noLane)) &&
                overlapsTimeRange(trace_.at.starts.valueOr(node, from_), trace_.at.ends.valueOr(node, to_)) &&
                std::abs(trace_.nodes.layoutWeight.valueOr(node, trace_.nodes.value[node])) >= minValue_;
            const bool isExcludedGrouping = isInverted_ && trace_.hasFlag(node, NodeFlag::synthetic);
            isVisible[node] = isVisible[node] || (matches != isInverted_ && !isExcludedGrouping);
            if (isVisible[node] && node > 0) {
                isVisible[tree.parent(node)] = true;
            }
        }
        return isVisible;
    }

    /// Returns, by node, whether its label or an ancestor's matches.
    [[nodiscard]] Buffer<bool> findLabelMatches() const {
        Buffer<bool> hasLabelMatch(trace_.tree.size(), true);
        for (NodeId node = 0; !labelMatches_.empty() && node < hasLabelMatch.size(); ++node) {
            // A synthetic root is labeled with the file name, which must not match.
            const bool isMatchable = node > 0 || !trace_.hasFlag(node, NodeFlag::synthetic);
            hasLabelMatch[node] = (isMatchable && labelMatches_[trace_.nodes.label[node]]) ||
                                  (node > 0 && hasLabelMatch[trace_.tree.parent(node)]);
        }
        return hasLabelMatch;
    }

    /// For an instant that has no node or is in a visible node.
    [[nodiscard]] bool shouldKeepInstant(std::uint32_t row, const Buffer<bool>& hasLabelMatch) const {
        const NodeId node = trace_.instants.node[row];
        const Time time = trace_.at.instants[row];
        const bool matchesLabel = labelMatches_.empty() || labelMatches_[trace_.instants.label.valueOr(row, 0)] ||
                                  (node != noNode && (hasLabelMatch[node] || !isInverted_));
        const bool matches = matchesLabel && matchesLane(trace_.instants.lane[row]) && overlapsTimeRange(time, time);
        return isInverted_ ? !matches || minValue_ > 0 : matches;
    }

    [[nodiscard]] bool isOutsideTimeRange(std::uint32_t row) const {
        return !isInverted_ && !overlapsTimeRange(trace_.at.instants[row], trace_.at.instants[row]);
    }

    /// Returns, by lane, whether the conditions reject everything on it.
    [[nodiscard]] Buffer<bool> findRejectedLanes() const {
        const bool hasOtherConditions =
            !labelMatches_.empty() || from_ != std::numeric_limits<Time>::min() || to_ != never || minValue_ > 0;
        Buffer<bool> isRejected(laneMatches_.size(), false);
        for (LaneId lane = 0; lane < laneMatches_.size(); ++lane) {
            isRejected[lane] = isInverted_ ? laneMatches_[lane] && !hasOtherConditions : !laneMatches_[lane];
        }
        return isRejected;
    }

private:
    [[nodiscard]] bool matchesLane(LaneId lane) const {
        return laneMatches_.empty() || (lane != noLane && laneMatches_[lane]);
    }
    [[nodiscard]] bool overlapsTimeRange(Time start, Time end) const { return start <= to_ && end >= from_; }

    const Trace& trace_;
    Buffer<bool> labelMatches_;
    std::vector<bool> laneMatches_;
    Time from_;
    Time to_;
    double minValue_;
    bool isInverted_;
};

/// Hides the instants that fail the filter, and returns whether any remains visible. Suspend and resume events follow
/// their nodes; Reshaper handles message endpoints in hidden nodes.
bool hideInstants(Trace& trace, const FilterCriteria& criteria, const Buffer<bool>& hasLabelMatch,
                  const Buffer<bool>& isVisible) {
    Buffer<std::uint8_t> flags = trace.eventFlags.instants.copy();
    bool hasVisibleInstant = false;
    for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
        const NodeId node = trace.instants.node[row];
        const EventKind kind = trace.instants.kind[row];
        const bool isInHiddenNode = node != noNode && !isVisible[node];
        const bool isStateChange = node != noNode && (kind == EventKind::Suspend || kind == EventKind::Resume);
        if (isInHiddenNode ? criteria.isOutsideTimeRange(row)
                           : !isStateChange && !criteria.shouldKeepInstant(row, hasLabelMatch)) {
            flags.resize(trace.instants.size());
            flags[row] |= EventFlag::hidden;
        } else {
            hasVisibleInstant =
                hasVisibleInstant || (!isInHiddenNode && !trace.hasFlag(EventId::instant(row), EventFlag::hidden));
        }
    }
    trace.eventFlags.instants = std::move(flags);
    return hasVisibleInstant;
}

Trace hideNodes(Trace trace, const Buffer<bool>& isVisible, const Progress& progress) {
    redactHiddenEndpoints(trace, isVisible);
    Reshaper reshaper(trace);
    reshaper.keepNode(0, noNode);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        const NodeId parent = reshaper.getRepresentative(trace.tree.parent(node));
        if (isVisible[node]) {
            reshaper.keepNode(node, parent);
        } else {
            reshaper.removeNode(node, parent);
        }
    }
    return reshaper.finish(TotalsMode::Preserve, progress);
}

class Filter final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"filter",
                "Keeps the nodes and events that match all conditions, and their ancestors",
                {Parameter::text("pattern", "", "A regex to search for in the label of the node or of an ancestor."),
                 Parameter::text("label", "", "Like pattern, but an exact match of the whole label.")
                     .withSubject(Parameter::Subject::Label),
                 Parameter::textList("lanes", "Match only on these lanes.").withSubject(Parameter::Subject::Lane),
                 Parameter::text("from", "", "The start of the time range, as for --from. Slices are cut at it."),
                 Parameter::text("to", "", "The end of the time range, as for --to."),
                 Parameter::real("least", 0, 0, std::numeric_limits<double>::max(),
                                 "The minimum value, in the input's unit."),
                 Parameter::flag("exclude", false, "Invert the filter: keep what does not match.")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        using Target = MenuEntry::Target;
        const Value::Map excludeSettings{{"exclude", true}};
        return {{.target = Target::Label,
                 .title = "Keep only paths through this label",
                 .parameter = "label",
                 .id = "keep-label"},
                {.target = Target::Label,
                 .title = "Hide all with this label",
                 .parameter = "label",
                 .settings = excludeSettings,
                 .id = "hide-label"},
                {.target = Target::Lane, .title = "Keep only this lane", .parameter = "lanes", .id = "keep-lane"},
                {.target = Target::Lane,
                 .title = "Hide this lane",
                 .parameter = "lanes",
                 .settings = excludeSettings,
                 .id = "hide-lane"}};
    }

    [[nodiscard]] Trace apply(const Trace& input, const Settings& settings, const Progress& progress) const override {
        const Trace clipped = clipToTimeRange(input, settings, progress);
        const FilterCriteria criteria(clipped, settings, progress);
        const Buffer<bool> hasLabelMatch = criteria.findLabelMatches();
        const Buffer<bool> isVisible = criteria.findVisibleNodes(hasLabelMatch);
        Trace trace = clipped;
        const bool hasEvents = hideInstants(trace, criteria, hasLabelMatch, isVisible);
        // The root remains even if the time range has no node.
        const bool isRangeEmpty =
            trace.tree.size() == 1 && input.tree.size() > 1 && trace.hasFlag(NodeId{0}, NodeFlag::synthetic);
        if (!hasEvents && (isVisible.empty() || !isVisible[0] || isRangeEmpty)) {
            throw Error("no node or event matches the filter conditions");
        }
        Trace result = trace.tree.empty() ? trace : hideNodes(trace, isVisible, progress);
        removeLanes(result, criteria.findRejectedLanes());
        eraseEmptyGroups(result);
        if (const NodeId hiddenCount = input.tree.size() - result.tree.size(); hiddenCount > 0) {
            result.notes.push_back({Note::Level::Warning, "A filter hides " + formatCount(hiddenCount) + " of " +
                                                              formatCount(input.tree.size(), "node") + '.'});
        }
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Filter);
