#pragma once

#include "gui/widgets/widget.hpp"
#include "paint/raster.hpp"
#include "session/image_controller.hpp"

#include <wx/timer.h>

#include <functional>
#include <vector>

class wxScrollBar;

namespace orrery {

class Session;
struct ScrollRange;

/// Displays one view of the session, with its tooltip, minimap and scroll bar.
class ImageView final : public Widget {
public:
    ImageView(wxWindow* parent, const Palette& palette, Session& session, std::size_t viewIndex,
              std::function<void(const MenuContext&)> showMenu);

    void sync();
    /// Returns the last rendered image, without tooltip and minimap.
    [[nodiscard]] const Raster& getRaster() const { return raster_; }
    /// Returns whether the raster is up to date and rendered at full quality.
    [[nodiscard]] bool isFullyRendered() const { return isUpToDate() && quality_ == RenderQuality::High; }
    /// Returns the lines of the tooltip as last drawn.
    [[nodiscard]] const std::vector<std::string>& getTooltipLines() const { return tooltipLines_; }
    /// Returns nullopt unless the image is zoomed or panned, in a way that the scroll bar does not show.
    [[nodiscard]] std::optional<Rect> getMinimapArea() const;
    [[nodiscard]] const wxScrollBar& getScrollBar() const { return *scrollBar_; }

private:
    void draw(const WidgetPainter& painter) override;
    void onPress(Point position, bool hasModifier) override;
    void onDrag(Point from, Point to) override;
    void onClick(Point position, bool hasModifier) override;
    void onDoubleClick(Point position) override;
    void onRightClick(Point position) override;
    void onPointerMove() override;
    void handleWheel(const wxMouseEvent& event);
    void handleScroll(const wxScrollEvent& event);

    [[nodiscard]] bool hasViewport() const;
    [[nodiscard]] bool isUpToDate() const;
    /// Returns whether edits apply to this view and not to the others.
    [[nodiscard]] bool isActivePanel() const;
    /// Returns the bounds without the scroll bar.
    [[nodiscard]] Rect getImageArea() const;
    [[nodiscard]] std::optional<ScrollRange> getScrollRange() const;
    void resizeViewport();
    void syncScrollBar();
    void updateRaster(const DrawList& drawList);
    void drawLoadingStatus(const WidgetPainter& painter) const;
    void drawSelection(const WidgetPainter& painter, const DrawList& drawList) const;
    void drawMinimap(const WidgetPainter& painter, const Rect& area, const DrawList& drawList);
    void drawTooltip(const WidgetPainter& painter, Point position) const;

    Session& session_;
    std::size_t viewIndex_;
    std::function<void(const MenuContext&)> showMenu_;
    ImageController controller_;
    wxScrollBar* scrollBar_;

    Raster raster_;
    std::uint64_t renderedVersion_ = 0;
    double scale_ = 0;
    RenderQuality quality_ = RenderQuality::Fast;
    /// Started by a fast render; when it expires, the image is rendered again at full quality.
    wxTimer idleTimer_;
    Selection selection_;
    /// isActivePanel() at the last sync().
    bool isMarkedActive_ = false;
    std::vector<std::string> tooltipLines_;
    /// The viewport's composer version at the last pointer motion. A newer version has no tooltip until the next
    /// motion.
    std::uint64_t hoveredComposerVersion_ = 0;

    Raster minimap_;
    /// The viewport's composer version that the minimap shows.
    std::uint64_t minimapVersion_ = 0;
};

} // namespace orrery
