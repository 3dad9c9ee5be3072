#pragma once

#include <orrery/input/pattern.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Replaces every match of a regex in a label. Not thread-safe.
class LabelRewriter {
public:
    /// In `replacement`, $1 or ${1} is a capture group, ${name} a named one, $0 the match and $$ a dollar sign. Throws
    /// Error if it refers to a group that `pattern` lacks.
    LabelRewriter(const Pattern& pattern, std::string_view replacement);

    [[nodiscard]] std::string rewriteLabel(std::string_view label);

private:
    /// Literal text, followed by a capture group.
    struct ReplacementPart {
        std::string text{};
        std::optional<std::size_t> group{};
    };

    Matcher matcher_;
    std::vector<ReplacementPart> parts_;
};

} // namespace orrery
