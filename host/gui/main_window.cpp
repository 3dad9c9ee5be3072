#include "gui/main_window.hpp"

#include "gui/command_controls.hpp"
#include "gui/dialogs.hpp"
#include "gui/dock.hpp"
#include "gui/image_view.hpp"
#include "gui/platform.hpp"
#include "gui/preferences.hpp"
#include "gui/start_page.hpp"
#include "gui/top_bar.hpp"
#include "gui/widgets/icons.hpp"

#include <orrery/base/text.hpp>

#include <wx/dnd.h>
#include <wx/icon.h>
#include <wx/sizer.h>
#include <wx/textentry.h>

#include <algorithm>
#include <cstdlib>

namespace orrery {
namespace {

constexpr int frameIntervalMs = 16;
constexpr int progressIntervalMs = 80;
constexpr int idleIntervalMs = 250;
constexpr std::size_t maxCopiedTextLength = 1000;
const wxSize minFrameSize{760, 480};

class DropTarget final : public wxFileDropTarget {
public:
    explicit DropTarget(MainWindow& window) : window_(window) {}

    bool OnDropFiles(wxCoord /*x*/, wxCoord /*y*/, const wxArrayString& names) override {
        std::vector<std::string> paths;
        for (const wxString& name : names) {
            paths.push_back(fromWx(name));
        }
        window_.openPaths(paths);
        return true;
    }

private:
    MainWindow& window_;
};

void copyFromFocusedWindow() {
    wxWindow* const focus = wxWindow::FindFocus();
    if (auto* const entry = dynamic_cast<wxTextEntryBase*>(focus)) {
        entry->Copy();
    } else if (focus != nullptr) {
        wxClipboardTextEvent event(wxEVT_TEXT_COPY);
        focus->ProcessWindowEvent(event);
    }
}

void runAndReportError(Session& session, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        session.getPipeline().setError(error.what());
    }
}

/// Returns whether the focused control consumes `key`.
bool isKeyHandledByControl(const std::string& key) {
    wxWindow* const focus = wxWindow::FindFocus();
    if (dynamic_cast<wxTextEntry*>(focus) != nullptr) {
        const bool isFunctionKey = key.size() > 1 && key[key.size() - 2] == 'F';
        return !isFunctionKey && !key.starts_with("Ctrl+");
    }
    return key == "Space" && dynamic_cast<wxControl*>(focus) != nullptr;
}

} // namespace

MainWindow::MainWindow(std::shared_ptr<const PluginRegistry> registry, Size requestedSize)
    : wxFrame(nullptr, wxID_ANY, "Orrery"),
      session_(
          std::move(registry), [this] { CallAfter(&MainWindow::handleTick); }, [this] { requestSync(); }),
      palette_(getTheme("light")), commands_(buildCommands(session_, *this)), timer_(this) {
    static const std::string desktopTheme = isDesktopThemeDark() ? "dark" : "light";
    const std::string preferred = Preferences::load().theme;
    initialTheme_ = preferred.empty() ? desktopTheme : preferred;
    session_.getPipeline().setTheme(initialTheme_);
    // This precedes the creation of controls, which compute their size only once.
    palette_ = Palette(getTheme(initialTheme_));
    applyControlStyle(palette_);

    createChildWindows();
    restorePreferences(requestedSize);
    SetIcon(wxBitmapBundle::FromSVG(makeLogoSvg(getTheme("light")).c_str(), {64, 64}).GetIcon({64, 64}));
    content_->SetDropTarget(new DropTarget(*this));
    Bind(wxEVT_CHAR_HOOK, &MainWindow::handleKey, this);
    Bind(wxEVT_TIMER, [this](wxTimerEvent&) { handleTick(); });
    Bind(wxEVT_CLOSE_WINDOW, [this](wxCloseEvent& event) {
        savePreferences();
        Hide();
        event.Skip();
    });
    sync();
}

MainWindow::~MainWindow() {
    // The child windows refer to members, which are destroyed before the base class would destroy the children.
    timer_.Stop();
    isSyncPending_ = true;
    DestroyChildren();
}

