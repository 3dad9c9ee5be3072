#pragma once

#include "argument_modes.hpp"
#include "call_table.hpp"

#include <orrery/base/progress.hpp>

#include <functional>
#include <span>

namespace orrery::strand {

/// A process that received an unbound variable and ended without binding it or passing it on.
struct VariableDrop {
    /// noCall if no process dropped the variable.
    CallId call = noCall;
    /// Whether another rule of its procedure binds that argument.
    bool isOutput = false;
};

/// Returns the last drop of each of `variables`, which must be sorted and unbound. A drop of an output takes precedence
/// over a later one, and a consumer that ignores an input is no drop. Takes time linear in the size of the run, apart
/// from sorting the processes by `getEndTime`.
Buffer<VariableDrop> findVariableDrops(std::span<const Term> variables, const CallTable& calls,
                                       const ArgumentModes& modes, const std::function<Time(CallId)>& getEndTime,
                                       const Progress& progress);

} // namespace orrery::strand
