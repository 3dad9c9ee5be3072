#include "session/commands/menu_builder.hpp"
#include "session/session.hpp"
#include "view/view_file.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/lane_queries.hpp>

#include <algorithm>

// The Selection menu.
namespace orrery {
namespace {

/// Returns the time range and the lane of the selected node, in the ids of the selection's view, if it is a slice.
std::optional<Scope> findSelectedSliceRange(Session& session) {
    const Selection& selection = session.getSelectionModel().getSelection();
    if (selection.node == noNode || !session.getScopeModel().canSelectRange(selection.viewIndex)) {
        return {};
    }
    const Trace& trace = session.getView(selection.viewIndex).getTrace();
    if (!trace.hasNodeTimes()) {
        return {};
    }
    Scope range{.from = std::min(trace.time.starts[selection.node], never - 1)};
    range.to = std::max(trace.time.ends[selection.node], range.from + 1);
    if (const LaneId lane = trace.nodes.lane.valueOr(selection.node, noLane); lane != noLane) {
        std::vector<bool> isSelected(trace.lanes.size());
        isSelected[lane] = true;
        range.lanes = expandLaneSelection(trace, std::move(isSelected));
    }
    return range;
}

/// Opens the selected range; without one, the selected slice or subtree; without that, the current root.
void openSelection(Session& session, const View& selectionView) {
    const SelectionModel& selectionModel = session.getSelectionModel();
    const std::shared_ptr<const Scope> range = session.getScopeModel().getRange();
    const NodeId node = range ? noNode : selectionModel.getSelectedNode();
    const bool isSlice = node != noNode && selectionModel.getSelection().viewIndex == 0 &&
                         session.getViewport().getDrawList().scene.showsTime;
    Scope scope = range ? *range : Scope();
    scope.root = node == noNode || isSlice ? session.getView().composer.getRoot() : node;
    // The range of a slice also has the samples of its thread, which are not in its subtree.
    if (std::optional<Scope> sliceRange = isSlice ? findSelectedSliceRange(session) : std::nullopt) {
        sliceRange->root = scope.root;
        scope = std::move(*sliceRange);
    }
    session.getNavigator().openSelectionView(selectionView, scope);
}

void addRangeCommands(MenuBuilder& builder, Session& session) {
    ScopeModel& scopeModel = session.getScopeModel();
    const auto hasRange = [&] { return scopeModel.getRange() != nullptr; };
    const auto selectSliceRange = [&] {
        scopeModel.selectRange(findSelectedSliceRange(session), session.getSelectionModel().getSelection().viewIndex);
    };
    builder.addCommand({.id = "range.select-slice",
                        .title = "Select range of slice",
                        .shortcut = "R",
                        .run = selectSliceRange,
                        .enabled = [&] { return findSelectedSliceRange(session).has_value(); }});
    builder.addCommand({.id = "range.zoom",
                        .title = "Zoom to range",
                        .shortcut = "Z",
                        .run = [&] { session.getNavigator().zoomToRange(); },
                        .enabled = hasRange});
    builder.addCommand(
        {.id = "range.clear", .title = "Clear range", .run = [&] { scopeModel.selectRange({}); }, .enabled = hasRange});
}

void addSelectionViewCommands(MenuBuilder& builder, Session& session) {
    LivePipeline& pipeline = session.getPipeline();
    for (const SelectionView& selectionView : listSelectionViews(session.getRegistry())) {
        builder.addCommand({.id = std::string(selectionViewIdPrefix) + selectionView.name,
                            .title = escapeControlCharacters(selectionView.view.title),
                            .shortcut = selectionView.shortcut,
                            .run = [&session, view = selectionView.view] { openSelection(session, view); },
                            .enabled = [&session] { return session.isOpen() && !session.getTrace()->tree.empty(); }});
    }
    builder.addCommand({.id = "selection.whole-trace",
                        .title = "Show whole trace",
                        .run = [&] { pipeline.clearScope(); },
                        .enabled = [&] { return !pipeline.getConfig().scope.isEmpty(); }});
}

void addArrowKeyCommands(MenuBuilder& builder, Session& session) {
    const auto addMoveCommand = [&](const std::string& name, const char* shortcut, Point direction) {
        builder.addCommand({.id = "selection.move-" + name,
                            .title = "Move selection " + name,
                            .shortcut = shortcut,
                            .run = [&session, direction] { session.getNavigator().moveSelection(direction); },
                            .enabled = [&session] { return session.isOpen() && !session.getTrace()->tree.empty(); },
                            .requiresImageFocus = true});
    };
    addMoveCommand("up", "Up", {0, -1});
    addMoveCommand("down", "Down", {0, 1});
    addMoveCommand("left", "Left", {-1, 0});
    addMoveCommand("right", "Right", {1, 0});
}

} // namespace

void addSelectionMenu(MenuBuilder& builder, Session& session) {
    builder.startMenu("Selection");
    addRangeCommands(builder, session);
    builder.startSection();
    addSelectionViewCommands(builder, session);
    builder.startSection();
    addArrowKeyCommands(builder, session);
}

} // namespace orrery
