#include "session/panes/inspector/inspector_model.hpp"

#include "session/panes/inspector/event_rows.hpp"
#include "session/panes/inspector/node_rows.hpp"
#include "session/panes/inspector/summary_rows.hpp"
#include "session/panes/inspector/variable_rows.hpp"
#include "session/panes/label_actions.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {

/// What a job needs to build the rows of a selection.
struct InspectedSelection {
    std::vector<DocumentView> views;
    Selection selection;
    std::vector<Message> wakerChain;
    SearchMatches matches;
    Time time = never;
};

namespace {

std::vector<Row> buildSelectionRows(const InspectedSelection& inspected) {
    const Selection& selection = inspected.selection;
    const FrameComposer& composer = inspected.views[selection.viewIndex].composer;
    std::vector<Row> rows = buildVariableRows(composer, inspected.matches, inspected.time, selection.viewIndex);
    appendRows(rows, buildWakerRows(composer, inspected.wakerChain, inspected.time, selection.viewIndex));
    if (selection.event != noEvent && selection.event.isInstant()) {
        appendRows(rows, buildEventRows(composer, selection.event, selection.viewIndex));
    }
    if (selection.node != noNode) {
        appendRows(rows, buildNodeRows(composer, selection.node, inspected.time, selection.viewIndex));
    }
    if (selection.groups.size() == 1) {
        appendRows(rows, buildGroupRows(composer.getTrace(), selection.groups.front()));
    }
    appendRows(rows, buildOtherRunRows(inspected.views, selection));
    return rows;
}

std::vector<Row> buildDetailRows(const InspectedSelection& inspected, const Progress& progress) {
    const Selection& selection = inspected.selection;
    const FrameComposer& composer = inspected.views[selection.viewIndex].composer;
    std::vector<Row> rows;
    if (selection.lane != noLane) {
        appendRows(rows, buildLaneRows(composer.getTrace(), selection.lane, progress));
    }
    if (selection.node != noNode) {
        appendRows(rows, buildSampledFunctionRows(composer.getTrace(), selection.node, progress));
    }
    if (selection.node != noNode || selection.event != noEvent) {
        appendRows(rows, buildRelatedEventRows(composer, selection, inspected.time));
    }
    if (selection.node != noNode) {
        appendRows(rows, buildTreePositionRows(composer, selection.node, inspected.time, selection.viewIndex));
    }
    return rows;
}

} // namespace

InspectorModel::InspectorModel(Session& session)
    : VectorListModel(Presentation::Properties, {{}, {}}, "Click a node to see its details."), session_(session) {}

void InspectorModel::sync() {
    StageOutputs traces;
    for (std::size_t viewIndex = 0; viewIndex < session_.getViewCount(); ++viewIndex) {
        traces.push_back(session_.getView(viewIndex).stageOutputs.back());
    }
    const Selection& selection = session_.getSelectionModel().getSelection();
    const std::shared_ptr<const Scope>& scope = session_.getScope();
    const bool showsRange = selection.empty() && (scope->hasTimeRange() || !scope->lanes.empty());
    orrery::Column<VariableUse> variableUses = session_.getSearchModel().getMatches(selection.viewIndex).variableUses;
    if (traces == traces_ && selection == selection_ && (showsRange ? scope : nullptr) == rangeScope_ &&
        variableUses.data() == variableUses_.data()) {
        followReplayTime();
        return;
    }
    if (traces != traces_) {
        // The rows link to ids of the previous trace.
        setRows({});
    }
    if (selection_.groups.size() < 2 || selection_.groups != selection.groups) {
        markReset();
    }
    traces_ = std::move(traces);
    selection_ = selection;
    rangeScope_ = showsRange ? scope : nullptr;
    variableUses_ = std::move(variableUses);
    job_.cancel();
    if (!session_.isOpen()) {
        return;
    }
    if (selection_.empty() && variableUses_.empty()) {
        startSummaryJob();
    } else if (selection_.groups.size() == 2) {
        startRelationJob();
    } else {
        startSelectionJob();
    }
}

void InspectorModel::selectRow(std::size_t index, std::size_t /*column*/, bool /*extendsSelection*/) {
    const Row row = getRow(index);
    if (row.link) {
        session_.getNavigator().selectAndKeepVisible(*row.link);
    }
    if (row.variableName) {
        session_.getSearchModel().setHighlight({Highlight::Mode::Variable, *row.variableName});
    }
    if (row.label) {
        selectAndHighlightLabel(session_, *row.label);
    } else if (row.paneLink) {
        // This replaces a label that another pane has selected since.
        session_.getSelectionModel().select(session_.getSelectionModel().getSelection());
    }
    if (row.paneLink) {
        requestPane(*row.paneLink);
    }
}

