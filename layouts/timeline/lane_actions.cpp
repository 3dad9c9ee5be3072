#include "lane_actions.hpp"

#include "name_column.hpp"

#include <functional>

namespace orrery::timeline {
namespace {

constexpr double nameLineHeight = 22;

using SettingsEdit = std::function<void(TimelineSettings&)>;

class ActionList {
public:
    explicit ActionList(const TimelineSettings& settings) : settings_(settings) {}

    /// Omits an action that would change nothing.
    void add(std::string id, std::string title, const SettingsEdit& edit, bool isClickAction = false) {
        TimelineSettings edited = settings_;
        edit(edited);
        if (Value::Map changes = edited.listChanges(settings_); !changes.empty()) {
            actions_.push_back({std::move(id), std::move(title), std::move(changes), {}, isClickAction});
        }
    }

    std::vector<LayoutAction> finish() && { return std::move(actions_); }

private:
    const TimelineSettings& settings_;
    std::vector<LayoutAction> actions_;
};

void setCollapsed(TimelineSettings& settings, const TrackName& name, bool isCollapsed) {
    (isCollapsed ? settings.expanded : settings.collapsed).remove(name);
    (isCollapsed ? settings.collapsed : settings.expanded).add(name);
}

/// Returns the displayed tracks among which `track` can move, from the top.
std::vector<TrackId> listSiblings(const RowLayout& rows, TrackId track) {
    const TrackTree& tree = rows.getTrackTree();
    const auto getGroup = [&](TrackId member) {
        const TrackId parent = getParentTrack(rows.getTrace(), member);
        const bool isFlattened = tree.isOverview() && parent != noTrack && tree[parent].isHeader;
        return std::pair(isFlattened ? noTrack : parent, tree[member].isPinned);
    };
    std::vector<TrackId> siblings;
    std::ranges::copy_if(tree.getDisplayedTracks(), std::back_inserter(siblings), [&](TrackId member) {
        return getGroup(member) == getGroup(track) && !rows.getTrackById(member).caption.empty();
    });
    return siblings;
}

void addMoveActions(ActionList& actions, const RowLayout& rows, TrackId track) {
    const std::vector<TrackId> siblings = listSiblings(rows, track);
    const auto index = static_cast<std::size_t>(std::ranges::find(siblings, track) - siblings.begin());
    // Listed tracks precede the others, so the list needs all siblings above the swapped pair too.
    const auto swapWithNext = [&](std::size_t upperIndex) {
        return [&, upperIndex](TimelineSettings& settings) {
            std::vector<TrackName> names;
            names.reserve(siblings.size());
            for (const TrackId sibling : siblings) {
                names.push_back(getTrackName(rows.getTrace(), sibling));
            }
            std::swap(names[upperIndex], names[upperIndex + 1]);
            settings.order.prepend(std::span(names).first(upperIndex + 2));
        };
    };
    if (index > 0 && index < siblings.size()) {
        actions.add("move-lane-up", "Move lane up", swapWithNext(index - 1));
    }
    if (index + 1 < siblings.size()) {
        actions.add("move-lane-down", "Move lane down", swapWithNext(index));
    }
}

/// Changes `settings` so that `event` is on a row of full height.
void revealEvent(const RowLayout& rows, EventId event, TimelineSettings& settings) {
    const Trace& trace = rows.getTrace();
    const TrackTree& tree = rows.getTrackTree();
    const TrackId eventTrack = rows.findTrack(event);
    const std::uint32_t depth = rows.getDepth(event);
    if (depth < loadChartDepth && depth >= rows.getTrackById(eventTrack).depthLimit) {
        settings.unlimited.add(getTrackName(trace, eventTrack));
    }
    if (tree[eventTrack].isFilteredOut) {
        settings.filter.clear();
    }
    for (TrackId track = eventTrack; track != noTrack; track = getParentTrack(trace, track)) {
        const TrackName name = getTrackName(trace, track);
        settings.hidden.remove(name);
        // Without the filter, the default may be to collapse it.
        if (tree[track].isCollapsed || (tree[eventTrack].isFilteredOut && tree[track].isCollapsible)) {
            setCollapsed(settings, name, false);
        }
        if (settings.pinned.contains(name)) {
            break;
        }
    }
}

} // namespace

std::vector<LayoutAction> listTrackActions(const RowLayout& rows, const TimelineSettings& settings,
                                           const TimelineTransform& transform, Point point) {
    const RowId row = transform.findVisibleRowAt(point.y);
    if (row == noRow || rows.getTrack(row).caption.empty()) {
        return {};
    }
    const Track& track = rows.getTrack(row);
    const TrackState& state = rows.getTrackTree()[track.id];
    const TrackName name = getTrackName(rows.getTrace(), track.id);
    const bool isInNameColumn = point.x < transform.getPlotArea().left;
    const bool isOnName =
        isInNameColumn && point.y < transform.getSection(row).getSnappedRowTop(track.firstRow) + nameLineHeight;

    ActionList actions(settings);
    if (state.isCollapsible) {
        actions.add(
            state.isCollapsed ? "expand-lane" : "collapse-lane", state.isCollapsed ? "Expand lane" : "Collapse lane",
            [&](TimelineSettings& edited) { setCollapsed(edited, name, !state.isCollapsed); },
            rows[row].kind == RowKind::Header || (isOnName && hasChevron(rows, track.id)));
    }
    if (track.getFirstThinRow() < track.gapRow) {
        actions.add(
            "show-all-rows", "Enlarge deeper rows", [&](TimelineSettings& edited) { edited.unlimited.add(name); },
            isInNameColumn && !isOnName && row >= track.getFirstThinRow());
    }
    actions.add("limit-rows", "Shrink deeper rows", [&](TimelineSettings& edited) { edited.unlimited.remove(name); });
    if (!state.isPinned) {
        actions.add("pin-lane", "Pin lane to top", [&](TimelineSettings& edited) { edited.pinned.add(name); });
    }
    actions.add("unpin-lane", "Unpin lane", [&](TimelineSettings& edited) { edited.pinned.remove(name); });
    actions.add("hide-lane", "Hide lane in the timeline", [&](TimelineSettings& edited) { edited.hidden.add(name); });
    addMoveActions(actions, rows, track.id);
    return std::move(actions).finish();
}

std::vector<LayoutAction> listGlobalActions(const RowLayout& rows, const TimelineSettings& settings,
                                            const FrameParams& frame) {
    const bool isOverview = rows.getTrackTree().isOverview();
    ActionList actions(settings);
    if (!isOverview) {
        const auto applyToAll = [](CollapseRule rule) {
            return [rule](TimelineSettings& edited) {
                edited.collapseRule = rule;
                edited.collapsed = edited.expanded = NameList();
            };
        };
        actions.add("collapse-all", "Collapse all lanes", applyToAll(CollapseRule::All));
        actions.add("expand-all", "Expand all lanes", applyToAll(CollapseRule::None));
    }
    actions.add(
        isOverview ? "show-rows" : "show-overview", isOverview ? "Show full-height rows" : "Fit all lanes",
        [&](TimelineSettings& edited) { edited.mode = isOverview ? TimelineMode::Rows : TimelineMode::Overview; });
    actions.add("show-all-lanes", "Show all lanes", [](TimelineSettings& edited) {
        edited.hidden = NameList();
        edited.filter.clear();
    });
    const bool hasSpan = rows.getTrace().hasNodeTimes() && rows.getNodeRange().contains(frame.selectedNode);
    const EventId selection =
        hasSpan && !frame.selectedEvent.isInstant() ? rows.findFirstSpanStart(frame.selectedNode) : frame.selectedEvent;
    if (selection != noEvent) {
        actions.add(
            "reveal-selection", "Reveal selection",
            [&](TimelineSettings& edited) { revealEvent(rows, selection, edited); }, true);
    }
    std::vector<LayoutAction> result = std::move(actions).finish();
    result.push_back({.id = "filter-lanes", .title = "Filter lanes…", .promptedParameter = "filter"});
    return result;
}

} // namespace orrery::timeline
