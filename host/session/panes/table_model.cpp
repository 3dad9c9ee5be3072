#include "session/panes/table_model.hpp"

#include "session/panes/label_actions.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>
#include <orrery/table/columns.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

using Role = TableColumn::Role;

constexpr std::size_t maxCellLength = 400;

} // namespace

TableModel::TableModel(Session& session, Kind kind) : session_(session), kind_(kind) {}

void TableModel::sync() {
    if (session_.getTrace() != trace_ || (trace_ && session_.getView().resolvedView.reports != reports_)) {
        collectTables();
    }
    const TableEntry* const table = findCurrentTable();
    if (std::exchange(scope_, session_.getScope()) != session_.getScope()) {
        needsUpdate_ = needsUpdate_ || (table != nullptr && !table->describesWholeTrace);
    }
    if (table != nullptr && !isHidden() && std::exchange(needsUpdate_, false)) {
        startUpdate(*table);
    }
    if (session_.getSearchModel().getHighlight().text.empty() && kind_ == Kind::Statistics) {
        setCurrentIndex({});
    }
}

const TableEntry* TableModel::findCurrentTable() const {
    const auto table = std::ranges::find(tables_, currentTableName_, &TableEntry::name);
    return table == tables_.end() ? nullptr : &*table;
}

void TableModel::collectTables() {
    trace_ = session_.getTrace();
    tables_.clear();
    if (trace_) {
        reports_ = session_.getView().resolvedView.reports;
        tables_ = TableRegistry(session_.getRegistry(), *trace_, reports_).listApplicable();
    }
    std::erase_if(tables_,
                  [&](const TableEntry& table) { return table.isStatistics() != (kind_ == Kind::Statistics); });
    // Tables from plugins come before the built-in tables.
    std::ranges::stable_sort(tables_, {}, [](const TableEntry& table) {
        return std::pair(!table.inSummary, table.source == TableEntry::Source::BuiltIn);
    });
    if (findCurrentTable() == nullptr) {
        currentTableName_ = tables_.empty() ? "" : tables_.front().name;
    }
    unloadTable();
}

void TableModel::selectTable(const std::string& name) {
    if (name != currentTableName_) {
        currentTableName_ = name;
        unloadTable();
        session_.notifyChanged();
    }
}

void TableModel::setFilter(std::string filter) {
    if (filter != filter_) {
        filter_ = std::move(filter);
        needsUpdate_ = true;
        session_.notifyChanged();
    }
}

void TableModel::sortByColumn(std::size_t column) {
    sortOrders_[currentTableName_] = {content_.getTable().columns[column].name, getNextSortOrder(column).isDescending};
    needsUpdate_ = true;
    session_.notifyChanged();
}

void TableModel::unloadTable() {
    updateJob_.cancel();
    setContent({});
    needsUpdate_ = true;
}

std::optional<ListModel::SortOrder> TableModel::resolveSortOrder(const TableContent& content,
                                                                 const NamedSortOrder& requested, Kind kind) {
    const std::vector<TableColumn>& columns = content.getTable().columns;
    if (const auto column = std::ranges::find(columns, requested.columnName, &TableColumn::name);
        column != columns.end()) {
        return SortOrder{static_cast<std::size_t>(column - columns.begin()), requested.isDescending};
    }
    const std::optional<std::size_t> selfColumn = content.findColumnByRole(Role::SelfValue);
    return kind == Kind::Statistics && selfColumn ? std::optional(SortOrder{*selfColumn, true}) : std::nullopt;
}

void TableModel::startUpdate(const TableEntry& table) {
    if (size() == 0) {
        setPlaceholder("Working…");
    }
    const bool isReusable = content_.getScope() && (content_.getScope() == scope_ || table.describesWholeTrace);
    updateJob_ = session_.getJobRunner().submit(
        [isReusable, previous = content_, table, trace = trace_, scope = scope_, kind = kind_, filter = filter_,
         sortOrder = sortOrders_[table.name]](const Progress& progress) {
            TableContent content = isReusable ? previous : TableContent(trace, table, scope, progress);
            content.arrangeRows(resolveSortOrder(content, sortOrder, kind), filter, progress);
            return content;
        },
        [this](TableContent content) {
            setContent(std::move(content));
            session_.notifyChanged();
        },
        [this](const std::string& message) {
            setContent({});
            setPlaceholder(escapeControlCharacters(message));
            session_.notifyChanged();
        });
}

void TableModel::setContent(TableContent content) {
    session_.getJobRunner().releaseAsync(std::make_shared<TableContent>(std::exchange(content_, std::move(content))));
    const Table& table = content_.getTable();
    std::vector<Column> columns;
    columns.reserve(table.columns.size());
    for (const TableColumn& column : table.columns) {
        columns.push_back({formatNameAsWords(getColumnTitle(column)), isNumericType(column.type),
                           escapeControlCharacters(column.unit)});
    }
    setColumns(std::move(columns));
    setCurrentIndex({});
    markReset();
    setPlaceholder(table.rows == 0 ? "No rows." : "No row matches the filter.");
}

std::string TableModel::formatRowCount() const {
    if (!content_.getScope()) {
        return {};
    }
    if (updateJob_.isRunning()) {
        return "Working…";
    }
    const std::size_t totalCount = content_.getTable().rows;
    return (size() == totalCount ? "" : formatCount(size()) + " of ") + formatCount(totalCount, "row") +
           (kind_ == Kind::Statistics ? formatCompactUnitSuffix(trace_->valueUnit) : "");
}

