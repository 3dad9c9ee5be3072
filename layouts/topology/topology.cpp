#include "lane_activity.hpp"
#include "lane_placement.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/sort.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/layout.hpp>
#include <orrery/scene/message_interval_index.hpp>
#include <orrery/scene/visibility.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::topology {
namespace {

constexpr double areaPerArrow = 2000;
constexpr std::size_t maxRouteCount = 50'000;
/// A message that takes less than this fraction of the run is slowed down, or no frame would show it.
constexpr double minTransitFraction = 0.01;
constexpr LaneSlot noSlot = std::numeric_limits<LaneSlot>::max();

/// Returns the event lanes in layout order, without the hidden ones unless that would leave none.
std::vector<LaneId> listVisibleLanes(const Trace& trace) {
    const Visibility visibility = computeVisibility(trace);
    std::vector<LaneId> lanes = getLaneDisplayOrder(trace);
    std::erase_if(lanes, [&](LaneId lane) {
        return !isEventLane(trace.lanes[lane]) || (visibility.visibleLaneCount > 0 && !visibility.isLaneVisible[lane]);
    });
    return lanes;
}

/// Returns the column count of the most nearly square grid with full rows, which is how programs lay out a torus.
std::uint32_t chooseColumnCount(std::uint32_t laneCount) {
    const auto sideLength = static_cast<std::uint32_t>(std::ceil(std::sqrt(laneCount)));
    for (std::uint32_t columnCount = sideLength; columnCount <= 2 * sideLength; ++columnCount) {
        if (laneCount % columnCount == 0) {
            return columnCount;
        }
    }
    return sideLength;
}

/// The aggregate of all messages from one slot to another.
struct Route {
    LaneSlot from;
    LaneSlot to;
    std::uint32_t messageCount;
    EventId sampleEvent;
};

/// Merges the routes that have the same endpoints at `level`.
Buffer<Route> mergeRoutes(Buffer<Route> routes, const LanePlacement& placement, std::uint32_t level) {
    for (Route& route : routes) {
        route.from = placement.getRepresentative(route.from, level);
        route.to = placement.getRepresentative(route.to, level);
    }
    Buffer<Route> result;
    for (const std::uint32_t index : sortIndexes(routes.size(), [&](std::uint32_t routeIndex) {
             return (std::int64_t{routes[routeIndex].from} * placement.laneCount) + routes[routeIndex].to;
         })) {
        const Route& route = routes[index];
        if (!result.empty() && result.back().from == route.from && result.back().to == route.to) {
            result.back().messageCount += route.messageCount;
        } else if (route.from != route.to) {
            result.push_back(route);
        }
    }
    return result;
}

/// The routes of one level, in descending order of message count.
struct RouteSet {
    std::vector<Route> routes;
    std::size_t totalCount = 0;

    explicit RouteSet(const Buffer<Route>& allRoutes)
        : routes(std::min(allRoutes.size(), maxRouteCount)), totalCount(allRoutes.size()) {
        // Break ties by a hash of the event id, so that the omitted routes are evenly distributed.
        std::ranges::partial_sort_copy(allRoutes, routes, [](const Route& a, const Route& b) {
            return std::pair(a.messageCount, a.sampleEvent.bits() * 0x9e3779b1U) >
                   std::pair(b.messageCount, b.sampleEvent.bits() * 0x9e3779b1U);
        });
    }
};

class TopologyArrangement final : public Arrangement {
public:
    TopologyArrangement(const Trace& trace, NodeId root, std::vector<LaneId> lanes, LanePlacement placement,
                        const Progress& progress)
        : trace_(trace), placement_(placement), laneBySlot_(std::move(lanes)), slotByLane_(trace.lanes.size(), noSlot),
          timeRange_(computeVisibleTimeSpan(trace, trace.at)), activity_(trace, root, timeRange_) {
        for (LaneSlot slot = 0; slot < laneBySlot_.size(); ++slot) {
            slotByLane_[laneBySlot_[slot]] = slot;
        }
        const Buffer<Transfer> transfers = collectTransfers(trace, root, [&](const Transfer& transfer) {
            const LaneSlot from = getSlot(transfer.from);
            const LaneSlot to = transfer.to == noEvent ? noSlot : getSlot(transfer.to);
            return from != noSlot && to != noSlot && from != to;
        });
        messageIndex_ = MessageIntervalIndex(transfers);
        Buffer<Route> routes;
        for (const Transfer& transfer : transfers) {
            routes.push_back({getSlot(transfer.from), getSlot(transfer.to), 1, transfer.from});
        }
        for (std::uint32_t level = 0; level < placement_.getLevelCount(); ++level) {
            progress.check();
            routes = mergeRoutes(std::move(routes), placement_, level);
            routesByLevel_.emplace_back(routes);
        }
    }

