#pragma once

#include "call_table.hpp"

#include <orrery/base/value.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <string>

namespace orrery {
class Progress;
class TraceBuilder;
} // namespace orrery

namespace orrery::strand {

struct RunOptions {
    std::uint32_t nodeCount = 1;
    std::uint64_t seed = 0;
    bool oneReductionPerNode = false;
    std::uint64_t processLimit = 0;
};

/// The processes that remain at a deadlock. Both lists may contain a process several times.
struct DeadlockState {
    struct Wait {
        CallId call;
        Term variable;
    };
    struct TermReference {
        CallId call;
        /// The argument that `term` is or, for a merger, derives from.
        std::uint32_t argumentIndex;
        Term term;
    };

    Buffer<Wait> waits;
    /// The terms that each process references; those of one process are adjacent.
    Buffer<TermReference> references;
};

struct RunResult {
    enum class Outcome : std::uint8_t { Success, Deadlock, Error, Limit };

    Outcome outcome = Outcome::Success;
    /// The error with its process and source location, or the limit that was exceeded.
    std::string cause;
    std::uint64_t work = 0;
    std::uint32_t span = 0;
    Time tickCount = 0;
    /// The query's variables, indexed by slot.
    Buffer<Term> variables;
    std::string output;
    std::string errorOutput;
    DeadlockState deadlock;
};

/// Runs `query` to completion, adding each process to `calls` and to `builder`. Throws Error only for a module that
/// fails to compile.
RunResult runQuery(const Query& query, const RunOptions& options, CallTable& calls, TraceBuilder& builder,
                   const Progress& progress);

} // namespace orrery::strand
