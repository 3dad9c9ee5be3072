#include "gui/widgets/list_renderer.hpp"

#include "paint/badges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

constexpr double cellPadding = 8;
constexpr double indentStep = 11;
constexpr double markerWidth = 16;
constexpr double sortIndicatorWidth = 6;
/// In a table that scrolls anyway, a text column keeps this part of the available width, within the next two widths.
constexpr double minTextColumnFraction = 0.45;
constexpr double narrowTextColumnWidth = 96;
constexpr double wideTextColumnWidth = 220;
constexpr double propertyPadding = 3;
constexpr double headingGap = 6;

void addChevron(const WidgetPainter& painter, Point center, Point direction) {
    const Point normal{-direction.y, direction.x};
    painter.addPolyline(std::array{center - direction * 1.75 + normal * 3.5, center + direction * 1.75,
                                   center - direction * 1.75 - normal * 3.5});
}

double sumWidths(std::span<const double> widths) {
    return std::accumulate(widths.begin(), widths.end(), 0.0);
}

} // namespace

ListRenderer::ListRenderer(const Palette& palette, const ListModel& model, double lineHeight)
    : palette_(palette), model_(model), lineHeight_(lineHeight) {}

std::string ListRenderer::getColumnsKey() const {
    std::string key;
    for (const ListModel::Column& column : columns_) {
        key += column.title + '\t';
    }
    return key;
}

double ListRenderer::getColumnLeft(std::size_t column) const {
    return sumWidths(std::span(widths_).first(column));
}

double ListRenderer::getIndentWidth(const Row& row) const {
    const double marker = row.expander != Row::Expander::None || row.swatch || row.badge ? markerWidth : 0;
    return ((row.indent - std::min(row.indent, hiddenIndent_)) * indentStep) + marker;
}

Rect ListRenderer::getTextArea(const Row& row, std::size_t cell, const Rect& line) const {
    const double right = getColumnLeft(cell + 1 == row.cells.size() ? widths_.size() : cell + 1);
    // Numbers are right-aligned, so the right padding of the previous column is enough to separate them.
    const double leftPadding = columns_[cell].isNumeric ? 0 : cellPadding;
    Rect area{getColumnLeft(cell) + leftPadding + (cell == 0 ? getIndentWidth(row) : 0), line.top, right - cellPadding,
              line.bottom};
    if (!isTable()) {
        area.top += propertyPadding + (row.style == Row::Style::Heading ? headingGap : 0);
    }
    return area;
}

TextStyle ListRenderer::getCellStyle(const Row& row, std::size_t cell) const {
    const Theme& theme = *palette_.theme;
    TextStyle style{.color = theme.text, .bold = row.style == Row::Style::Heading, .wraps = !isTable()};
    const bool isName = !isTable() && cell == 0 && row.cells.size() > 1;
    if (row.style == Row::Style::Warning) {
        style.color = theme.error;
    } else if (row.style == Row::Style::Muted || isName) {
        style.color = theme.mutedText;
    } else if (row.link || row.paneLink || row.variableName) {
        style.color = palette_.accent;
    }
    style.align = columns_[cell].isNumeric ? TextStyle::Align::Right : TextStyle::Align::Left;
    return style;
}

void ListRenderer::layOutColumns(const WidgetPainter& painter, std::span<const Row> rows, double availableWidth) {
    if (std::exchange(columns_, model_.getColumns()) != model_.getColumns()) {
        naturalWidths_.clear();
    }
    if (columns_.empty()) {
        widths_.clear();
        return;
    }
    if (!isTable()) {
        layOutProperties(painter, rows, availableWidth);
        return;
    }
    const auto fixedWidths = fixedWidths_.find(getColumnsKey());
    if (fixedWidths != fixedWidths_.end() && !fixedWidths->second.empty()) {
        widths_ = fixedWidths->second;
    } else {
        growNaturalWidths(painter, rows);
        fitNaturalWidths(availableWidth);
    }
    const std::uint32_t maxIndent = rows.empty() ? 0 : std::ranges::max_element(rows, {}, &Row::indent)->indent;
    hiddenIndent_ = maxIndent - std::min(maxIndent, static_cast<std::uint32_t>(widths_.front() * 0.4 / indentStep));
}

