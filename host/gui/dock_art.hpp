#pragma once

class wxAuiDockArt;

namespace orrery {

struct Palette;

/// Returns an art provider that draws flat captions and 1-pixel sashes. `palette` outlives it, and may change.
wxAuiDockArt* makeFlatDockArt(const Palette& palette, int captionHeight);

} // namespace orrery
