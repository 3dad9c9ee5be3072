#pragma once

#include "session/job_runner.hpp"
#include "session/panes/table_content.hpp"
#include "view/view.hpp"

#include <map>
#include <memory>

namespace orrery {

class Session;

/// One of the trace's tables in the session's scope; a job builds, sorts and filters it. Selecting a row selects the
/// node, event, groups or source line that it refers to, or else highlights its label or lane. A click on a
/// variable selects that too.
class TableModel final : public ListModel {
public:
    /// See TableEntry::isStatistics().
    enum class Kind : std::uint8_t { Statistics, Others };

    TableModel(Session& session, Kind kind);

    void sync() override;
    /// Returns the tables that selectTable() accepts.
    [[nodiscard]] const std::vector<TableEntry>& getTables() const { return tables_; }
    [[nodiscard]] const std::string& getCurrentTableName() const { return currentTableName_; }
    void selectTable(const std::string& name);
    /// See TableContent::arrangeRows().
    void setFilter(std::string filter);
    /// Returns printable text such as "12 of 300 rows", or "Working…" if they are outdated; empty without a table.
    [[nodiscard]] std::string formatRowCount() const;
    /// Returns a printable sentence if the table does not follow the session's scope, else "".
    [[nodiscard]] std::string formatScopeNotice() const;

    [[nodiscard]] std::size_t size() const override { return content_.getRowCount(); }
    [[nodiscard]] Row getRow(std::size_t index) const override;
    [[nodiscard]] std::vector<std::string> getExportedCells(std::size_t index) const override;
    [[nodiscard]] std::optional<SortOrder> getSortOrder() const override { return content_.getSortOrder(); }
    void selectRow(std::size_t index, std::size_t column, bool extendsSelection) override;
    MenuContext selectRowForMenu(std::size_t index, std::size_t column) override;
    void activateRow(std::size_t index) override;
    void sortByColumn(std::size_t column) override;

private:
    /// A sort order that outlasts a change of the table's columns.
    struct NamedSortOrder {
        std::string columnName;
        bool isDescending = false;
    };

    static std::optional<SortOrder> resolveSortOrder(const TableContent& content, const NamedSortOrder& requested,
                                                     Kind kind);
    [[nodiscard]] const TableEntry* findCurrentTable() const;
    void collectTables();
    void unloadTable();
    void startUpdate(const TableEntry& table);
    void setContent(TableContent content);

    [[nodiscard]] std::string formatRowCell(std::size_t column, const Value& cell) const;
    /// These return what row `index` refers to. The cell in `column` takes precedence.
    [[nodiscard]] MenuContext getRowSubject(std::size_t index, std::size_t column) const;
    [[nodiscard]] Selection getCellSelection(std::size_t index, std::size_t column) const;

    Session& session_;
    Kind kind_;
    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<const Scope> scope_;
    std::vector<StageConfig> reports_;
    std::vector<TableEntry> tables_;
    std::string currentTableName_;
    /// By table name.
    std::map<std::string, NamedSortOrder> sortOrders_;
    std::string filter_;
    bool needsUpdate_ = false;
    TableContent content_;
    Job updateJob_;
    Job revealJob_;
};

} // namespace orrery
