#include "gui/dock.hpp"

#include "gui/command_controls.hpp"
#include "gui/dock_art.hpp"
#include "gui/image_view.hpp"
#include "gui/panes/pane_factory.hpp"
#include "gui/panes/table_pane.hpp"
#include "gui/scope_items.hpp"
#include "gui/widgets/link_bar.hpp"
#include "gui/widgets/scrubber.hpp"
#include "session/panes/dock_perspective.hpp"
#include "session/session.hpp"

#include <orrery/model/tree_index.hpp>

#include <wx/aui/framemanager.h>
#include <wx/display.h>
#include <wx/sizer.h>

// This header is not self-contained, so it comes last.
#include <wx/aui/dockart.h>
#include <wx/aui/floatpane.h>

namespace orrery {
namespace {

using ItemStyle = LinkBar::Item::ItemStyle;

constexpr std::uint32_t maxBreadcrumbItems = 5;
constexpr int minImageSize = 100;

std::vector<Rect> listDisplayAreas() {
    std::vector<Rect> areas;
    for (unsigned index = 0; index < wxDisplay::GetCount(); ++index) {
        const wxRect area = wxDisplay(index).GetGeometry();
        areas.push_back({static_cast<double>(area.x), static_cast<double>(area.y),
                         static_cast<double>(area.x + area.width), static_cast<double>(area.y + area.height)});
    }
    return areas;
}

wxAuiPaneInfo makeDefaultPlacement(Pane pane) {
    wxAuiPaneInfo placement;
    if (pane == Pane::Inspector) {
        placement.dock_proportion = 160000;
    }
    switch (pane) {
    case Pane::Inspector:
    case Pane::Statistics: return placement.Right().Layer(1).BestSize(370, 300);
    case Pane::Legend: return placement.Right().Layer(1).BestSize(370, 300).Hide();
    case Pane::Source:
        // Its margins leave little of an equal share for the text.
        placement.dock_proportion = 220000;
        return placement.Bottom().BestSize(400, 240).Hide();
    case Pane::Outline:
    case Pane::Pipeline: return placement.Left().Layer(1).BestSize(360, 300).Hide();
    default: return placement.Bottom().BestSize(400, 240).Hide();
    }
}

/// Gives a floating pane the keyboard shortcuts of the main window, which key events would not reach.
class DockManager final : public wxAuiManager {
public:
    using wxAuiManager::wxAuiManager;

