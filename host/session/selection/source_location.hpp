#pragma once

#include <orrery/base/value.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace orrery {

struct Trace;

struct SourceLocation {
    /// As recorded: a path or a URL.
    std::string file;
    /// From 1; 0 if it is unknown.
    std::uint32_t line = 0;

    /// Returns ":LINE", or "" if the line is unknown.
    [[nodiscard]] std::string formatLineSuffix() const { return line == 0 ? "" : ':' + std::to_string(line); }
    bool operator==(const SourceLocation&) const = default;
};

/// Returns the location in a pair of cells with the roles SourceFile and SourceLine, or nullopt if `file` is empty.
std::optional<SourceLocation> makeSourceLocation(const Value& file, const Value& line);

/// Returns the location of `node` from the columns with the roles SourceFile and SourceLine.
std::optional<SourceLocation> findNodeSourceLocation(const Trace& trace, NodeId node);

} // namespace orrery
