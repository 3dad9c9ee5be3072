#include "session/viewport.hpp"

#include "session/minimap.hpp"
#include "session/morph.hpp"

#include <algorithm>
#include <atomic>

namespace orrery {
namespace {

constexpr double animationSeconds = 0.35;
/// Bundling competes with rendering for the CPU, so it starts only after the camera has been idle this long.
constexpr double bundlingDelaySeconds = 0.12;

double smoothstep(double fraction) {
    return fraction * fraction * (3 - (2 * fraction));
}

} // namespace

Viewport::Viewport(FrameComposer composer, JobRunner& jobRunner, std::function<void()> onChanged,
                   JobRunner::ErrorHandler onError)
    : composer_(std::move(composer)), jobRunner_(&jobRunner), onChanged_(std::move(onChanged)),
      onError_(std::move(onError)) {
    invalidate();
    composerVersion_ = version_;
}

const DrawList& Viewport::getDrawList() {
    if (drawList_) {
        return *drawList_;
    }
    try {
        DrawList target = composer_.composeFrame(state_);
        return drawList_.emplace(animationStart_
                                     ? interpolateDrawLists(*animationStart_, std::move(target),
                                                            smoothstep(animationElapsedSeconds_ / animationSeconds))
                                     : std::move(target));
    } catch (const std::exception& error) {
        onError_(error.what());
        DrawList& blank = drawList_.emplace();
        blank.size = state_.size;
        blank.theme = &composer_.getTheme();
        return blank;
    }
}

void Viewport::invalidate() {
    drawList_.reset();
    static std::atomic<std::uint64_t> lastVersion = 0;
    version_ = ++lastVersion;
}

const DrawList& Viewport::getOverview() {
    if (!overview_) {
        overview_ = composer_.composeFrame({.size = overviewSize, .isPlotOnly = true});
    }
    return *overview_;
}

void Viewport::startAnimation() {
    DrawList current = getDrawList();
    // The label callback would keep the previous composer alive.
    current.getLabel = nullptr;
    animationStart_ = std::move(current);
    animationElapsedSeconds_ = 0;
}

void Viewport::setComposer(FrameComposer composer, Camera camera, bool isAnimated) {
    if (isAnimated) {
        startAnimation();
    } else {
        animationStart_.reset();
    }
    composer_ = std::move(composer);
    state_ = {.size = state_.size, .camera = camera};
    overview_.reset();
    bundlingJob_.cancel();
    areBundlesStale_ = true;
    invalidate();
    composerVersion_ = version_;
}

void Viewport::setOverlay(Overlay overlay) {
    if (overlay.time == state_.time && overlay.phase == state_.phase && overlay.selectedNode == state_.selection &&
        overlay.selectedEvent == state_.selectedEvent && overlay.selectedRange == state_.selectedScope &&
        overlay.matches.nodes.data() == state_.matchingNodes.data() &&
        overlay.matches.events.data() == state_.matchingEvents.data() &&
        overlay.emphasizedMessages == state_.emphasizedMessages) {
        return;
    }
    areBundlesStale_ = areBundlesStale_ || overlay.selectedNode != state_.selection;
    state_.time = overlay.time;
    state_.phase = overlay.phase;
    state_.selection = overlay.selectedNode;
    state_.selectedEvent = overlay.selectedEvent;
    state_.selectedScope = std::move(overlay.selectedRange);
    state_.matchingNodes = std::move(overlay.matches.nodes);
    state_.matchingEvents = std::move(overlay.matches.events);
    state_.emphasizedMessages = std::move(overlay.emphasizedMessages);
    invalidate();
}

void Viewport::resize(Size size) {
    if (size != state_.size && size.width > 0 && size.height > 0) {
        state_.size = size;
        setCamera(state_.camera);
    }
}

void Viewport::setCamera(Camera camera) {
    state_.camera = camera;
    areBundlesStale_ = true;
    secondsUntilBundling_ = bundlingDelaySeconds;
    invalidate();
}

void Viewport::zoom(Point pointer, double factor) {
    setCamera(getArrangement().zoomCamera(getFrameParams(), pointer, factor));
}

void Viewport::pan(Point from, Point to) {
    setCamera(getArrangement().panCamera(getFrameParams(), from, to));
}

void Viewport::animateCameraTo(Camera camera) {
    if (camera != state_.camera) {
        startAnimation();
        setCamera(camera);
    }
}

void Viewport::zoomToNode(NodeId node) {
    animateCameraTo(node == noNode ? Camera() : getArrangement().fitCamera(getFrameParams(), node));
}

void Viewport::zoomToRange(const Scope& range) {
    animateCameraTo(getArrangement().fitCameraToScope(getFrameParams(), range));
}

void Viewport::centerOnNode(NodeId node) {
    if (node == noNode) {
        return;
    }
    // Only the arrangement can interpret a camera, so this combines its fit, zoom and pan operations.
    const Arrangement& arrangement = getArrangement();
    FrameParams frame = getFrameParams();
    const Point center = frame.viewport.getCenter();
    frame.camera = arrangement.fitCamera(frame, node);
    const Scene scene = arrangement.scene(frame);
    const Point position = scene.findMark(node) == noMark ? center : scene.marks[scene.findMark(node)].position;
    frame.camera = arrangement.zoomCamera(frame, position, state_.camera.zoom / frame.camera.zoom);
    animateCameraTo(arrangement.panCamera(frame, position, center));
}

void Viewport::animatePanBy(Point offset) {
    const Point center = getPlotArea().getCenter();
    animateCameraTo(getArrangement().panCamera(getFrameParams(), center + offset, center));
}

std::optional<LayoutAction> Viewport::findClickAction(std::optional<Point> position) const {
    std::vector<LayoutAction> actions = getArrangement().listActions(getFrameParams(), position);
    const auto action = std::ranges::find(actions, true, &LayoutAction::isClickAction);
    return action == actions.end() ? std::nullopt : std::optional(std::move(*action));
}

bool Viewport::isNodeVisible(NodeId node) {
    const DrawList& drawList = getDrawList();
    const MarkId mark = drawList.scene.findMark(node);
    if (mark == noMark) {
        return false;
    }
    // On a time axis, a fold without a band only holds the badges of nodes that are out of view.
    const Mark& owner = drawList.scene.marks[mark];
    const bool isPlaceholder = drawList.scene.showsTime && owner.kind == Mark::Kind::Fold && owner.band.empty();
    return !isPlaceholder && drawList.plotArea.contains(owner.position);
}

bool Viewport::isNodeUnfolded(NodeId node) {
    if (!isNodeVisible(node)) {
        return false;
    }
    const Mark& mark = getDrawList().scene.marks[getDrawList().scene.findMark(node)];
    return mark.kind == Mark::Kind::Node && mark.node == node;
}

void Viewport::finishAnimation() {
    if (animationStart_) {
        animationStart_.reset();
        invalidate();
    }
}

void Viewport::advanceTime(double seconds) {
    if (animationStart_) {
        animationElapsedSeconds_ += seconds;
        if (animationElapsedSeconds_ >= animationSeconds) {
            animationStart_.reset();
        }
        invalidate();
    }
    secondsUntilBundling_ -= seconds;
    if (areBundlesStale_ && !animationStart_ && secondsUntilBundling_ <= 0) {
        startBundlingJob();
    }
}

void Viewport::startBundlingJob() {
    areBundlesStale_ = false;
    if (composer_.getTrace().messages.empty()) {
        return;
    }
    bundlingJob_ =
        jobRunner_->submit([composer = composer_, state = state_](
                               const Progress& progress) { return composer.bundleMessages(state, progress); },
                           [this](std::shared_ptr<const MessageBundles> bundles) {
                               if (bundles != state_.bundles) {
                                   state_.bundles = std::move(bundles);
                                   invalidate();
                                   onChanged_();
                               }
                           },
                           onError_);
}

std::optional<Rect> Viewport::computeOverviewRegion() {
    return computeVisibleRegion(composer_, getDrawList(), state_.camera, getOverview());
}

} // namespace orrery
