#pragma once

#include "session/selection/source_location.hpp"

#include <orrery/table/scope.hpp>

#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// What the source pane is asked to show. Without a label or a location, it shows the line with the most self value.
struct SourceRequest {
    /// The function whose costliest line is shown.
    std::optional<std::string> label{};
    /// Narrows `label` to one file, and is shown if the function has no cost by line.
    std::optional<SourceLocation> location{};
    /// Whether `location` is shown even if the function has a costlier line.
    bool isLocationExact = false;

    bool operator==(const SourceRequest&) const = default;
};

/// A source file with its costs by line. If the file cannot be read, `text` has one row for each line with a cost.
struct SourceListing {
    struct LineCost {
        /// The zero-based row of `text`.
        std::size_t row = 0;
        std::string selfText;
        std::string totalText;
        /// The self value relative to the largest in the file, from 0 to 1.
        double heat = 0;
        /// The time for which the line's nodes are suspended; empty if there is none.
        std::string waitingText{};
        /// The line of the file, from 1.
        std::uint32_t line = 0;
    };

    /// The file as recorded, and the requested line. The file is empty if there is none to show.
    SourceLocation location{};
    /// The file that was read; empty if that failed.
    std::string path{};
    /// Printable: why there is no file, or why it does not match the trace.
    std::string message{};
    /// Need not be valid UTF-8. Very long lines are truncated.
    std::string text{};
    std::vector<LineCost> costs{};
    /// The title of LineCost::selfText: "self", or the unit if the texts omit it.
    std::string selfTitle = "self";
    /// The row of `text` that shows `location`.
    std::optional<std::size_t> targetRow{};
};

/// Reads the file with readSourceFile(), which takes `inputs` and `sourceDirectories`, so call it in a job.
SourceListing buildSourceListing(const Trace& trace, const Scope& scope, const SourceRequest& request,
                                 const std::vector<std::string>& inputs,
                                 const std::vector<std::string>& sourceDirectories, const Progress& progress);

} // namespace orrery
