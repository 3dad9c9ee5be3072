#pragma once

#include <orrery/base/column.hpp>
#include <orrery/model/trace.hpp>
#include <orrery/model/variables.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace orrery {

class FrameComposer;
class Progress;

enum class SearchMode : std::uint8_t { Text, Regex };

struct SearchMatches {
    /// Both are in ascending order.
    Column<NodeId> nodes{};
    Column<EventId> events{};
    /// Both are empty unless the query names a variable; see findVariableUses().
    std::string variableName{};
    Column<VariableUse> variableUses{};

    [[nodiscard]] std::size_t size() const { return nodes.size() + events.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
};

template <typename Predicate> Column<NodeId> filterNodes(const Trace& trace, Predicate predicate) {
    Buffer<NodeId> nodes;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (predicate(node)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

/// Returns the nodes that use the variable `name`.
SearchMatches searchVariable(const Trace& trace, std::string_view name, const Progress& progress);

/// Returns searchVariable() for a text that is the exact name of a variable.
/// Otherwise, returns the nodes with a match of `query`, ignoring case, in their label or in the key or value of an
/// attribute. If no label matches, it also tries the nodes' names in `composer`, which is slower; if none of those
/// matches either, it searches the instants as well. Throws Error for an invalid regex.
SearchMatches searchTrace(const FrameComposer& composer, std::string_view query, SearchMode mode,
                          const Progress& progress);

/// Returns "1 match" or "120 matches".
std::string formatMatchCount(std::size_t matchCount);

/// Returns the total of those `nodes` that are under `root`, with its share of the root's, as in "1.2 s (34%)", or ""
/// if there is none. `nodes` are in ascending order; nested ones count once.
std::string formatMatchTotal(const Trace& trace, NodeId root, std::span<const NodeId> nodes);

} // namespace orrery
