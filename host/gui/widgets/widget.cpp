#include "gui/widgets/widget.hpp"

#include <wx/dcclient.h>
#include <wx/graphics.h>

#include <utility>

namespace orrery {
namespace {

constexpr double dragThreshold = 4;

const wxMBConv& getLenientUtf8Converter() {
    static const wxMBConvUTF8 converter(wxMBConvUTF8::MAP_INVALID_UTF8_TO_PUA);
    return converter;
}

} // namespace

wxString toWx(std::string_view text) {
    return {std::string(text).c_str(), getLenientUtf8Converter()};
}

std::string fromWx(const wxString& text) {
    return text.ToStdString(getLenientUtf8Converter());
}

wxColour toWx(Color color) {
    return {color.red, color.green, color.blue};
}

WidgetPainter makeWidgetPainter(const wxDC& dc, wxWindow& window) {
    return {static_cast<cairo_t*>(dc.GetGraphicsContext()->GetNativeContext()), window.GTKGetPangoDefaultContext()};
}

WidgetPainter makeMeasuringPainter(wxWindow& window) {
    const Canvas canvas(Surface(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1)));
    return {canvas.getContext(), window.GTKGetPangoDefaultContext()};
}

void enableTabNavigation(wxWindow& window) {
    window.Bind(wxEVT_CHAR_HOOK, [&window](wxKeyEvent& event) {
        if (event.GetKeyCode() == WXK_TAB && !event.ControlDown()) {
            window.Navigate(event.ShiftDown() ? wxNavigationKeyEvent::IsBackward : wxNavigationKeyEvent::IsForward);
        } else {
            event.Skip();
        }
    });
}

Widget::Widget(wxWindow* parent, const Palette& palette, bool takesFocus) : palette_(palette), takesFocus_(takesFocus) {
    wxWindow::SetBackgroundStyle(wxBG_STYLE_PAINT);
    Create(parent, wxID_ANY, wxDefaultPosition, wxDefaultSize,
           wxFULL_REPAINT_ON_RESIZE | wxBORDER_NONE | wxWANTS_CHARS);
    wxWindow::SetCanFocus(takesFocus);
    Bind(wxEVT_PAINT, [this](wxPaintEvent&) { handlePaint(); });
    Bind(wxEVT_MOUSE_CAPTURE_LOST, [this](wxMouseCaptureLostEvent&) { endDrag(); });
    for (const auto& type : {wxEVT_LEFT_DOWN, wxEVT_LEFT_UP, wxEVT_LEFT_DCLICK, wxEVT_RIGHT_DOWN, wxEVT_MOTION,
                             wxEVT_ENTER_WINDOW, wxEVT_LEAVE_WINDOW, wxEVT_MOUSEWHEEL}) {
        Bind(type, [this](const wxMouseEvent& event) { handleMouse(event); });
    }
}

Rect Widget::getBounds() const {
    const wxSize size = GetClientSize();
    return {0, 0, static_cast<double>(size.x), static_cast<double>(size.y)};
}

void Widget::setTooltipText(const std::string& text) {
    if (text != tooltipText_) {
        tooltipText_ = text;
        text.empty() ? UnsetToolTip() : SetToolTip(toWx(text));
    }
}

void Widget::handlePaint() {
    const wxPaintDC context(this);
    draw(makeWidgetPainter(context, *this));
}

void Widget::handleMouse(const wxMouseEvent& event) {
    const Point position{static_cast<double>(event.GetX()), static_cast<double>(event.GetY())};
    const bool hasModifier = event.ShiftDown() || event.ControlDown();
    if (takesFocus_ && event.ButtonDown()) {
        SetFocus();
    }
    if (event.LeftDown()) {
        dragAnchor_ = position;
        if (!HasCapture()) {
            CaptureMouse();
        }
        onPress(position, hasModifier);
    } else if (event.LeftUp()) {
        const bool isClick = dragAnchor_ && !isDragging_;
        endDrag();
        if (isClick) {
            onClick(position, hasModifier);
        }
    } else if (event.LeftDClick()) {
        onDoubleClick(position);
    } else if (event.RightDown()) {
        endDrag();
        onRightClick(position);
    } else if (event.GetWheelRotation() != 0) {
        const double notches = 1.0 * event.GetWheelRotation() / event.GetWheelDelta();
        const bool isHorizontal = event.GetWheelAxis() == wxMOUSE_WHEEL_HORIZONTAL;
        onWheel(position, !isHorizontal && event.ShiftDown() ? -notches : notches, isHorizontal || event.ShiftDown());
    } else if (event.Leaving()) {
        pointer_.reset();
        onPointerMove();
    } else {
        handleMotion(position);
    }
}

void Widget::handleMotion(Point position) {
    pointer_ = position;
    if (dragAnchor_ && (isDragging_ || getLength(position - *dragAnchor_) >= dragThreshold)) {
        isDragging_ = true;
        onDrag(std::exchange(*dragAnchor_, position), position);
    }
    onPointerMove();
}

void Widget::endDrag() {
    if (HasCapture()) {
        ReleaseMouse();
    }
    dragAnchor_.reset();
    isDragging_ = false;
    onPointerMove();
}

} // namespace orrery