    [[nodiscard]] Scene scene(const FrameParams& frame) const override {
        Scene scene;
        scene.showsTime = true;
        const TopologyTransform transform(placement_, frame);
        addLanes(scene, transform, frame.time);
        const auto maxArrowCount = static_cast<std::size_t>(
            std::max(0.0, frame.viewport.getWidth() * frame.viewport.getHeight()) / areaPerArrow);
        std::string caption = frame.time == never ? addRouteArrows(scene, transform, maxArrowCount)
                                                  : addInFlightArrows(scene, transform, frame, maxArrowCount);
        if (transform.level > 0) {
            const std::uint64_t lanesPerPoint = std::uint64_t{1} << (transform.level * (placement_.isRing() ? 1 : 2));
            caption += "; each point represents up to " + formatCount(lanesPerPoint, "lane");
        }
        scene.guides.push_back({.text = std::move(caption),
                                .textPosition = {frame.viewport.left + 18, frame.viewport.bottom - 8},
                                .anchor = Guide::Anchor::Left});
        return scene;
    }

    [[nodiscard]] Camera zoomCamera(const FrameParams& frame, Point pointer, double factor) const override {
        const TopologyTransform before(placement_, frame);
        FrameParams zoomedFrame{frame.viewport, before.camera};
        zoomedFrame.camera.zoom *= factor;
        const TopologyTransform after(placement_, zoomedFrame);
        const Point shift = (before.pixelToPosition(pointer) - after.pixelToPosition(pointer)) * after.scale;
        return after.camera.zoom == 1 ? Camera() : panCamera(zoomedFrame, shift, {});
    }

    [[nodiscard]] Camera panCamera(const FrameParams& frame, Point from, Point to) const override {
        const TopologyTransform transform(placement_, frame);
        const Point center = transform.pixelToPosition(frame.viewport.getCenter() + from - to);
        return TopologyTransform(placement_, {frame.viewport, {center.x, center.y, transform.camera.zoom}}).camera;
    }

    [[nodiscard]] Camera fitCamera(const FrameParams& frame, NodeId node) const override {
        const LaneId lane = trace_.nodes.lane.valueOr(node, noLane);
        const double zoom = 60 / TopologyTransform(placement_, {frame.viewport}).scale;
        if (lane == noLane || slotByLane_[lane] == noSlot || zoom <= 1) {
            return {};
        }
        const Point position = placement_.getPosition(slotByLane_[lane]);
        return {position.x, position.y, zoom};
    }

    [[nodiscard]] std::vector<std::optional<Point>> getEventPositions(const FrameParams& frame,
                                                                      std::span<const EventId> events) const override {
        const TopologyTransform transform(placement_, frame);
        std::vector<std::optional<Point>> positions(events.size());
        std::ranges::transform(events, positions.begin(), [&](EventId event) {
            return getSlot(event) == noSlot ? std::nullopt : std::optional(transform.slotToPixel(getSlot(event)));
        });
        return positions;
    }

private:
    [[nodiscard]] LaneSlot getSlot(EventId event) const {
        const LaneId lane = trace_.getEventLane(event);
        return lane == noLane ? noSlot : slotByLane_[lane];
    }

