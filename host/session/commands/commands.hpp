#pragma once

#include "session/panes/panes.hpp"
#include "session/selection/selection.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

class Session;

/// Listed in the keyboard shortcuts dialog.
inline constexpr std::array mouseGestures{std::pair("Wheel", "Scroll, or zoom if all rows fit"),
                                          std::pair("Ctrl+wheel", "Zoom at the pointer"),
                                          std::pair("Shift+wheel", "Pan horizontally"),
                                          std::pair("Drag", "Pan"),
                                          std::pair("Drag on ruler", "Select a time range"),
                                          std::pair("Shift+drag", "Select a time range and lanes"),
                                          std::pair("Click", "Select"),
                                          std::pair("Shift+click", "Select a second group"),
                                          std::pair("Double click", "Set as root, or zoom in"),
                                          std::pair("Right click", "Context menu")};

/// The operations that commands need from the window.
class WindowServices {
public:
    enum class WindowAction : std::uint8_t {
        Copy,
        CopyImage,
        FocusSearch,
        ResetPanes,
        ShowManual,
        ShowShortcuts,
        ShowAbout,
        Quit
    };
    enum class FileDialogKind : std::uint8_t { OpenFiles, OpenFile, OpenDirectory, OpenView, SaveView, SaveImage };

    WindowServices() = default;
    WindowServices(const WindowServices&) = delete;
    WindowServices(WindowServices&&) = delete;
    WindowServices& operator=(const WindowServices&) = delete;
    WindowServices& operator=(WindowServices&&) = delete;
    virtual ~WindowServices() = default;

    virtual void runAction(WindowAction action) = 0;
    /// Returns an empty list if the user cancels.
    virtual std::vector<std::string> promptForPaths(FileDialogKind kind, const std::string& title) = 0;
    /// Returns nullopt if the user cancels. `title` and `help` are plain text.
    virtual std::optional<std::string> promptForText(const std::string& title, const std::string& help,
                                                     const std::string& initialText) = 0;
    virtual void copyText(const std::string& text) = 0;
    virtual void showInFileManager(const std::string& path) = 0;
    [[nodiscard]] virtual bool isPaneVisible(Pane pane) const = 0;
    virtual void setPaneVisible(Pane pane, bool isVisible) = 0;
    /// Also shows `pane`.
    virtual void movePane(Pane pane, PaneLocation location) = 0;
};

struct Command {
    /// Unique and stable, as in "view.zoom-in". All other code refers to the command by this.
    std::string id;
    /// The menu path, as in "View" or "View/Messages".
    std::string menu{};
    /// Plain text.
    std::string title{};
    /// Plain text that the menu bar shows under the title; may be empty.
    std::string help{};
    /// As in "Ctrl+Shift+O", "Alt+Left", "Space" or "?".
    std::string shortcut{};
    /// The icon name of its toolbar button; empty if it has none.
    std::string icon{};
    /// Replaces `icon` while the command is checked, unless it is empty.
    std::string checkedIcon{};
    std::function<void()> run{};
    /// If null, the command is always enabled.
    std::function<bool()> enabled{};
    /// Null unless the command is a toggle.
    std::function<bool()> checked{};
    /// Set instead of `run` for a submenu whose items depend on the session's state.
    std::function<std::vector<Command>()> buildSubcommands{};
    bool startsSection = false;
    /// Whether `shortcut` applies only while an image has the keyboard focus, since lists use the key too.
    bool requiresImageFocus = false;

    [[nodiscard]] bool isEnabled() const { return !enabled || enabled(); }
    /// Returns the title prefixed with its submenu, if any, as in "Compare: Side by side".
    [[nodiscard]] std::string formatFullTitle() const;
};

/// Returns the commands for the menus, toolbars, shortcuts and help. They hold references to both arguments.
std::vector<Command> buildCommands(Session& session, WindowServices& services);

/// Returns the context menu for a right click on `context`.
std::vector<Command> buildContextCommands(Session& session, WindowServices& services, const MenuContext& context);

/// Returns the commands that move `pane` to each PaneLocation.
std::vector<Command> buildMovePaneCommands(WindowServices& services, Pane pane);

/// The start of the id of each command that opens the selection in another view.
inline constexpr std::string_view selectionViewIdPrefix = "selection.open.";

/// Returns the command `id`, or null. Use this for a command that depends on a plugin.
const Command* findCommand(const std::vector<Command>& commands, std::string_view id);
/// Returns the command `id`. Throws std::logic_error if there is none.
const Command& getCommand(const std::vector<Command>& commands, std::string_view id);

/// Returns the id of the command that shows or hides `pane`.
std::string makePaneCommandId(Pane pane);

} // namespace orrery