void MainWindow::createChildWindows() {
    wxFrame::SetMenuBar(makeMenuBar(commands_));
    content_ = new wxPanel(this);
    topBar_ = new TopBar(content_, palette_, session_, commands_, [this] { focusImageView(); });
    banner_ = std::make_unique<Banner>(content_, palette_, session_, *this, commands_);
    startPage_ = new StartPage(content_, palette_, session_.getPipeline(), commands_);
    dock_ =
        new Dock(content_, palette_, session_, *this, commands_, std::bind_front(&MainWindow::showContextMenu, this));
    dock_->Bind(wxEVT_RIGHT_DOWN, [this](const wxMouseEvent& event) {
        if (const std::optional<Pane> pane = dock_->findPaneByCaption(event.GetPosition())) {
            showPopupMenu(*this, buildMovePaneCommands(*this, *pane));
        }
    });
    statusBar_ = std::make_unique<StatusBar>(content_, palette_, session_, *this, commands_);
    auto* const column = new wxBoxSizer(wxVERTICAL);
    column->Add(topBar_, wxSizerFlags().Expand().Border(wxBOTTOM, 1));
    column->Add(&getBanner(), wxSizerFlags().Expand().Border(wxBOTTOM, 1));
    column->Add(startPage_, wxSizerFlags(1).Expand());
    column->Add(dock_, wxSizerFlags(1).Expand());
    column->Add(&getStatusBar(), wxSizerFlags().Expand().Border(wxTOP, 1));
    content_->SetSizer(column);
    dock_->SetMinSize({1, 1});
}

void MainWindow::restorePreferences(Size requestedSize) {
    const Preferences preferences = Preferences::load();
    const wxSize displaySize = wxGetClientDisplayRect().GetSize();
    wxSize size(preferences.width, preferences.height);
    size.DecTo(displaySize);
    if (requestedSize.width > 0) {
        size = {requestedSize.width, requestedSize.height};
    }
    size.IncTo(minFrameSize);
    wxFrame::SetMinSize(minFrameSize);
    SetSize(size);
    if (preferences.isMaximized && requestedSize.width == 0) {
        wxFrame::Maximize();
        size.IncTo(displaySize);
    }
    // The window is not laid out yet, and loadPerspective() checks the panes against the dock's size.
    const int barHeight =
        GetMenuBar()->GetBestSize().y + topBar_->GetBestSize().y + getStatusBar().GetEffectiveMinSize().y;
    dock_->SetSize(size.x, size.y - barHeight);
    dock_->loadPerspective(preferences.dockPerspective);
    startPage_->setRecentInputs(preferences.recentInputs);
}

void MainWindow::savePreferences() {
    // Reload first, since another window may have added recent inputs.
    Preferences preferences = Preferences::load();
    preferences.theme = theme_ == initialTheme_ ? preferences.theme : theme_;
    preferences.dockPerspective = dock_->savePerspective();
    preferences.isMaximized = IsMaximized();
    if (!preferences.isMaximized) {
        GetSize(&preferences.width, &preferences.height);
    }
    preferences.save();
}

void MainWindow::addToRecentInputs() {
    lastRecordedInputs_ = session_.getPipeline().getDocument()->config.inputs;
    const std::unique_ptr<char, void (*)(void*)> path(::realpath(lastRecordedInputs_.front().c_str(), nullptr),
                                                      std::free);
    if (lastRecordedInputs_.size() == 1 && path) {
        Preferences preferences = Preferences::load();
        std::vector<std::string>& recent = preferences.recentInputs;
        std::erase(recent, path.get());
        recent.insert(recent.begin(), path.get());
        recent.resize(std::min(recent.size(), Preferences::maxRecentCount));
        preferences.save();
        startPage_->setRecentInputs(recent);
    }
}

void MainWindow::applyTheme() {
    const bool isFirst = std::exchange(theme_, session_.getPipeline().getConfig().theme).empty();
    if (!isFirst) {
        palette_ = Palette(getTheme(theme_));
        applyControlStyle(palette_);
    }
    // The background is visible as the separator lines between the child windows.
    content_->SetBackgroundColour(toWx(palette_.border));
    topBar_->SetBackgroundColour(toWx(palette_.chrome));
    dock_->applyPalette();
    Refresh();
}

void MainWindow::openPaths(const std::vector<std::string>& paths) {
    if (paths.size() == 1 && (paths.front().ends_with(".yaml") || paths.front().ends_with(".yml"))) {
        session_.getPipeline().applyView(paths.front());
    } else if (!paths.empty()) {
        session_.getPipeline().open(paths);
    }
}

void MainWindow::handleKey(wxKeyEvent& event) {
    const std::string key = formatShortcut(event);
    const Command* const command = findCommandByShortcut(commands_, key);
    // The menu bar receives the keys of an open menu.
    const bool isMenuOpen = event.GetEventObject() == GetMenuBar();
    const bool hasImageFocus = dynamic_cast<ImageView*>(FindFocus()) != nullptr;
    if (command == nullptr || isMenuOpen || isKeyHandledByControl(key) ||
        (command->requiresImageFocus && !hasImageFocus)) {
        event.Skip();
    } else if (command->isEnabled()) {
        command->run();
    }
}

