#pragma once

#include "session/panes/list_model.hpp"

#include <span>
#include <string>

namespace orrery {

/// The rows from `first` up to, but excluding, `last`.
struct RowRange {
    std::size_t first = 0;
    std::size_t last = 0;

    bool operator==(const RowRange&) const = default;
};

struct ClipboardText {
    std::string text;
    /// For the status bar: says how many rows `text` has, and whether some were omitted.
    std::string statusMessage;
};

/// The clipboard is filled on the UI thread, so its size is limited.
inline constexpr std::size_t maxCopiedRowCount = 100'000;

/// Returns the `selectedRows` of `model`, one per line, with tabs between the cells; all rows if only a heading or none
/// is selected. A table starts with its header, and has no cell that a spreadsheet would evaluate.
ClipboardText formatRowsForClipboard(const ListModel& model, std::span<const RowRange> selectedRows);

/// Returns the line of formatRowsForClipboard() for the row `index`, without a line break.
std::string formatRowForClipboard(const ListModel& model, std::size_t index);

} // namespace orrery
