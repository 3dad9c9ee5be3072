#pragma once

#include "compose/search.hpp"
#include "session/job_runner.hpp"
#include "session/panes/list_model.hpp"

#include <memory>

namespace orrery {

class Session;
struct InspectedSelection;
struct Scope;
struct Trace;

/// The details of the selected variable and of the selection or, without either, a summary of the selected range or of
/// the run.
class InspectorModel final : public VectorListModel {
public:
    explicit InspectorModel(Session& session);

    void sync() override;
    /// Follows the link of the row, if it has one.
    void selectRow(std::size_t index, std::size_t column, bool extendsSelection) override;
    MenuContext selectRowForMenu(std::size_t index, std::size_t column) override;

private:
    void startSummaryJob();
    void startRelationJob();
    /// Shows the rows that are cheap to compute, then calls startDetailJob().
    void startSelectionJob();
    /// Appends the rows that need a scan of the trace.
    void startDetailJob(const InspectedSelection& inspected);
    /// Replaces the rows of the selection at once, unless they show the replay time already or a job is running.
    void followReplayTime();
    /// Returns the time at which values are shown: `never` for a trace whose values do not change.
    [[nodiscard]] Time getValueTime() const;
    /// Also sets `time_`.
    [[nodiscard]] InspectedSelection captureSelection();
    void showRows(std::vector<Row> rows);
    [[nodiscard]] JobRunner::ErrorHandler makeErrorHandler();

    Session& session_;
    std::vector<std::shared_ptr<const Trace>> traces_;
    Selection selection_;
    /// The scope that is summarized; null if there is a selection, or no selected range.
    std::shared_ptr<const Scope> rangeScope_;
    /// The uses of the selected variable.
    orrery::Column<VariableUse> variableUses_;
    Time time_ = never;
    /// The rows that need a scan of the trace are omitted while a playing replay changes the values.
    bool areDetailsOmitted_ = false;
    Job job_;
};

} // namespace orrery
