#include "traces_report.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/table/columns.hpp>
#include <orrery/table/scope.hpp>

#include <algorithm>

namespace orrery::spans {
namespace {

struct Request {
    StringId traceId = 0;
    /// The topmost span that starts first, whether or not it is in the scope.
    NodeId root = noNode;
    // The others describe the spans in the scope.
    TimeSpan extent{never, Scope::minTime};
    std::uint32_t spanCount = 0;
    std::uint32_t errorCount = 0;

    [[nodiscard]] double getDuration() const { return computeElapsed(extent.first, extent.last); }
};

/// Spans with a missing parent are topmost too, so the earliest and then the longest is taken for the root.
bool isBetterRoot(const Trace& trace, NodeId span, NodeId root) {
    if (root == noNode) {
        return true;
    }
    return !trace.tree.getSubtree(root).contains(span) && std::pair(trace.time.starts[span], trace.time.ends[root]) <
                                                              std::pair(trace.time.starts[root], trace.time.ends[span]);
}

void addSpanToRequest(const Trace& trace, const Scope& scope, NodeId span, Request& request) {
    ++request.spanCount;
    request.errorCount += trace.hasFlag(span, NodeFlag::error) ? 1 : 0;
    request.extent.first = std::min(request.extent.first, std::max(trace.time.starts[span], scope.from));
    request.extent.last = std::max(request.extent.last, std::min(trace.time.ends[span], scope.to));
}

/// Returns the requests that have a span in `scope`, longest first. Their ids are added to `traceIds`.
Buffer<Request> collectRequests(const Trace& trace, const Scope& scope, StringPool& traceIds,
                                const Progress& progress) {
    const ExtraColumn* const column = trace.findColumn(traceIdColumnName);
    Buffer<Request> requests;
    for (NodeId node = 0; column != nullptr && trace.hasNodeTimes() && node < trace.tree.size(); ++node) {
        if (node % 65536 == 0) {
            progress.report("Collecting requests", node, trace.tree.size());
        }
        const StringId traceId = traceIds.intern(column->value(node).text());
        if (traceId == 0) {
            continue;
        }
        requests.resize(traceIds.size());
        Request& request = requests[traceId];
        request.traceId = traceId;
        if (isBetterRoot(trace, node, request.root)) {
            request.root = node;
        }
        if (scope.containsNode(trace, node)) {
            addSpanToRequest(trace, scope, node, request);
        }
    }
    requests.resize(requests.size() - std::ranges::remove(requests, 0U, &Request::spanCount).size());
    std::ranges::stable_sort(requests, std::greater(), &Request::getDuration);
    return requests;
}

} // namespace

bool TracesReport::appliesTo(const Trace& trace) const {
    return trace.hasNodeTimes() && trace.findColumn(traceIdColumnName) != nullptr;
}

Table TracesReport::makeForScope(const Trace& trace, const Scope& scope, const Settings& /*settings*/,
                                 const Progress& progress) const {
    StringPool traceIds;
    const Column<Request> requests = collectRequests(trace, scope, traceIds, progress);
    const auto getCell = [requests, names = std::move(traceIds).finish(), strings = trace.strings,
                          labels = trace.nodes.label](std::size_t row, std::size_t column) -> Value {
        const Request& request = requests[row];
        switch (column) {
        case 0: return names[request.traceId];
        case 1: return strings[labels[request.root]];
        case 2: return request.extent.first;
        case 3: return request.getDuration();
        case 4: return request.spanCount;
        case 5: return request.errorCount;
        default: return request.root;
        }
    };
    return {{makeColumn("trace", ColumnType::String),
             makeColumn("label", ColumnType::String),
             makeColumn("start", ColumnType::Timestamp, trace.timeUnit),
             makeColumn("duration", ColumnType::Duration, trace.timeUnit),
             makeColumn("spans", ColumnType::Integer),
             makeColumn("errors", ColumnType::Integer),
             {.name = "node", .role = TableColumn::Role::Node, .type = ColumnType::Integer}},
            requests.size(),
            getCell};
}

} // namespace orrery::spans
