#pragma once

#include "gui/widgets/widget_painter.hpp"

#include <wx/window.h>

#include <optional>
#include <string>
#include <string_view>

namespace orrery {

/// Invalid UTF-8, as in some file names, survives a round trip through toWx() and fromWx().
wxString toWx(std::string_view text);
std::string fromWx(const wxString& text);
wxColour toWx(Color color);

/// Returns a painter that draws on `dc` in the font of `window`.
WidgetPainter makeWidgetPainter(const wxDC& dc, wxWindow& window);
/// Returns a painter that only measures text, for use outside a paint event.
WidgetPainter makeMeasuringPainter(wxWindow& window);

/// Makes Tab move the focus out of `window`, a control that would otherwise consume the key.
void enableTabNavigation(wxWindow& window);

/// A window that draws itself with a WidgetPainter. Coordinates are logical pixels.
class Widget : public wxWindow {
public:
    /// `palette` outlives the widget, and may change.
    Widget(wxWindow* parent, const Palette& palette, bool takesFocus = false);

    [[nodiscard]] bool AcceptsFocus() const override { return takesFocus_; }

protected:
    [[nodiscard]] const Palette& getPalette() const { return palette_; }
    [[nodiscard]] const Theme& getTheme() const { return *palette_.theme; }
    [[nodiscard]] Rect getBounds() const;
    /// Returns the height of a line of text, including padding.
    [[nodiscard]] double getLineHeight() const { return GetCharHeight() + 7; }
    /// Returns nullopt while the pointer is outside the widget.
    [[nodiscard]] std::optional<Point> getPointer() const { return pointer_; }
    /// Plain text; empty for none.
    void setTooltipText(const std::string& text);

    virtual void draw(const WidgetPainter& painter) = 0;

    // Left-button events. A drag starts once the pointer has moved a few pixels; a click is a press without a drag.
    virtual void onPress(Point /*position*/, bool /*hasModifier*/) {}
    virtual void onDrag(Point /*from*/, Point /*to*/) {}
    virtual void onClick(Point /*position*/, bool /*hasModifier*/) {}
    virtual void onDoubleClick(Point position) { onPress(position, false); }
    virtual void onRightClick(Point /*position*/) {}
    /// `notches` is positive away from the user, or to the right.
    virtual void onWheel(Point /*position*/, double /*notches*/, bool /*isHorizontal*/) {}
    virtual void onPointerMove() { Refresh(); }

    [[nodiscard]] bool isDragging() const { return isDragging_; }

private:
    void handlePaint();
    void handleMouse(const wxMouseEvent& event);
    void handleMotion(Point position);
    void endDrag();

    const Palette& palette_;
    bool takesFocus_;
    std::optional<Point> pointer_;
    /// The pointer position at the press or at the last drag event.
    std::optional<Point> dragAnchor_;
    bool isDragging_ = false;
    std::string tooltipText_;
};

} // namespace orrery
