#include "deadlock.hpp"

#include "deadlock_causes.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/table/columns.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace orrery::strand {
namespace {

constexpr const char* causesTableName = "deadlock-causes";

/// Formats the notes and the table cells of a deadlock.
struct DeadlockReport {
    std::shared_ptr<const CallTable> calls;
    NodeId firstNode;
    WaitForGraph graph;
    DeadlockCauses analysis{};

    [[nodiscard]] Value getCauseCell(std::size_t row, std::size_t column) const {
        const DeadlockCause& cause = analysis.causes[row];
        switch (column) {
        case 0: return formatVariable(cause.variable);
        case 1: return firstNode + cause.call;
        case 2: return calls->program.formatLabel(calls->getGoal(cause.call));
        case 3: return calls->formatCall(cause.call);
        case 4: return calls->getSourceLine(cause.call).getFileValue();
        case 5: return calls->getSourceLine(cause.call).getLineValue();
        case 6: return cause.blockedCount;
        default: return cause.kind == DeadlockCause::Kind::Cycle;
        }
    }

    [[nodiscard]] Value getProcessCell(std::size_t row, std::size_t column) const {
        const auto [process, causeVariable, distance] = analysis.blockedProcesses[row];
        const std::span awaited = graph.getSuccessors(process);
        switch (column) {
        case 0: return firstNode + graph.getCalls()[process];
        case 1: return formatVertex(process);
        case 2: return formatVertices(awaited, awaited.size());
        case 3: return formatHolders(process);
        case 4: return graph.findNextOnCycle(process) != noVertex;
        case 5: return formatVariable(causeVariable);
        default: return distance;
        }
    }

    [[nodiscard]] std::string describeCause(const DeadlockCause& cause) const {
        std::string text = calls->formatCall(cause.call);
        const std::string variable = formatVariable(cause.variable);
        switch (cause.kind) {
        case DeadlockCause::Kind::Drop: text += " ended without binding " + variable; break;
        case DeadlockCause::Kind::NoProducer: text += " created " + variable + ", which no process binds"; break;
        case DeadlockCause::Kind::Cycle: text += " waits for " + variable + " in a cycle"; break;
        }
        if (const SourceLine location = calls->getSourceLine(cause.call); location.isInFile()) {
            const std::string fileName = std::filesystem::path(location.source->path).filename();
            text += fmt::format(", at {}:{}", escapeControlCharacters(fileName), location.line);
        }
        return fmt::format("{}; {} {} because of it.", text, formatCount(cause.blockedCount),
                           cause.blockedCount == 1 ? "process waits" : "processes wait");
    }

    [[nodiscard]] std::string describeCycle(const DeadlockCause& cause) const {
        constexpr std::size_t maxLinkCount = 8;
        const std::vector<Vertex> cycle = graph.findCycle(graph.findVertex(cause.call));
        const std::size_t linkCount = std::min(cycle.size(), maxLinkCount);
        std::string text = "The cycle: ";
        for (std::size_t link = 0; link < linkCount; ++link) {
            text += fmt::format("{}{} waits for {}, held by ", formatVertex(cycle[link]), link == 0 ? "" : ", which",
                                formatVariable(graph.findNextOnCycle(cycle[link])));
        }
        if (linkCount < cycle.size()) {
            text += fmt::format("a chain of {} more that leads back to ", formatCount(cycle.size() - linkCount));
        }
        return text + formatVertex(cycle.front()) + '.';
    }

private:
    static constexpr std::size_t maxListedCount = 3;

    [[nodiscard]] std::string formatVariable(Vertex variable) const {
        return calls->store.formatVariableName(graph.getVariable(variable));
    }

    [[nodiscard]] std::string formatVertex(Vertex vertex) const {
        return vertex < graph.getProcessCount() ? calls->formatCall(graph.getCalls()[vertex]) : formatVariable(vertex);
    }

    /// `vertices` are the first of `count` vertices.
    [[nodiscard]] std::string formatVertices(std::span<const Vertex> vertices, std::size_t count) const {
        std::vector<std::string> texts;
        std::ranges::transform(vertices.first(std::min(count, maxListedCount)), std::back_inserter(texts),
                               [this](Vertex vertex) { return formatVertex(vertex); });
        const std::string suffix =
            count > maxListedCount ? " and " + formatCount(count - maxListedCount) + " more" : "";
        return fmt::format("{}{}", fmt::join(texts, ", "), suffix);
    }

