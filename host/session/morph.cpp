#include "session/morph.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace orrery {
namespace {

/// Returns a layout-independent key for the node, event, lane or group of `mark`.
std::uint64_t computeMarkKey(const Mark& mark) {
    const auto kind = static_cast<std::uint64_t>(mark.kind) << 32U;
    switch (mark.kind) {
    case Mark::Kind::Event: return kind | mark.event.bits();
    case Mark::Kind::Lane: return kind | mark.lane;
    case Mark::Kind::Group: return (kind | mark.group) ^ (static_cast<std::uint64_t>(mark.lane) << 36U);
    default: return mark.node;
    }
}

Point interpolateAlongPath(std::span<const Point> path, double fraction) {
    const double position = fraction * static_cast<double>(path.size() - 1);
    const auto index = static_cast<std::size_t>(position);
    return interpolatePoint(path[index], path[std::min(index + 1, path.size() - 1)],
                            position - static_cast<double>(index));
}

class SceneInterpolator {
public:
    SceneInterpolator(const Scene& from, Scene& to, double fraction) : from_(from), to_(to), fraction_(fraction) {
        sourceMarksByKey_.reserve(from.marks.size());
        for (MarkId mark = 0; mark < from.marks.size(); ++mark) {
            sourceMarksByKey_.emplace(computeMarkKey(from.marks[mark]), mark);
        }
    }

    void interpolateMarks() {
        for (Mark& mark : to_.marks) {
            mark.label = {};
            if (const Mark* source = findSourceMark(mark)) {
                mark.link = interpolatePath(mark.link, source->link, source->position);
                mark.band.inner = interpolatePath(mark.band.inner, source->band.inner, source->position);
                mark.band.outer = interpolatePath(mark.band.outer, source->band.outer, source->position);
                mark.band.joinsPrevious = false;
                mark.position = interpolatePoint(source->position, mark.position, fraction_);
            }
        }
    }

    void interpolateArrows() {
        std::unordered_map<std::uint32_t, Path> sourcePaths;
        for (const Arrow& arrow : from_.arrows) {
            sourcePaths.emplace(arrow.from.bits(), arrow.path);
        }
        sourcePaths.erase(noEvent.bits());
        std::erase_if(to_.arrows, [&](const Arrow& arrow) { return !sourcePaths.contains(arrow.from.bits()); });
        for (Arrow& arrow : to_.arrows) {
            arrow.path = interpolatePath(arrow.path, sourcePaths[arrow.from.bits()], {});
        }
    }

    /// Keeps the guides outside the scale that both scenes have, paired by kind and text, and then in order.
    void interpolateGuides() {
        std::multimap<std::pair<Guide::Kind, std::string_view>, const Guide*> sourceGuides;
        for (const Guide& guide : from_.guides) {
            if (!isScaleGuide(guide)) {
                sourceGuides.insert({{guide.kind, guide.text}, &guide});
            }
        }
        for (Guide& guide : std::exchange(to_.guides, {})) {
            if (const auto [first, last] = sourceGuides.equal_range({guide.kind, guide.text}); first != last) {
                const Guide& source = *sourceGuides.extract(first).mapped();
                guide.path = interpolatePath(guide.path, source.path, source.textPosition);
                guide.textPosition = interpolatePoint(source.textPosition, guide.textPosition, fraction_);
                to_.guides.push_back(std::move(guide));
            }
        }
    }

private:
    [[nodiscard]] const Mark* findSourceMark(const Mark& mark) const {
        // The steps of a counter differ between scenes, so it has no counterpart.
        if (mark.kind == Mark::Kind::Counter) {
            return nullptr;
        }
        const auto found = sourceMarksByKey_.find(computeMarkKey(mark));
        if (found != sourceMarksByKey_.end()) {
            return &from_.marks[found->second];
        }
        const MarkId containingMark = mark.node == noNode ? noMark : from_.findMark(mark.node);
        return containingMark == noMark ? nullptr : &from_.marks[containingMark];
    }

    /// If `sourcePath` is empty, all points start at `origin`.
    Path interpolatePath(Path path, Path sourcePath, Point origin) {
        const Path result{static_cast<std::uint32_t>(to_.points.size()), path.size};
        for (std::uint32_t index = 0; index < path.size; ++index) {
            const double pathFraction = index / std::max(1.0, path.size - 1.0);
            const Point start = sourcePath.empty() ? origin : interpolateAlongPath(from_[sourcePath], pathFraction);
            to_.points.push_back(interpolatePoint(start, to_.points[path.first + index], fraction_));
        }
        return result;
    }

    const Scene& from_;
    Scene& to_;
    double fraction_;
    std::unordered_map<std::uint64_t, MarkId> sourceMarksByKey_;
};

} // namespace

DrawList interpolateDrawLists(const DrawList& from, DrawList to, double fraction) {
    SceneInterpolator interpolator(from.scene, to.scene, fraction);
    interpolator.interpolateMarks();
    interpolator.interpolateArrows();
    interpolator.interpolateGuides();
    return to;
}

} // namespace orrery
