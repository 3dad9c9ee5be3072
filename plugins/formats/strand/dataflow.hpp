#pragma once

#include "history.hpp"
#include "pool.hpp"
#include "term.hpp"

#include <orrery/model/ids.hpp>

#include <algorithm>
#include <cstdint>
#include <span>

namespace orrery::strand {

/// A tick of a million processes is bound by memory latency, so each pointer on the path to a process's data is
/// prefetched this many processes before the next one.
inline constexpr std::size_t prefetchDistance = 6;

/// A process to be notified when a variable is bound.
struct Waiter {
    std::uint32_t process = 0;
    /// The bits of the suspend event or, for a merger, the index of the input.
    std::uint32_t waitId = 0;
    bool isMergerInput = false;
};

/// Tracks which process binds each variable and which processes read it. Assignments take effect at the end of the
/// tick. Processes are tried one at a time, and each attempt starts with beginAttempt(). A depth is the number of
/// reductions in the longest dependency chain that leads to a binding or a process.
class Dataflow {
public:
    Dataflow(TermStore& store, VariableHistory& history) : store_(store), history_(history) {}

    /// `baseName` is a string or the null term.
    Term makeVariable(Term baseName = {}) {
        const Term variable = store_.makeVariable(baseName);
        bindings_.push_back({});
        history_.recordCreation(variable);
        return variable;
    }
    /// Returns whether `unbound` is anonymous, and no suspension has recorded its name yet.
    [[nodiscard]] bool canRename(Term unbound) const {
        return bindings_[unbound.getIndex()].link == 0 && !store_.getBaseName(unbound).exists();
    }
    /// Gives `baseName` to the variable `unbound` if canRename() and `term` resolves to it.
    void suggestName(Term unbound, Term term, Term baseName);

    [[gnu::always_inline]] void prefetch(Term term) const {
        if (term.isVariable()) {
            __builtin_prefetch(&bindings_[term.getIndex()]);
            __builtin_prefetch(&store_.getValue(term));
        }
    }

    void beginAttempt(EventId sender, std::uint32_t depth) {
        ++attempt_;
        sender_ = sender;
        depth_ = depth;
        dependencies_.clear();
        awaitedVariables_.clear();
    }
    /// Sets the source event of the attempt's subsequent assignments.
    void setSender(EventId sender) { sender_ = sender; }

    /// As TermStore::resolve(), but also records a dependency on the event that bound the value.
    Term read(Term term) {
        if (!term.isVariable() || !store_.getValue(term).exists()) {
            return term;
        }
        const Term value = dereference(term);
        Binding& binding = bindings_[term.getIndex()];
        if (binding.lastReadAttempt != attempt_) {
            binding.lastReadAttempt = attempt_;
            depth_ = std::max(depth_, binding.depth);
            dependencies_.push_back(EventId::fromBits(binding.link));
        }
        return value;
    }
    /// Replaces `term` by read(term) and returns whether it is bound. If not, adds it to the awaited variables.
    bool readOrAwait(Term& term) {
        term = read(term);
        if (term.isVariable()) {
            awaitedVariables_.push_back(term);
        }
        return !term.isVariable();
    }
    /// Returns whether all `terms` are bound. Awaits only the first unbound one.
    bool readOrAwaitAll(std::span<const Term> terms) {
        return std::ranges::all_of(terms, [this](Term term) { return readOrAwait(term); });
    }
    /// Throws RuntimeError if `target` is already bound, even if only in the current tick.
    void assign(Term target, Term value);

    /// These describe the current attempt; the lists may contain duplicates.
    [[nodiscard]] std::uint32_t getDepth() const { return depth_; }
    [[nodiscard]] Buffer<EventId>& getDependencies() { return dependencies_; }
    [[nodiscard]] Buffer<Term>& getAwaitedVariables() { return awaitedVariables_; }

    void addWaiter(Term unbound, Waiter waiter) {
        std::uint32_t& first = bindings_[unbound.getIndex()].link;
        first = waiters_.add({waiter, first});
        history_.recordWait(unbound);
    }
    /// Ends a tick. Calls `wake(waiter, sender, depth)` for the waiters of each variable bound in it, in FIFO order.
    /// Calls `prefetchWaiter(waiter)` in advance for some of them.
    template <typename Wake, typename Prefetch> void commitAssignments(Wake wake, Prefetch prefetchWaiter) {
        for (std::span<const Assignment> rest = pendingAssignments_; !rest.empty(); rest = rest.subspan(1)) {
            if (rest.size() > 3 * prefetchDistance) {
                const auto getFirstWaiter = [&](std::size_t lookahead) -> const WaiterLink& {
                    return waiters_[bindings_[rest[lookahead].variable.getIndex()].link];
                };
                prefetch(rest[3 * prefetchDistance].variable);
                __builtin_prefetch(&getFirstWaiter(2 * prefetchDistance));
                prefetchWaiter(getFirstWaiter(prefetchDistance).waiter);
            }
            const auto [variable, sender] = rest.front();
            Binding& binding = bindings_[variable.getIndex()];
            store_.setValue(variable, binding.assignedValue);
            for (std::uint32_t next = reverseWaiterList(std::exchange(binding.link, sender.bits())); next != 0;) {
                const WaiterLink link = waiters_.take(next);
                wake(link.waiter, sender, binding.depth);
                next = link.next;
            }
        }
        pendingAssignments_.clear();
        history_.recordCheckpoint();
    }
    /// Calls `visit(variable, waiter)` for each waiter that has not been woken.
    template <typename Visit> void forEachWaiter(Visit visit) const {
        for (std::uint32_t index = 1; index < bindings_.size(); ++index) {
            const Binding& binding = bindings_[index];
            for (std::uint32_t next = binding.assignedValue.exists() ? 0 : binding.link; next != 0;
                 next = waiters_[next].next) {
                visit(Term(Term::Type::Variable, index), waiters_[next].waiter);
            }
        }
    }

private:
    struct Binding {
        /// The head of the waiter list or, once the variable is bound, the bits of the event that bound it.
        std::uint32_t link = 0;
        std::uint32_t depth = 0;
        std::uint32_t lastReadAttempt = 0;
        /// Set immediately, whereas the value in the store is set at the end of the tick.
        Term assignedValue{};
    };
    struct WaiterLink {
        Waiter waiter{};
        std::uint32_t next = 0;
    };
    struct Assignment {
        Term variable;
        EventId sender;
    };

    /// Returns the value of the variable `bound`, and compresses its binding chain to one step.
    Term dereference(Term bound) {
        const Term value = store_.getValue(bound);
        return value.isVariable() && store_.getValue(value).exists() ? compressPath(bound) : value;
    }
    Term compressPath(Term bound);
    Term resolveWithoutDependency(Term term, std::uint32_t& depth);
    Term findAliasRoot(Term variable, std::uint32_t& depth);
    [[noreturn]] void throwAlreadyBound(Term target, Term oldValue, Term value) const;
    std::uint32_t reverseWaiterList(std::uint32_t first);

    TermStore& store_;
    VariableHistory& history_;
    Buffer<Binding> bindings_{1};
    ObjectPool<WaiterLink> waiters_;
    Buffer<Assignment> pendingAssignments_;
    Buffer<Term> chain_;

    std::uint32_t attempt_ = 0;
    EventId sender_;
    std::uint32_t depth_ = 0;
    Buffer<EventId> dependencies_;
    Buffer<Term> awaitedVariables_;
};

} // namespace orrery::strand
