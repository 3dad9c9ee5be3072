#include "gui/widgets/list_view.hpp"

#include <algorithm>

// The pointer and keyboard handlers of ListView.
namespace orrery {
namespace {

/// In scroll units.
constexpr int horizontalScrollStep = 4;

} // namespace

void ListView::bindEvents() {
    wxWindow* const body = GetGridWindow();
    body->Bind(wxEVT_PAINT, &ListView::handlePaint, this);
    body->Bind(wxEVT_LEFT_DOWN, &ListView::handlePress, this);
    body->Bind(wxEVT_LEFT_DCLICK, &ListView::handlePress, this);
    body->Bind(wxEVT_RIGHT_DOWN, [this](const wxMouseEvent& event) { handleRightPress(event); });
    body->Bind(wxEVT_MOTION, &ListView::handleMotion, this);
    const auto refreshBody = [body](wxEvent& event) {
        body->Refresh();
        event.Skip();
    };
    body->Bind(wxEVT_SIZE, refreshBody);
    body->Bind(wxEVT_SET_FOCUS, refreshBody);
    body->Bind(wxEVT_KILL_FOCUS, refreshBody);
    Bind(wxEVT_GRID_SELECT_CELL, refreshBody);
    Bind(wxEVT_CHAR_HOOK, &ListView::handleKey, this);
    enableTabNavigation(*this);
    Bind(wxEVT_TEXT_COPY, [this](wxClipboardTextEvent&) { copySelectedRows(); });

    const auto sortRows = [this](const wxGridEvent& event) {
        sync();
        if (event.GetCol() >= 0 && event.GetCol() < GetNumberCols()) {
            model_->sortByColumn(static_cast<std::size_t>(event.GetCol()));
            sync();
        }
    };
    Bind(wxEVT_GRID_LABEL_LEFT_CLICK, sortRows);
    Bind(wxEVT_GRID_LABEL_LEFT_DCLICK, sortRows);
    Bind(wxEVT_GRID_COL_SIZE, [this](wxGridSizeEvent&) {
        std::vector<double> widths(static_cast<std::size_t>(GetNumberCols()));
        std::ranges::generate(widths, [this, column = 0]() mutable { return GetColSize(column++); });
        renderer_.setFixedWidths(std::move(widths));
        updateGrid();
    });
    // The default handler would measure every row.
    Bind(wxEVT_GRID_COL_AUTO_SIZE, [this](wxGridSizeEvent&) {
        CallAfter([this] {
            renderer_.setFixedWidths({});
            updateGrid();
        });
    });
}

std::optional<ListView::CellPosition> ListView::findCellAt(const wxMouseEvent& event) {
    sync();
    const wxPoint position = CalcUnscrolledPosition(event.GetPosition());
    const wxGridCellCoords cell = XYToCell(position);
    if (cell == wxGridNoCellCoords) {
        return {};
    }
    return CellPosition{static_cast<std::size_t>(cell.GetRow()), static_cast<std::size_t>(cell.GetCol()),
                        static_cast<double>(position.x)};
}

void ListView::handlePress(wxMouseEvent& event) {
    GetGridWindow()->SetFocus();
    const std::optional<CellPosition> cell = findCellAt(event);
    if (!cell) {
        return;
    }
    if (renderer_.isOnExpander(model_->getRow(cell->index), cell->x)) {
        model_->toggleRow(cell->index);
        // Do not scroll to the current row: the clicked one must stay under the pointer.
        shownCurrentIndex_ = model_->getCurrentIndex();
        ClearSelection();
        SetGridCursor(static_cast<int>(cell->index), 0);
        if (shownCurrentIndex_) {
            SelectRow(static_cast<int>(*shownCurrentIndex_));
        }
        updateGrid();
    } else if (event.LeftDClick()) {
        model_->activateRow(cell->index);
    } else {
        const bool extendsSelection = event.ShiftDown() || event.ControlDown();
        if (isTable() || !extendsSelection) {
            model_->selectRow(cell->index, cell->column, extendsSelection);
        }
        // The grid updates its own selection, according to the modifiers.
        shownCurrentIndex_ = model_->getCurrentIndex();
        event.Skip();
    }
}

void ListView::handleRightPress(const wxMouseEvent& event) {
    GetGridWindow()->SetFocus();
    const std::optional<CellPosition> cell = findCellAt(event);
    if (!cell || !showMenu_) {
        return;
    }
    const std::string text = formatRowForClipboard(*model_, cell->index);
    const MenuContext context = model_->selectRowForMenu(cell->index, cell->column);
    shownCurrentIndex_ = model_->getCurrentIndex();
    if (!IsInSelection(static_cast<int>(cell->index), 0)) {
        selectOnlyRow(cell->index);
    }
    GetGridWindow()->UnsetToolTip();
    showMenu_(context, text);
}

void ListView::handleMotion(wxMouseEvent& event) {
    const std::optional<CellPosition> cell = findCellAt(event);
    const wxString text =
        cell ? toWx(renderer_.findTruncatedText(makeMeasuringPainter(*this), model_->getRow(cell->index), cell->column))
             : wxString();
    if (text != GetGridWindow()->GetToolTipText()) {
        text.empty() ? GetGridWindow()->UnsetToolTip() : GetGridWindow()->SetToolTip(text);
    }
    event.Skip();
}

void ListView::handleKey(wxKeyEvent& event) {
    sync();
    const int key = event.GetKeyCode();
    const int modifiers = event.GetModifiers();
    const std::optional<int> rowDelta = GetNumberRows() > 0 ? findRowDelta(key) : std::nullopt;
    if (modifiers == wxMOD_CONTROL && key == 'A') {
        SelectAll();
    } else if (modifiers == wxMOD_CONTROL && (key == 'C' || key == WXK_INSERT)) {
        copySelectedRows();
    } else if (rowDelta && (modifiers == wxMOD_NONE || modifiers == wxMOD_SHIFT)) {
        moveCursor(*rowDelta, event.ShiftDown());
    } else {
        event.Skip(modifiers != wxMOD_NONE || GetNumberRows() == 0 || !handleRowKey(key));
    }
    sync();
}

std::optional<int> ListView::findRowDelta(int key) const {
    const int pageRowCount = std::max(1, (GetGridWindow()->GetClientSize().y / GetDefaultRowSize()) - 1);
    // The first step selects the row of the cursor.
    const int step = IsSelection() ? 1 : 0;
    switch (key) {
    case WXK_UP: return -step;
    case WXK_DOWN: return step;
    case WXK_PAGEUP: return -pageRowCount;
    case WXK_PAGEDOWN: return pageRowCount;
    case WXK_HOME: return -GetNumberRows();
    case WXK_END: return GetNumberRows();
    default: return {};
    }
}

bool ListView::handleRowKey(int key) {
    const auto index = static_cast<std::size_t>(std::max(GetGridCursorRow(), 0));
    if (key == WXK_LEFT || key == WXK_RIGHT) {
        handleHorizontalKey(index, key == WXK_RIGHT);
    } else if (key == WXK_RETURN || key == WXK_NUMPAD_ENTER) {
        isTable() ? model_->activateRow(index) : model_->selectRow(index, 0, false);
    } else {
        return false;
    }
    return true;
}

void ListView::handleHorizontalKey(std::size_t index, bool isRight) {
    const Row::Expander expander = model_->getRow(index).expander;
    if (expander == (isRight ? Row::Expander::Collapsed : Row::Expander::Expanded)) {
        model_->toggleRow(index);
    } else if (expander == Row::Expander::None) {
        Scroll(std::max(0, GetViewStart().x + (isRight ? horizontalScrollStep : -horizontalScrollStep)),
               wxDefaultCoord);
    }
}

void ListView::moveCursor(int rowDelta, bool extendsSelection) {
    // While a selection is extended, the grid's cursor stays at its anchor, as it does for Shift+click.
    const int anchorRow = std::max(GetGridCursorRow(), 0);
    const wxGridBlockCoordsVector blocks = GetSelectedRowBlocks();
    int row = anchorRow;
    if (extendsSelection && blocks.size() == 1) {
        row = blocks[0].GetTopRow() == anchorRow ? blocks[0].GetBottomRow() : blocks[0].GetTopRow();
    }
    row = std::clamp(row + rowDelta, 0, GetNumberRows() - 1);
    if (extendsSelection) {
        SelectBlock(std::min(anchorRow, row), 0, std::max(anchorRow, row), GetNumberCols() - 1);
        MakeCellVisible(row, -1);
        return;
    }
    selectOnlyRow(static_cast<std::size_t>(row));
    // Following a property's link would replace the rows.
    if (isTable()) {
        model_->selectRow(static_cast<std::size_t>(row), 0, false);
    }
}

void ListView::copySelectedRows() {
    sync();
    std::vector<RowRange> ranges;
    for (const wxGridBlockCoords& block : GetSelectedRowBlocks()) {
        ranges.push_back(
            {static_cast<std::size_t>(block.GetTopRow()), static_cast<std::size_t>(block.GetBottomRow()) + 1});
    }
    if (onCopy_) {
        onCopy_(formatRowsForClipboard(*model_, ranges));
    }
}

} // namespace orrery
