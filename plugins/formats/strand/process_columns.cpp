#include "process_columns.hpp"

#include "variable_index.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/build/trace_builder.hpp>

#include <algorithm>

namespace orrery::strand {
namespace {

int getLabelPriority(CallId call, const CallTable& calls, const DeadlockedCalls& deadlockedCalls) {
    if (std::ranges::binary_search(deadlockedCalls.causes, call)) {
        return 2;
    }
    if (std::ranges::binary_search(deadlockedCalls.suspended, call)) {
        return 1;
    }
    return calls.getGoal(call).kernel == Kernel::None ? 0 : -1;
}

/// Returns the columns, indexed by CallId.
std::vector<ExtraColumn> makeCallColumns(const std::shared_ptr<const CallTable>& calls,
                                         const std::shared_ptr<const DeadlockedCalls>& deadlockedCalls) {
    return {{.name = "call",
             .help = "The process with its arguments, as bound at the end of the run or at the time of the replay",
             .scale = ExtraColumn::Scale::Category,
             .value = [calls](CallId call) { return Value(calls->formatCall(call)); },
             .type = ColumnType::String,
             .valueAtTime = [calls](CallId call, Time time) { return Value(calls->formatCall(call, time)); }},
            {.name = "file",
             .help = "The file of the rule that reduced the process, or of its call if it has no rule",
             .scale = ExtraColumn::Scale::Category,
             .value = [calls](CallId call) { return calls->getSourceLine(call).getFileValue(); },
             .type = ColumnType::String,
             .role = ExtraColumn::Role::SourceFile},
            {.name = "line",
             .help = "The line of the rule that reduced the process, or of its call if it has no rule",
             .scale = ExtraColumn::Scale::Category,
             .value = [calls](CallId call) { return calls->getSourceLine(call).getLineValue(); },
             .type = ColumnType::Integer,
             .role = ExtraColumn::Role::SourceLine},
            {.name = "label_priority",
             .help = "2 for a cause of a deadlock, 1 for a deadlocked process, 0 for a procedure, -1 for a built-in",
             .value = [calls, deadlockedCalls](
                          CallId call) { return Value(getLabelPriority(call, *calls, *deadlockedCalls)); },
             .type = ColumnType::Integer,
             .role = ExtraColumn::Role::LabelPriority}};
}

Column<CallId> invertNodeIds(std::span<const NodeId> nodeByCall, std::size_t nodeCount) {
    static_assert(noCall == noNode);
    Buffer<CallId> callByNode(nodeCount, noCall);
    parallelFor(nodeByCall.size(), std::size_t{1} << 16U, [&](std::size_t first, std::size_t last) {
        for (std::size_t call = first; call < last; ++call) {
            callByNode[nodeByCall[call]] = static_cast<CallId>(call);
        }
    });
    return callByNode;
}

} // namespace

void addProcessColumns(const std::shared_ptr<const CallTable>& calls, DeadlockedCalls deadlockedCalls, NodeId firstNode,
                       TraceBuilder& builder) {
    // TraceBuilder::addColumn() would keep its own mapping of ids besides that of the variable index.
    builder.amend([calls, firstNode,
                   columns =
                       makeCallColumns(calls, std::make_shared<const DeadlockedCalls>(std::move(deadlockedCalls)))](
                      Trace& trace, std::span<const NodeId> newIds) {
        const Column<CallId> callByNode = invertNodeIds(newIds.subspan(firstNode, calls->size()), trace.tree.size());
        for (const ExtraColumn& column : columns) {
            trace.columns.push_back(remapColumn(column, callByNode));
        }
        trace.variables = makeVariableIndex(calls, callByNode, trace);
    });
}

} // namespace orrery::strand
