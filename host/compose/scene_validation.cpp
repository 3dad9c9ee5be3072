#include "compose/scene_validation.hpp"

#include <orrery/model/trace.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr double maxMarkRadius = 1e6;

void requireValidScene(bool condition, const char* description) {
    if (!condition) {
        throw std::logic_error(std::string("its scene has ") + description);
    }
}

bool isFinite(Point point) {
    return std::isfinite(point.x) && std::isfinite(point.y);
}

} // namespace

void validateScene(const Scene& scene, const Trace& trace) {
    const auto validatePath = [&](Path path) {
        requireValidScene(std::size_t{path.first} + path.size <= scene.points.size(), "a path beyond its points");
    };
    requireValidScene(std::ranges::all_of(scene.points, isFinite), "a point that is not finite");
    for (const Mark& mark : scene.marks) {
        requireValidScene(isFinite(mark.position) && isFinite(mark.label.position),
                          "a mark whose position is not finite");
        requireValidScene(mark.radius >= 0 && mark.radius <= maxMarkRadius, "a mark whose radius is negative or huge");
        requireValidScene(mark.node == noNode || mark.node < trace.tree.size(), "a mark of a node that does not exist");
        requireValidScene(mark.event == noEvent || mark.event.row() < trace.at.getColumn(mark.event.source()).size(),
                          "a mark of an event that does not exist");
        requireValidScene(mark.lane == noLane || mark.lane < trace.lanes.size(),
                          "a mark of a lane that does not exist");
        requireValidScene(mark.kind != Mark::Kind::Group || mark.group < trace.groups.size(),
                          "a mark of a group that does not exist");
        requireValidScene(mark.counter == noCounter || mark.counter < trace.counters.size(),
                          "a mark of a counter that does not exist");
        validatePath(mark.link);
        validatePath(mark.band.inner);
        validatePath(mark.band.outer);
        requireValidScene(mark.band.inner.empty() == mark.band.outer.empty(), "a band with one side");
    }
    NodeId previousEnd = 0;
    for (const auto& [nodes, mark] : scene.markRanges) {
        requireValidScene(previousEnd <= nodes.first && nodes.first < nodes.last && nodes.last <= trace.tree.size(),
                          "mark ranges that are empty, overlap or are out of order");
        requireValidScene(mark < scene.marks.size(), "a range of a mark that does not exist");
        previousEnd = nodes.last;
    }
    for (const Arrow& arrow : scene.arrows) {
        validatePath(arrow.path);
    }
    for (const Guide& guide : scene.guides) {
        validatePath(guide.path);
        requireValidScene(isFinite(guide.textPosition) && !std::isnan(guide.maxWidth),
                          "a guide whose text has no finite position or no width");
        const bool isPolygon = guide.kind == Guide::Kind::Header || guide.kind == Guide::Kind::Selection;
        requireValidScene(!isPolygon || guide.path.empty() || guide.path.size >= 3,
                          "a header or selection polygon with fewer than three points");
    }
}

} // namespace orrery
