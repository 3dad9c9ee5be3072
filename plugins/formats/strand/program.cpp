#include "program.hpp"

#include "compiler.hpp"
#include "limits.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/input.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace orrery::strand {
namespace {

/// Moves the goals of `query` into the body of `procedure`, and replaces them by one call of it.
void wrapQuery(Query& query, Procedure& procedure, Goal call, Program& program) {
    Rule wrapped = std::exchange(query.rule, {});
    const auto variableCount = static_cast<std::uint32_t>(wrapped.slotNames.size());
    for (std::uint32_t slot = 0; slot < variableCount; ++slot) {
        wrapped.head.push_back({Instruction::Kind::FirstUse, slot});
    }
    for (const GoalId id : wrapped.body) {
        for (Instruction& instruction : program.getGoal(id).arguments) {
            instruction.kind =
                instruction.kind == Instruction::Kind::FirstUse ? Instruction::Kind::LaterUse : instruction.kind;
        }
    }
    call.signature.arity = variableCount;
    call.procedure = &procedure;
    call.arguments = wrapped.head;
    call.argumentNames = wrapped.slotNames;
    query.rule.slotNames = wrapped.slotNames;
    query.rule.body = {program.addGoal(std::move(call))};
    procedure.rules = {std::move(wrapped)};
}

} // namespace

Term makeCompound(TermStore& store, Instruction::Kind kind, std::span<const Term> subterms) {
    if (kind == Instruction::Kind::List) {
        return store.makeCons(subterms[0], subterms[1]);
    }
    return store.makeTuple(subterms, kind == Instruction::Kind::Structure ? Notation::Structure : Notation::Braces);
}

std::optional<SourceRange> findGoalLine(std::string_view text) {
    constexpr std::string_view keyword = "Goal:";
    for (std::size_t first = 0; first < text.size();) {
        const std::size_t last = std::min(text.find_first_of("\r\n", first), text.size());
        const std::string_view line = text.substr(first, last - first);
        const std::size_t textStart = line.find_first_not_of(" \t%");
        if (line.find('%') < textStart && textStart < line.size() && line.substr(textStart).starts_with(keyword)) {
            return SourceRange{first + textStart + keyword.size(), last};
        }
        first = last + 1;
    }
    return std::nullopt;
}

Program::Program(Source source, TermStore& store) : store_(store), mainModule_{std::move(source)} {
    compileModule(mainModule_, *this, store_);
}

Query Program::buildQuery(const std::string& goalText) {
    const std::optional<SourceRange> line = goalText.empty() ? findGoalLine(mainModule_.source.text) : std::nullopt;
    if (goalText.empty() && !line && !mainModule_.procedures.contains({store_.makeString("main"), 0})) {
        throw Error({mainModule_.source.path},
                    "there is no procedure main/0 to start with; name a goal in a line such as "
                    "'% Goal: fib(Res,20)', or with --set source.goal=GOAL");
    }
    goalSource_ = {mainModule_.source.path + ", goal", goalText.empty() ? "main" : goalText, false};
    const Source& source = line ? mainModule_.source : goalSource_;
    const SourceRange range = line.value_or(SourceRange{0, source.text.size()});
    Query query = compileQuery(source, range, mainModule_, *this, store_);
    if (query.rule.body.size() != 1) {
        wrapQuery(query, conjunction_,
                  {.signature{store_.makeString("goal")}, .location = query.rule.location, .offset = range.first},
                  *this);
    }
    return query;
}

GoalId Program::addGoal(Goal goal) {
    goals_.push_back(std::make_unique<Goal>(std::move(goal)));
    return getGoalCount() - 1;
}

const Procedure& Program::linkRemoteGoal(GoalId id) {
    Goal& remote = getGoal(id);
    const Module& module = loadModule(remote.qualifier);
    const auto found = module.procedures.find(remote.signature);
    if (found == module.procedures.end()) {
        throw RuntimeError("there is no procedure " + escapeControlCharacters(formatLabel(remote)));
    }
    if (module.exports && !module.exports->contains(remote.signature)) {
        throw RuntimeError(escapeControlCharacters(formatLabel(remote)) + " is not exported");
    }
    remote.procedure = &found->second;
    return found->second;
}

const Module& Program::loadModule(Term name) {
    if (const auto found = importedModules_.find(name); found != importedModules_.end()) {
        return found->second;
    }
    const std::string stem(store_.getString(name));
    const std::filesystem::path mainPath = mainModule_.source.path;
    if (stem == mainPath.stem()) {
        return mainModule_;
    }
    const std::filesystem::path path = mainPath.parent_path() / (stem + ".st");
    const bool canBeSiblingFile =
        mainPath != "-" && stem.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
    if (std::error_code ignored; !canBeSiblingFile || !std::filesystem::is_regular_file(path, ignored)) {
        throw RuntimeError(fmt::format("there is no module {0}: the program's directory has no file {0}.st",
                                       escapeControlCharacters(stem)));
    }
    Module& module = importedModules_[name];
    module.source = {path, Input(path).readAll({})};
    module.qualifier = name;
    compileModule(module, *this, store_);
    return module;
}

std::string Program::formatName(const Goal& goal) const {
    const std::string name(store_.getString(goal.signature.name));
    return goal.qualifier.exists() ? fmt::format("{}:{}", store_.getString(goal.qualifier), name) : name;
}

std::string Program::formatLabel(const Goal& goal) const {
    return fmt::format("{}/{}", formatName(goal), goal.signature.arity);
}

} // namespace orrery::strand
