#include "session/panes/function_model.hpp"

#include "session/panes/label_actions.hpp"
#include "session/session.hpp"
#include "tables/call_statistics.hpp"
#include "tables/cells.hpp"
#include "tables/label_statistics.hpp"
#include "tables/value_histogram.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t maxListedCallCount = 10'000;

std::string formatFunctionSummary(const Trace& trace, const LabelStatistics& statistics) {
    std::string text = formatCount(statistics.nodeCount, "node");
    const auto appendQuantity = [&](const std::string& name, double amount, std::string_view unit) {
        text += "  ·  " + name + ' ' + formatEscapedQuantity(amount, unit);
    };
    appendQuantity("self", statistics.selfValue, trace.valueUnit);
    appendQuantity("total", statistics.totalValue, trace.valueUnit);
    if (!std::isnan(statistics.cpuTime)) {
        appendQuantity("CPU", statistics.cpuTime, trace.timeUnit);
    }
    if (trace.hasNodeTimes()) {
        appendQuantity("median", statistics.distribution.median, trace.valueUnit);
        appendQuantity("p95", statistics.distribution.percentile95, trace.valueUnit);
        appendQuantity("max", statistics.distribution.maximum, trace.valueUnit);
    }
    return text;
}

/// `labelMember` selects the caller or the callee. `totalValue` is that of the selected function.
std::vector<Row> buildCallRows(const Trace& trace, std::span<const CallStatistics> calls,
                               StringId CallStatistics::* labelMember, double totalValue) {
    const std::size_t listedCount = std::min(calls.size(), maxListedCallCount);
    std::vector<Row> rows;
    rows.reserve(listedCount + 1);
    for (const CallStatistics& call : calls.first(listedCount)) {
        const std::string_view label = trace.strings[call.*labelMember];
        const double fraction = totalValue > 0 ? call.value / totalValue : 0;
        rows.push_back({.cells = {formatLabel(label), formatCount(call.callCount),
                                  formatEscapedQuantity(call.value, trace.valueUnit), formatPercentage(fraction)},
                        .barFraction = fraction,
                        .label = std::string(label)});
    }
    if (listedCount < calls.size()) {
        rows.push_back(
            {.cells = {"and " + formatCount(calls.size() - listedCount) + " more"}, .style = Row::Style::Muted});
    }
    return rows;
}

FunctionModel::Bin describeBin(const HistogramBin& bin, std::string_view unit) {
    const std::string lowerBound = formatEscapedQuantity(bin.lowerBound, unit);
    const std::string upperBound = bin.upperBound == 0 ? "" : " to " + formatEscapedQuantity(bin.upperBound, unit);
    return {lowerBound, lowerBound + upperBound + ": " + formatCount(bin.nodeCount, "node"), bin.nodeCount,
            bin.largestNode};
}

} // namespace

CallListModel::CallListModel(Session& session, std::string title)
    : VectorListModel(Presentation::Table, {{std::move(title)}, {"nodes", true}, {"total", true}, {"percent", true}}),
      session_(session) {}

void CallListModel::showCalls(std::vector<Row> rows, std::string placeholder) {
    setRows(std::move(rows));
    setPlaceholder(std::move(placeholder));
    markReset();
}

MenuContext CallListModel::selectRowForMenu(std::size_t index, std::size_t /*column*/) {
    return {.label = getRow(index).label};
}

void CallListModel::activateRow(std::size_t index) {
    if (const std::optional<std::string> label = getRow(index).label) {
        selectAndHighlightLabel(session_, *label);
    }
}

FunctionModel::FunctionModel(Session& session)
    : session_(session), callers_(std::make_shared<CallListModel>(session, "caller")),
      callees_(std::make_shared<CallListModel>(session, "callee")) {
    setContent({});
}

void FunctionModel::sync(bool isVisible) {
    const std::optional<std::string> label =
        isVisible && session_.isOpen() ? session_.getSelectionModel().getSelectedLabel() : std::nullopt;
    if (label == label_ && session_.getScope() == scope_) {
        return;
    }
    label_ = label;
    scope_ = session_.getScope();
    job_.cancel();
    // The bins refer to nodes of the previous trace.
    if (std::exchange(trace_, session_.getTrace()) != session_.getTrace() || !label) {
        setContent({});
    }
    if (label) {
        job_ = session_.getJobRunner().submit(
            [trace = trace_, scope = scope_, text = *label](const Progress& progress) {
                return computeContent(*trace, *scope, text, progress);
            },
            [this](Content content) {
                setContent(std::move(content));
                session_.notifyChanged();
            },
            session_.makeErrorHandler());
    }
}

FunctionModel::Content FunctionModel::computeContent(const Trace& trace, const Scope& scope, const std::string& label,
                                                     const Progress& progress) {
    const Buffer<LabelStatistics> labels = computeLabelStatistics(trace, scope, progress);
    const auto* const statistics =
        std::ranges::find(labels, label, [&](const LabelStatistics& entry) { return trace.strings[entry.label]; });
    if (statistics == labels.end()) {
        return {.title = formatLabel(label), .summary = "No calls in this scope."};
    }
    const LabelCalls calls = computeLabelCalls(trace, scope, statistics->label, progress);
    Content content{.title = formatLabel(label),
                    .summary = formatFunctionSummary(trace, *statistics),
                    .callers = buildCallRows(trace, calls.callers, &CallStatistics::caller, statistics->totalValue),
                    .callees = buildCallRows(trace, calls.callees, &CallStatistics::callee, statistics->totalValue)};
    if (trace.hasNodeTimes()) {
        std::ranges::transform(computeValueHistogram(trace, scope, statistics->label, progress),
                               std::back_inserter(content.bins),
                               [&](const HistogramBin& bin) { return describeBin(bin, trace.valueUnit); });
    }
    return content;
}

void FunctionModel::setContent(Content content) {
    title_ = std::move(content.title);
    summary_ = title_.empty() ? "Select a node, or a row of the statistics." : std::move(content.summary);
    callers_->showCalls(std::move(content.callers), title_.empty() ? "" : "No callers.");
    callees_->showCalls(std::move(content.callees), title_.empty() ? "" : "No callees.");
    bins_ = std::move(content.bins);
}

void FunctionModel::selectBin(std::size_t index) {
    if (index < bins_.size() && bins_[index].largestNode != noNode && trace_ == session_.getTrace()) {
        session_.getNavigator().selectAndReveal({.node = bins_[index].largestNode});
    }
}

} // namespace orrery
