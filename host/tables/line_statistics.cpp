#include "tables/line_statistics.hpp"

#include "tables/scoped_nodes.hpp"
#include "tables/scoped_samples.hpp"
#include "view/column_roles.hpp"
#include "view/node_fields.hpp"

#include <orrery/model/node_state_index.hpp>
#include <orrery/table/columns.hpp>

#include <optional>

namespace orrery {
namespace {

constexpr std::uint32_t stacksPerCheck = 1U << 14U;

/// Sums the costs of stacks, which must be added in pre-order.
class LineAggregator {
public:
    /// With `selectedFile`, it sums only the known lines of that file, regardless of their labels.
    explicit LineAggregator(std::optional<std::string_view> selectedFile) : selectedFile_(selectedFile) {}

    /// `subtree` is the range of pre-order positions that `totalValue` includes.
    void addCost(StringId label, std::string_view file, std::uint32_t line, NodeRange subtree, double selfValue,
                 double totalValue, double waitingTime = 0) {
        if (file.empty() || (selfValue == 0 && totalValue == 0 && waitingTime == 0) ||
            (selectedFile_ && (file != *selectedFile_ || line == 0))) {
            return;
        }
        const std::uint32_t function = functions_.getOrAssignId(makePairKey(files_.intern(file), label));
        auto& [statistics, filter] = rows_.getOrAddRow(makePairKey(selectedFile_ ? 0 : function, line));
        if (statistics.file.empty()) {
            statistics = {label, std::string(file), line};
        }
        statistics.selfValue += selfValue;
        statistics.waitingTime += waitingTime;
        statistics.totalValue += filter.recordSubtree(subtree) ? totalValue : 0;
    }

