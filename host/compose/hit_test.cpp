#include "compose/draw_list.hpp"

#include <algorithm>

namespace orrery {
namespace {

/// In pixels.
constexpr double dotTolerance = 4;
constexpr double lineTolerance = 3;

double computeDistanceToPath(std::span<const Point> path, Point point) {
    double minDistance = std::numeric_limits<double>::infinity();
    for (std::size_t end = 1; end < path.size(); ++end) {
        const Point segment = path[end] - path[end - 1];
        const double fraction =
            dotProduct(segment, segment) > 0
                ? std::clamp(dotProduct(point - path[end - 1], segment) / dotProduct(segment, segment), 0.0, 1.0)
                : 0;
        minDistance = std::min(minDistance, getLength(point - interpolatePoint(path[end - 1], path[end], fraction)));
    }
    return minDistance;
}

/// Ray casting with the even-odd rule.
bool isInsideBand(std::span<const Point> inner, std::span<const Point> outer, Point point) {
    bool inside = false;
    const auto testEdge = [&](Point a, Point b) {
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + ((point.y - a.y) / (b.y - a.y) * (b.x - a.x))) {
            inside = !inside;
        }
    };
    for (const std::span<const Point> side : {inner, outer}) {
        for (std::size_t end = 1; end < side.size(); ++end) {
            testEdge(side[end - 1], side[end]);
        }
    }
    testEdge(inner.front(), outer.front());
    testEdge(inner.back(), outer.back());
    return inside;
}

/// Returns the nearest visible mark within `maxDistance`, or noMark. On a tie, returns the one painted last.
template <typename Distance>
MarkId findNearestMark(const DrawList& drawList, double maxDistance, Distance getDistance) {
    MarkId best = noMark;
    for (MarkId mark = 0; mark < drawList.markStyles.size(); ++mark) {
        if (!drawList.markStyles[mark].isVisible) {
            continue;
        }
        if (const double distance = getDistance(drawList.scene.marks[mark], drawList.markStyles[mark]);
            distance <= maxDistance) {
            maxDistance = distance;
            best = mark;
        }
    }
    return best;
}

} // namespace

MarkId findMarkAt(const DrawList& drawList, Point point) {
    constexpr double noHit = std::numeric_limits<double>::infinity();
    const Scene& scene = drawList.scene;
    if (!drawList.plotArea.contains(point)) {
        return noMark;
    }
    MarkId found = findNearestMark(drawList, dotTolerance, [&](const Mark& mark, const MarkStyle& markStyle) {
        const bool isPoint =
            mark.radius > 0 || markStyle.badges != 0 || (mark.band.empty() && mark.kind != Mark::Kind::Counter);
        return isPoint ? getLength(point - mark.position) - mark.radius : noHit;
    });
    if (found == noMark) {
        found = findNearestMark(drawList, 0, [&](const Mark& mark, const MarkStyle& /*markStyle*/) {
            return !mark.band.empty() && isInsideBand(scene[mark.band.inner], scene[mark.band.outer], point) ? 0
                                                                                                             : noHit;
        });
    }
    if (found == noMark) {
        found = findNearestMark(drawList, lineTolerance, [&](const Mark& mark, const MarkStyle& /*markStyle*/) {
            return computeDistanceToPath(scene[mark.link], point);
        });
    }
    return found;
}

} // namespace orrery
