#pragma once

#include "gui/widgets/link_bar.hpp"
#include "session/commands/commands.hpp"

#include <wx/toolbar.h>

#include <string>
#include <vector>

class wxMenuBar;

// Menus, toolbars and shortcuts for a list of commands. Each holds references to the commands that it is given.
namespace orrery {

wxMenuBar* makeMenuBar(const std::vector<Command>& commands);

/// Opens the menu at the pointer, and returns after the selected command has run. Command::menu names a submenu.
void showPopupMenu(wxWindow& owner, const std::vector<Command>& commands);

/// Returns the key in the syntax of Command::shortcut; empty for a key that cannot be a shortcut.
std::string formatShortcut(const wxKeyEvent& event);

/// Returns the command that is bound to `shortcut`, or null.
const Command* findCommandByShortcut(const std::vector<Command>& commands, std::string_view shortcut);

/// Returns "TITLE  (SHORTCUT)".
std::string formatCommandHint(const Command& command);
/// Returns an item that runs `command` and has its id.
LinkBar::Item makeCommandLink(const Command& command, std::string text, LinkBar::Item::ItemStyle style);
/// Returns a link that runs `action`.
LinkBar::Item makeActionLink(std::string id, std::string text, std::function<void()> action);

/// A toolbar of command buttons.
class CommandBar final : public wxToolBar {
public:
    /// Adds a button for each of `commandIds` that is in `commands`, and a separator for each empty id.
    CommandBar(wxWindow* parent, const Palette& palette, const std::vector<orrery::Command>& commands,
               const std::vector<std::string>& commandIds);

    void sync();

private:
    struct Button {
        int id;
        const orrery::Command* command;
        /// The current icon.
        std::string svg;
    };

    const Palette& palette_;
    std::vector<Button> buttons_;
};

} // namespace orrery
