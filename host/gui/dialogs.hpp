#pragma once

#include "session/commands/commands.hpp"

#include <optional>
#include <string>
#include <vector>

class wxWindow;

// Dialogs and clipboard access.
namespace orrery {

struct Palette;
struct Raster;

/// `defaultStem` is the proposed name of a new file, without an extension.
std::vector<std::string> showFileDialog(wxWindow* parent, WindowServices::FileDialogKind kind, const std::string& title,
                                        const std::string& defaultStem);

/// Returns nullopt if the user cancels.
std::optional<std::string> showTextDialog(wxWindow* parent, const std::string& title, const std::string& help,
                                          const std::string& initialText);

/// Returns a modeless dialog that lists all keyboard shortcuts.
wxWindow* makeShortcutsDialog(wxWindow* parent, const Palette& palette, const std::vector<Command>& commands);
void showAboutBox(wxWindow* parent);

void copyToClipboard(const std::string& text);
void copyToClipboard(const Raster& raster);

} // namespace orrery