void ListRenderer::setFixedWidths(std::vector<double> widths) {
    fixedWidths_[getColumnsKey()] = std::move(widths);
}

void ListRenderer::layOutProperties(const WidgetPainter& painter, std::span<const Row> rows, double availableWidth) {
    double nameWidth = 2 * cellPadding;
    for (const Row& row : rows) {
        if (row.cells.size() > 1) {
            nameWidth = std::max(nameWidth, painter.measureText(row.cells.front(), {}).x + getIndentWidth(row) +
                                                (2 * cellPadding) + 1);
        }
    }
    nameWidth = columns_.size() == 1 ? availableWidth : std::floor(std::min(nameWidth, availableWidth * 0.48));
    const auto valueColumnCount = static_cast<double>(std::max<std::size_t>(columns_.size() - 1, 1));
    widths_.assign(columns_.size(), std::floor((availableWidth - nameWidth) / valueColumnCount));
    widths_.front() = nameWidth;
}

void ListRenderer::growNaturalWidths(const WidgetPainter& painter, std::span<const Row> rows) {
    naturalWidths_.resize(columns_.size());
    const auto growColumn = [&](std::size_t column, double contentWidth) {
        const double padding = columns_[column].isNumeric ? 1.5 * cellPadding : 2 * cellPadding;
        naturalWidths_[column] = std::max(naturalWidths_[column], std::ceil(contentWidth + padding));
    };
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.cells.size() && row.cells.size() == columns_.size(); ++column) {
            growColumn(column, painter.measureText(row.cells[column], getCellStyle(row, column)).x + 1 +
                                   (column == 0 ? getIndentWidth(row) : 0));
        }
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        growColumn(column, painter.measureText(columns_[column].title, {}).x + (1.5 * sortIndicatorWidth));
    }
}

/// The widest text columns shrink until the table fits, and the widest gets any remainder.
void ListRenderer::fitNaturalWidths(double availableWidth) {
    widths_ = naturalWidths_;
    double narrowestTableWidth = 0;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
        narrowestTableWidth +=
            columns_[column].isNumeric ? widths_[column] : std::min(widths_[column], narrowTextColumnWidth);
    }
    const double preferredMinWidth =
        narrowestTableWidth <= availableWidth ? 0 : std::floor(availableWidth * minTextColumnFraction);
    const double minWidth = std::clamp(preferredMinWidth, narrowTextColumnWidth, wideTextColumnWidth);
    for (double maxWidth = 4 * availableWidth; sumWidths(widths_) > availableWidth && maxWidth > minWidth;) {
        maxWidth = std::max(minWidth, std::floor(maxWidth * 0.95));
        for (std::size_t column = 0; column < widths_.size(); ++column) {
            widths_[column] = columns_[column].isNumeric ? widths_[column] : std::min(widths_[column], maxWidth);
        }
    }
    std::size_t widestColumn = 0;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
        if (!columns_[column].isNumeric &&
            (columns_[widestColumn].isNumeric || widths_[column] > widths_[widestColumn])) {
            widestColumn = column;
        }
    }
    widths_[widestColumn] += std::max(0.0, availableWidth - sumWidths(widths_));
}

double ListRenderer::measureRowHeight(const WidgetPainter& painter, const Row& row) const {
    double height = 0;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        const Rect area = getTextArea(row, cell, {});
        height = std::max(height,
                          area.top + painter.measureText(row.cells[cell], getCellStyle(row, cell), area.getWidth()).y);
    }
    return height + propertyPadding;
}

bool ListRenderer::isOnExpander(const Row& row, double x) const {
    // A property that expands has no other action.
    return row.expander > Row::Expander::Leaf && (!isTable() || x < cellPadding + getIndentWidth(row));
}

