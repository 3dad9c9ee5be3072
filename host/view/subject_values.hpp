#pragma once

#include <orrery/plugin/parameters.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace orrery {

class Progress;

struct SubjectValues {
    std::vector<std::string> names{};
    /// The number of further names in the trace.
    std::size_t omittedCount = 0;
};

/// Returns at most `maxCount` names that a parameter with `subject` accepts for `trace`. Lanes, groups and columns are
/// the first ones in the trace; labels and attribute keys are the most frequent ones, sorted. Linear in the trace.
SubjectValues listSubjectValues(const Trace& trace, Parameter::Subject subject, std::size_t maxCount,
                                const Progress& progress);

} // namespace orrery
