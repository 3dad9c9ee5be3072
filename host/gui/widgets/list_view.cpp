#include "gui/widgets/list_view.hpp"

#include <wx/dcclient.h>

#include <algorithm>
#include <climits>

namespace orrery {
namespace {

constexpr int listRowPadding = 7;
constexpr int minListWidth = 120;
constexpr double placeholderMargin = 16;

Rect toRect(const wxRect& area) {
    return {static_cast<double>(area.x), static_cast<double>(area.y), static_cast<double>(area.x + area.width),
            static_cast<double>(area.y + area.height)};
}

} // namespace

/// A table without values: the grid needs only its size.
class ListView::Dimensions final : public wxGridTableBase {
public:
    int GetNumberRows() override { return rowCount_; }
    int GetNumberCols() override { return columnCount_; }
    wxString GetValue(int /*row*/, int /*column*/) override { return {}; }
    void SetValue(int /*row*/, int /*column*/, const wxString& /*value*/) override {}

    void resize(int rowCount, int columnCount) {
        changeCount(rowCount_, rowCount, wxGRIDTABLE_NOTIFY_ROWS_APPENDED, wxGRIDTABLE_NOTIFY_ROWS_DELETED);
        changeCount(columnCount_, columnCount, wxGRIDTABLE_NOTIFY_COLS_APPENDED, wxGRIDTABLE_NOTIFY_COLS_DELETED);
    }

private:
    void changeCount(int& count, int newCount, wxGridTableRequest appendRequest, wxGridTableRequest deleteRequest) {
        if (const int oldCount = std::exchange(count, newCount); oldCount != newCount) {
            wxGridTableMessage message = newCount > oldCount
                                             ? wxGridTableMessage(this, appendRequest, newCount - oldCount)
                                             : wxGridTableMessage(this, deleteRequest, newCount, oldCount - newCount);
            GetView()->ProcessTableMessage(message);
        }
    }

    int rowCount_ = 0;
    int columnCount_ = 0;
};

class ListView::CellRenderer final : public wxGridCellRenderer {
public:
    explicit CellRenderer(ListView& view) : view_(view) {}

