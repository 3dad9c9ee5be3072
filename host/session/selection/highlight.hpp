#pragma once

#include "compose/search.hpp"
#include "session/selection/source_location.hpp"

#include <cstdint>
#include <string>

namespace orrery {

/// Specifies the nodes that get a match badge. It holds text and no ids, so it stays valid when the trace changes.
struct Highlight {
    /// Text and Regex search within labels and attributes; SourceLine matches `location`; the other modes match a
    /// whole name. The selected variable is the one that a Variable or Text highlight names.
    enum class Mode : std::uint8_t { Text, Regex, Label, Lane, Group, Variable, SourceLine };

    Mode mode = Mode::Text;
    /// Empty for no highlight.
    std::string text{};
    SourceLocation location{};

    bool operator==(const Highlight&) const = default;
};

/// Throws Error for an invalid regex.
SearchMatches findHighlightMatches(const FrameComposer& composer, const Highlight& highlight, const Progress& progress);

} // namespace orrery
