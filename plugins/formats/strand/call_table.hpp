#pragma once

#include "history.hpp"
#include "printer.hpp"
#include "program.hpp"
#include "term.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace orrery::strand {

/// Each process's goal, arguments and rule, with the program and the terms that they refer to. It is the only state
/// that outlives a run.
class CallTable {
public:
    explicit CallTable(Source source) : history(store), program(std::move(source), store) {}

    /// `terms` are the terms built by the code of `goal`. Throws LimitExceeded.
    CallId add(GoalId goal, std::span<const Term> terms);

    [[nodiscard]] CallId size() const { return static_cast<CallId>(entries_.size()); }
    [[nodiscard]] GoalId getGoalId(CallId call) const { return entries_[call].goal; }
    [[nodiscard]] const Goal& getGoal(CallId call) const { return program.getGoal(getGoalId(call)); }
    /// `ruleIndex` is that of the rule that reduced `call`, in the procedure of its goal.
    void setRuleIndex(CallId call, std::uint32_t ruleIndex) { entries_[call].ruleIndex = ruleIndex; }
    /// Returns the rule that reduced `call`, or null.
    [[nodiscard]] const Rule* getRule(CallId call) const {
        const std::uint32_t ruleIndex = entries_[call].ruleIndex;
        return ruleIndex == noRule ? nullptr : &getGoal(call).procedure->rules[ruleIndex];
    }
    /// Returns the line of the rule that reduced `call`, or of its goal if there is none.
    [[nodiscard]] SourceLine getSourceLine(CallId call) const {
        const Rule* const rule = getRule(call);
        return rule != nullptr ? rule->location : getGoal(call).location;
    }
    /// Valid until the next add().
    [[nodiscard]] std::span<const Term> getArguments(CallId call) const {
        const Goal& goal = getGoal(call);
        return {terms_.data() + entries_[call].firstTerm, goal.argumentNames.size() - (goal.hasPlacement ? 1 : 0)};
    }
    [[gnu::always_inline]] void prefetch(CallId call) const { __builtin_prefetch(&entries_[call]); }
    [[gnu::always_inline]] void prefetchArguments(CallId call) const {
        __builtin_prefetch(terms_.data() + entries_[call].firstTerm);
    }
    /// Returns the term after the '@' of a goal with a placement.
    [[nodiscard]] Term getPlacement(CallId call) const {
        return terms_[entries_[call].firstTerm + getArguments(call).size()];
    }

    /// Returns "fib(55,10)" or "55 is 34+21", truncated to a short line. It has the bindings at `time`, which must be
    /// `never` during the run.
    [[nodiscard]] std::string formatCall(CallId call, Time time = never) const;
    /// Like formatTerm(), with the bindings at `time`.
    [[nodiscard]] std::string formatTermAt(Term term, Time time, std::size_t maxLength) const;

    TermStore store;
    VariableHistory history;
    Program program;

private:
    static constexpr std::uint32_t noRule = std::numeric_limits<std::uint32_t>::max();

    struct Entry {
        GoalId goal;
        std::uint32_t firstTerm;
        std::uint32_t ruleIndex = noRule;
    };

    [[nodiscard]] std::string formatCall(CallId call, Time time, std::size_t maxArgumentLength) const;

    Buffer<Entry> entries_;
    Buffer<Term> terms_;
};

} // namespace orrery::strand
