#pragma once

#include <string_view>

class wxStyledTextCtrl;

namespace orrery {

struct Palette;

/// Sets the lexer of `editor` by the extension of `path`, and the colors of its tokens. An unknown extension is plain.
void applySourceSyntax(wxStyledTextCtrl& editor, std::string_view path, const Palette& palette);

} // namespace orrery
