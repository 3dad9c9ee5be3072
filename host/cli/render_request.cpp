#include "cli/render_request.hpp"

#include "compose/panel_layout.hpp"
#include "compose/replay_clock.hpp"
#include "compose/search.hpp"
#include "loader/plugin_call.hpp"
#include "pipeline/node_mapping.hpp"
#include "pipeline/pipeline.hpp"
#include "view/defaults.hpp"
#include "view/node_fields.hpp"
#include "view/panels.hpp"
#include "view/view_edits.hpp"

#include <orrery/build/flame_chart.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/table/columns.hpp>
#include <orrery/table/restriction.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr Size defaultImageSize{1600, 1200};

/// The trace that a layout shows.
struct DisplayedTrace {
    Trace trace;
    NodeId root = 0;
    /// For each node of `trace`, its id in the table `nodes`. Empty if the ids are the same.
    Column<NodeId> tableNodeIds{};
};

DisplayedTrace buildDisplayedTrace(const PluginRegistry& registry, const View& view, const ScopedTrace& input,
                                   const Progress& progress) {
    const bool usesFlameChart = needsFlameChart(registry, view.layout.name, input.trace);
    if (!usesFlameChart && !input.scope.hasTimeRange() && input.scope.lanes.empty()) {
        return {input.trace, input.scope.root};
    }
    // Without earlier origins, those of the result are ids of the input.
    Trace trace = input.trace;
    trace.nodes.origin = {};
    trace = restrictToScope(trace, input.scope, progress);
    if (usesFlameChart) {
        trace = buildFlameChart(trace, progress);
    }
    const Column<NodeId> tableNodeIds = trace.nodes.origin;
    trace.nodes.origin = remapIdColumn(tableNodeIds, input.trace.nodes.origin.span());
    return {std::move(trace), 0, tableNodeIds};
}

/// Returns the first node of `displayed` that shows `node`, the value of `flag`, or noNode if the flag is omitted.
NodeId resolveNodeFlag(const std::string& flag, std::optional<NodeId> node, const ScopedTrace& input,
                       const DisplayedTrace& displayed) {
    if (!node) {
        return noNode;
    }
    validateNodeId(flag, *node, input.scope.getSubtree(input.trace));
    const Column<NodeId>& ids = displayed.tableNodeIds;
    if (ids.empty()) {
        return *node;
    }
    const NodeId* const found = std::ranges::find(ids, *node);
    if (found == ids.end()) {
        throw UsageError(flag + ' ' + std::to_string(*node) + ": this node is outside the scope");
    }
    return static_cast<NodeId>(found - ids.begin());
}

/// Returns the position of the selected node, else the center of the viewport.
Point getZoomCenter(const FrameComposer& composer, const RenderState& state) {
    if (state.selection != noNode) {
        const Scene scene = composer.composeFrame(state).scene;
        if (const MarkId mark = scene.findMark(state.selection); mark != noMark) {
            return scene.marks[mark].position;
        }
    }
    return composer.getFrameParams(state).viewport.getCenter();
}

void applyCameraOptions(const FrameComposer& composer, NodeId fittedNode, std::optional<double> zoom,
                        const std::string& pluginName, RenderState& state) {
    if (fittedNode != noNode) {
        state.camera = callPlugin(pluginName, [&] {
            return composer.getArrangement().fitCamera(composer.getFrameParams(state), fittedNode);
        });
    }
    if (zoom) {
        const Point zoomCenter = getZoomCenter(composer, state);
        state.camera = callPlugin(pluginName, [&, factor = *zoom] {
            return composer.getArrangement().zoomCamera(composer.getFrameParams(state), zoomCenter, factor);
        });
    }
}

void applyFindOption(const FrameComposer& composer, const std::string& text, const Progress& progress,
                     RenderState& state) {
    const SearchMatches matches = searchTrace(composer, text, SearchMode::Text, progress);
    state.matchingNodes = matches.nodes;
    state.matchingEvents = matches.events;
    const std::string total = formatMatchTotal(composer.getTrace(), composer.getRoot(), matches.nodes.span());
    state.matchCaption = formatMatchCount(matches.size()) + (total.empty() ? "" : ", " + total);
}

struct ComposedPanel {
    DisplayedTrace displayed;
    std::string layoutName;
    FrameComposer composer;
};

ComposedPanel composePanel(const PluginRegistry& registry, const View& view, const ScopedTrace& input,
                           const Progress& progress) {
    const DisplayedTrace displayed = buildDisplayedTrace(registry, view, input, progress);
    const View resolvedView = applyDefaults(registry, appendToTitle(view, input.scopeDescription), displayed.trace);
    return {displayed, resolvedView.layout.name,
            FrameComposer(registry, displayed.trace, resolvedView, progress, displayed.root)};
}

