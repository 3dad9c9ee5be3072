#include "compose/panel_layout.hpp"

#include "loader/plugin_call.hpp"

#include <algorithm>

namespace orrery {

bool hasTimeAxis(const FrameComposer& composer) {
    // A composed frame lacks the axis if the style turns the scale off.
    const Scene scene = callPlugin("the layout", [&] {
        return composer.getArrangement().scene(composer.getFrameParams({.size = {480, 240}, .isPlotOnly = true}));
    });
    return scene.showsTime && std::ranges::any_of(scene.guides, [&](const Guide& guide) {
               const std::span<const Point> path = scene[guide.path];
               return guide.kind == Guide::Kind::Axis && path.size() == 2 && path.front().y == path.back().y;
           });
}

bool arePanelsStacked(std::span<const FrameComposer> composers) {
    return composers.size() > 1 && std::ranges::all_of(composers, hasTimeAxis);
}

std::vector<Size> computePanelSizes(std::span<const FrameComposer> composers, Size imageSize) {
    int Size::* const dimension = arePanelsStacked(composers) ? &Size::height : &Size::width;
    std::vector<Size> sizes(composers.size(), imageSize);
    const int panelCount = static_cast<int>(sizes.size());
    for (int index = 0; index < panelCount; ++index) {
        sizes[index].*dimension = (imageSize.*dimension + index) / panelCount;
    }
    return sizes;
}

} // namespace orrery
