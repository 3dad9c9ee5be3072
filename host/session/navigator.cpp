#include "session/navigator.hpp"

#include "session/document/live_pipeline.hpp"
#include "session/minimap.hpp"
#include "session/selection/adjacent_node.hpp"
#include "session/selection/scope_model.hpp"
#include "session/selection/selection_model.hpp"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Applies to a mark that has no node to zoom to.
constexpr double doubleClickZoomFactor = 4;

/// Returns whether all nodes of `mark` lie in the subtree of its node.
bool isSingleSubtreeMark(const DrawList& drawList, MarkId mark, const Tree& tree) {
    const NodeRange subtree = tree.getSubtree(drawList.scene.marks[mark].node);
    return std::ranges::all_of(drawList.scene.markRanges, [&](const MarkRange& range) {
        return range.mark != mark || (range.nodes.first >= subtree.first && range.nodes.last <= subtree.last);
    });
}

} // namespace

Navigator::Navigator(LivePipeline& pipeline, const std::vector<std::unique_ptr<Viewport>>& viewports,
                     SelectionModel& selectionModel, ScopeModel& scopeModel, std::function<void()> onChanged)
    : pipeline_(pipeline), viewports_(viewports), selectionModel_(selectionModel), scopeModel_(scopeModel),
      onChanged_(std::move(onChanged)) {}

NodeId Navigator::getRoot() const {
    return pipeline_.getViews().front().composer.getRoot();
}

void Navigator::forEachLinkedView(std::size_t viewIndex, const std::function<void(std::size_t)>& visit) {
    const bool areLinked = !pipeline_.getDocument()->config.secondInputs.empty();
    for (std::size_t index = 0; index < viewports_.size(); ++index) {
        if (index == viewIndex || areLinked) {
            visit(index);
        }
    }
    onChanged_();
}

void Navigator::setPointer(std::size_t viewIndex, std::optional<Point> pointer) {
    hoveredViewIndex_ = viewIndex;
    pointer_ = pointer;
}

Point Navigator::computeZoomAnchor() const {
    Viewport& hoveredViewport = *viewports_[getHoveredViewIndex()];
    if (pointer_) {
        return *pointer_;
    }
    const NodeId node = selectionModel_.getSelectedNode(getHoveredViewIndex());
    if (node == noNode || !hoveredViewport.isNodeVisible(node)) {
        return hoveredViewport.getPlotArea().getCenter();
    }
    const Scene& scene = hoveredViewport.getDrawList().scene;
    return scene.marks[scene.findMark(node)].position;
}

Selection Navigator::hitTest(std::size_t viewIndex, Point point) const {
    const DrawList& drawList = viewports_[viewIndex]->getDrawList();
    const MarkId id = findMarkAt(drawList, point);
    if (id == noMark) {
        return {.viewIndex = viewIndex};
    }
    const Mark& mark = drawList.scene.marks[id];
    const Trace& trace = pipeline_.getViews()[viewIndex].getTrace();
    Selection selection{.node = mark.node, .event = mark.event, .viewIndex = viewIndex};
    if (mark.kind == Mark::Kind::Lane) {
        return {.lane = mark.lane, .viewIndex = viewIndex};
    }
    if (mark.kind == Mark::Kind::Group) {
        return {.groups = {mark.group}, .viewIndex = viewIndex};
    }
    if (mark.event != noEvent) {
        selection.node = trace.getEventNode(mark.event);
    }
    // Also select the innermost group of the event, so that two clicked events can be compared by group.
    const EventId member = mark.event == noEvent && mark.node != noNode ? EventId::startOf(mark.node) : mark.event;
    if (member != noEvent && !trace.getMemberships(member).empty()) {
        selection.groups = {trace.getMemberships(member).back().group};
    }
    return selection;
}

void Navigator::activateMarkAt(std::size_t viewIndex, Point point) {
    const DrawList& drawList = viewports_[viewIndex]->getDrawList();
    const MarkId id = findMarkAt(drawList, point);
    if (id == noMark) {
        return;
    }
    const Mark mark = drawList.scene.marks[id];
    const FrameComposer& composer = pipeline_.getViews()[viewIndex].composer;
    const Tree& tree = composer.getTrace().tree;
    if (mark.node == noNode || (mark.kind != Mark::Kind::Node && mark.kind != Mark::Kind::Fold)) {
        history_.push(captureState());
        zoom(viewIndex, point, doubleClickZoomFactor);
        return;
    }
    const bool changesRoot =
        !drawList.scene.showsTime && !tree.isLeaf(mark.node) && isSingleSubtreeMark(drawList, id, tree);
    selectionModel_.select({.node = mark.node, .viewIndex = viewIndex});
    if (!changesRoot) {
        zoomToSelection();
    } else if (mark.node == composer.getRoot()) {
        setRoot(pipeline_.getViews().front().getTrace().tree.parent(getRoot()));
    } else {
        setRoot(selectionModel_.getSelectedNode());
    }
}

