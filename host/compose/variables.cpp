#include "compose/variables.hpp"

#include "loader/plugin_call.hpp"

#include <unordered_map>

namespace orrery {

Column<VariableUse> findVariableUses(const Trace& trace, std::string_view name, const Progress& progress) {
    if (!trace.variables) {
        return {};
    }
    Buffer<VariableUse> uses(
        callPlugin("the format " + trace.format, [&] { return trace.variables->listUses(name, progress); }));
    const Column<NodeId>& origins = trace.nodes.origin;
    if (!uses.empty() && !origins.empty()) {
        std::unordered_map<NodeId, NodeId> nodesByOrigin;
        for (const VariableUse& use : uses) {
            nodesByOrigin.emplace(use.node, noNode);
        }
        for (NodeId node = 0; node < origins.size(); ++node) {
            if (const auto found = nodesByOrigin.find(origins[node]); found != nodesByOrigin.end()) {
                found->second = std::min(found->second, node);
            }
        }
        for (VariableUse& use : uses) {
            use.node = use.node == noNode ? noNode : nodesByOrigin.at(use.node);
        }
    }
    for (VariableUse& use : uses) {
        use.node = use.node < trace.tree.size() ? use.node : noNode;
    }
    return uses;
}

std::vector<std::string> listNodeVariables(const Trace& trace, NodeId node) {
    const NodeId origin = trace.nodes.origin.valueOr(node, node);
    return trace.variables && origin != noNode ? trace.variables->listVariables(origin) : std::vector<std::string>();
}

} // namespace orrery
