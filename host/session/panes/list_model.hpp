#pragma once

#include "compose/draw_list.hpp"
#include "session/panes/panes.hpp"
#include "session/selection/selection.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

struct Row {
    /// A heading's only cell spans the row.
    enum class Style : std::uint8_t { Plain, Heading, Muted, Warning };
    enum class Expander : std::uint8_t { None, Leaf, Collapsed, Expanded };

    /// Printable text. The last cell spans the remaining columns.
    std::vector<std::string> cells;
    Style style = Style::Plain;
    Expander expander = Expander::None;
    std::uint32_t indent = 0;
    std::optional<Color> swatch{};
    std::optional<Badge> badge{};
    /// From 0 to 1: the length of a bar behind the cell of the sort column, or else of the last column.
    double barFraction = 0;
    /// The selection that clicking the row sets.
    std::optional<Selection> link{};
    /// The pane that clicking the row shows.
    std::optional<Pane> paneLink{};
    /// The label whose nodes the row sums.
    std::optional<std::string> label{};
    /// The variable that clicking the row selects.
    std::optional<std::string> variableName{};
    /// The key of the node attribute that the row shows.
    std::optional<std::string> attributeKey{};
    /// Replaces the last cell on the clipboard.
    std::optional<std::string> untruncatedText{};
};

Row makeHeadingRow(std::string text);
void appendRows(std::vector<Row>& rows, std::vector<Row> extraRows);

/// Returns the node label `label` as printable text of a limited length, which is never empty.
std::string formatLabel(std::string_view label);
/// Converts a name such as "waits_for" to printable text with spaces.
std::string formatNameAsWords(std::string_view name);

/// Formats `amount` for a table column, omitting a count unit such as "processes".
std::string formatCompactQuantity(double amount, std::string_view unit);
/// Returns ", in UNIT" if formatCompactQuantity() omits `unit`, else "".
std::string formatCompactUnitSuffix(std::string_view unit);

/// The data model of a list pane. Rows are built on demand, so their number is unlimited.
class ListModel {
public:
    struct Column {
        std::string title{};
        bool isNumeric = false;
        /// The unit of the numbers that getExportedCells() returns.
        std::string exportedUnit{};

        bool operator==(const Column&) const = default;
    };
    /// With Properties there are no column titles, the first cell is a name, and the last cell wraps.
    enum class Presentation : std::uint8_t { Table, Properties };
    struct SortOrder {
        std::size_t column = 0;
        bool isDescending = false;

        bool operator==(const SortOrder&) const = default;
    };

    explicit ListModel(Presentation presentation = Presentation::Table) : presentation_(presentation) {}
    ListModel(const ListModel&) = delete;
    ListModel(ListModel&&) = delete;
    ListModel& operator=(const ListModel&) = delete;
    ListModel& operator=(ListModel&&) = delete;
    virtual ~ListModel() = default;

    /// Updates the model from the session. Cheap if nothing has changed.
    virtual void sync() {}
    /// A hidden model starts no jobs.
    void setHidden(bool hidden) { isHidden_ = hidden; }
    /// `handler` shows a pane that a row links to.
    void setPaneRequestHandler(std::function<void(Pane)> handler) { onPaneRequested_ = std::move(handler); }
    /// Incremented when the content is replaced, so that the view scrolls to the top.
    [[nodiscard]] std::uint64_t getResetGeneration() const { return resetGeneration_; }
    /// Incremented on every visible change.
    [[nodiscard]] std::uint64_t getVersion() const { return version_; }

    [[nodiscard]] Presentation getPresentation() const { return presentation_; }
    [[nodiscard]] const std::vector<Column>& getColumns() const { return columns_; }
    [[nodiscard]] virtual std::size_t size() const = 0;
    [[nodiscard]] virtual Row getRow(std::size_t index) const = 0;
    /// Returns the printable cells of a row for the clipboard, without truncation or rounding where possible.
    [[nodiscard]] virtual std::vector<std::string> getExportedCells(std::size_t index) const;
    /// Returns the text to display when there are no rows.
    [[nodiscard]] const std::string& getPlaceholder() const { return placeholder_; }
    [[nodiscard]] std::optional<std::size_t> getCurrentIndex() const { return currentIndex_; }
    [[nodiscard]] virtual std::optional<SortOrder> getSortOrder() const { return {}; }

    /// Handles a click or an arrow key. `extendsSelection` is set for a click with Shift or Ctrl.
    virtual void selectRow(std::size_t index, std::size_t column, bool extendsSelection) = 0;
    /// Handles a right click. The returned context is empty for a row of plain text.
    virtual MenuContext selectRowForMenu(std::size_t /*index*/, std::size_t /*column*/) { return {}; }
    /// Handles a double click or Enter.
    virtual void activateRow(std::size_t /*index*/) {}
    virtual void toggleRow(std::size_t /*index*/) {}
    virtual void sortByColumn(std::size_t /*column*/) {}

protected:
    [[nodiscard]] bool isHidden() const { return isHidden_; }
    void markChanged() { ++version_; }
    void markReset() { ++resetGeneration_; }
    void setColumns(std::vector<Column> columns);
    void setPlaceholder(std::string text);
    void setCurrentIndex(std::optional<std::size_t> index);
    void requestPane(Pane pane) const;
    /// Returns the order after a click on the header of `column`: numbers descend first, and a second click reverses.
    [[nodiscard]] SortOrder getNextSortOrder(std::size_t column) const;

private:
    Presentation presentation_;
    std::vector<Column> columns_;
    std::string placeholder_;
    std::optional<std::size_t> currentIndex_;
    std::uint64_t version_ = 0;
    std::uint64_t resetGeneration_ = 0;
    bool isHidden_ = false;
    std::function<void(Pane)> onPaneRequested_;
};

/// A list model that stores all its rows. A collapsed row hides the more indented rows that follow it.
class VectorListModel : public ListModel {
public:
    VectorListModel(Presentation presentation, std::vector<Column> columns, std::string placeholder = {});

    void setRows(std::vector<Row> rows);
    void addRows(std::vector<Row> rows);
    [[nodiscard]] std::size_t size() const override { return visibleIndexes_.size(); }
    [[nodiscard]] Row getRow(std::size_t index) const override { return rows_[visibleIndexes_[index]]; }
    void selectRow(std::size_t /*index*/, std::size_t /*column*/, bool /*extendsSelection*/) override {}
    void toggleRow(std::size_t index) override;

private:
    void updateVisibleIndexes();

    std::vector<Row> rows_;
    /// Indexes into `rows_`.
    std::vector<std::size_t> visibleIndexes_;
};

} // namespace orrery