    wxAuiFloatingFrame* CreateFloatingFrame(wxWindow* parent, const wxAuiPaneInfo& paneInfo) override {
        wxAuiFloatingFrame* const frame = wxAuiManager::CreateFloatingFrame(parent, paneInfo);
        frame->Bind(wxEVT_CHAR_HOOK, [parent](wxKeyEvent& event) {
            event.Skip(!wxGetTopLevelParent(parent)->ProcessWindowEvent(event));
        });
        return frame;
    }
};

} // namespace

Dock::Dock(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
           const std::vector<Command>& commands, ContextMenuHandler showMenu)
    : wxPanel(parent), palette_(palette), session_(session), commands_(commands), showMenu_(std::move(showMenu)),
      manager_(std::make_unique<DockManager>(this, wxAUI_MGR_DEFAULT | wxAUI_MGR_LIVE_RESIZE)) {
    manager_->SetArtProvider(makeFlatDockArt(palette, wxPanel::GetCharHeight() + 10));
    // The window has no size yet, so the default constraint would shrink every dock.
    manager_->SetDockSizeConstraint(1, 1);
    manager_->AddPane(makeCenterPanel(commands), wxAuiPaneInfo().Name(imagePaneId).CentrePane().PaneBorder(false));
    addPanes({palette, session, services, showMenu_});
    defaultPerspective_ = savePerspective();
    Bind(wxEVT_AUI_PANE_CLOSE, [this](wxAuiManagerEvent&) { session_.notifyChanged(); });
}

Dock::~Dock() {
    manager_->UnInit();
}

wxWindow* Dock::makeCenterPanel(const std::vector<Command>& commands) {
    centerPanel_ = new wxPanel(this);
    breadcrumb_ = new LinkBar(centerPanel_, palette_, LinkBar::Appearance::Content);
    imageSizer_ = new wxBoxSizer(wxHORIZONTAL);
    for (std::size_t viewIndex = 0; viewIndex < imageViews_.size(); ++viewIndex) {
        imageViews_.at(viewIndex) = new ImageView(centerPanel_, palette_, session_, viewIndex,
                                                  [this](const MenuContext& context) { showMenu_(context, {}); });
        imageSizer_->Add(imageViews_.at(viewIndex), wxSizerFlags(1).Expand().Border(wxLEFT, viewIndex > 0 ? 1 : 0));
    }
    replayBar_ = new wxPanel(centerPanel_);
    replayButtons_ = new CommandBar(replayBar_, palette_, commands,
                                    {"replay.start", "replay.step-back", "replay.play-backward", "replay.play",
                                     "replay.step-forward", "replay.end", "", "replay.slower", "replay.faster"});
    scrubber_ = new Scrubber(replayBar_, palette_, session_);
    replayBar_->SetSizer(new wxBoxSizer(wxHORIZONTAL));
    replayBar_->GetSizer()->Add(replayButtons_, wxSizerFlags().Bottom().Border(wxLEFT | wxBOTTOM, 7));
    replayBar_->GetSizer()->Add(scrubber_, wxSizerFlags(1).Expand());

    centerPanel_->SetSizer(new wxBoxSizer(wxVERTICAL));
    centerPanel_->GetSizer()->Add(breadcrumb_, wxSizerFlags().Expand());
    centerPanel_->GetSizer()->Add(imageSizer_, wxSizerFlags(1).Expand());
    centerPanel_->GetSizer()->Add(replayBar_, wxSizerFlags().Expand().Border(wxTOP, 1));
    return centerPanel_;
}

void Dock::addPanes(const PaneContext& context) {
    for (const PaneInfo& info : paneInfos) {
        PaneView* const view = makePaneView(info.pane, this, context);
        paneViews_.at(static_cast<std::size_t>(info.pane)) = view;
        manager_->AddPane(info.followsScope ? addScopeBar(view) : view, makeDefaultPlacement(info.pane)
                                                                            .Name(info.id)
                                                                            .Caption(info.title)
                                                                            .Position(static_cast<int>(info.pane))
                                                                            .PaneBorder(false)
                                                                            .MinSize(140, 80)
                                                                            .FloatingSize(420, 420));
    }
}

bool Dock::isPaneVisible(Pane pane) const {
    return manager_->GetPane(getPaneInfo(pane).id).IsShown();
}

void Dock::setPaneVisible(Pane pane, bool isVisible) {
    if (isVisible != isPaneVisible(pane)) {
        manager_->GetPane(getPaneInfo(pane).id).Show(isVisible);
        manager_->Update();
        session_.notifyChanged();
    }
}

void Dock::movePane(Pane pane, PaneLocation location) {
    wxAuiPaneInfo& paneInfo = manager_->GetPane(getPaneInfo(pane).id).Show();
    if (location == PaneLocation::Floating) {
        paneInfo.Float();
    } else {
        const bool isBottom = location == PaneLocation::Bottom;
        const int side = location == PaneLocation::Left ? wxAUI_DOCK_LEFT : wxAUI_DOCK_RIGHT;
        // The side docks are in the outer layer. The pane goes after those that are already there.
        paneInfo.Dock().Direction(isBottom ? wxAUI_DOCK_BOTTOM : side).Layer(isBottom ? 0 : 1).Row(0);
        paneInfo.Position(static_cast<int>(paneInfos.size()));
    }
    manager_->Update();
    session_.notifyChanged();
}

std::optional<Pane> Dock::findPaneByCaption(wxPoint position) const {
    const int captionHeight = manager_->GetArtProvider()->GetMetric(wxAUI_DOCKART_CAPTION_SIZE);
    for (const PaneInfo& info : paneInfos) {
        const wxAuiPaneInfo& paneInfo = manager_->GetPane(info.id);
        const wxRect caption(paneInfo.rect.x, paneInfo.rect.y - captionHeight, paneInfo.rect.width, captionHeight);
        if (paneInfo.IsShown() && paneInfo.IsDocked() && caption.Contains(position)) {
            return info.pane;
        }
    }
    return {};
}

wxWindow* Dock::addScopeBar(wxWindow* window) {
    auto* const panel = new wxPanel(this);
    window->Reparent(panel);
    LinkBar* const scopeBar = scopeBars_.emplace_back(new LinkBar(panel, palette_, LinkBar::Appearance::Content));
    panel->SetSizer(new wxBoxSizer(wxVERTICAL));
    panel->GetSizer()->Add(scopeBar, wxSizerFlags().Expand());
    panel->GetSizer()->Add(window, wxSizerFlags(1).Expand());
    return panel;
}

void Dock::syncScopeBars() {
    const std::vector<LinkBar::Item> items = makeScopeItems(session_, commands_);
    for (LinkBar* const scopeBar : scopeBars_) {
        scopeBar->setItems(items);
        if (scopeBar->Show(!items.empty())) {
            scopeBar->GetParent()->Layout();
        }
    }
}

std::string Dock::savePerspective() const {
    return fromWx(manager_->SavePerspective());
}

void Dock::loadPerspective(const std::string& perspective) {
    const std::optional<std::string> sanitized =
        sanitizeDockPerspective(perspective, defaultPerspective_, listDisplayAreas());
    if (!sanitized || !manager_->LoadPerspective(toWx(*sanitized)) ||
        std::min(centerPanel_->GetSize().x, centerPanel_->GetSize().y) < minImageSize) {
        manager_->LoadPerspective(toWx(defaultPerspective_));
    }
    session_.notifyChanged();
}

void Dock::applyPalette() {
    // The background is visible as the separator lines between the child windows.
    centerPanel_->SetBackgroundColour(toWx(palette_.border));
    replayBar_->SetBackgroundColour(toWx(palette_.chrome));
}

void Dock::sync() {
    if (const std::string table = session_.takeTableToShow(); !table.empty()) {
        dynamic_cast<TablePane&>(getPaneView(Pane::Tables)).getModel().selectTable(table);
        setPaneVisible(Pane::Tables, true);
    }
    const SelectionModel& selectionModel = session_.getSelectionModel();
    const bool needsInspector = selectionModel.getSelection().groups.size() == 2 ||
                                !selectionModel.getWakerChain().empty() ||
                                !session_.getSearchModel().getMatches().variableName.empty();
    if (!std::exchange(neededInspector_, needsInspector) && needsInspector) {
        setPaneVisible(Pane::Inspector, true);
    }
    syncCenterPanel();
    syncScopeBars();
    // Hidden panes must also release the previous trace.
    const bool isNewTrace =
        !session_.isOpen() || std::exchange(trace_, session_.getTrace()).lock() != session_.getTrace();
    for (const PaneInfo& info : paneInfos) {
        if (const bool isVisible = isPaneVisible(info.pane); isVisible || isNewTrace) {
            getPaneView(info.pane).sync(isVisible);
        }
    }
}

bool Dock::arrangeImageViews() {
    const bool isStacked = session_.isOpen() && session_.getPipeline().getDocument()->areViewsStacked;
    const int orientation = isStacked ? wxVERTICAL : wxHORIZONTAL;
    bool isChanged = imageSizer_->GetOrientation() != orientation;
    imageSizer_->SetOrientation(orientation);
    for (std::size_t viewIndex = 1; viewIndex < imageViews_.size(); ++viewIndex) {
        imageSizer_->GetItem(viewIndex)->SetFlag(wxEXPAND | (isStacked ? wxTOP : wxLEFT));
        isChanged = imageViews_.at(viewIndex)->Show(viewIndex < session_.getViewCount()) || isChanged;
    }
    return isChanged;
}

void Dock::syncCenterPanel() {
    bool isChanged = arrangeImageViews();
    isChanged = replayBar_->Show(session_.getReplay().getPlayback().canPlay()) || isChanged;
    isChanged = breadcrumb_->Show(session_.isOpen() && session_.getView().composer.getRoot() != 0) || isChanged;
    if (isChanged) {
        centerPanel_->Layout();
    }
    if (breadcrumb_->IsShown()) {
        syncBreadcrumb();
    }
    for (ImageView* const imageView : imageViews_) {
        imageView->sync();
    }
    replayButtons_->sync();
    scrubber_->sync();
}

void Dock::syncBreadcrumb() {
    const FrameComposer& composer = session_.getView().composer;
    const Trace& trace = composer.getTrace();
    const NodeId root = composer.getRoot();
    const std::uint32_t rootDepth = trace.tree.getIndex().getDepth(root);
    std::vector<LinkBar::Item> items;
    for (std::uint32_t depth = 0; depth < rootDepth; ++depth) {
        const NodeId node = trace.tree.getIndex().findAncestor(root, depth);
        items.push_back(
            {composer.getNodeName(node), ItemStyle::Link, [this, node] { session_.getNavigator().setRoot(node); }});
        if (depth == 0 && rootDepth > maxBreadcrumbItems + 1) {
            items.push_back({"›  …", ItemStyle::Muted});
            depth = rootDepth - maxBreadcrumbItems;
        }
        items.push_back({"›", ItemStyle::Muted});
    }
    items.push_back({composer.getNodeName(root), ItemStyle::Bold});
    breadcrumb_->setItems(std::move(items));
}

} // namespace orrery