/// Returns the value of --at in the time of a ReplayClock of `panels`.
Time resolveClockTime(const Options& options, std::span<const ComposedPanel> panels,
                      std::span<const ScopedTrace> inputs) {
    const auto timedPanel =
        std::ranges::find_if(panels, [](const ComposedPanel& panel) { return !panel.displayed.trace.at.empty(); });
    const std::size_t index = timedPanel == panels.end() ? 0 : timedPanel - panels.begin();
    return resolveTime(options, inputs[index].trace.at.empty() ? panels[index].displayed.trace : inputs[index].trace);
}

ImageRequest applyImageOptions(const Options& options, std::span<const ComposedPanel> panels,
                               std::span<const ScopedTrace> inputs, const Progress& progress) {
    const DisplayedTrace& first = panels.front().displayed;
    ImageRequest request{.panels = {}, .replayEnd = resolveClockTime(options, panels, inputs)};
    const NodeId selectedNode = resolveNodeFlag("--select", options.select, inputs.front(), first);
    const NodeId fittedNode = resolveNodeFlag("--fit", options.fit, inputs.front(), first);
    const std::vector<FrameComposer> composers = collectComposers(panels);
    const std::vector<Size> sizes =
        computePanelSizes(composers, options.width == 0 ? defaultImageSize : Size{options.width, options.height});
    const ReplayClock clock(composers, false);
    for (std::size_t index = 0; index < panels.size(); ++index) {
        const ComposedPanel& panel = panels[index];
        const auto findPanelNode = [&](NodeId firstPanelNode) {
            const Trace& trace = panel.displayed.trace;
            const NodeId node = findNodeByOrigin(trace, first.trace, firstPanelNode);
            return node != noNode && trace.tree.getSubtree(panel.displayed.root).contains(node) ? node : noNode;
        };
        RenderState state{.size = sizes[index],
                          .time = clock.convertPosition(index, {request.replayEnd}).time,
                          .selection = findPanelNode(selectedNode)};
        if (!options.find.empty()) {
            applyFindOption(panel.composer, options.find, progress, state);
        }
        applyCameraOptions(panel.composer, findPanelNode(fittedNode), options.zoom, "the layout " + panel.layoutName,
                           state);
        request.panels.push_back({panel.composer, std::move(state)});
    }
    return request;
}

} // namespace

ImageRequest buildImageRequest(const PluginRegistry& registry, const Options& options, const View& view,
                               std::span<const ScopedTrace> inputs, const Progress& progress) {
    std::vector<ComposedPanel> panels;
    panels.reserve(inputs.size());
    for (const View& panel : expandTitledPanels(view)) {
        panels.push_back(composePanel(registry, panel, inputs[panels.size()], progress));
    }
    return applyImageOptions(options, panels, inputs, progress);
}

Table buildMarksTable(const PluginRegistry& registry, const Options& options, const View& view,
                      const ScopedTrace& input, const Progress& progress) {
    const ComposedPanel panel = composePanel(registry, view, input, progress);
    RenderState state = applyImageOptions(options, {&panel, 1}, {&input, 1}, progress).panels.front().state;
    state.foldSampleBudget = exportFoldSampleBudget;
    const DrawList drawList = panel.composer.composeFrame(state);
    std::vector<Value::List> rows;
    for (MarkId id = 0; id < drawList.scene.marks.size(); ++id) {
        const Mark& mark = drawList.scene.marks[id];
        const MarkCounts& counts = mark.counts;
        if (drawList.markStyles[id].isVisible && counts.nodeCount > 0) {
            rows.push_back({makeIdCell(panel.displayed.tableNodeIds.valueOr(mark.node, mark.node)), mark.position.x,
                            mark.position.y, counts.nodeCount, counts.suspendedCount, counts.startedCount,
                            counts.errorCount, counts.matchCount, counts.selectedCount > 0});
        }
    }
    return Table::of({makeReferenceColumn("node", TableColumn::Role::Node), makeColumn("x", ColumnType::Double),
                      makeColumn("y", ColumnType::Double), makeColumn("covers", ColumnType::Integer),
                      makeColumn("suspended", ColumnType::Integer), makeColumn("existing", ColumnType::Integer),
                      makeColumn("errors", ColumnType::Integer), makeColumn("hits", ColumnType::Integer),
                      makeColumn("selected", ColumnType::Boolean)},
                     std::move(rows));
}

} // namespace orrery
