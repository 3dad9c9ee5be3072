#pragma once

#include "compose/frame_composer.hpp"
#include "compose/search.hpp"
#include "session/job_runner.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace orrery {

inline constexpr Size overviewSize{170, 130};

/// The session state that a viewport displays: replay time, selection and matches.
struct Overlay {
    Time time = never;
    double phase = 0;
    NodeId selectedNode = noNode;
    EventId selectedEvent = noEvent;
    std::shared_ptr<const Scope> selectedRange{};
    SearchMatches matches{};
    std::vector<Message> emphasizedMessages{};
};

/// The display state of one view: its camera, its cached draw list, and the animation from the previous one.
class Viewport {
public:
    /// `onChanged` is called when a job has changed the draw list, and `onError` if composing fails.
    Viewport(FrameComposer composer, JobRunner& jobRunner, std::function<void()> onChanged,
             JobRunner::ErrorHandler onError);

    [[nodiscard]] const FrameComposer& getComposer() const { return composer_; }
    [[nodiscard]] const Arrangement& getArrangement() const { return composer_.getArrangement(); }
    [[nodiscard]] FrameParams getFrameParams() const { return composer_.getFrameParams(state_); }
    [[nodiscard]] const RenderState& getRenderState() const { return state_; }
    [[nodiscard]] const Camera& getCamera() const { return state_.camera; }
    /// Changes whenever the result of getDrawList() does. Versions are unique across viewports.
    [[nodiscard]] std::uint64_t getVersion() const { return version_; }
    const DrawList& getDrawList();
    /// Changes with the composer, and so with getOverview().
    [[nodiscard]] std::uint64_t getComposerVersion() const { return composerVersion_; }
    /// Returns the whole layout at `overviewSize`, for the minimap.
    const DrawList& getOverview();
    /// Returns the rectangle of the overview that is visible, if that can be determined.
    std::optional<Rect> computeOverviewRegion();

    /// Set `isAnimated` only if both composers have the same nodes.
    void setComposer(FrameComposer composer, Camera camera, bool isAnimated);
    void setOverlay(Overlay overlay);
    void resize(Size size);

    void zoom(Point pointer, double factor);
    void pan(Point from, Point to);
    /// These five are animated.
    void animateCameraTo(Camera camera);
    void zoomToNode(NodeId node);
    void zoomToRange(const Scope& range);
    void centerOnNode(NodeId node);
    /// Moves the point `offset` pixels from the center of the plot area to the center.
    void animatePanBy(Point offset);
    [[nodiscard]] Rect getPlotArea() const { return getFrameParams().viewport; }
    [[nodiscard]] std::optional<ScrollRange> getScrollRange() const {
        return getArrangement().getScrollRange(getFrameParams());
    }
    /// Returns the action of a click at `position`. For nullopt, it is the one that reveals a hidden selection.
    [[nodiscard]] std::optional<LayoutAction> findClickAction(std::optional<Point> position) const;
    /// Both test that `node` is inside the plot area; the second also that it has its own mark.
    [[nodiscard]] bool isNodeVisible(NodeId node);
    [[nodiscard]] bool isNodeUnfolded(NodeId node);

    void finishAnimation();
    /// `seconds` is wall-clock time.
    void advanceTime(double seconds);
    /// Returns whether advanceTime() has pending work.
    [[nodiscard]] bool isAnimating() const { return animationStart_ || areBundlesStale_; }

private:
    void invalidate();
    void setCamera(Camera camera);
    void startAnimation();
    void startBundlingJob();

    FrameComposer composer_;
    JobRunner* jobRunner_;
    std::function<void()> onChanged_;
    JobRunner::ErrorHandler onError_;

    RenderState state_{.size = {800, 600}};
    std::optional<DrawList> drawList_;
    std::optional<DrawList> overview_;
    std::uint64_t version_ = 0;
    std::uint64_t composerVersion_ = 0;

    /// The draw list at the start of the running animation.
    std::optional<DrawList> animationStart_;
    double animationElapsedSeconds_ = 0;

    bool areBundlesStale_ = true;
    double secondsUntilBundling_ = 0;
    Job bundlingJob_;
};

} // namespace orrery