std::string TableModel::formatScopeNotice() const {
    const TableEntry* const table = findCurrentTable();
    return table == nullptr ? "" : escapeControlCharacters(describeIgnoredScope(*table, *scope_).value_or(""));
}

std::string TableModel::formatRowCell(std::size_t column, const Value& cell) const {
    const bool isCompact = kind_ == Kind::Statistics && getColumns()[column].isNumeric && cell.isNumber();
    return isCompact ? formatCompactQuantity(cell.real(), content_.getTable().columns[column].unit)
                     : truncateText(content_.formatValue(column, cell), maxCellLength);
}

Row TableModel::getRow(std::size_t index) const {
    const std::optional<SortOrder> sortOrder = getSortOrder();
    Row row;
    try {
        for (std::size_t column = 0; column < getColumns().size(); ++column) {
            const Value cell = content_.getCell(index, column);
            row.cells.push_back(formatRowCell(column, cell));
            if (content_.getMaxMagnitude() > 0 && sortOrder && sortOrder->column == column) {
                row.barFraction = std::abs(cell.real()) / content_.getMaxMagnitude();
            }
        }
    } catch (const std::exception& error) {
        row = {.cells = {escapeControlCharacters(error.what())}, .style = Row::Style::Warning};
    }
    return row;
}

std::vector<std::string> TableModel::getExportedCells(std::size_t index) const {
    std::vector<std::string> cells;
    try {
        for (std::size_t column = 0; column < getColumns().size(); ++column) {
            const Value cell = content_.getCell(index, column);
            cells.push_back(getColumns()[column].isNumeric && cell.isNumber() ? cell.display()
                                                                              : content_.formatValue(column, cell));
        }
    } catch (const std::exception& error) {
        cells = {escapeControlCharacters(error.what())};
    }
    return cells;
}

MenuContext TableModel::getRowSubject(std::size_t index, std::size_t column) const {
    const std::optional<std::size_t> laneColumn = content_.findColumnByRole(Role::Lane);
    if (laneColumn && kind_ == Kind::Statistics) {
        return {{.lane = static_cast<LaneId>(content_.getCell(index, *laneColumn).integer())}};
    }
    const Selection selection = getCellSelection(index, column);
    const std::optional<std::size_t> labelColumn =
        content_.getTable().columns[column].role == Role::Label ? column : content_.findColumnByRole(Role::Label);
    return selection.empty() && labelColumn ? MenuContext{.label = content_.getCell(index, *labelColumn).display()}
                                            : MenuContext{selection};
}

Selection TableModel::getCellSelection(std::size_t index, std::size_t column) const {
    Selection selection;
    const auto addCellToSelection = [&](std::size_t sourceColumn) {
        const Role role = content_.getTable().columns[sourceColumn].role;
        const Value value = role == Role::Plain ? Value() : content_.getCell(index, sourceColumn);
        if (value.type() != Value::Type::Integer) {
            return;
        }
        const auto id = static_cast<std::uint32_t>(value.integer());
        const bool hasNodeOrEvent = selection.node != noNode || selection.event != noEvent;
        if (role == Role::Node && !hasNodeOrEvent) {
            selection.node = id;
        } else if (role == Role::Event && !hasNodeOrEvent) {
            selection.event = EventId::fromBits(id);
            selection.node = trace_->getEventNode(selection.event);
        } else if (role == Role::Group && selection.groups.size() < 2 &&
                   std::ranges::count(selection.groups, id) == 0) {
            selection.groups.push_back(id);
        }
    };
    // The clicked cell takes precedence.
    addCellToSelection(column);
    for (std::size_t other = 0; other < getColumns().size(); ++other) {
        addCellToSelection(other);
    }
    return selection;
}

void TableModel::selectRow(std::size_t index, std::size_t column, bool extendsSelection) {
    setCurrentIndex(index);
    const MenuContext subject = getRowSubject(index, column);
    const Selection& selection = subject.selection;
    SearchModel& searchModel = session_.getSearchModel();
    if (subject.label) {
        selectAndHighlightLabel(session_, *subject.label);
    } else if (selection.lane != noLane) {
        searchModel.setHighlight({Highlight::Mode::Lane, trace_->lanes[selection.lane].name});
    } else if (!selection.empty()) {
        if (selection.node == noNode && selection.event == noEvent && selection.groups.size() == 1 &&
            !extendsSelection) {
            searchModel.setHighlight({Highlight::Mode::Group, trace_->groups[selection.groups.front()].name});
        }
        session_.getNavigator().selectAndKeepVisible(selection, extendsSelection);
    }
    if (content_.getTable().columns[column].role == Role::Variable) {
        searchModel.setHighlight({Highlight::Mode::Variable, content_.getCell(index, column).text()});
    }
    if (std::optional<SourceLocation> location = content_.findSourceLocation(index)) {
        session_.getSelectionModel().selectSourceLocation(std::move(*location));
    }
}

MenuContext TableModel::selectRowForMenu(std::size_t index, std::size_t column) {
    selectRow(index, column, false);
    return getRowSubject(index, column);
}

void TableModel::activateRow(std::size_t index) {
    const MenuContext subject = getRowSubject(index, 0);
    if (content_.findSourceLocation(index)) {
        requestPane(Pane::Source);
    } else if (subject.label) {
        revealJob_ = revealLargestNode(session_, *subject.label);
    } else if (subject.selection.lane != noLane) {
        session_.getSearchModel().selectNextMatch(Direction::Forward);
    } else if (subject.selection.node != noNode) {
        session_.getNavigator().zoomToSelection();
    }
}

} // namespace orrery
