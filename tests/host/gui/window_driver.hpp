#pragma once

#include "session/commands/commands.hpp"
#include "session/session.hpp"
#include "support/files.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {
class ListModel;
class ListView;
class MainWindow;
class PaneView;
} // namespace orrery

namespace orrery::test {

/// Drives a real window with X11 pointer and keyboard events. Only file dialogs are stubbed. Each input method returns
/// after the window has handled its events.
class WindowDriver {
public:
    /// The window stores its preferences in `home`.
    explicit WindowDriver(const TempDirectory& home);
    WindowDriver(const WindowDriver&) = delete;
    WindowDriver(WindowDriver&&) = delete;
    WindowDriver& operator=(const WindowDriver&) = delete;
    WindowDriver& operator=(WindowDriver&&) = delete;
    ~WindowDriver();

    [[nodiscard]] Session& getSession();
    [[nodiscard]] bool isClosed() const;
    [[nodiscard]] std::string getTitle() const;
    [[nodiscard]] bool isShown(Pane pane) const;

    /// Runs the event loop until `condition` returns true; throws on timeout.
    static void waitUntil(const std::function<bool()>& condition);
    /// Waits until all jobs and animations have finished and the result is painted.
    void waitUntilIdle();

    /// For keys that the focused control handles. `key` is in the notation of Command::shortcut, or "Enter".
    void pressKey(const std::string& key);
    /// Presses the keyboard shortcut of the command `commandId`.
    void pressShortcut(const std::string& commandId, int repeatCount = 1);
    void typeText(const std::string& text);
    /// Makes the next file dialog return `path`.
    void setDialogPath(const std::string& path);
    /// Presses the shortcut of `commandId`, which must open a file dialog, and makes the dialog return `path`.
    void answerFileDialog(const std::string& commandId, const std::string& path);
    void openPath(const std::string& path);

    // Points are in screen coordinates.
    void movePointer(Point point);
    void click(Point point, bool withShift = false);
    void doubleClick(Point point);
    void drag(Point from, Point to, bool withShift = false);
    /// A positive `notchCount` turns the wheel away from the user.
    void scrollWheel(Point point, int notchCount, bool withCtrl = false);
    /// Right-clicks at `point`, and activates the menu item of the command `commandId`. `point` is in the image
    /// or, with `attributeKey`, on that argument in the inspector.
    void chooseFromMenu(Point point, const std::string& commandId, const std::optional<std::string>& attributeKey = {});

    [[nodiscard]] Point mapViewToScreen(Point point, std::size_t viewIndex = 0) const;
    [[nodiscard]] Point locateNode(NodeId node, std::size_t viewIndex = 0);
    /// An empty `row` selects the header row.
    [[nodiscard]] Point locateCell(Pane pane, std::optional<std::size_t> row, std::size_t column = 0) const;
    /// Returns the screen rectangle of the list in `pane`.
    [[nodiscard]] Rect getListArea(Pane pane) const;
    [[nodiscard]] Point locateScrubber(double fraction) const;
    /// Searches the visible link bars and the start page.
    [[nodiscard]] Point locateItem(const std::string& id) const;
    /// Returns the center of the control `name`.
    [[nodiscard]] Point locateControl(const std::string& name) const;
    [[nodiscard]] std::optional<Point> locateMinimap() const;

    [[nodiscard]] std::vector<std::uint32_t> getPixels() const;
    [[nodiscard]] std::vector<std::string> getTooltip() const;
    /// Returns "" while the banner is hidden.
    [[nodiscard]] std::string getBannerText() const;
    [[nodiscard]] PaneView& getPaneView(Pane pane) const;
    /// Returns the first list of `pane`.
    [[nodiscard]] ListView& getListView(Pane pane) const;
    [[nodiscard]] ListModel& getListModel(Pane pane) const;
    [[nodiscard]] static std::string getClipboardText();
    /// Returns the text of the item `id` of the status bar, or "".
    [[nodiscard]] std::string getStatusText(const std::string& id) const;
    /// Returns the screen rectangle of the first image's scroll bar, or nullopt while it is hidden.
    [[nodiscard]] std::optional<Rect> findScrollBarArea() const;
    [[nodiscard]] static bool isMenuOpen();
    [[nodiscard]] static bool isWindowShown(const std::string& title);

private:
    struct Impl;
    [[nodiscard]] MainWindow& getWindow() const;
    void flushInput();

    std::unique_ptr<Impl> impl_;
};

} // namespace orrery::test