    void addLanes(Scene& scene, const TopologyTransform& transform, Time time) const {
        std::vector<std::uint32_t> suspendedCounts(activity_.hasSuspensions() ? laneBySlot_.size() : 0);
        for (LaneSlot slot = 0; slot < suspendedCounts.size(); ++slot) {
            suspendedCounts[placement_.getRepresentative(slot, transform.level)] +=
                activity_.getSuspendedCount(laneBySlot_[slot], time);
        }
        transform.forEachRepresentative([&](LaneSlot slot) {
            Mark mark{.kind = Mark::Kind::Lane,
                      .lane = laneBySlot_[slot],
                      .position = transform.slotToPixel(slot),
                      .radius = transform.getDotRadius()};
            mark.counts.suspendedCount = suspendedCounts.empty() ? 0 : suspendedCounts[slot];
            if (placement_.isRing()) {
                mark.label = {LabelSlot::Placement::Outward, mark.position, placement_.getAngle(slot)};
            }
            // Horizontal text is more legible if there is enough space.
            if (transform.getSpacing() >= (placement_.isRing() ? 130 : 60)) {
                const Point labelDirection = placement_.isRing()
                                                 ? Point{std::cos(mark.label.angle), std::sin(mark.label.angle)}
                                                 : Point{0.7, -0.7};
                const Guide::Anchor anchor = labelDirection.x > 0 ? Guide::Anchor::Left : Guide::Anchor::Right;
                scene.guides.push_back({.kind = Guide::Kind::Axis,
                                        .text = truncateText(trace_.lanes[mark.lane].name, 60),
                                        .textPosition = mark.position + labelDirection * (mark.radius + 9),
                                        .anchor = std::abs(labelDirection.x) < 0.2 ? Guide::Anchor::Center : anchor,
                                        .maxWidth = transform.getSpacing() * 0.8});
                mark.label = {};
            }
            if (transform.viewport.inflate(mark.radius).contains(mark.position)) {
                scene.marks.push_back(mark);
                addActivity(scene, mark, time);
            }
        });
    }

    /// Adds a dot inside `laneMark`, colored by the lane's latest event.
    void addActivity(Scene& scene, const Mark& laneMark, Time time) const {
        if (const EventId event = activity_.getLatestEvent(laneMark.lane, time); event != noEvent) {
            scene.marks.push_back({.kind = Mark::Kind::Event,
                                   .node = trace_.getEventNode(event),
                                   .event = event,
                                   .lane = laneMark.lane,
                                   .eventCount = 1,
                                   .position = laneMark.position,
                                   .radius = laneMark.radius * 0.82});
        }
    }

    /// The arrow runs between the edges of the two dots.
    static void addArrow(Scene& scene, const TopologyTransform& transform, LaneSlot from, LaneSlot to, Arrow arrow) {
        const Point delta = transform.slotToPixel(to) - transform.slotToPixel(from);
        if (getLength(delta) > 0) {
            const Point tangentOffset = delta * ((transform.getDotRadius() + 1.5) / getLength(delta));
            const Point normalOffset = Point{tangentOffset.y, -tangentOffset.x} * 0.3;
            // On a ring both directions curve inward, by different amounts, so that they cross no other dot.
            const bool isClockwise = (to + transform.placement.laneCount - from) % transform.placement.laneCount <
                                     transform.placement.laneCount / 2;
            const double ringCurvature = isClockwise ? -0.06 : 0.24;
            arrow.path = addArc(scene, transform.slotToPixel(from) + tangentOffset + normalOffset,
                                transform.slotToPixel(to) - tangentOffset + normalOffset, transform.viewport,
                                transform.placement.isRing() ? ringCurvature : 0.14);
            scene.arrows.push_back(arrow);
        }
    }

    /// This and addInFlightArrows() return the caption for the arrows.
    std::string addRouteArrows(Scene& scene, const TopologyTransform& transform, std::size_t maxArrowCount) const {
        const RouteSet& routeSet = routesByLevel_[transform.level];
        bool isTruncated = routeSet.routes.size() < routeSet.totalCount;
        for (const Route& route : routeSet.routes) {
            if (scene.arrows.size() >= maxArrowCount) {
                isTruncated = true;
                break;
            }
            if (transform.isVisible(route.from) || transform.isVisible(route.to)) {
                addArrow(scene, transform, route.from, route.to,
                         {.path = {}, .count = route.messageCount, .from = route.sampleEvent});
            }
        }
        if (routesByLevel_.front().totalCount == 0) {
            return "No messages between lanes";
        }
        return (isTruncated ? "The busiest of " : "All messages of the run, on ") +
               formatCount(routeSet.totalCount, "route");
    }

