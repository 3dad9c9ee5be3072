#include "gui/dock_art.hpp"

#include "gui/widgets/widget.hpp"

#include <wx/aui/framemanager.h>
#include <wx/dc.h>

// This header is not self-contained, so it comes last.
#include <wx/aui/dockart.h>

namespace orrery {
namespace {

class FlatDockArt final : public wxAuiDefaultDockArt {
public:
    explicit FlatDockArt(const Palette& palette, int captionHeight) : palette_(palette) {
        m_borderSize = 0;
        m_sashSize = 5;
        m_captionSize = captionHeight;
        m_buttonSize = captionHeight;
    }

    void DrawBackground(wxDC& dc, wxWindow* /*window*/, int /*orientation*/, const wxRect& area) override {
        fillRect(dc, area, palette_.chrome);
    }
    void DrawSash(wxDC& dc, wxWindow* /*window*/, int /*orientation*/, const wxRect& area) override {
        fillRect(dc, area, palette_.theme->background);
        const bool isVertical = area.height > area.width;
        fillRect(dc,
                 isVertical ? wxRect(area.x + 2, area.y, 1, area.height)
                            : wxRect(area.x, area.GetBottom(), area.width, 1),
                 palette_.border);
    }
    void DrawCaption(wxDC& dc, wxWindow* window, const wxString& text, const wxRect& area,
                     wxAuiPaneInfo& /*pane*/) override {
        fillRect(dc, area, palette_.theme->background);
        dc.SetFont(window->GetFont().Bold().Scaled(0.82F));
        dc.SetTextForeground(toWx(palette_.theme->mutedText));
        dc.DrawText(text.Upper(), area.x + 8, area.y + ((area.height - dc.GetCharHeight()) / 2) + 1);
    }
    void DrawPaneButton(wxDC& dc, wxWindow* /*window*/, int /*button*/, int state, const wxRect& area,
                        wxAuiPaneInfo& /*pane*/) override {
        fillRect(dc, area, state == wxAUI_BUTTON_STATE_NORMAL ? palette_.theme->background : palette_.hovered);
        const wxRect cross = wxRect(0, 0, 8, 8).CentreIn(area);
        dc.SetPen(wxPen(toWx(palette_.theme->mutedText)));
        dc.DrawLine(cross.GetTopLeft(), cross.GetBottomRight());
        dc.DrawLine(cross.GetBottomLeft(), cross.GetTopRight());
    }

private:
    static void fillRect(wxDC& dc, const wxRect& area, Color color) {
        dc.SetPen(*wxTRANSPARENT_PEN);
        dc.SetBrush(wxBrush(toWx(color)));
        dc.DrawRectangle(area);
    }

    const Palette& palette_;
};

} // namespace

wxAuiDockArt* makeFlatDockArt(const Palette& palette, int captionHeight) {
    return new FlatDockArt(palette, captionHeight);
}

} // namespace orrery