void Navigator::zoom(std::size_t viewIndex, Point pointer, double factor) {
    forEachLinkedView(viewIndex, [&](std::size_t index) { viewports_[index]->zoom(pointer, factor); });
}

void Navigator::pan(std::size_t viewIndex, Point from, Point to) {
    forEachLinkedView(viewIndex, [&](std::size_t index) { viewports_[index]->pan(from, to); });
}

void Navigator::scrollDown(std::size_t viewIndex, double pixels) {
    const Point center = viewports_[viewIndex]->getPlotArea().getCenter();
    pan(viewIndex, center, center - Point{0, pixels});
}

void Navigator::panToOverviewPoint(std::size_t viewIndex, Point point) {
    history_.push(captureState());
    // The start of a slice can be far from the time that was clicked, so a time axis is panned by distance.
    const std::optional<Rect> region = viewports_[viewIndex]->computeOverviewRegion();
    if (region && region->getWidth() > 0 && viewports_[viewIndex]->getOverview().scene.showsTime) {
        const Rect area = computeDataArea(viewports_[viewIndex]->getDrawList());
        const Point distance = point - region->getCenter();
        const Point offset{distance.x * area.getWidth() / region->getWidth(),
                           distance.y * area.getHeight() / std::max(region->getHeight(), 1.0)};
        forEachLinkedView(viewIndex, [&](std::size_t index) { viewports_[index]->animatePanBy(offset); });
        return;
    }
    NodeId node = noNode;
    double minDistance = HUGE_VAL;
    for (const Mark& mark : viewports_[viewIndex]->getOverview().scene.marks) {
        if (mark.node != noNode && getLength(mark.position - point) < minDistance) {
            minDistance = getLength(mark.position - point);
            node = mark.node;
        }
    }
    forEachLinkedView(viewIndex, [&](std::size_t index) {
        viewports_[index]->centerOnNode(mapNodeBetweenViews(pipeline_.getViews()[index].stageOutputs,
                                                            pipeline_.getViews()[viewIndex].stageOutputs, node));
    });
}

void Navigator::resetZoom() {
    if (getRoot() != 0) {
        setRoot(0);
        return;
    }
    if (std::ranges::any_of(viewports_, [](const auto& viewport) { return viewport->getCamera() != Camera(); })) {
        history_.push(captureState());
    }
    for (const auto& viewport : viewports_) {
        viewport->animateCameraTo({});
    }
    onChanged_();
}

void Navigator::setRoot(NodeId root) {
    if (root != noNode && root != getRoot()) {
        history_.push(captureState());
        pipeline_.setRoot(root);
    }
}

bool Navigator::applyRevealAction() {
    for (std::size_t index = 0; index < viewports_.size(); ++index) {
        if (const std::optional<LayoutAction> action = viewports_[index]->findClickAction({})) {
            pipeline_.editLayoutSettings(action->settings, index);
            return true;
        }
    }
    return false;
}

void Navigator::zoomToSelection() {
    const NodeId node = selectionModel_.getSelectedNode();
    if (node == noNode && scopeModel_.getRange()) {
        zoomToRange();
        return;
    }
    const auto fitViewports = [this] {
        for (std::size_t index = 0; index < viewports_.size(); ++index) {
            viewports_[index]->zoomToNode(selectionModel_.getSelectedNode(index));
        }
        onChanged_();
    };
    const auto revealAndFit = [this, fitViewports] {
        applyRevealAction() ? pipeline_.onNextDocumentLoaded(fitViewports) : fitViewports();
    };
    if (node == noNode || pipeline_.getViews().front().getTrace().tree.getSubtree(getRoot()).contains(node)) {
        history_.push(captureState());
        revealAndFit();
    } else {
        setRoot(0);
        pipeline_.onNextDocumentLoaded(revealAndFit);
    }
}

void Navigator::revealSelection(bool (Viewport::*isShown)(NodeId)) {
    const std::size_t viewIndex = selectionModel_.getSelection().viewIndex;
    const NodeId node = selectionModel_.getSelectedNode(viewIndex);
    if (node == noNode) {
        applyRevealAction();
    } else if (Viewport& viewport = *viewports_[viewIndex];
               !(viewport.*isShown)(node) || viewport.findClickAction({})) {
        zoomToSelection();
    }
}

void Navigator::keepSelectionVisible() {
    revealSelection(&Viewport::isNodeVisible);
}

void Navigator::selectAndKeepVisible(Selection selection, bool extendsSelection) {
    selectionModel_.select(std::move(selection), extendsSelection);
    keepSelectionVisible();
}