void MainWindow::showContextMenu(const MenuContext& context, const std::string& rowText) {
    std::vector<Command> commands =
        session_.isOpen() ? buildContextCommands(session_, *this, context) : std::vector<Command>();
    if (!rowText.empty()) {
        commands.push_back({.id = "context.copy-row",
                            .title = "Copy row",
                            .run = [this, rowText] { copyText(rowText); },
                            .startsSection = true});
    }
    sync();
    showPopupMenu(*this, commands);
}

void MainWindow::focusImageView() {
    dock_->IsShown() ? dock_->getImageView().SetFocus() : startPage_->SetFocus();
}

void MainWindow::copySelection() {
    if (dynamic_cast<ImageView*>(FindFocus()) == nullptr) {
        copyFromFocusedWindow();
    } else if (const Selection& selection = session_.getSelectionModel().getSelection(); selection.node != noNode) {
        copyText(std::string(session_.getView(selection.viewIndex).getTrace().getLabel(selection.node)));
    }
}

void MainWindow::runAction(WindowAction action) {
    switch (action) {
    case WindowAction::Copy: copySelection(); break;
    case WindowAction::CopyImage:
        copyToClipboard(dock_->getImageView(session_.getNavigator().getHoveredViewIndex()).getRaster());
        session_.setStatusMessage("Copied the image");
        break;
    case WindowAction::FocusSearch: topBar_->focusSearch(); break;
    case WindowAction::ResetPanes: dock_->loadPerspective({}); break;
    case WindowAction::ShowManual: runAndReportError(session_, openManual); break;
    case WindowAction::ShowShortcuts:
        shortcutsDialog_ =
            shortcutsDialog_ != nullptr ? shortcutsDialog_ : makeShortcutsDialog(this, palette_, commands_);
        shortcutsDialog_->Show(!shortcutsDialog_->IsShown());
        break;
    case WindowAction::ShowAbout: showAboutBox(this); break;
    case WindowAction::Quit: Close(); break;
    }
}

std::vector<std::string> MainWindow::promptForPaths(FileDialogKind kind, const std::string& title) {
    std::string name = session_.isOpen() ? escapeControlCharacters(session_.getTrace()->name) : "";
    // The trace of a directory is named by its full path, which the dialog would use as the save location.
    name.erase(0, name.rfind('/') + 1);
    return showFileDialog(this, kind, title, name.empty() ? "view" : name.substr(0, name.find('.', 1)));
}

std::optional<std::string> MainWindow::promptForText(const std::string& title, const std::string& help,
                                                     const std::string& initialText) {
    return showTextDialog(this, title, help, initialText);
}

void MainWindow::copyText(const std::string& text) {
    copyToClipboard(text);
    session_.setStatusMessage("Copied " + truncateText(text, maxCopiedTextLength));
}

void MainWindow::showInFileManager(const std::string& path) {
    runAndReportError(session_, [&] { openInFileManager(path); });
}

bool MainWindow::isPaneVisible(Pane pane) const {
    return dock_->isPaneVisible(pane);
}

void MainWindow::setPaneVisible(Pane pane, bool isVisible) {
    dock_->setPaneVisible(pane, isVisible);
}

void MainWindow::movePane(Pane pane, PaneLocation location) {
    dock_->movePane(pane, location);
}

void MainWindow::handleTick() {
    const auto now = std::chrono::steady_clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(lastTick_, now)).count();
    session_.advanceTime(std::min(seconds, 1.0));
    session_.getJobRunner().dispatchCompletions();
    if (isSyncPending_ || session_.getActiveJobStatus()) {
        sync();
    }
}

void MainWindow::requestSync() {
    if (!std::exchange(isSyncPending_, true)) {
        CallAfter([this] {
            if (isSyncPending_) {
                sync();
            }
        });
    }
}

void MainWindow::sync() {
    isSyncPending_ = false;
    if (theme_ != session_.getPipeline().getConfig().theme) {
        applyTheme();
    }
    if (const wxString title = toWx(session_.formatWindowTitle()); title != GetTitle()) {
        SetTitle(title);
    }
    if (session_.isOpen() && session_.getPipeline().getDocument()->config.inputs != lastRecordedInputs_) {
        addToRecentInputs();
    }
    const bool hasInputs = !session_.getPipeline().getConfig().inputs.empty();
    startPage_->Show(!hasInputs);
    if (dock_->Show(hasInputs)) {
        content_->Layout();
        focusImageView();
    }
    banner_->sync();
    topBar_->sync();
    dock_->sync();
    statusBar_->sync();

    const int pollInterval = session_.getActiveJobStatus() ? progressIntervalMs : idleIntervalMs;
    if (const int interval = session_.isAnimating() ? frameIntervalMs : pollInterval;
        interval != timer_.GetInterval()) {
        lastTick_ = std::chrono::steady_clock::now();
        timer_.Start(interval);
    }
}

} // namespace orrery
