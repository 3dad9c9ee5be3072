#include "compiler.hpp"

#include "parser.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace orrery::strand {
namespace {

struct GuardInfo {
    std::string_view name;
    std::size_t arity;
    GuardTest test;
    std::uint8_t acceptedOrders = 0;
};

constexpr std::array guardTable{
    GuardInfo{"==", 2, GuardTest::Equality, Guard::equal},
    GuardInfo{"=\\=", 2, GuardTest::Equality, Guard::less | Guard::greater},
    GuardInfo{"<", 2, GuardTest::NumberOrder, Guard::less},
    GuardInfo{">", 2, GuardTest::NumberOrder, Guard::greater},
    GuardInfo{"=<", 2, GuardTest::NumberOrder, Guard::less | Guard::equal},
    GuardInfo{">=", 2, GuardTest::NumberOrder, Guard::greater | Guard::equal},
    GuardInfo{"=:=", 2, GuardTest::NumberOrder, Guard::equal},
    GuardInfo{"\\=:=", 2, GuardTest::NumberOrder, Guard::less | Guard::greater},
    GuardInfo{"@<", 2, GuardTest::TermOrder, Guard::less},
    GuardInfo{"@>", 2, GuardTest::TermOrder, Guard::greater},
    GuardInfo{"@=<", 2, GuardTest::TermOrder, Guard::less | Guard::equal},
    GuardInfo{"@>=", 2, GuardTest::TermOrder, Guard::greater | Guard::equal},
    GuardInfo{"integer", 1, GuardTest::Integer},
    GuardInfo{"real", 1, GuardTest::Real},
    GuardInfo{"number", 1, GuardTest::Number},
    GuardInfo{"string", 1, GuardTest::String},
    GuardInfo{"list", 1, GuardTest::List},
    GuardInfo{"tuple", 1, GuardTest::Tuple},
    GuardInfo{"data", 1, GuardTest::Data},
    GuardInfo{"known", 1, GuardTest::Known},
    GuardInfo{"unknown", 1, GuardTest::Unknown},
    GuardInfo{"otherwise", 0, GuardTest::Otherwise},
};

struct KernelInfo {
    std::string_view name;
    std::size_t minArity;
    std::size_t maxArity;
    Kernel kernel;
    std::string_view module{};
};

constexpr std::array kernelTable{
    KernelInfo{":=", 2, 2, Kernel::Assign},
    KernelInfo{"assign", 3, 3, Kernel::Assign},
    KernelInfo{"is", 2, 2, Kernel::Is},
    KernelInfo{"length", 2, 2, Kernel::Length},
    KernelInfo{"make_tuple", 2, 2, Kernel::MakeTuple},
    KernelInfo{"get_arg", 3, 4, Kernel::GetArg},
    KernelInfo{"put_arg", 3, 4, Kernel::PutArg},
    KernelInfo{"tuple_to_list", 3, 3, Kernel::TupleToList},
    KernelInfo{"list_to_tuple", 2, 2, Kernel::ListToTuple},
    KernelInfo{"string_to_list", 3, 3, Kernel::StringToList},
    KernelInfo{"list_to_string", 2, 2, Kernel::ListToString},
    KernelInfo{"integer_to_list", 2, 2, Kernel::IntegerToList},
    KernelInfo{"list_to_integer", 2, 2, Kernel::ListToInteger},
    KernelInfo{"string_to_integer", 2, 2, Kernel::StringToInteger},
    KernelInfo{"deref", 2, 2, Kernel::Deref},
    KernelInfo{"current_node", 1, 1, Kernel::CurrentNode},
    KernelInfo{"merger", 2, 2, Kernel::Merger},
    KernelInfo{"error", 1, 1, Kernel::Error},
    KernelInfo{"write", 1, 1, Kernel::Write},
    KernelInfo{"writeln", 1, 2, Kernel::WriteLine},
    KernelInfo{"format", 2, 4, Kernel::Format, "fmt"},
    KernelInfo{"make", 2, 3, Kernel::MakeList, "list"},
};

const GuardInfo* findGuard(std::string_view name, std::size_t arity) {
    const auto* const found = std::ranges::find_if(
        guardTable, [&](const GuardInfo& entry) { return entry.name == name && entry.arity == arity; });
    return found == guardTable.end() ? nullptr : found;
}

Kernel findKernel(std::string_view module, std::string_view name, std::size_t arity) {
    const auto* const found = std::ranges::find_if(kernelTable, [&](const KernelInfo& entry) {
        return entry.module == module && entry.name == name && entry.minArity <= arity && arity <= entry.maxArity;
    });
    return found == kernelTable.end() ? Kernel::None : found->kernel;
}

Signature getSignature(const Compound& compound) {
    return {compound.name, static_cast<std::uint32_t>(compound.arguments.size())};
}

/// Calls `visit` for `root` and its descendants in post-order, without recursion.
template <typename GetChildren, typename Visit>
void visitPostOrder(const SyntaxNode& root, GetChildren getChildren, Visit visit) {
    std::vector<std::pair<const SyntaxNode*, std::span<const SyntaxNode>>> stack{{&root, getChildren(root)}};
    while (!stack.empty()) {
        auto& [term, rest] = stack.back();
        if (rest.empty()) {
            visit(*term);
            stack.pop_back();
        } else {
            const SyntaxNode& child = rest.front();
            rest = rest.subspan(1);
            stack.emplace_back(&child, getChildren(child));
        }
    }
}

class Compiler {
public:
    Compiler(const Source& source, SourceRange range, Term qualifier, Program& program, TermStore& store)
        : parser_(source, range, store), qualifier_(qualifier), program_(program), store_(store),
          firstGoal_(program.getGoalCount()), lineOffsets_(source.listLineOffsets()) {}