void Navigator::selectAndReveal(Selection selection) {
    selectionModel_.select(std::move(selection));
    revealSelection(&Viewport::isNodeUnfolded);
}

void Navigator::moveSelection(Point direction) {
    const Selection& selection = selectionModel_.getSelection();
    const std::size_t viewIndex = selection.viewIndex;
    Viewport& viewport = *viewports_[viewIndex];
    // The marks of a running animation are between two layouts.
    viewport.finishAnimation();
    const Scene& scene = viewport.getDrawList().scene;
    const NodeId node = findAdjacentNode(viewport.getComposer().getTrace(), viewport.getComposer().getRoot(), scene,
                                         selection.node, direction);
    if (node != noNode) {
        // Zooming in on each short slice would lose the context.
        const auto isShown = scene.showsTime ? &Viewport::isNodeVisible : &Viewport::isNodeUnfolded;
        selectionModel_.select({.node = node, .viewIndex = viewIndex});
        revealSelection(isShown);
    }
}

void Navigator::zoomToRange() {
    history_.push(captureState());
    for (std::size_t index = 0; index < viewports_.size(); ++index) {
        if (const std::shared_ptr<const Scope> range = scopeModel_.getRange(index)) {
            viewports_[index]->zoomToRange(*range);
        }
    }
    onChanged_();
}

void Navigator::selectAndRevealRange(const Scope& range) {
    scopeModel_.selectRange(range);
    zoomToRange();
}

Navigator::NavigationState Navigator::captureState() const {
    NavigationState state{getRoot(), {}, {}, selectionModel_.getSelection()};
    for (std::size_t index = 0; index < viewports_.size(); ++index) {
        state.layoutNames += pipeline_.getViews()[index].resolvedView.layout.name + ' ';
        state.cameras.push_back(viewports_[index]->getCamera());
    }
    if (const std::shared_ptr<const Scope> range = scopeModel_.getRange()) {
        state.range = *range;
    }
    return state;
}

void Navigator::restoreState(const NavigationState& state) {
    const auto restoreCameras = [this, state] {
        const bool areCamerasValid =
            state.layoutNames == captureState().layoutNames && state.cameras.size() == viewports_.size();
        for (std::size_t index = 0; index < viewports_.size(); ++index) {
            viewports_[index]->animateCameraTo(areCamerasValid ? state.cameras[index] : Camera());
        }
        onChanged_();
    };
    selectionModel_.select(state.selection);
    scopeModel_.selectRange(state.range);
    if (state.root == getRoot() && !pipeline_.getJob().isRunning()) {
        restoreCameras();
    } else {
        pipeline_.setRoot(state.root);
        pipeline_.onNextDocumentLoaded(restoreCameras);
    }
}

void Navigator::openSelectionView(const View& selectionView, const Scope& scope) {
    const DocumentConfig& config = pipeline_.getDocument()->config;
    const ReturnPoint returnPoint{config.view, config.scope, captureState()};
    pipeline_.showSelection(selectionView, scope);
    pipeline_.onNextDocumentLoaded([this, returnPoint] {
        if (!returnPoint.matchesConfig(pipeline_.getDocument()->config)) {
            returnPoints_.push_back(returnPoint);
            history_.clear();
            // The trace is now restricted to the range.
            scopeModel_.selectRange({});
        }
    });
}

void Navigator::handleDocumentReplaced(const Document* previous) {
    const Document* const document = pipeline_.getDocument();
    const auto getLoadedTrace = [](const DocumentView& view) { return view.stageOutputs.front(); };
    if (previous == nullptr ||
        !std::ranges::equal(previous->views, document->views, {}, getLoadedTrace, getLoadedTrace)) {
        returnPoints_.clear();
        return;
    }
    const auto returnPoint = std::ranges::find_if(
        returnPoints_, [&](const ReturnPoint& candidate) { return candidate.matchesConfig(document->config); });
    if (returnPoint != returnPoints_.end()) {
        restoreState(returnPoint->state);
        returnPoints_.erase(returnPoint, returnPoints_.end());
    }
}

bool Navigator::canNavigate(Direction direction) const {
    return direction == Direction::Backward ? history_.canGoBack() || !returnPoints_.empty() : history_.canGoForward();
}

void Navigator::navigate(Direction direction) {
    if (direction == Direction::Forward) {
        restoreState(history_.goForward(captureState()));
    } else if (history_.canGoBack() || returnPoints_.empty()) {
        restoreState(history_.goBack(captureState()));
    } else {
        while (pipeline_.canUndo() && !returnPoints_.back().matchesConfig(pipeline_.getConfig())) {
            pipeline_.undo();
        }
    }
}

} // namespace orrery
