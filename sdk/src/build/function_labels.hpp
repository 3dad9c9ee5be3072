#pragma once

#include <orrery/model/samples.hpp>

#include <span>

namespace orrery {

class TraceBuilder;

/// Replaces the label of each of `frames`, which is its function's name or 0, by one that no other function has:
/// "parse", else "parse (csv.js)", else "parse (lib/csv.js)", and so on. The strings are those of `builder`.
void assignFunctionLabels(std::span<StackFrame> frames, TraceBuilder& builder);

} // namespace orrery
