#include "session/panes/source_listing.hpp"

#include "pipeline/source_files.hpp"
#include "session/panes/list_model.hpp"
#include "tables/cells.hpp"
#include "tables/line_statistics.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// The editor control lays out a whole line at once, which stalls on minified code.
constexpr std::size_t maxSourceLineBytes = 4000;
constexpr std::size_t maxSourceMessageLength = 600;

std::optional<SourceLocation> resolveSourceRequest(const Trace& trace, const Scope& scope, const SourceRequest& request,
                                                   const Progress& progress) {
    if (request.isLocationExact) {
        return request.location;
    }
    for (const LineStatistics& line : computeLineStatistics(trace, scope, progress)) {
        if ((!request.label || trace.strings[line.label] == *request.label) &&
            (!request.location || line.file == request.location->file) && (request.label || line.line != 0)) {
            return SourceLocation{line.file, line.line};
        }
    }
    return request.location;
}

/// Returns `text` with "\n" for every line break, and without the ends of very long lines.
std::string normalizeSourceText(std::string_view text) {
    std::string normalized;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
        normalized.append(text.substr(0, std::min(length, maxSourceLineBytes)));
        normalized.append(length > maxSourceLineBytes ? "…\n" : "\n");
        text.remove_prefix(std::min(length + (text.substr(length).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return normalized;
}

void addLineCosts(SourceListing& listing, const Trace& trace, const std::vector<LineStatistics>& lines) {
    double maxSelfValue = 0;
    for (const LineStatistics& line : lines) {
        maxSelfValue = std::max(maxSelfValue, line.selfValue);
    }
    // With a third column, repeating a unit such as "processes" would leave too little width for the text.
    const bool omitsUnit = !formatCompactUnitSuffix(trace.valueUnit).empty() &&
                           std::ranges::any_of(lines, [](const LineStatistics& line) { return line.waitingTime > 0; });
    if (omitsUnit) {
        listing.selfTitle = formatNameAsWords(trace.valueUnit);
    }
    const std::string_view unit = omitsUnit ? std::string_view() : trace.valueUnit;
    const auto fileLineCount = static_cast<std::size_t>(std::ranges::count(listing.text, '\n'));
    const bool isFileRead = !listing.path.empty();
    std::size_t rowCount = fileLineCount;
    for (const LineStatistics& line : lines) {
        const bool isInFile = line.line <= fileLineCount;
        if (!isInFile) {
            listing.text += fmt::format("line {}: {}\n", line.line,
                                        truncateText(trace.strings[line.label], maxSourceMessageLength));
        }
        const std::size_t row = isInFile ? line.line - 1 : rowCount++;
        listing.costs.push_back({row, line.selfValue == 0 ? "" : formatEscapedQuantity(line.selfValue, unit),
                                 formatEscapedQuantity(line.totalValue, unit),
                                 maxSelfValue > 0 ? std::max(0.0, line.selfValue / maxSelfValue) : 0,
                                 line.waitingTime > 0 ? formatEscapedQuantity(line.waitingTime, trace.timeUnit) : "",
                                 line.line});
        if (line.line == listing.location.line) {
            listing.targetRow = row;
        }
    }
    if (listing.location.line != 0 && listing.location.line <= fileLineCount) {
        listing.targetRow = listing.location.line - 1;
    }
    if (isFileRead && rowCount > fileLineCount) {
        listing.message = "The file ends before some of the recorded lines, so it has changed since the recording.";
    }
}

} // namespace

SourceListing buildSourceListing(const Trace& trace, const Scope& scope, const SourceRequest& request,
                                 const std::vector<std::string>& inputs,
                                 const std::vector<std::string>& sourceDirectories, const Progress& progress) {
    const std::optional<SourceLocation> location = resolveSourceRequest(trace, scope, request, progress);
    if (!location) {
        return {.message = hasSourceLocations(trace) ? "The selection has no source location."
                                                     : "This trace records no source locations."};
    }
    SourceListing listing{.location = *location};
    try {
        const SourceFile file = readSourceFile(location->file, inputs, sourceDirectories);
        listing.path = file.path;
        listing.text = normalizeSourceText(file.text);
    } catch (const Error& error) {
        listing.message = truncateText(error.what(), maxSourceMessageLength);
    }
    addLineCosts(listing, trace, computeFileLineStatistics(trace, scope, location->file, progress));
    return listing;
}

} // namespace orrery
