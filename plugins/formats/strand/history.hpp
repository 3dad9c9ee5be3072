#pragma once

#include "term.hpp"

#include <orrery/base/lazy.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace orrery::strand {

/// Numbers processes from 0 in spawn order.
using CallId = std::uint32_t;
inline constexpr CallId noCall = std::numeric_limits<CallId>::max();

/// Records which process created, assigned and awaited each variable, and when. A run only appends to logs; the first
/// query that needs an index builds it. Queries are thread-safe, and require that the run has ended.
class VariableHistory {
public:
    struct Event {
        CallId call = 0;
        Time time = 0;
    };

    explicit VariableHistory(const TermStore& store) : store_(store) {}
    VariableHistory(const VariableHistory&) = delete;
    VariableHistory(VariableHistory&&) = delete;
    VariableHistory& operator=(const VariableHistory&) = delete;
    VariableHistory& operator=(VariableHistory&&) = delete;
    ~VariableHistory() = default;

    /// Attributes the subsequent records to `call`.
    void setCurrentCall(CallId call) { currentCall_ = call; }
    void recordCreation(Term variable) {
        if (std::exchange(lastCreator_, currentCall_) != currentCall_) {
            creations_.push_back({variable, currentCall_});
        }
    }
    void recordAssignment(Term variable, Term value) {
        assignments_.push_back({variable, currentCall_});
        if (value.isVariable()) {
            aliases_.push_back({variable, value});
        }
    }
    void recordWait(Term variable) { waits_.push_back({variable, currentCall_}); }
    /// Call it at time 0 and at the end of each tick.
    void recordCheckpoint();

    [[nodiscard]] Event findCreation(Term variable) const;
    [[nodiscard]] std::optional<Event> findAssignment(Term variable) const;
    /// Takes time linear in the number of suspensions of the run.
    [[nodiscard]] std::vector<Event> listWaits(Term variable) const;

    /// Returns what `variable` was bound to at `time`, which may be another variable or the null term.
    [[nodiscard]] Term getValueAt(Term variable, Time time) const;
    /// Like TermStore::resolve(), with the bindings at `time`.
    [[nodiscard]] Term resolveAt(Term term, Time time) const;

private:
    static constexpr std::uint32_t noAssignment = std::numeric_limits<std::uint32_t>::max();

    struct LogEntry {
        Term variable;
        CallId call;
    };
    struct Alias {
        Term variable;
        Term target;
    };
    /// The sizes of the logs at one time.
    struct Checkpoint {
        std::uint32_t creationCount;
        std::uint32_t assignmentCount;
        std::uint32_t waitCount;
    };
    struct BindingEntry {
        std::uint32_t assignmentIndex = noAssignment;
        /// The variable that was assigned, which path compression overwrites in the store; else the null term.
        Term aliasTarget{};
    };

    [[nodiscard]] Buffer<BindingEntry> buildBindingIndex() const;
    /// Returns the first time at which the log with the size `count` contains the entry `logIndex`.
    [[nodiscard]] Time findLogTime(std::uint32_t Checkpoint::* count, std::size_t logIndex) const;

    const TermStore& store_;
    CallId currentCall_ = 0;
    CallId lastCreator_ = noCall;
    /// Run-length encoded: each entry has the first of the consecutive variables that one attempt created.
    Buffer<LogEntry> creations_;
    Buffer<LogEntry> assignments_;
    Buffer<Alias> aliases_;
    Buffer<LogEntry> waits_;
    /// Indexed by time.
    Buffer<Checkpoint> checkpoints_;
    /// Indexed by variable.
    Lazy<Buffer<BindingEntry>> bindingIndex_{[this] { return buildBindingIndex(); }};
};

} // namespace orrery::strand
