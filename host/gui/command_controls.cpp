#include "gui/command_controls.hpp"

#include "gui/platform.hpp"
#include "gui/widgets/icons.hpp"
#include "gui/widgets/widget.hpp"

#include <wx/menu.h>

#include <algorithm>
#include <map>
#include <memory>

namespace orrery {
namespace {

constexpr int firstCommandId = wxID_HIGHEST + 1;
/// For the items of popup menus and dynamic submenus.
constexpr int firstTemporaryId = firstCommandId + 10000;
constexpr int iconSize = 16;

wxString formatMenuLabel(const Command& command) {
    // An accelerator would apply wherever the focus is, so the key is only named.
    const std::string text = command.requiresImageFocus ? formatCommandHint(command) : command.title;
    // Without this, an ampersand in a user's text would become a mnemonic.
    const wxString title = wxControl::EscapeMnemonics(toWx(text));
    return command.shortcut.empty() || command.requiresImageFocus ? title : title + '\t' + toWx(command.shortcut);
}

void appendMenuItem(wxMenu& menu, int id, const Command& command) {
    menu.Append(id, formatMenuLabel(command), wxString(), command.checked ? wxITEM_CHECK : wxITEM_NORMAL);
}

void updateMenuItem(wxMenu& menu, int id, const Command& command) {
    menu.Enable(id, command.isEnabled());
    if (command.checked) {
        menu.Check(id, command.checked());
    }
}

void appendSeparator(wxMenu& menu) {
    if (menu.GetMenuItemCount() > 0) {
        menu.AppendSeparator();
    }
}

void runIfEnabled(const Command& command) {
    if (command.isEnabled()) {
        command.run();
    }
}

/// Appends `commands`, with consecutive ids from `firstId`. Command::menu names a submenu.
void appendMenuItems(wxMenu& menu, int firstId, const std::vector<Command>& commands) {
    std::map<std::string, wxMenu*> menus{{"", &menu}};
    int id = firstId;
    for (const Command& command : commands) {
        wxMenu*& target = menus[command.menu];
        if (command.startsSection) {
            appendSeparator(target == nullptr ? menu : *target);
        }
        if (target == nullptr) {
            menu.AppendSubMenu(target = new wxMenu, toWx(command.menu));
        }
        appendMenuItem(*target, id, command);
        updateMenuItem(*target, id++, command);
    }
}

/// Appends a submenu that is rebuilt from Command::buildSubcommands whenever `menu` opens.
void appendDynamicSubmenu(wxMenu& menu, int id, const Command& command) {
    auto* const submenu = new wxMenu;
    menu.Append(id, formatMenuLabel(command), submenu);
    const auto subcommands = std::make_shared<std::vector<Command>>();
    menu.Bind(wxEVT_MENU_OPEN, [&menu, submenu, subcommands, &command](wxMenuEvent& event) {
        if (event.GetMenu() == &menu) {
            while (submenu->GetMenuItemCount() > 0) {
                submenu->Destroy(submenu->FindItemByPosition(0));
            }
            *subcommands = command.buildSubcommands();
            appendMenuItems(*submenu, firstTemporaryId, *subcommands);
        }
        event.Skip();
    });
    submenu->Bind(wxEVT_MENU, [subcommands](const wxCommandEvent& event) {
        // A copy, since a command may run an event loop.
        runIfEnabled(Command(subcommands->at(static_cast<std::size_t>(event.GetId() - firstTemporaryId))));
    });
}

wxBitmapBundle makeIconBitmap(const std::string& svg) {
    return wxBitmapBundle::FromSVG(svg.c_str(), {iconSize, iconSize});
}

/// Returns an empty string for a digit, a symbol or an unsupported key.
std::string getKeyName(int code) {
    if (code >= WXK_F1 && code <= WXK_F12) {
        return 'F' + std::to_string(code - WXK_F1 + 1);
    }
    switch (code) {
    case WXK_SPACE: return "Space";
    case WXK_ESCAPE: return "Esc";
    case WXK_HOME: return "Home";
    case WXK_END: return "End";
    case WXK_PAGEUP: return "PageUp";
    case WXK_PAGEDOWN: return "PageDown";
    case WXK_LEFT: return "Left";
    case WXK_RIGHT: return "Right";
    case WXK_UP: return "Up";
    case WXK_DOWN: return "Down";
    default: return code >= 'A' && code <= 'Z' ? std::string(1, static_cast<char>(code)) : "";
    }
}

} // namespace

wxMenuBar* makeMenuBar(const std::vector<Command>& commands) {
    auto* const bar = new wxMenuBar;
    std::map<std::string, wxMenu*> menus;
    int id = firstCommandId;
    for (const Command& command : commands) {
        wxMenu*& menu = menus[command.menu];
        const std::size_t slash = command.menu.find('/');
        if (menu == nullptr && slash == std::string::npos) {
            // The mnemonic is the first letter, which is unique among the menus.
            bar->Append(menu = new wxMenu, '&' + toWx(command.menu));
        } else if (menu == nullptr) {
            menus.at(command.menu.substr(0, slash))
                ->AppendSubMenu(menu = new wxMenu, toWx(command.menu.substr(slash + 1)));
        } else if (command.startsSection) {
            appendSeparator(*menu);
        }
        command.buildSubcommands ? appendDynamicSubmenu(*menu, id, command) : appendMenuItem(*menu, id, command);
        if (!command.help.empty()) {
            setMenuItemText(*menu->FindChildItem(id), command.title, command.help);
        }
        menu->Bind(wxEVT_MENU, [&command](wxCommandEvent&) { runIfEnabled(command); }, id);
        menu->Bind(wxEVT_MENU_OPEN, [menu, id, &command](wxMenuEvent& event) {
            updateMenuItem(*menu, id, command);
            event.Skip();
        });
        ++id;
    }
    return bar;
}

void showPopupMenu(wxWindow& owner, const std::vector<Command>& commands) {
    wxMenu menu;
    appendMenuItems(menu, firstTemporaryId, commands);
    if (const int selectedId = owner.GetPopupMenuSelectionFromUser(menu); selectedId != wxID_NONE) {
        runIfEnabled(commands.at(selectedId - firstTemporaryId));
    }
}

const Command* findCommandByShortcut(const std::vector<Command>& commands, std::string_view shortcut) {
    const auto found = std::ranges::find(commands, shortcut, &Command::shortcut);
    return shortcut.empty() || found == commands.end() ? nullptr : &*found;
}

LinkBar::Item makeCommandLink(const Command& command, std::string text, LinkBar::Item::ItemStyle style) {
    return {.text = std::move(text), .style = style, .action = [&command] { runIfEnabled(command); }, .id = command.id};
}

LinkBar::Item makeActionLink(std::string id, std::string text, std::function<void()> action) {
    return {.text = std::move(text),
            .style = LinkBar::Item::ItemStyle::Link,
            .action = std::move(action),
            .id = std::move(id)};
}

std::string formatCommandHint(const Command& command) {
    return command.title + "  (" + command.shortcut + ')';
}

std::string formatShortcut(const wxKeyEvent& event) {
    const std::string modifiers = std::string(event.ControlDown() ? "Ctrl+" : "") + (event.AltDown() ? "Alt+" : "");
    if (const std::string key = getKeyName(event.GetKeyCode()); !key.empty()) {
        return modifiers + (event.ShiftDown() ? "Shift+" : "") + key;
    }
    // Whether a digit or a symbol needs Shift depends on the keyboard layout.
    const char32_t character = getKeyCharacter(event.GetRawKeyCode());
    return character > ' ' && character <= '~' ? modifiers + static_cast<char>(character) : "";
}

CommandBar::CommandBar(wxWindow* parent, const Palette& palette, const std::vector<orrery::Command>& commands,
                       const std::vector<std::string>& commandIds)
    : wxToolBar(parent, wxID_ANY, wxDefaultPosition, wxDefaultSize, wxTB_HORIZONTAL | wxTB_FLAT | wxTB_NODIVIDER),
      palette_(palette) {
    for (const std::string& commandId : commandIds) {
        if (commandId.empty()) {
            AddSeparator();
        } else if (const orrery::Command* const command = findCommand(commands, commandId)) {
            const int id = firstCommandId + static_cast<int>(command - commands.data());
            const Button& button =
                buttons_.emplace_back(Button{id, command, makeIconSvg(command->icon, palette.theme->text)});
            AddTool(id, wxString(), makeIconBitmap(button.svg), toWx(formatCommandHint(*command)),
                    command->checked ? wxITEM_CHECK : wxITEM_NORMAL);
            Bind(
                wxEVT_TOOL,
                [this, &boundCommand = *command](wxCommandEvent&) {
                    runIfEnabled(boundCommand);
                    sync();
                },
                id);
        }
    }
    Realize();
}

void CommandBar::sync() {
    for (Button& button : buttons_) {
        const orrery::Command& command = *button.command;
        const bool isChecked = command.checked && command.checked();
        EnableTool(button.id, command.isEnabled());
        if (command.checked) {
            ToggleTool(button.id, isChecked);
        }
        const std::string& icon = isChecked && !command.checkedIcon.empty() ? command.checkedIcon : command.icon;
        if (std::string svg = makeIconSvg(icon, palette_.theme->text); svg != button.svg) {
            SetToolNormalBitmap(button.id, makeIconBitmap(svg));
            button.svg = std::move(svg);
        }
    }
}

} // namespace orrery
