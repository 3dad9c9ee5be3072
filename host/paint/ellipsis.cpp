#include "paint/ellipsis.hpp"

#include <orrery/base/truncation.hpp>

#include <string>

namespace orrery {
namespace {

/// Returns the text that the ellipsized `layout` shows, with the omitted part extended to whole numbers.
std::string getTextWithEllipsis(PangoLayout* layout) {
    std::string text = pango_layout_get_text(layout);
    for (const GSList* run = pango_layout_get_line_readonly(layout, 0)->runs; run != nullptr; run = run->next) {
        // The item of the ellipsis covers the omitted text.
        const PangoItem& item = *static_cast<const PangoGlyphItem*>(run->data)->item;
        if ((item.analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS) != 0) {
            const std::size_t first = findTruncationOffsetBefore(text, item.offset);
            text.replace(first, findTruncationOffsetAfter(text, item.offset + item.length) - first, "…");
            break;
        }
    }
    return text;
}

} // namespace

void alignEllipsisToNumbers(PangoLayout* layout) {
    // The new text is shaped again, and kerning can then make it too wide.
    constexpr int maxPassCount = 3;
    for (int pass = 0; pass < maxPassCount && pango_layout_is_ellipsized(layout) != FALSE; ++pass) {
        pango_layout_set_text(layout, getTextWithEllipsis(layout).c_str(), -1);
    }
}

} // namespace orrery
