#pragma once

#include <orrery/model/trace.hpp>

#include <string>
#include <vector>

namespace orrery::test {

/// Returns a profile with one sample of weight 1 for each of `stacks`, at the times 0, 10, 20 and so on. Each letter of
/// a stack is a function in "LETTER.js", outermost first, below a synthetic "(root)". An empty stack is idle.
Trace buildProfile(const std::vector<std::string>& stacks);

/// Returns a trace with the same samples on the thread "main" of the process "app", beside a slice "task" from 0 to 100
/// that has a CPU time of 60. The process has the counter "heap". A process "other" has a thread "worker" with a slice
/// "job" from 0 to 50, and the counter "queue".
Trace buildSampledTrace(const std::vector<std::string>& stacks);

/// Returns up to 40 random stacks of the letters a to c, of which the first is not idle.
std::vector<std::string> generateStacks(std::uint32_t seed);

/// Returns "label=total/self" for each node, in pre-order.
std::string formatTotalsAndSelfValues(const Trace& trace);

} // namespace orrery::test
