#include "scene_writer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace orrery::timeline {

MarkId SceneWriter::addMark(const Mark& mark) {
    scene_.marks.push_back(mark);
    return static_cast<MarkId>(scene_.marks.size() - 1);
}

MarkId SceneWriter::addBox(Mark mark, Rect box, bool hasLabel) {
    if (hasLabel && box.getHeight() >= minTextHeight && box.getWidth() >= minLabelWidth) {
        mark.label = {LabelSlot::Placement::Inside, box.getCenter(), 0, box.getWidth() - 5, box.getWidth()};
    }
    box.right -= box.getWidth() >= 4 && mark.kind != Mark::Kind::Fold ? 1 : 0;
    box.bottom -= box.getHeight() >= 5 ? 1 : 0;
    mark.position = {box.left + std::min(box.getWidth() / 2, 7.0), box.getCenter().y};
    mark.band = scene_.addBox(box);
    return addMark(mark);
}

void SceneWriter::finish() {
    std::ranges::sort(markRanges_, {}, [](const MarkRange& range) {
        return std::tuple(range.nodes.first, noNode - range.nodes.last, range.mark);
    });
    markRanges_.push_back({{noNode, noNode}});
    std::vector<MarkRange> openRanges;
    NodeId nextNode = 0;
    for (const MarkRange& range : markRanges_) {
        while (!openRanges.empty() && nextNode < range.nodes.first) {
            const NodeId last = std::min(openRanges.back().nodes.last, range.nodes.first);
            if (last > nextNode) {
                scene_.markRanges.push_back({{std::exchange(nextNode, last), last}, openRanges.back().mark});
            } else {
                openRanges.pop_back();
            }
        }
        nextNode = range.nodes.first;
        openRanges.push_back(range);
    }
}

Path addHorizontalLine(Scene& scene, double left, double right, double y) {
    const double snappedY = std::floor(y) + 0.5;
    return scene.addPath({{left, snappedY}, {right, snappedY}});
}

Path addPolygon(Scene& scene, const Rect& box) {
    return scene.addPath({{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}});
}

} // namespace orrery::timeline
