#pragma once

#include <pango/pango-layout.h>

namespace orrery {

/// If Pango has ellipsized the single line of `layout`, replaces its text so that the ellipsis splits no number.
void alignEllipsisToNumbers(PangoLayout* layout);

} // namespace orrery