    void compile(Module& module) {
        while (!parser_.isAtEnd()) {
            if (!parser_.isAtDirective()) {
                addRule(parser_.readClause(), module);
            } else if (parser_.beginDirective() == "exports") {
                addExports(parser_.readClause(), module.exports ? *module.exports : module.exports.emplace());
            } else {
                parser_.skipClause();
            }
        }
        linkLocalGoals(module);
    }

    Query buildQuery(const Module& module) {
        const SyntaxNode goal = parser_.readGoal();
        rule_.location = getSourceLine(goal);
        addBody(goal);
        linkLocalGoals(module);
        return {std::string(parser_.getLastTermText()), std::move(rule_)};
    }

private:
    [[noreturn]] void throwError(const SyntaxNode& term, const std::string& cause) const {
        parser_.getSource().throwError(term.offset, cause);
    }

    [[nodiscard]] SourceLine getSourceLine(const SyntaxNode& term) const {
        return {&parser_.getSource(), findLineNumber(lineOffsets_, term.offset)};
    }

    [[nodiscard]] std::string formatSignature(Signature signature) const {
        return fmt::format("{}/{}", truncateText(store_.getString(signature.name), 60), signature.arity);
    }

    /// Returns the arguments of `term` if it has `name` and `arity`, else an empty span.
    [[nodiscard]] std::span<const SyntaxNode> matchCompound(const SyntaxNode& term, std::string_view name,
                                                            std::size_t arity) const {
        return parser_.hasSignature(term, name, arity) ? parser_.toCompound(term).arguments
                                                       : std::span<const SyntaxNode>();
    }

    [[nodiscard]] Compound requireCallable(const SyntaxNode& term, std::string_view role) const {
        const Compound compound = parser_.toCompound(term);
        if (!compound.name.exists()) {
            throwError(term, fmt::format("{} must be a name, with or without arguments", role));
        }
        return compound;
    }

    void addExports(const SyntaxNode& directive, std::set<Signature>& exports) const {
        const std::string usage = "exports are a list of names and arities, as in -exports([p/2,q/0])";
        const std::span arguments = matchCompound(directive, "exports", 1);
        const SyntaxNode* rest = arguments.empty() ? &directive : arguments.data();
        for (; rest->kind == SyntaxNode::Kind::List; rest = &parser_.getChildren(*rest).back()) {
            const SyntaxNode& entry = parser_.getChildren(*rest).front();
            const std::span nameAndArity = matchCompound(entry, "/", 2);
            if (nameAndArity.empty() || nameAndArity[0].kind != SyntaxNode::Kind::Constant ||
                !nameAndArity[0].value.isString() || nameAndArity[1].value.getType() != Term::Type::SmallInteger) {
                throwError(entry, usage);
            }
            exports.insert({nameAndArity[0].value, nameAndArity[1].value.getIndex()});
        }
        if (!rest->value.isNil()) {
            throwError(*rest, usage);
        }
    }

    void addRule(const SyntaxNode& clause, Module& module) {
        const std::span headAndBody = matchCompound(clause, ":-", 2);
        const SyntaxNode& head = headAndBody.empty() ? clause : headAndBody[0];
        const Compound compound = requireCallable(head, "the head of a rule");
        const Signature signature = getSignature(compound);
        checkDefinable(head, signature);
        if (signature != previousSignature_ && module.procedures.contains(signature)) {
            throwError(head, fmt::format("the rules of {} must be adjacent", formatSignature(signature)));
        }
        previousSignature_ = signature;
        rule_ = {};
        rule_.location = getSourceLine(head);
        slots_.clear();
        addHead(compound.arguments);
        if (!headAndBody.empty()) {
            const std::span guardsAndBody = matchCompound(headAndBody[1], "|", 2);
            if (!guardsAndBody.empty()) {
                forEachConjunct(guardsAndBody[0], [&](const SyntaxNode& guard) { addGuard(guard); });
            }
            addBody(guardsAndBody.empty() ? headAndBody[1] : guardsAndBody[1]);
        }
        module.procedures[signature].rules.push_back(std::move(rule_));
    }

