#pragma once

#include <cstddef>
#include <string_view>

// Where text may be truncated. A part of a number would read as another number.
namespace orrery {

/// Returns the largest offset <= `offset` that is not inside a number of `text`. Returns `offset` itself in a run of
/// digits that is too long to be a number.
std::size_t findTruncationOffsetBefore(std::string_view text, std::size_t offset);
/// Like findTruncationOffsetBefore(), but returns the smallest such offset >= `offset`.
std::size_t findTruncationOffsetAfter(std::string_view text, std::size_t offset);

} // namespace orrery
