#include "session/panes/pane_models.hpp"

#include "session/panes/inspector/common_rows.hpp"
#include "session/panes/inspector/summary_rows.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t maxWaitLabelLength = 600;

} // namespace

SuspendedListModel::SuspendedListModel(Session& session) : session_(session) {
    setColumns({{"node"}, {"waits for"}, {"since", true}});
    setPlaceholder("Nothing is suspended at this time.");
}

void SuspendedListModel::sync() {
    const auto trace = session_.getReplay().getReplayIndex() == nullptr ? nullptr : session_.getTrace();
    const Time time = trace ? session_.getReplay().getViewTime(0) : never;
    if (trace != trace_ || time != time_) {
        trace_ = trace;
        time_ = time;
        rowCount_ = trace && !trace->tree.empty()
                        ? session_.getView().composer.getStateIndex().countSuspended({0, trace->tree.size()}, time)
                        : 0;
        markChanged();
    }
    std::optional<std::size_t> selectedRow;
    if (const NodeId node = session_.getSelectionModel().getSelectedNode(); rowCount_ > 0 && node != noNode) {
        const NodeStateIndex& stateIndex = session_.getView().composer.getStateIndex();
        if (stateIndex.countSuspended({node, node + 1}, time_) > 0) {
            selectedRow = stateIndex.countSuspended({0, node}, time_);
        }
    }
    setCurrentIndex(selectedRow);
}

NodeId SuspendedListModel::findNodeAtRow(std::size_t index) const {
    const NodeStateIndex& stateIndex = session_.getView().composer.getStateIndex();
    NodeRange range{0, trace_->tree.size()};
    while (range.size() > 1) {
        const NodeId middle = range.first + (range.size() / 2);
        (stateIndex.countSuspended({0, middle}, time_) > index ? range.last : range.first) = middle;
    }
    return range.first;
}

Row SuspendedListModel::getRow(std::size_t index) const {
    if (session_.getTrace() != trace_) {
        return {.cells = {""}};
    }
    const NodeId node = findNodeAtRow(index);
    const FrameComposer& composer = session_.getView().composer;
    Row row{.cells = {composer.getNodeName(node, time_), "", ""}};
    for (const Suspension& suspension : composer.getStateIndex().listSuspensions(node)) {
        if (suspension.start <= time_) {
            row.cells[1] = truncateText(trace_->strings[trace_->instants.label.valueOr(suspension.event.row(), 0)],
                                        maxWaitLabelLength);
            row.cells[2] = formatExactTime(composer, suspension.start);
        }
    }
    return row;
}

void SuspendedListModel::selectRow(std::size_t index, std::size_t /*column*/, bool /*extendsSelection*/) {
    session_.getNavigator().selectAndKeepVisible({.node = findNodeAtRow(index)});
    sync();
}

MenuContext SuspendedListModel::selectRowForMenu(std::size_t index, std::size_t column) {
    selectRow(index, column, false);
    return {session_.getSelectionModel().getSelection()};
}

void SuspendedListModel::activateRow(std::size_t index) {
    session_.getNavigator().selectAndReveal({.node = findNodeAtRow(index)});
}

ProblemListModel::ProblemListModel(Session& session)
    : VectorListModel(Presentation::Properties, {{}, {}}, "No problems found."), session_(session) {
    rebuildRows();
}

void ProblemListModel::sync() {
    if (session_.getTrace() != trace_) {
        trace_ = session_.getTrace();
        rebuildRows();
    }
}

void ProblemListModel::rebuildRows() {
    std::vector<Row> rows = trace_ ? buildNoteRows(*trace_) : std::vector<Row>();
    if (trace_ && !trace_->problems.empty()) {
        rows.push_back(makeHeadingRow("Problems found while loading"));
        for (const Problem& problem : trace_->problems) {
            const std::string location = escapeControlCharacters(problem.firstLocation.text());
            rows.push_back(
                {.cells = {formatCount(problem.count) + " ×",
                           formatNameAsWords(problem.name) + (location.empty() ? "" : "\nfirst at " + location)}});
        }
    }
    if (!session_.getRegistry().loadErrors.empty()) {
        rows.push_back(makeHeadingRow("Plugins that failed to load"));
        for (const PluginLoadError& loadError : session_.getRegistry().loadErrors) {
            rows.push_back({.cells = {escapeControlCharacters(loadError.libraryPath + ": " + loadError.reason)}});
        }
    }
    setRows(std::move(rows));
}

LegendModel::LegendModel(Session& session) : VectorListModel(Presentation::Properties, {{}}), session_(session) {}

void LegendModel::sync() {
    if (!session_.isOpen()) {
        return;
    }
    const DocumentView& documentView = session_.getView();
    if (trace_.lock() == session_.getTrace() && style_ == documentView.resolvedView.style &&
        root_ == documentView.composer.getRoot()) {
        return;
    }
    trace_ = session_.getTrace();
    style_ = documentView.resolvedView.style;
    root_ = documentView.composer.getRoot();

    const Legend& legend = documentView.composer.getLegend();
    std::vector<Row> rows{makeHeadingRow("Color: " + legend.title)};
    const auto addSwatchRow = [&](const std::string& text, Color color) {
        rows.push_back({.cells = {text}, .swatch = color});
    };
    for (const Legend::Entry& entry : legend.entries) {
        addSwatchRow(entry.text, entry.color);
    }
    const auto stepCount = static_cast<double>(std::max<std::size_t>(legend.gradientCaptions.size(), 2) - 1);
    for (std::size_t step = 0; step < legend.gradientCaptions.size(); ++step) {
        addSwatchRow(legend.gradientCaptions[step],
                     sampleGradient(legend.gradient, static_cast<double>(step) / stepCount));
    }
    rows.push_back(makeHeadingRow("Badges (also shown on folds)"));
    for (const auto& [badge, meaning] :
         {std::pair(Badge::Selected, "selected"), std::pair(Badge::Suspended, "suspended, and waiting for a value"),
          std::pair(Badge::Error, "failed"), std::pair(Badge::Match, "search match or highlighted"),
          std::pair(Badge::Incomplete, "not scanned, as at a mount point"),
          std::pair(Badge::Moved, "moved or dropped to fit an order")}) {
        rows.push_back({.cells = {meaning}, .badge = badge});
    }
    rows.push_back(makeHeadingRow("Shapes"));
    rows.push_back({.cells = {"A shaded region folds nodes that are too small to draw separately, and extends to "
                              "the deepest of them. An arrow is a message, or a bundle of them."},
                    .style = Row::Style::Muted});
    rows.push_back(
        {.cells = {"backward message: received before it was sent"}, .swatch = documentView.composer.getTheme().error});
    setRows(std::move(rows));
}

std::string formatProblemSummary(const Trace& trace) {
    constexpr std::size_t maxListedProblems = 3;
    std::string text;
    for (const Problem& problem : std::span(trace.problems).first(std::min(trace.problems.size(), maxListedProblems))) {
        text += (text.empty() ? "Problems found while loading: " : ", ") + formatNameAsWords(problem.name) + " × " +
                formatCount(problem.count);
    }
    return text + (trace.problems.size() > maxListedProblems ? ", …" : "");
}

} // namespace orrery
