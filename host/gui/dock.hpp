#pragma once

#include "gui/panes/pane_view.hpp"
#include "session/commands/commands.hpp"
#include "view/panels.hpp"

#include <wx/panel.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

class wxAuiManager;
class wxBoxSizer;

namespace orrery {

class ImageView;
class Scrubber;
class LinkBar;
class CommandBar;
struct Palette;
struct Trace;

/// The image views with their breadcrumb and replay bar, and the panes docked around them.
class Dock final : public wxPanel {
public:
    Dock(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
         const std::vector<Command>& commands, ContextMenuHandler showMenu);
    Dock(const Dock&) = delete;
    Dock(Dock&&) = delete;
    Dock& operator=(const Dock&) = delete;
    Dock& operator=(Dock&&) = delete;
    ~Dock() override;

    void sync();
    void applyPalette();

    [[nodiscard]] bool isPaneVisible(Pane pane) const;
    void setPaneVisible(Pane pane, bool isVisible);
    /// Also shows `pane`.
    void movePane(Pane pane, PaneLocation location);
    /// Returns the docked pane whose caption is at `position`, in client coordinates.
    [[nodiscard]] std::optional<Pane> findPaneByCaption(wxPoint position) const;
    /// Returns the pane layout as a wxAUI perspective string, for the preferences.
    [[nodiscard]] std::string savePerspective() const;
    /// Uses the default layout if `perspective` is empty or invalid, or hides the image at the dock's current size.
    void loadPerspective(const std::string& perspective);

    [[nodiscard]] ImageView& getImageView(std::size_t viewIndex = 0) { return *imageViews_.at(viewIndex); }
    [[nodiscard]] PaneView& getPaneView(Pane pane) { return *paneViews_.at(static_cast<std::size_t>(pane)); }
    [[nodiscard]] Scrubber& getScrubber() { return *scrubber_; }

private:
    wxWindow* makeCenterPanel(const std::vector<Command>& commands);
    void addPanes(const PaneContext& context);
    /// Returns a panel with `window` below a bar that shows the scope.
    wxWindow* addScopeBar(wxWindow* window);
    void syncScopeBars();
    void syncCenterPanel();
    /// Shows one image per view, side by side or stacked. Returns whether that has changed.
    bool arrangeImageViews();
    void syncBreadcrumb();

    const Palette& palette_;
    Session& session_;
    const std::vector<Command>& commands_;
    ContextMenuHandler showMenu_;
    std::unique_ptr<wxAuiManager> manager_;
    std::string defaultPerspective_;

    wxPanel* centerPanel_ = nullptr;
    LinkBar* breadcrumb_ = nullptr;
    std::array<ImageView*, maxPanelCount> imageViews_{};
    wxBoxSizer* imageSizer_ = nullptr;
    wxPanel* replayBar_ = nullptr;
    CommandBar* replayButtons_ = nullptr;
    Scrubber* scrubber_ = nullptr;
    std::vector<LinkBar*> scopeBars_;
    std::array<PaneView*, paneInfos.size()> paneViews_{};
    std::weak_ptr<const Trace> trace_;
    /// Whether two groups or a waker chain, which only the inspector displays, were selected at the last sync().
    bool neededInspector_ = false;
};

} // namespace orrery