    std::string addInFlightArrows(Scene& scene, const TopologyTransform& transform, const FrameParams& frame,
                                  std::size_t maxArrowCount) const {
        const double minTransitTime =
            std::max(1.0, std::floor(computeElapsed(timeRange_.first, timeRange_.last) * minTransitFraction));
        // Progress is 1 on arrival. A slowed message departs early, so that it arrives on time.
        const auto computeProgress = [&](const Transfer& transfer) {
            const auto [earlier, later] = std::minmax(transfer.sendTime, transfer.receiveTime);
            const double remainingTime =
                computeElapsed(frame.time, later) - computeElapsed(later, frame.time) - frame.phase;
            return 1 - (remainingTime / std::max(minTransitTime, computeElapsed(earlier, later)));
        };
        const Time queryEnd =
            frame.time + static_cast<Time>(std::min(minTransitTime, computeElapsed(frame.time, timeRange_.last)));
        const MessageIntervalIndex::Sample sample =
            messageIndex_.queryRange({frame.time, queryEnd}, maxArrowCount, [&](const Transfer& transfer) {
                const double progress = computeProgress(transfer);
                return progress > 0 && progress <= 1 &&
                       (transform.isVisible(getSlot(transfer.from)) || transform.isVisible(getSlot(transfer.to)));
            });
        for (const Transfer& transfer : sample.transfers) {
            addArrow(scene, transform, getSlot(transfer.from), getSlot(transfer.to),
                     {{}, transfer.getKind(), 1, computeProgress(transfer), transfer.from});
        }
        return sample.stride > 1 ? "1 in " + formatCount(sample.stride) + " of the messages in flight"
                                 : "Messages in flight";
    }

    Trace trace_;
    LanePlacement placement_;
    std::vector<LaneId> laneBySlot_;
    std::vector<LaneSlot> slotByLane_;
    TimeSpan timeRange_;
    LaneActivity activity_;
    MessageIntervalIndex messageIndex_{std::span<const Transfer>()};
    std::vector<RouteSet> routesByLevel_;
};

class Topology final : public Layout {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"topology",
                "lanes as points, with the messages between them",
                {Parameter::choice("shape", {"ring", "grid"}, "how the lanes are placed"),
                 Parameter::integer("columns", 0, 0, 1'000'000,
                                    "the number of grid columns; 0 chooses a nearly square grid")}};
    }

    [[nodiscard]] int getMenuOrder() const override { return 7; }
    [[nodiscard]] bool canShow(const Trace& trace) const override {
        return countEventLanes(trace) > 0 && !trace.at.empty();
    }

    [[nodiscard]] std::unique_ptr<Arrangement> arrange(const Trace& trace, NodeId root, const Settings& settings,
                                                       const Progress& progress) const override {
        if (!canShow(trace)) {
            throw Error("this input has no lanes with events, so it has no topology; choose a tree layout, such "
                        "as icicle");
        }
        std::vector<LaneId> lanes = listVisibleLanes(trace);
        LanePlacement placement{static_cast<std::uint32_t>(lanes.size())};
        for (const LaneId lane : lanes) {
            placement.margin =
                std::max(placement.margin, 54 + (6.2 * static_cast<double>(trace.lanes[lane].name.size())));
        }
        if (settings.text("shape") == "grid") {
            const auto columnCount = static_cast<std::uint32_t>(settings.integer("columns"));
            placement.columnCount =
                columnCount == 0 ? chooseColumnCount(placement.laneCount) : std::min(columnCount, placement.laneCount);
        }
        return std::make_unique<TopologyArrangement>(trace, root, std::move(lanes), placement, progress);
    }
};

} // namespace
} // namespace orrery::topology

ORRERY_PLUGIN(orrery::topology::Topology);
