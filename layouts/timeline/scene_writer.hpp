#pragma once

#include <orrery/scene/scene.hpp>

#include <vector>

namespace orrery::timeline {

inline constexpr double minTextHeight = 10;
inline constexpr double minLabelWidth = 22;

/// Adds marks to a scene, and collects their node ranges, which may overlap.
class SceneWriter {
public:
    explicit SceneWriter(Scene& scene) : scene_(scene) {}

    [[nodiscard]] Scene& getScene() const { return scene_; }

    MarkId addMark(const Mark& mark);
    /// A large enough box gets a 1-pixel gap at the right and bottom and, if `hasLabel`, a label.
    MarkId addBox(Mark mark, Rect box, bool hasLabel);
    void addMarkRange(NodeRange nodes, MarkId mark) { markRanges_.push_back({nodes, mark}); }

    /// Fills in Scene::markRanges. Where ranges overlap, the one that starts later takes precedence, so a span keeps
    /// only the nodes that no nested mark covers.
    void finish();

private:
    Scene& scene_;
    std::vector<MarkRange> markRanges_;
};

/// Adds a line through the centers of a pixel row.
Path addHorizontalLine(Scene& scene, double left, double right, double y);
Path addPolygon(Scene& scene, const Rect& box);

} // namespace orrery::timeline
