#pragma once

#include <orrery/model/ids.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

class Progress;

/// What a node did with a variable, and when.
struct VariableUse {
    enum class Kind : std::uint8_t { Created, Passed, Bound, Awaited };

    Kind kind = Kind::Created;
    NodeId node = noNode;
    Time time = 0;
};

/// The variables of a program's run, each with a unique name. Node ids are those of the trace as loaded, to which
/// Nodes::origin leads. Calls must be thread-safe; those with a Progress may take time linear in the trace.
class VariableIndex {
public:
    VariableIndex() = default;
    VariableIndex(const VariableIndex&) = delete;
    VariableIndex(VariableIndex&&) = delete;
    VariableIndex& operator=(const VariableIndex&) = delete;
    VariableIndex& operator=(VariableIndex&&) = delete;
    virtual ~VariableIndex();

    /// Returns the names of the variables in the arguments of `node`, bound or not, at most a few dozen.
    [[nodiscard]] virtual std::vector<std::string> listVariables(NodeId node) const = 0;
    /// Returns the uses of the variable `name` in order of time, or none if there is no such variable.
    [[nodiscard]] virtual std::vector<VariableUse> listUses(std::string_view name, const Progress& progress) const = 0;
    /// Returns the value of the variable `name` at the recorded `time`, or "" if it was unbound.
    [[nodiscard]] virtual std::string formatValue(std::string_view name, Time time) const = 0;
};

} // namespace orrery
