#pragma once

#include "arithmetic.hpp"
#include "lexer.hpp"
#include "term.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The compiled form of a program. Each variable of a rule has a numbered slot.
namespace orrery::strand {

/// One step of matching a head (in pre-order) or of building arguments (in post-order).
struct Instruction {
    enum class Kind : std::uint8_t { Constant, FirstUse, LaterUse, List, Tuple, Structure };

    Kind kind = Kind::Constant;
    /// The constant's bits, the variable's slot, or the number of subterms.
    std::uint32_t operand = 0;

    [[nodiscard]] bool isVariable() const { return kind == Kind::FirstUse || kind == Kind::LaterUse; }
    [[nodiscard]] bool isCompound() const { return kind >= Kind::List; }
};

using Code = std::vector<Instruction>;

/// Returns the list cell or tuple that an instruction of `kind` builds from `subterms`.
Term makeCompound(TermStore& store, Instruction::Kind kind, std::span<const Term> subterms);

/// The first three compare two terms, and succeed for the orders in Guard::acceptedOrders.
enum class GuardTest : std::uint8_t {
    Equality,
    NumberOrder,
    TermOrder,
    Integer,
    Real,
    Number,
    String,
    List,
    Tuple,
    Data,
    Known,
    Unknown,
    Otherwise,
};

struct Guard {
    static constexpr std::uint8_t less = 1;
    static constexpr std::uint8_t equal = 2;
    static constexpr std::uint8_t greater = 4;

    GuardTest test = GuardTest::Otherwise;
    std::uint8_t acceptedOrders = 0;
    /// For NumberOrder, the operands of `expressions`, which holds the left side and then the right side.
    Code arguments{};
    Expression expressions{};
};

enum class Kernel : std::uint8_t {
    None,
    Assign,
    Is,
    Length,
    MakeTuple,
    GetArg,
    PutArg,
    TupleToList,
    ListToTuple,
    StringToList,
    ListToString,
    IntegerToList,
    ListToInteger,
    StringToInteger,
    Deref,
    CurrentNode,
    Merger,
    Error,
    // Library goals, which a program may redefine.
    Write,
    WriteLine,
    Format,
    MakeList,
};

struct Signature {
    Term name;
    std::uint32_t arity = 0;

    auto operator<=>(const Signature&) const = default;
};

struct Procedure;

/// A body goal. It becomes a process whenever a reduction commits to its rule.
struct Goal {
    Signature signature;
    /// The module that the goal names, else the module that contains it; null for the main module.
    Term qualifier{};
    bool isRemote = false;
    Kernel kernel = Kernel::None;
    /// For a remote goal, null until it is first called.
    const Procedure* procedure = nullptr;
    /// Builds the arguments, followed by the placement if there is one. For `is`, the arguments are the result and the
    /// operands of `expression`.
    Code arguments{};
    bool hasPlacement = false;
    Expression expression{};
    /// For each term built, its name if it is written as a variable.
    std::vector<Term> argumentNames{};
    SourceLine location{};
    std::size_t offset = 0;
};

using GoalId = std::uint32_t;

struct Rule {
    Code head;
    std::vector<Guard> guards;
    std::vector<GoalId> body;
    /// The null term for an anonymous variable.
    std::vector<Term> slotNames;
    /// The line on which the head starts.
    SourceLine location;
};

struct Procedure {
    std::vector<Rule> rules;
};

struct Module {
    Source source;
    /// The prefix of its processes' labels; the null term for the main module.
    Term qualifier{};
    std::map<Signature, Procedure> procedures{};
    /// Without a directive, everything is exported.
    std::optional<std::set<Signature>> exports{};
};

/// The initial goal of a run, as the body of a rule without a head.
struct Query {
    std::string text;
    Rule rule;
};

/// The modules loaded so far. Loading throws Error with the source location for a compile error.
class Program {
public:
    Program(Source source, TermStore& store);

    /// Compiles `goalText` if it is not empty, else the goal in the program's "% Goal:" line, else main.
    Query buildQuery(const std::string& goalText);

    [[nodiscard]] const Goal& getGoal(GoalId id) const { return *goals_[id]; }
    [[nodiscard]] Goal& getGoal(GoalId id) { return *goals_[id]; }
    [[nodiscard]] GoalId getGoalCount() const { return static_cast<GoalId>(goals_.size()); }
    GoalId addGoal(Goal goal);

    /// Returns the procedure that a remote goal calls, loading its module on demand. Throws RuntimeError if it is
    /// undefined or not exported.
    const Procedure& linkRemoteGoal(GoalId id);

    /// Returns "fib" or "lists:append".
    [[nodiscard]] std::string formatName(const Goal& goal) const;
    /// Returns "fib/2" or "lists:append/3".
    [[nodiscard]] std::string formatLabel(const Goal& goal) const;
    [[nodiscard]] const std::map<Term, Module>& getImportedModules() const { return importedModules_; }

private:
    const Module& loadModule(Term name);

    TermStore& store_;
    Module mainModule_;
    Source goalSource_;
    /// Wraps a query of several goals.
    Procedure conjunction_;
    std::map<Term, Module> importedModules_;
    std::vector<std::unique_ptr<Goal>> goals_;
};

/// Returns the range after "% Goal:" on the first line that starts with it.
std::optional<SourceRange> findGoalLine(std::string_view text);

} // namespace orrery::strand