MenuContext InspectorModel::selectRowForMenu(std::size_t index, std::size_t /*column*/) {
    const Row row = getRow(index);
    if (row.label) {
        return {.label = row.label};
    }
    if (row.link) {
        session_.getNavigator().selectAndKeepVisible(*row.link);
    }
    // A row without a link describes the selection.
    return {.selection = session_.getSelectionModel().getSelection(), .attributeKey = row.attributeKey};
}

void InspectorModel::startSummaryJob() {
    job_ = session_.getJobRunner().submit(
        [views = session_.getPipeline().getDocument()->views, scope = rangeScope_](const Progress& progress) {
            return scope ? buildRangeSummaryRows(views.front().composer, *scope, progress) : buildRunSummaryRows(views);
        },
        [this](std::vector<Row> rows) { showRows(std::move(rows)); }, makeErrorHandler());
}

void InspectorModel::startRelationJob() {
    job_ = session_.getJobRunner().submit(
        [composer = session_.getView(selection_.viewIndex).composer, selection = selection_](const Progress& progress) {
            return buildRelationRows(composer, selection, progress);
        },
        [this](RelationRows relation) {
            showRows(std::move(relation.rows));
            if (session_.getSelectionModel().getSelection() == selection_ && session_.getTrace() == traces_.front()) {
                session_.getSelectionModel().setEmphasizedMessages(std::move(relation.causalChain));
            }
        },
        makeErrorHandler());
}

void InspectorModel::startSelectionJob() {
    const InspectedSelection inspected = captureSelection();
    areDetailsOmitted_ = false;
    job_ = session_.getJobRunner().submit([inspected](const Progress&) { return buildSelectionRows(inspected); },
                                          [this, inspected](std::vector<Row> rows) {
                                              showRows(std::move(rows));
                                              startDetailJob(inspected);
                                          },
                                          makeErrorHandler());
}

void InspectorModel::startDetailJob(const InspectedSelection& inspected) {
    job_ = session_.getJobRunner().submit(
        [inspected](const Progress& progress) { return buildDetailRows(inspected, progress); },
        [this](std::vector<Row> rows) {
            addRows(std::move(rows));
            session_.notifyChanged();
        },
        makeErrorHandler());
}

void InspectorModel::followReplayTime() {
    const bool showsSelection = selection_.groups.size() < 2 && (!selection_.empty() || !variableUses_.empty());
    if (!showsSelection || job_.isRunning()) {
        return;
    }
    const bool isPlaying = session_.getReplay().getPlayback().isPlaying();
    if (getValueTime() == time_ && (isPlaying || !areDetailsOmitted_)) {
        return;
    }
    areDetailsOmitted_ = isPlaying;
    job_ = session_.getJobRunner().submit(
        [inspected = captureSelection(), isPlaying](const Progress& progress) {
            std::vector<Row> rows = buildSelectionRows(inspected);
            if (!isPlaying) {
                appendRows(rows, buildDetailRows(inspected, progress));
            }
            return rows;
        },
        [this](std::vector<Row> rows) { showRows(std::move(rows)); }, makeErrorHandler());
}

Time InspectorModel::getValueTime() const {
    const Trace& trace = *traces_[selection_.viewIndex];
    const auto changesWithTime = [](const ExtraColumn& column) { return column.valueAtTime != nullptr; };
    return trace.variables || std::ranges::any_of(trace.columns, changesWithTime)
               ? session_.getReplay().getViewTime(selection_.viewIndex)
               : never;
}

InspectedSelection InspectorModel::captureSelection() {
    time_ = getValueTime();
    return {session_.getPipeline().getDocument()->views, selection_, session_.getSelectionModel().getWakerChain(),
            session_.getSearchModel().getMatches(selection_.viewIndex), time_};
}

void InspectorModel::showRows(std::vector<Row> rows) {
    const bool hasSecondRun = !rows.empty() && rows.back().cells.size() > 2;
    setColumns(std::vector<Column>(hasSecondRun ? 3 : 2));
    setRows(std::move(rows));
    session_.notifyChanged();
}

JobRunner::ErrorHandler InspectorModel::makeErrorHandler() {
    return [this](const std::string& message) {
        showRows({{.cells = {escapeControlCharacters(message)}, .style = Row::Style::Warning}});
    };
}

} // namespace orrery