    void Draw(wxGrid& /*grid*/, wxGridCellAttr& /*attributes*/, wxDC& dc, const wxRect& area, int row, int column,
              bool isSelected) override {
        view_.drawCell(dc, area, row, column, isSelected);
    }
    wxSize GetBestSize(wxGrid& /*grid*/, wxGridCellAttr& /*attributes*/, wxDC& /*dc*/, int row, int column) override {
        return view_.CellToRect(row, column).GetSize();
    }
    [[nodiscard]] wxGridCellRenderer* Clone() const override { return new CellRenderer(view_); }

private:
    ListView& view_;
};

ListView::ListView(wxWindow* parent, const Palette& palette, std::shared_ptr<ListModel> model,
                   ContextMenuHandler showMenu, CopyHandler onCopy)
    : wxGrid(parent, wxID_ANY, wxDefaultPosition, wxDefaultSize, wxWANTS_CHARS | wxBORDER_NONE), palette_(palette),
      model_(std::move(model)), showMenu_(std::move(showMenu)), onCopy_(std::move(onCopy)),
      renderer_(palette, *model_, wxGrid::GetCharHeight() + listRowPadding), dimensions_(new Dimensions) {
    const int lineHeight = wxGrid::GetCharHeight() + listRowPadding;
    AssignTable(dimensions_, wxGridSelectRows);
    SetDefaultRenderer(new CellRenderer(*this));
    SetDefaultCellOverflow(false);
    SetDefaultRowSize(lineHeight);
    SetColLabelSize(isTable() ? lineHeight : 0);
    HideRowLabels();
    EnableEditing(false);
    EnableGridLines(false);
    DisableDragRowSize();
    DisableDragGridSize();
    SetCellHighlightPenWidth(0);
    SetCellHighlightROPenWidth(0);
    SetScrollLineY(lineHeight);
    wxGrid::SetMinSize({1, 1});
    bindEvents();
    updateGrid();
}

void ListView::sync() {
    model_->sync();
    if (!isUpToDate()) {
        updateGrid();
    }
}

void ListView::updateGrid() {
    if (std::exchange(theme_, palette_.theme) != palette_.theme) {
        SetDefaultCellBackgroundColour(toWx(theme_->background));
        SetLabelBackgroundColour(toWx(theme_->background));
        GetGridWindow()->SetBackgroundColour(toWx(theme_->background));
    }
    shownVersion_ = model_->getVersion();
    cachedIndex_.reset();
    // The grid's pixel coordinates are of type int.
    const auto maxRowCount = static_cast<std::size_t>(INT_MAX / (GetDefaultRowSize() + 1));
    dimensions_->resize(static_cast<int>(std::min(model_->size(), maxRowCount)),
                        static_cast<int>(model_->getColumns().size()));
    if (std::exchange(shownResetGeneration_, model_->getResetGeneration()) != model_->getResetGeneration()) {
        ClearSelection();
        SetGridCursor(0, 0);
        Scroll(wxDefaultCoord, 0);
        shownCurrentIndex_.reset();
        GetGridWindow()->UnsetToolTip();
    }
    showCurrentRow();
    layOut();
}

void ListView::showCurrentRow() {
    const std::optional<std::size_t> current = model_->getCurrentIndex();
    if (std::exchange(shownCurrentIndex_, current) == current) {
        return;
    }
    if (current) {
        selectOnlyRow(*current);
    } else {
        ClearSelection();
    }
}

void ListView::selectOnlyRow(std::size_t index) {
    const auto row = static_cast<int>(index);
    if (row < GetNumberRows()) {
        SetGridCursor(row, std::max(GetGridCursorCol(), 0));
        SelectRow(row);
        MakeCellVisible(row, -1);
    }
}

RowRange ListView::getMeasuredRows() const {
    const auto rowCount = static_cast<std::size_t>(GetNumberRows());
    if (!isTable()) {
        return {0, rowCount};
    }
    const auto first = static_cast<std::size_t>(CalcUnscrolledPosition({0, 0}).y / GetDefaultRowSize());
    const auto pageRowCount = static_cast<std::size_t>(GetClientSize().y / GetDefaultRowSize());
    return {std::min(first, rowCount), std::min(first + pageRowCount + 1, rowCount)};
}

void ListView::layOut() {
    measuredRows_ = getMeasuredRows();
    measuredWidth_ = GetClientSize().x;
    std::vector<Row> rows;
    rows.reserve(measuredRows_.last - measuredRows_.first);
    for (std::size_t index = measuredRows_.first; index < measuredRows_.last; ++index) {
        rows.push_back(model_->getRow(index));
    }
    const WidgetPainter painter = makeMeasuringPainter(*this);
    renderer_.layOutColumns(painter, rows, std::max(measuredWidth_ - 1, minListWidth));
    const wxGridUpdateLocker lock(this);
    for (int column = 0; column < GetNumberCols(); ++column) {
        SetColSize(column, static_cast<int>(renderer_.getColumnWidths()[column]));
    }
    for (std::size_t index = 0; !isTable() && index < rows.size(); ++index) {
        SetRowSize(static_cast<int>(index), static_cast<int>(renderer_.measureRowHeight(painter, rows[index])));
    }
}

void ListView::handlePaint(wxPaintEvent& event) {
    if (!isUpToDate() || measuredWidth_ != GetClientSize().x || measuredRows_ != getMeasuredRows()) {
        CallAfter([this] {
            model_->sync();
            updateGrid();
        });
    }
    if (GetNumberRows() > 0 && GetNumberCols() > 0) {
        event.Skip();
        return;
    }
    wxPaintDC dc(GetGridWindow());
    const WidgetPainter painter = makeWidgetPainter(dc, *this);
    const Rect bounds = toRect(GetGridWindow()->GetClientRect());
    painter.fillBox(bounds, palette_.theme->background);
    painter.drawText(model_->getPlaceholder(), bounds.inflate(-placeholderMargin),
                     {.color = palette_.theme->mutedText, .align = TextStyle::Align::Center, .wraps = true});
}

void ListView::drawCell(wxDC& dc, const wxRect& area, int row, int column, bool isSelected) {
    if (shownVersion_ != model_->getVersion()) {
        return;
    }
    if (const auto index = static_cast<std::size_t>(row); std::exchange(cachedIndex_, index) != index) {
        cachedRow_ = model_->getRow(index);
    }
    renderer_.drawCell(makeWidgetPainter(dc, *this), cachedRow_,
                       {isSelected, row == GetGridCursorRow() && GetGridWindow()->HasFocus()},
                       static_cast<std::size_t>(column), toRect(area));
}

void ListView::DrawColLabel(wxDC& dc, int column) {
    renderer_.drawHeaderCell(makeWidgetPainter(dc, *this), static_cast<std::size_t>(column),
                             toRect({GetColLeft(column), 0, GetColSize(column), GetColLabelSize()}));
}

Rect ListView::getCellArea(std::optional<std::size_t> index, std::size_t column) const {
    const auto gridColumn = static_cast<int>(column);
    const wxRect cell = CellToRect(static_cast<int>(index.value_or(0)), gridColumn);
    const wxPoint origin = CalcScrolledPosition({GetColLeft(gridColumn), cell.y});
    return toRect({origin.x, index ? origin.y + GetColLabelSize() : 0, GetColSize(gridColumn),
                   index ? cell.height : GetColLabelSize()});
}

} // namespace orrery
