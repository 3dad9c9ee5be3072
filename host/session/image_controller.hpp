#pragma once

#include "session/selection/selection.hpp"

#include <orrery/scene/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace orrery {

class Session;

/// Translates the pointer events of one view into session operations. The view must exist during each call.
class ImageController {
public:
    enum class WheelMode : std::uint8_t {
        /// Scrolls if the content is taller than the view, and otherwise zooms.
        Default,
        Zoom,
        PanHorizontally,
    };

    ImageController(Session& session, std::size_t viewIndex);

    /// A drag selects a range if it starts on the ruler or with `hasModifier`, and otherwise pans.
    void handlePress(Point position, bool hasModifier);
    /// `from` is the position of the previous drag event.
    void handleDrag(Point from, Point to);
    void handleClick(Point position, bool hasModifier);
    void handleDoubleClick(Point position);
    /// Selects the mark at `position`, and returns the context of its menu.
    MenuContext handleRightClick(Point position);
    /// A positive `notchCount` scrolls up, zooms in or pans right. A touchpad gives fractions.
    void handleWheel(Point position, double notchCount, WheelMode mode);

    /// Returns whether a plain drag from `position` selects a range.
    [[nodiscard]] bool isOnRuler(Point position) const;

private:
    /// Returns false if a click at `position` neither clears the range nor triggers a layout action.
    bool clickLayoutControl(Point position);

    Session& session_;
    std::size_t viewIndex_;
    /// The press position of a drag that may select a range.
    std::optional<Point> rangeAnchor_;
};

} // namespace orrery
