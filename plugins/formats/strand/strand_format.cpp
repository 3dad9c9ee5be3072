#include "deadlock.hpp"
#include "limits.hpp"
#include "machine.hpp"
#include "parser.hpp"
#include "process_columns.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <fmt/core.h>

#include <array>

namespace orrery::strand {
namespace {

/// Parses the first few clauses. A program with a syntax error should report that error instead of being unrecognized,
/// so invalid text that contains ":-" still matches as a last resort.
Match detectClauses(const Source& source) {
    constexpr int maxClauseCount = 4;
    Match match = Match::No;
    try {
        TermStore store;
        Parser parser(source, {0, source.text.size()}, store);
        for (int clauseCount = 0; clauseCount < maxClauseCount && !parser.isAtEnd(); ++clauseCount) {
            if (parser.isAtDirective()) {
                parser.beginDirective();
                parser.skipClause();
                continue;
            }
            const SyntaxNode clause = parser.readClause();
            if (parser.hasSignature(clause, ":-", 2)) {
                return Match::Likely;
            }
            match = parser.toCompound(clause).name.exists() ? Match::LastResort : match;
        }
        return match == Match::No ? match : Match::Plausible;
    } catch (const Error&) {
        return source.text.find(" :-") != std::string::npos || source.text.find("):-") != std::string::npos
                   ? Match::LastResort
                   : Match::No;
    }
}

Value::Map formatBindings(const Query& query, const RunResult& result, const TermStore& store, TraceBuilder& builder) {
    Value::Map bindings;
    for (std::size_t slot = 0; slot < result.variables.size(); ++slot) {
        if (!query.rule.slotNames[slot].exists()) {
            continue;
        }
        const std::string name(store.getString(query.rule.slotNames[slot]));
        std::string text;
        if (!printTerm(text, store, result.variables[slot], {.maxBytes = maxPrintedBytes})) {
            text = formatTerm(store, result.variables[slot], 1000);
            builder.addNote(Note::Level::Warning,
                            fmt::format("{} is cyclic or longer than {}, so only its start is given.", name,
                                        formatQuantity(maxPrintedBytes, "bytes")));
        }
        bindings.emplace_back(name, std::move(text));
    }
    return bindings;
}

void addDetails(const Query& query, const RunResult& result, const CallTable& calls, TraceBuilder& builder) {
    constexpr std::array outcomeNames{"success", "deadlock", "error", "limit"};
    builder.setDetail("outcome", outcomeNames.at(static_cast<std::size_t>(result.outcome)));
    if (result.outcome == RunResult::Outcome::Error) {
        builder.setDetail("error", result.cause);
        builder.addNote(Note::Level::Warning, "Run-time error at " + result.cause);
    } else if (result.outcome == RunResult::Outcome::Limit) {
        builder.addNote(Note::Level::Warning, "Stopped at the limit of " + result.cause + ": this is the run so far.");
    }
    builder.setDetail("spawned", calls.size() - 1);
    builder.setDetail("ticks", result.tickCount);
    builder.setDetail("work", result.work);
    builder.setDetail("span", result.span);
    const double parallelism = static_cast<double>(result.work) / std::max(result.span, 1U);
    builder.setDetail("parallelism", parallelism);
    builder.setDetail("bindings", formatBindings(query, result, calls.store, builder));
    builder.setDetail("output", result.output);
    if (!result.errorOutput.empty()) {
        builder.setDetail("error_output", result.errorOutput);
    }
}

class StrandFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {
            "strand",
            "Runs a Strand program and traces its processes",
            {Parameter::text("goal", "", "What to run; otherwise the program's '% Goal:' line, or else main"),
             Parameter::integer("nodes", 16, 1, 65'536, "The number of virtual nodes; each is a lane"),
             Parameter::integer("seed", 1, 0, std::numeric_limits<std::int64_t>::max(), "The random seed for @random"),
             Parameter::choice("schedule", {"parallel", "nodes"},
                               "What reduces in a tick: every runnable process, or one on each virtual node"),
             Parameter::integer("limit", 20'000'000, 1, 200'000'000,
                                "The maximum number of processes; a run that exceeds it stops and keeps its trace")}};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        const std::string_view head = input.head();
        const bool hasStrandExtension = !input.isDirectory() && input.path().ends_with(".st");
        const std::size_t first = head.find_first_not_of(" \t\r\n");
        const bool mayBeProgram =
            first != std::string_view::npos &&
            (isLowercaseLetter(head[first]) || std::string_view("%/-'").find(head[first]) != std::string_view::npos);
        const Match match = mayBeProgram ? detectClauses({"", std::string(head)}) : Match::No;
        if (hasStrandExtension || (mayBeProgram && findGoalLine(head))) {
            return match == Match::Likely ? Match::Certain : Match::Likely;
        }
        return match;
    }

    void read(std::span<Input> inputs, const Settings& settings, TraceBuilder& builder,
              const Progress& progress) const override {
        if (inputs.size() > 1) {
            throw Error({inputs[1].path()},
                        "a Strand run starts from one file; the modules in its directory are loaded "
                        "when they are called");
        }
        const auto calls = std::make_shared<CallTable>(Source{inputs[0].path(), inputs[0].readAll(progress)});
        reportIfCutShort(builder, inputs[0]);
        const Query query = calls->program.buildQuery(settings.text("goal"));
        const RunOptions options{.nodeCount = static_cast<std::uint32_t>(settings.integer("nodes")),
                                 .seed = static_cast<std::uint64_t>(settings.integer("seed")),
                                 .oneReductionPerNode = settings.text("schedule") == "nodes",
                                 .processLimit = static_cast<std::uint64_t>(settings.integer("limit"))};
        const NodeId firstNode = builder.nodeCount();
        const RunResult result = runQuery(query, options, *calls, builder, progress);
        calls->store.compressPaths();

        for (const auto& [name, module] : calls->program.getImportedModules()) {
            builder.addOtherFile(module.source.path);
        }
        builder.setName(truncateText(query.text, 80));
        addDetails(query, result, *calls, builder);
        DeadlockedCalls deadlockedCalls;
        if (result.outcome == RunResult::Outcome::Deadlock) {
            deadlockedCalls = reportDeadlock(result.deadlock, calls, firstNode, builder, progress);
        }
        addProcessColumns(calls, std::move(deadlockedCalls), firstNode, builder);
    }
};

} // namespace
} // namespace orrery::strand

ORRERY_PLUGIN(orrery::strand::StrandFormat);