    /// Lists the processes that could bind a variable that `process` waits for.
    [[nodiscard]] std::string formatHolders(Vertex process) const {
        std::vector<Vertex> holders;
        std::size_t count = 0;
        for (const Vertex variable : graph.getSuccessors(process)) {
            const std::span candidates = graph.getSuccessors(variable);
            count += candidates.size();
            std::ranges::copy(candidates.first(std::min(candidates.size(), maxListedCount)),
                              std::back_inserter(holders));
        }
        return count == 0 ? "nobody" : formatVertices(holders, count);
    }
};

void addDeadlockTables(const std::shared_ptr<const DeadlockReport>& report, TraceBuilder& builder) {
    using Role = TableColumn::Role;
    Table causes{{makeReferenceColumn("variable", Role::Variable),
                  {"node", "", Role::Node, ColumnType::Integer},
                  makeReferenceColumn("label", Role::Label),
                  makeColumn("call", ColumnType::String),
                  makeReferenceColumn("file", Role::SourceFile),
                  {"line", "", Role::SourceLine, ColumnType::Integer},
                  makeColumn("blocked", ColumnType::Integer),
                  makeColumn("is_cycle", ColumnType::Boolean)},
                 report->analysis.causes.size(),
                 std::bind_front(&DeadlockReport::getCauseCell, report)};
    Table processes{{makeReferenceColumn("node", Role::Node), makeColumn("call", ColumnType::String),
                     makeColumn("waits_for", ColumnType::String), makeColumn("held_by", ColumnType::String),
                     makeColumn("on_cycle", ColumnType::Boolean), makeReferenceColumn("cause", Role::Variable),
                     makeColumn("distance", ColumnType::Integer)},
                    report->analysis.blockedProcesses.size(),
                    std::bind_front(&DeadlockReport::getProcessCell, report)};
    builder.addTable(
        {causesTableName, "Deadlock causes", true, [table = std::move(causes)](const Progress&) { return table; }});
    builder.addTable(
        {"deadlock", "Deadlocked processes", true, [table = std::move(processes)](const Progress&) { return table; }});
}

void addDeadlockNotes(const DeadlockReport& report, TraceBuilder& builder) {
    const Buffer<DeadlockCause>& causes = report.analysis.causes;
    const Vertex processCount = report.graph.getProcessCount();
    builder.amend([text = report.describeCause(causes[0])](Trace& trace, std::span<const NodeId> /*newIds*/) {
        trace.notes.insert(trace.notes.begin(), {Note::Level::Warning, text, causesTableName});
    });
    builder.addNote(Note::Level::Warning,
                    fmt::format("Deadlock: {} {} suspended permanently{}.", formatCount(processCount),
                                processCount == 1 ? "process is" : "processes are",
                                causes.size() == 1 ? "" : ", with " + formatCount(causes.size(), "cause")));
    if (const auto* const cycle = std::ranges::find(causes, DeadlockCause::Kind::Cycle, &DeadlockCause::kind);
        cycle != causes.end()) {
        builder.addNote(Note::Level::Info, report.describeCycle(*cycle));
    }
    if (!report.graph.hasAllHolders()) {
        builder.addNote(Note::Level::Info, "The deadlocked processes hold terms too large to search completely, so "
                                           "holders and cycles deep inside those are missing.");
    }
    if (!report.analysis.hasExactCounts) {
        builder.addNote(Note::Level::Info, "The deadlock has too many causes to follow all of their wait chains, so "
                                           "the largest counts of blocked processes are lower bounds.");
    }
}

} // namespace

DeadlockedCalls reportDeadlock(const DeadlockState& deadlock, const std::shared_ptr<const CallTable>& calls,
                               NodeId firstNode, TraceBuilder& builder, const Progress& progress) {
    const auto getEndTime = [&](CallId call) { return builder.timeOf(EventId::endOf(firstNode + call)); };
    const auto report = std::make_shared<DeadlockReport>(
        DeadlockReport{calls, firstNode, WaitForGraph(deadlock, *calls, getEndTime, progress)});
    report->analysis = findDeadlockCauses(report->graph, calls->history, progress);
    addDeadlockNotes(*report, builder);
    addDeadlockTables(report, builder);

    DeadlockedCalls deadlockedCalls{{}, Buffer<CallId>(report->graph.getCalls())};
    for (const DeadlockCause& cause : report->analysis.causes) {
        deadlockedCalls.causes.push_back(cause.call);
    }
    std::ranges::sort(deadlockedCalls.causes);
    return deadlockedCalls;
}

} // namespace orrery::strand
