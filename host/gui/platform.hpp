#pragma once

#include <string>

class wxMenuItem;

// GTK functionality that wxWidgets does not expose.
namespace orrery {

struct Palette;

/// Call this before the first applyControlStyle(), which overrides the desktop's theme.
bool isDesktopThemeDark();

/// Applies the colors of `palette` to menus, buttons and text fields.
void applyControlStyle(const Palette& palette);

/// Returns the character for `rawCode`, from wxKeyEvent::GetRawKeyCode(), in the user's keyboard layout, or 0.
char32_t getKeyCharacter(unsigned rawCode);

/// Shows `title` in `item`, and `help` in a smaller line under it. Both are plain text.
void setMenuItemText(wxMenuItem& item, const std::string& title, const std::string& help);

/// Opens the installed HTML manual in the default browser. Throws Error.
void openManual();

/// Opens the directory `path`, or the parent directory of a file; a file is never launched. Throws Error.
void openInFileManager(const std::string& path);

} // namespace orrery