    std::vector<LineStatistics> finish() && {
        std::vector<LineStatistics> lines;
        lines.reserve(rows_.getEntries().size());
        for (auto& entry : rows_.getEntries()) {
            lines.push_back(std::move(entry.row.first));
        }
        return lines;
    }

private:
    std::optional<std::string_view> selectedFile_;
    StringPool files_;
    KeyMap functions_;
    KeyedRows<std::pair<LineStatistics, OutermostFilter>> rows_;
};

/// A call site, with the weights of the samples in a scope.
struct WeightedCallSite {
    CallSiteId id = 0;
    /// The number of call sites in its subtree.
    std::uint32_t subtreeSize = 1;
    double selfValue = 0;
    double calleeValue = 0;
};

Buffer<WeightedCallSite> weighCallSitesInPreOrder(const Trace& trace, const Scope& scope) {
    const SampleSet& samples = *trace.samples;
    Buffer<WeightedCallSite> sites(samples.callSites.size());
    forEachScopedSample(
        trace, scope, [&](std::size_t sample) { sites[samples.callSite[sample]].selfValue += samples.weight[sample]; });
    for (auto site = static_cast<CallSiteId>(sites.size()); site-- > 0;) {
        sites[site].id = site;
        if (const CallSiteId parent = samples.callSites[site].parent; parent != noCallSite) {
            sites[parent].subtreeSize += sites[site].subtreeSize;
            sites[parent].calleeValue += sites[site].selfValue + sites[site].calleeValue;
        }
    }
    Buffer<WeightedCallSite> orderedSites(sites.size());
    // By call site: the position of its next child. The last element is that of the next outermost frame.
    Buffer<std::uint32_t> nextPositions(sites.size() + 1, 0);
    for (const WeightedCallSite& site : sites) {
        std::uint32_t& position = nextPositions[std::min<std::size_t>(samples.callSites[site.id].parent, sites.size())];
        orderedSites[position] = site;
        nextPositions[site.id] = position + 1;
        position += site.subtreeSize;
    }
    return orderedSites;
}

/// Returns `fraction` of `amount`, without the rounding error that would make 477 of 480 samples 476.99999999999994.
double applyLineFraction(double amount, double fraction) {
    const double part = amount * fraction;
    return std::abs(part - std::round(part)) <= std::abs(part) * 1e-12 ? std::round(part) : part;
}

void addSampleCosts(const Trace& trace, const Scope& scope, LineAggregator& lines, const Progress& progress) {
    const SampleSet& samples = *trace.samples;
    const Buffer<WeightedCallSite> sites = weighCallSitesInPreOrder(trace, scope);
    for (std::uint32_t position = 0; position < sites.size(); ++position) {
        if (position % stacksPerCheck == 0) {
            progress.check();
        }
        const WeightedCallSite& site = sites[position];
        const StackFrame& frame = samples.frames[samples.callSites[site.id].frame];
        if (frame.isSynthetic) {
            continue;
        }
        const std::string_view file = trace.strings[frame.file];
        double remainder = site.selfValue;
        for (const LineFraction& part :
             std::ranges::equal_range(samples.lineFractions, site.id, {}, &LineFraction::callSite)) {
            const double amount = applyLineFraction(site.selfValue, part.fraction);
            lines.addCost(frame.label, file, part.line, {position, position}, amount, amount);
            remainder -= amount;
        }
        remainder = std::abs(remainder) <= std::abs(site.selfValue) * 1e-9 ? 0 : remainder;
        lines.addCost(frame.label, file, frame.line != 0 ? frame.line : frame.functionLine,
                      {position, position + site.subtreeSize}, remainder, remainder + site.calleeValue);
    }
}

/// Returns the kinds of the instants, with Mark for each hidden one.
Column<EventKind> listVisibleKinds(const Trace& trace) {
    if (trace.eventFlags.instants.empty()) {
        return trace.instants.kind;
    }
    Buffer<EventKind> kinds = trace.instants.kind.copy();
    for (std::uint32_t row = 0; row < kinds.size(); ++row) {
        kinds[row] = trace.hasFlag(EventId::instant(row), EventFlag::hidden) ? EventKind::Mark : kinds[row];
    }
    return kinds;
}

bool hasSuspendedNodes(const Trace& trace) {
    for (std::uint32_t row = 0; trace.hasNodeTimes() && row < trace.instants.size(); ++row) {
        if (trace.instants.kind[row] == EventKind::Suspend &&
            !trace.hasFlag(EventId::instant(row), EventFlag::hidden)) {
            return true;
        }
    }
    return false;
}

/// Returns an index of the visible events in recorded time, which a Scope refers to, instead of animation time.
NodeStateIndex buildRecordedStateIndex(Trace trace) {
    trace.at = trace.time;
    trace.instants.kind = listVisibleKinds(trace);
    return NodeStateIndex(trace);
}

double computeWaitingTime(const Trace& trace, const Scope& scope, const NodeStateIndex& stateIndex, NodeId node) {
    double waitingTime = 0;
    for (const Suspension& suspension : stateIndex.listSuspensions(node)) {
        waitingTime += scope.measureOverlap({suspension.start, std::min(suspension.end, trace.time.ends[node])});
    }
    return waitingTime;
}

void addNodeCosts(const Trace& trace, const Scope& scope, LineAggregator& lines, const Progress& progress) {
    const ExtraColumn* const fileColumn = findNodeColumn(trace, ExtraColumn::Role::SourceFile);
    const ExtraColumn* const lineColumn = findNodeColumn(trace, ExtraColumn::Role::SourceLine);
    if (fileColumn == nullptr || lineColumn == nullptr) {
        return;
    }
    const ScopedNodes nodes(trace, scope);
    const NodeStateIndex stateIndex = buildRecordedStateIndex(trace);
    const bool hasWaitingTimes = hasSuspendedNodes(trace);
    nodes.forEachNode(nodes.getSubtree(), [&](NodeId node) {
        if (node % stacksPerCheck == 0) {
            progress.check();
        }
        const double line = lineColumn->value(node).real();
        lines.addCost(trace.nodes.label[node], fileColumn->value(node).text(),
                      line >= 1 && line <= UINT32_MAX ? static_cast<std::uint32_t>(line) : 0,
                      trace.tree.getSubtree(node), nodes.getSelfValue(node), nodes.getTotalValue(node),
                      hasWaitingTimes ? computeWaitingTime(trace, scope, stateIndex, node) : 0);
    });
}

bool hasSampledFiles(const Trace& trace) {
    return trace.samples &&
           std::ranges::any_of(trace.samples->frames, [](const StackFrame& frame) { return frame.file != 0; });
}

std::vector<LineStatistics> aggregateLines(const Trace& trace, const Scope& scope,
                                           std::optional<std::string_view> selectedFile, const Progress& progress) {
    LineAggregator lines(selectedFile);
    (hasSampledFiles(trace) ? addSampleCosts : addNodeCosts)(trace, scope, lines, progress);
    return std::move(lines).finish();
}

} // namespace

bool hasSourceLocations(const Trace& trace) {
    return hasSampledFiles(trace) || (findNodeColumn(trace, ExtraColumn::Role::SourceFile) != nullptr &&
                                      findNodeColumn(trace, ExtraColumn::Role::SourceLine) != nullptr);
}

std::vector<LineStatistics> computeLineStatistics(const Trace& trace, const Scope& scope, const Progress& progress) {
    std::vector<LineStatistics> lines = aggregateLines(trace, scope, {}, progress);
    std::ranges::stable_sort(lines, std::greater(),
                             [](const LineStatistics& line) { return std::pair(line.selfValue, line.totalValue); });
    return lines;
}

std::vector<LineStatistics> computeFileLineStatistics(const Trace& trace, const Scope& scope, std::string_view file,
                                                      const Progress& progress) {
    std::vector<LineStatistics> lines = aggregateLines(trace, scope, file, progress);
    std::ranges::sort(lines, {}, &LineStatistics::line);
    return lines;
}

Table buildLinesTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    std::vector<TableColumn> columns{describeNodeField(trace, NodeField::Label),
                                     {"file", "", TableColumn::Role::SourceFile, ColumnType::String},
                                     {"line", "", TableColumn::Role::SourceLine, ColumnType::Integer},
                                     describeNodeField(trace, NodeField::Self),
                                     makeQuantityColumn("total", trace.valueUnit)};
    const bool hasWaitingTimes = hasSuspendedNodes(trace);
    if (hasWaitingTimes) {
        columns.push_back(makeQuantityColumn("waiting", trace.timeUnit));
    }
    std::vector<Value::List> rows;
    for (LineStatistics& line : computeLineStatistics(trace, scope, progress)) {
        rows.push_back({trace.strings[line.label], std::move(line.file), line.line == 0 ? Value() : Value(line.line),
                        line.selfValue, line.totalValue});
        if (hasWaitingTimes) {
            rows.back().emplace_back(line.waitingTime);
        }
    }
    return Table::of(std::move(columns), std::move(rows));
}

} // namespace orrery