std::string ListRenderer::findTruncatedText(const WidgetPainter& painter, const Row& row, std::size_t column) const {
    const std::size_t cell = std::min(column, row.cells.size() - 1);
    const bool isTruncated = isTable() && painter.measureText(row.cells[cell], getCellStyle(row, cell)).x >
                                              getTextArea(row, cell, {}).getWidth();
    return isTruncated ? row.cells[cell] : "";
}

void ListRenderer::drawMarker(const WidgetPainter& painter, const Row& row, const Rect& area) const {
    const Point center{cellPadding + getIndentWidth(row) - (markerWidth * 0.65), area.top + (lineHeight_ / 2)};
    if (row.badge) {
        paintBadges(painter, *palette_.theme, *row.badge, std::span(&center, 1),
                    *row.badge == Badge::Selected ? 2.5 : 4.5);
    } else if (row.swatch) {
        painter.fillBox(Rect{center.x, center.y, center.x, center.y}.inflate(5), *row.swatch, 2.5);
    } else if (row.expander > Row::Expander::Leaf) {
        addChevron(painter, center, row.expander == Row::Expander::Expanded ? Point{0, 1} : Point{1, 0});
        painter.stroke(palette_.theme->mutedText, 1.4);
    }
}

void ListRenderer::drawCell(const WidgetPainter& painter, const Row& row, RowState state, std::size_t column,
                            const Rect& area) const {
    cairo_save(painter.getContext());
    painter.addRect(area);
    cairo_clip(painter.getContext());
    painter.fillBox(area, state.isSelected ? palette_.selected : palette_.theme->background);
    if (row.barFraction > 0 &&
        column == model_.getSortOrder().value_or(ListModel::SortOrder{columns_.size() - 1}).column) {
        const Rect track = area.inflate(-3);
        const double length = std::max(1.0, std::min(row.barFraction, 1.0) * track.getWidth());
        painter.fillBox({track.right - length, track.top, track.right, track.bottom}, palette_.accent, 0, 0.17);
    }
    if (column == 0) {
        drawMarker(painter, row, area);
    }
    const std::size_t cell = std::min(column, row.cells.size() - 1);
    painter.drawText(row.cells[cell], getTextArea(row, cell, area), getCellStyle(row, cell));
    if (state.isFocused) {
        painter.addRect(Rect{0, area.top, sumWidths(widths_), area.bottom}.inflate(-0.5));
        painter.stroke(palette_.accent, 1);
    }
    cairo_restore(painter.getContext());
}

void ListRenderer::drawHeaderCell(const WidgetPainter& painter, std::size_t column, const Rect& area) const {
    const Theme& theme = *palette_.theme;
    painter.fillBox(area, theme.background);
    painter.fillBox({area.left, area.bottom - 1, area.right, area.bottom}, theme.grid);
    // The handle that resizes the column.
    painter.fillBox({area.right - 1, area.top + 6, area.right, area.bottom - 6}, palette_.border);
    const std::optional<ListModel::SortOrder> sortOrder = model_.getSortOrder();
    const bool isSorted = sortOrder && sortOrder->column == column;
    const bool isNumeric = columns_[column].isNumeric;
    const Rect textArea{area.left + (isNumeric ? 0 : cellPadding), area.top, area.right - cellPadding, area.bottom};
    painter.drawText(columns_[column].title, textArea,
                     {.color = isSorted ? theme.text : theme.mutedText,
                      .align = isNumeric ? TextStyle::Align::Right : TextStyle::Align::Left});
    if (sortOrder && isSorted) {
        const double offset = painter.measureText(columns_[column].title, {}).x + sortIndicatorWidth;
        addChevron(painter, {isNumeric ? textArea.right - offset : textArea.left + offset, area.getCenter().y},
                   {0, sortOrder->isDescending ? 1.0 : -1.0});
        painter.stroke(theme.text, 1.3);
    }
}

} // namespace orrery