    void checkDefinable(const SyntaxNode& head, Signature signature) const {
        const Kernel kernel = findKernel("", store_.getString(signature.name), signature.arity);
        if ((kernel != Kernel::None && kernel < Kernel::Write) || parser_.hasSignature(head, "true", 0)) {
            throwError(head,
                       fmt::format("{} is a kernel, which a program may not redefine", formatSignature(signature)));
        }
        for (const std::string_view symbol : {",", "|", ":-", ":", "@"}) {
            if (parser_.hasSignature(head, symbol, 2)) {
                throwError(head, fmt::format("expected the head of a rule and ':-', but found '{}' after it", symbol));
            }
        }
    }

    template <typename Visit> void forEachConjunct(const SyntaxNode& conjunction, Visit visit) const {
        visitPostOrder(
            conjunction, [&](const SyntaxNode& term) { return matchCompound(term, ",", 2); },
            [&](const SyntaxNode& term) {
                if (parser_.hasSignature(term, "|", 2)) {
                    throwError(parser_.getChildren(term).front(),
                               "a rule has one commit bar, between its guards and its body");
                }
                if (!parser_.hasSignature(term, ",", 2) && !parser_.hasSignature(term, "true", 0)) {
                    visit(term);
                }
            });
    }

    [[nodiscard]] Term getVariableName(const SyntaxNode& term) const {
        return term.kind == SyntaxNode::Kind::Variable && store_.getString(term.value) != "_" ? term.value : Term();
    }

    Instruction makeInstruction(const SyntaxNode& term) {
        switch (term.kind) {
        case SyntaxNode::Kind::Constant: return {Instruction::Kind::Constant, term.value.getBits()};
        case SyntaxNode::Kind::List: return {Instruction::Kind::List, term.childCount};
        case SyntaxNode::Kind::Tuple: return {Instruction::Kind::Tuple, term.childCount};
        case SyntaxNode::Kind::Structure: return {Instruction::Kind::Structure, term.childCount};
        case SyntaxNode::Kind::Variable: break;
        }
        const Term name = getVariableName(term);
        const auto slot = static_cast<std::uint32_t>(rule_.slotNames.size());
        if (const auto [entry, isNew] = slots_.try_emplace(name, slot); name.exists() && !isNew) {
            return {Instruction::Kind::LaterUse, entry->second};
        }
        rule_.slotNames.push_back(name);
        return {Instruction::Kind::FirstUse, slot};
    }

    void addHead(std::span<const SyntaxNode> arguments) {
        std::vector<SyntaxNode> pending(arguments.rbegin(), arguments.rend());
        while (!pending.empty()) {
            const SyntaxNode term = pending.back();
            pending.pop_back();
            rule_.head.push_back(makeInstruction(term));
            const std::span subterms = parser_.getChildren(term);
            pending.insert(pending.end(), subterms.rbegin(), subterms.rend());
        }
    }

    /// Folds a list or tuple without variables into a constant, so that it is built only once.
    void addBuildInstruction(Instruction instruction, Code& code) {
        const auto isConstant = [](Instruction subterm) { return subterm.kind == Instruction::Kind::Constant; };
        if (instruction.isCompound() && std::all_of(code.end() - instruction.operand, code.end(), isConstant)) {
            std::vector<Term> subterms;
            for (const Instruction subterm : std::span(code).last(instruction.operand)) {
                subterms.push_back(Term::fromBits(subterm.operand));
            }
            code.resize(code.size() - subterms.size());
            instruction = {Instruction::Kind::Constant, makeCompound(store_, instruction.kind, subterms).getBits()};
        }
        code.push_back(instruction);
    }

    void addTerm(const SyntaxNode& root, Code& code) {
        visitPostOrder(
            root, [&](const SyntaxNode& term) { return parser_.getChildren(term); },
            [&](const SyntaxNode& term) { addBuildInstruction(makeInstruction(term), code); });
    }

    /// A term that is not an operation becomes an operand, which is an error only if it is evaluated.
    template <typename AddOperand> void addExpression(const SyntaxNode& root, Expression& out, AddOperand addOperand) {
        const auto getOperation = [&](const SyntaxNode& term) {
            const Compound compound = parser_.toCompound(term);
            const std::string_view name = compound.name.exists() ? store_.getString(compound.name) : "";
            return findOperation(name, compound.arguments.size()).value_or(Operation::Operand);
        };
        const auto getOperands = [&](const SyntaxNode& term) {
            return getOperation(term) == Operation::Operand ? std::span<const SyntaxNode>()
                                                            : parser_.toCompound(term).arguments;
        };
        visitPostOrder(root, getOperands, [&](const SyntaxNode& term) {
            out.push_back(getOperation(term));
            if (out.back() == Operation::Operand) {
                addOperand(term);
            }
        });
    }

