#pragma once

#include <orrery/model/ids.hpp>
#include <orrery/plugin/stage.hpp>
#include <orrery/scene/fold_sampling.hpp>
#include <orrery/scene/scene.hpp>
#include <orrery/table/scope.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace orrery {

class Progress;

/// The pan and zoom state. The default shows everything; any other value is meaningful only to the arrangement that
/// returned it.
struct Camera {
    double x = 0;
    double y = 0;
    double zoom = 1;
    /// For layouts that scale the two axes differently.
    double stretch = 0;

    bool operator==(const Camera&) const = default;
};

/// Which messages are drawn. Automatic is All in a layout that shows time unless they are too dense, else Selection.
enum class MessageFilter : std::uint8_t { Automatic, None, Selection, BetweenLanes, All };

/// The viewport, camera and time of one request to an Arrangement.
struct FrameParams {
    /// The area of the image to fill, in pixels.
    Rect viewport;
    Camera camera{};
    /// Animation time.
    Time time = never;
    /// The replay's fractional progress from `time` to `time` + 1, from 0 to 1.
    double phase = 0;
    MessageFilter messageFilter = MessageFilter::Automatic;
    NodeId selectedNode = noNode;
    EventId selectedEvent = noEvent;
    /// The selected time range and lanes, from Arrangement::selectScope(), or null.
    std::shared_ptr<const Scope> selectedScope{};
};

/// The vertical extent of content that is taller than the viewport, in pixels.
struct ScrollRange {
    /// The height that is scrolled off the top.
    double offset = 0;
    double pageHeight = 0;
    double contentHeight = 0;
};

/// A change to a layout's own settings that the window offers, such as collapsing a process.
struct LayoutAction {
    /// Stable, in lower case with hyphens. The command's id is "layout-action.ID".
    std::string id;
    std::string title;
    /// The new values of the parameters that change.
    Value::Map settings{};
    /// Optional: a Text parameter whose value the window asks the user for.
    std::string promptedParameter{};
    /// Whether a plain click triggers it. For the whole layout, it marks the action that reveals a hidden selection.
    bool isClickAction = false;
};

/// A laid-out trace. Each call must be thread-safe, and its cost at most proportional to the pixel count.
class Arrangement {
public:
    Arrangement() = default;
    Arrangement(const Arrangement&) = delete;
    Arrangement(Arrangement&&) = delete;
    Arrangement& operator=(const Arrangement&) = delete;
    Arrangement& operator=(Arrangement&&) = delete;
    virtual ~Arrangement();

    /// Returns the marks, arrows and guides that are visible in `frame`.
    [[nodiscard]] virtual Scene scene(const FrameParams& frame) const = 0;

    /// Returns `frame.camera` zoomed by `factor`, keeping the content at `pointer` fixed.
    [[nodiscard]] virtual Camera zoomCamera(const FrameParams& frame, Point pointer, double factor) const = 0;
    /// Returns `frame.camera` after a drag from `from` to `to`.
    [[nodiscard]] virtual Camera panCamera(const FrameParams& frame, Point from, Point to) const = 0;
    /// Returns a camera that shows `node` unfolded, with as much of its subtree as fits.
    [[nodiscard]] virtual Camera fitCamera(const FrameParams& frame, NodeId node) const = 0;

    /// Returns nullopt if the content fits vertically. Otherwise the window shows a scroll bar, and scrolls with
    /// panCamera().
    [[nodiscard]] virtual std::optional<ScrollRange> getScrollRange(const FrameParams& /*frame*/) const { return {}; }

    /// Returns whether `point` is on a ruler, where a plain drag selects a range instead of panning.
    [[nodiscard]] virtual bool isOnRuler(const FrameParams& /*frame*/, Point /*point*/) const { return false; }
    /// Returns the range of recorded time and the lanes that a drag from `from` to `to` selects, or nullopt if the
    /// layout has no such selection. A drag that starts on the ruler selects all lanes.
    [[nodiscard]] virtual std::optional<Scope> selectScope(const FrameParams& /*frame*/, Point /*from*/,
                                                           Point /*to*/) const {
        return {};
    }
    /// Returns a camera that shows the time range of `scope`.
    [[nodiscard]] virtual Camera fitCameraToScope(const FrameParams& frame, const Scope& /*scope*/) const {
        return frame.camera;
    }

    /// Returns the actions that apply at `point` or, for nullopt, to the whole layout.
    [[nodiscard]] virtual std::vector<LayoutAction> listActions(const FrameParams& /*frame*/,
                                                                std::optional<Point> /*point*/) const {
        return {};
    }
    /// Returns the lines of a tooltip for `point`, heading first, if the host cannot derive it from the mark there.
    [[nodiscard]] virtual std::vector<std::string> describePoint(const FrameParams& /*frame*/, Point /*point*/) const {
        return {};
    }

    /// For a layout that shows time: returns the pixel position of each of `events`, for badges and arrows. For an
    /// event whose element is nullopt or missing, the host uses the mark of its node.
    [[nodiscard]] virtual std::vector<std::optional<Point>>
    getEventPositions(const FrameParams& /*frame*/, std::span<const EventId> /*events*/) const {
        return {};
    }

    /// Returns what the size of a node means, such as "bytes" or "leaves". The host prints it on the image.
    [[nodiscard]] virtual std::string getWeightName() const { return {}; }

    /// For a `fold` with Mark::members: appends its nodes to `samples`, weighted by their part of its size, so that the
    /// host can color and describe it. The cost is proportional to `query.sampleCount`. If the scene shows time, the
    /// weights are durations.
    virtual void sampleFold(const Mark& /*fold*/, FoldQuery /*query*/, std::vector<WeightedNode>& /*samples*/) const {}
};

/// A stage that computes an Arrangement from a trace.
class Layout : public Stage {
public:
    /// Returns the sort key for menus, lowest first. The first nine layouts get a number key as shortcut.
    [[nodiscard]] virtual int getMenuOrder() const { return 100; }
    /// Returns whether `trace` has the data that this layout needs. Must be fast: the window calls it to select a
    /// layout.
    [[nodiscard]] virtual bool canShow(const Trace& /*trace*/) const { return true; }

    /// Lays out the subtree of `root`; all work proportional to the trace size belongs here. The result must keep
    /// copies of the data that it needs. Throws Error if `trace` lacks the data that this layout needs.
    [[nodiscard]] virtual std::unique_ptr<Arrangement>
    arrange(const Trace& trace, NodeId root, const Settings& settings, const Progress& progress) const = 0;
};

} // namespace orrery
