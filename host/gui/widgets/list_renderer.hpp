#pragma once

#include "gui/widgets/widget_painter.hpp"
#include "session/panes/list_model.hpp"

#include <map>
#include <span>
#include <vector>

namespace orrery {

/// Computes the column widths and row heights of a list model, and draws its cells. Horizontal coordinates count from
/// the left edge of the first column.
class ListRenderer {
public:
    struct RowState {
        bool isSelected = false;
        bool isFocused = false;
    };

    /// `lineHeight` is the height of a table row. `palette` and `model` outlive the renderer.
    ListRenderer(const Palette& palette, const ListModel& model, double lineHeight);

    /// Fits the columns to `rows`, which in a table are the visible ones. A table's columns do not shrink when other
    /// rows are passed later.
    void layOutColumns(const WidgetPainter& painter, std::span<const Row> rows, double availableWidth);
    /// Returns the widths of the last layOutColumns(), in whole pixels.
    [[nodiscard]] const std::vector<double>& getColumnWidths() const { return widths_; }
    /// Makes layOutColumns() use `widths` whenever the model has its current columns. Empty restores automatic widths.
    void setFixedWidths(std::vector<double> widths);
    [[nodiscard]] double measureRowHeight(const WidgetPainter& painter, const Row& row) const;

    [[nodiscard]] bool isOnExpander(const Row& row, double x) const;
    /// Returns the text of `row` in `column` if it does not fit there, else "".
    [[nodiscard]] std::string findTruncatedText(const WidgetPainter& painter, const Row& row, std::size_t column) const;

    /// Draws the part of `row` that lies in `area`, the cell of `column`.
    void drawCell(const WidgetPainter& painter, const Row& row, RowState state, std::size_t column,
                  const Rect& area) const;
    void drawHeaderCell(const WidgetPainter& painter, std::size_t column, const Rect& area) const;

private:
    [[nodiscard]] bool isTable() const { return model_.getPresentation() == ListModel::Presentation::Table; }
    [[nodiscard]] std::string getColumnsKey() const;
    [[nodiscard]] double getColumnLeft(std::size_t column) const;
    [[nodiscard]] double getIndentWidth(const Row& row) const;
    /// `line` gives the top and the bottom of the row.
    [[nodiscard]] Rect getTextArea(const Row& row, std::size_t cell, const Rect& line) const;
    [[nodiscard]] TextStyle getCellStyle(const Row& row, std::size_t cell) const;

    void layOutProperties(const WidgetPainter& painter, std::span<const Row> rows, double availableWidth);
    void growNaturalWidths(const WidgetPainter& painter, std::span<const Row> rows);
    void fitNaturalWidths(double availableWidth);
    void drawMarker(const WidgetPainter& painter, const Row& row, const Rect& area) const;

    const Palette& palette_;
    const ListModel& model_;
    double lineHeight_;
    /// The columns that were last laid out.
    std::vector<ListModel::Column> columns_;
    std::vector<double> widths_;
    /// The widest text seen in each column of a table.
    std::vector<double> naturalWidths_;
    /// By getColumnsKey().
    std::map<std::string, std::vector<double>> fixedWidths_;
    /// The number of indentation levels omitted, so that deep rows have enough width for their text.
    std::uint32_t hiddenIndent_ = 0;
};

} // namespace orrery
