#pragma once

#include "gui/banner.hpp"
#include "gui/status_bar.hpp"
#include "gui/widgets/widget_painter.hpp"
#include "session/commands/commands.hpp"
#include "session/session.hpp"

#include <wx/frame.h>
#include <wx/timer.h>

#include <chrono>
#include <memory>

class wxPanel;

namespace orrery {

class Dock;
class StartPage;
class TopBar;

/// Displays a session, and forwards key events and timer ticks to it.
class MainWindow : public wxFrame, public WindowServices {
public:
    /// `requestedSize` overrides the size in the preferences, unless its width is 0.
    explicit MainWindow(std::shared_ptr<const PluginRegistry> registry, Size requestedSize = {});
    MainWindow(const MainWindow&) = delete;
    MainWindow(MainWindow&&) = delete;
    MainWindow& operator=(const MainWindow&) = delete;
    MainWindow& operator=(MainWindow&&) = delete;
    ~MainWindow() override;

    [[nodiscard]] Session& getSession() { return session_; }
    [[nodiscard]] const std::vector<Command>& getCommands() const { return commands_; }
    [[nodiscard]] Dock& getDock() { return *dock_; }
    [[nodiscard]] TopBar& getTopBar() { return *topBar_; }
    [[nodiscard]] StartPage& getStartPage() { return *startPage_; }
    [[nodiscard]] LinkBar& getBanner() { return banner_->getLinkBar(); }
    [[nodiscard]] LinkBar& getStatusBar() { return statusBar_->getLinkBar(); }

    /// Opens `paths`, as when they are dropped on the window: one view file, or inputs.
    void openPaths(const std::vector<std::string>& paths);

    void runAction(WindowAction action) override;
    std::vector<std::string> promptForPaths(FileDialogKind kind, const std::string& title) override;
    std::optional<std::string> promptForText(const std::string& title, const std::string& help,
                                             const std::string& initialText) override;
    void copyText(const std::string& text) override;
    void showInFileManager(const std::string& path) override;
    [[nodiscard]] bool isPaneVisible(Pane pane) const override;
    void setPaneVisible(Pane pane, bool isVisible) override;
    void movePane(Pane pane, PaneLocation location) override;

private:
    void createChildWindows();
    void restorePreferences(Size requestedSize);
    void savePreferences();
    void addToRecentInputs();
    void applyTheme();
    void handleKey(wxKeyEvent& event);
    void showContextMenu(const MenuContext& context, const std::string& rowText);
    void focusImageView();
    /// Copies what is selected in the focused image, pane or text field.
    void copySelection();

    void handleTick();
    void requestSync();
    void sync();

    Session session_;
    Palette palette_;
    std::string theme_;
    /// The theme from the preferences or the desktop.
    std::string initialTheme_;
    std::vector<Command> commands_;

    wxPanel* content_ = nullptr;
    TopBar* topBar_ = nullptr;
    std::unique_ptr<Banner> banner_;
    StartPage* startPage_ = nullptr;
    Dock* dock_ = nullptr;
    std::unique_ptr<StatusBar> statusBar_;
    wxWindow* shortcutsDialog_ = nullptr;

    wxTimer timer_;
    std::chrono::steady_clock::time_point lastTick_;
    bool isSyncPending_ = false;
    std::vector<std::string> lastRecordedInputs_;
};

} // namespace orrery