    void addGuard(const SyntaxNode& term) {
        const Compound compound = requireCallable(term, "a guard");
        const GuardInfo* const guardInfo = findGuard(store_.getString(compound.name), compound.arguments.size());
        if (guardInfo == nullptr) {
            throwError(term, fmt::format("there is no guard {}", formatSignature(getSignature(compound))));
        }
        Guard guard{guardInfo->test, guardInfo->acceptedOrders};
        const auto addArgument = [&](const SyntaxNode& argument) { addTerm(argument, guard.arguments); };
        for (const SyntaxNode& argument : compound.arguments) {
            if (guard.test == GuardTest::NumberOrder) {
                addExpression(argument, guard.expressions, addArgument);
            } else {
                addArgument(argument);
            }
        }
        rule_.guards.push_back(std::move(guard));
    }

    void addBody(const SyntaxNode& body) {
        forEachConjunct(body, [&](const SyntaxNode& term) { addGoal(term); });
    }

    void addGoal(const SyntaxNode& term) {
        const std::span placement = matchCompound(term, "@", 2);
        const SyntaxNode& call = placement.empty() ? term : placement[0];
        if (parser_.hasSignature(call, "true", 0)) {
            return;
        }
        const std::span remote = matchCompound(call, ":", 2);
        if (!remote.empty() && (remote[0].kind != SyntaxNode::Kind::Constant || !remote[0].value.isString())) {
            throwError(remote[0], "a module must be given by its name");
        }
        const Compound compound = requireCallable(remote.empty() ? call : remote[1], "a goal");
        Goal goal{.signature = getSignature(compound),
                  .qualifier = remote.empty() ? Term() : remote[0].value,
                  .isRemote = !remote.empty(),
                  .hasPlacement = !placement.empty(),
                  .location = getSourceLine(term),
                  .offset = term.offset};
        goal.kernel = findKernel(goal.isRemote ? store_.getString(goal.qualifier) : "", store_.getString(compound.name),
                                 compound.arguments.size());
        const auto addArgument = [&](const SyntaxNode& argument) {
            addTerm(argument, goal.arguments);
            goal.argumentNames.push_back(getVariableName(argument));
        };
        if (goal.kernel == Kernel::Is) {
            addArgument(compound.arguments[0]);
            addExpression(compound.arguments[1], goal.expression, addArgument);
        } else {
            std::ranges::for_each(compound.arguments, addArgument);
        }
        if (goal.hasPlacement) {
            addArgument(placement[1]);
        }
        rule_.body.push_back(program_.addGoal(std::move(goal)));
    }

    void linkLocalGoals(const Module& module) {
        for (GoalId id = firstGoal_; id < program_.getGoalCount(); ++id) {
            Goal& goal = program_.getGoal(id);
            if (goal.isRemote) {
                continue;
            }
            if (const auto found = module.procedures.find(goal.signature); found != module.procedures.end()) {
                goal.kernel = Kernel::None;
                goal.procedure = &found->second;
                goal.qualifier = qualifier_;
            } else if (goal.kernel == Kernel::None) {
                goal.location.source->throwError(goal.offset, describeUndefinedProcedure(goal.signature, module));
            }
        }
    }

    [[nodiscard]] std::string describeUndefinedProcedure(Signature signature, const Module& module) const {
        if (findGuard(store_.getString(signature.name), signature.arity) != nullptr) {
            return formatSignature(signature) + " is a guard, which must appear before the commit bar '|'";
        }
        const auto otherArity = module.procedures.lower_bound({signature.name, 0});
        const bool hasOtherArity = otherArity != module.procedures.end() && otherArity->first.name == signature.name;
        return "there is no procedure " + formatSignature(signature) +
               (hasOtherArity ? ", only " + formatSignature(otherArity->first) : "");
    }

    Parser parser_;
    Term qualifier_;
    Program& program_;
    TermStore& store_;
    GoalId firstGoal_;
    std::vector<std::size_t> lineOffsets_;
    Signature previousSignature_;
    Rule rule_;
    std::map<Term, std::uint32_t> slots_;
};

} // namespace

void compileModule(Module& module, Program& program, TermStore& store) {
    Compiler(module.source, {0, module.source.text.size()}, module.qualifier, program, store).compile(module);
}

Query compileQuery(const Source& source, SourceRange range, const Module& module, Program& program, TermStore& store) {
    return Compiler(source, range, module.qualifier, program, store).buildQuery(module);
}

} // namespace orrery::strand
