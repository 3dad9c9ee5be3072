#pragma once

#include "gui/widgets/list_renderer.hpp"
#include "gui/widgets/widget.hpp"
#include "session/panes/clipboard_text.hpp"

#include <wx/grid.h>

#include <functional>
#include <memory>
#include <vector>

namespace orrery {

/// Opens the context menu. `rowText` is empty unless a row of a list was clicked.
using ContextMenuHandler = std::function<void(const MenuContext& context, const std::string& rowText)>;

/// Displays a list model. Of a table it requests only the visible rows. wxGrid scrolls, resizes the columns and keeps
/// the selected rows; a ListRenderer draws the cells.
class ListView final : public wxGrid {
public:
    using CopyHandler = std::function<void(const ClipboardText& clipboardText)>;

    ListView(wxWindow* parent, const Palette& palette, std::shared_ptr<ListModel> model,
             ContextMenuHandler showMenu = {}, CopyHandler onCopy = {});

    [[nodiscard]] ListModel& getModel() { return *model_; }
    /// Updates the model, then the grid.
    void sync();
    [[nodiscard]] bool isUpToDate() const { return shownVersion_ == model_->getVersion() && theme_ == palette_.theme; }
    /// Returns the area of a cell in the view's coordinates. An `index` of nullopt denotes the header.
    [[nodiscard]] Rect getCellArea(std::optional<std::size_t> index, std::size_t column) const;

    void DrawColLabel(wxDC& dc, int column) override;

private:
    class Dimensions;
    class CellRenderer;

    struct CellPosition {
        std::size_t index;
        std::size_t column;
        /// The distance from the left edge of the first column.
        double x;
    };

    void bindEvents();
    void updateGrid();
    void showCurrentRow();
    void layOut();
    /// Calls layOut() soon if the size or the visible rows have changed.
    void handlePaint(wxPaintEvent& event);
    void drawCell(wxDC& dc, const wxRect& area, int row, int column, bool isSelected);
    [[nodiscard]] RowRange getMeasuredRows() const;

    /// Also updates the model, so that the position is valid in it.
    std::optional<CellPosition> findCellAt(const wxMouseEvent& event);
    void handlePress(wxMouseEvent& event);
    void handleRightPress(const wxMouseEvent& event);
    void handleMotion(wxMouseEvent& event);
    void handleKey(wxKeyEvent& event);
    /// Returns by how many rows `key` moves the cursor, or nullopt for any other key.
    [[nodiscard]] std::optional<int> findRowDelta(int key) const;
    /// Returns whether `key` acts on the row of the cursor.
    bool handleRowKey(int key);
    /// Expands or collapses the row `index` of a tree, and scrolls any other list.
    void handleHorizontalKey(std::size_t index, bool isRight);
    void moveCursor(int rowDelta, bool extendsSelection);
    void selectOnlyRow(std::size_t index);
    void copySelectedRows();

    [[nodiscard]] bool isTable() const { return model_->getPresentation() == ListModel::Presentation::Table; }

    const Palette& palette_;
    std::shared_ptr<ListModel> model_;
    ContextMenuHandler showMenu_;
    CopyHandler onCopy_;
    ListRenderer renderer_;
    /// Owned by the grid.
    Dimensions* dimensions_;

    // The state that the grid shows.
    const Theme* theme_ = nullptr;
    std::optional<std::uint64_t> shownVersion_;
    std::uint64_t shownResetGeneration_ = 0;
    std::optional<std::size_t> shownCurrentIndex_;
    RowRange measuredRows_;
    int measuredWidth_ = 0;
    /// The last row that was drawn, since the grid draws it once for each column.
    std::optional<std::size_t> cachedIndex_;
    Row cachedRow_;
};

} // namespace orrery
