#pragma once

#include "containers.hpp"
#include "records.hpp"

namespace orrery::paje {

/// Converts the variables of one input to counters. Their changes may be added in any order.
class VariableTable {
public:
    /// Records that `action`, which is SetVariable, AddVariable or SubVariable, applies `operand` to the variable
    /// `name` of `container`.
    void addChange(std::uint32_t container, StringId name, Action action, Time time, double operand);

    /// Call it after buildLaneTree(). A variable that is changed before it is set starts at 0.
    void finish(std::span<const Container> containers, TraceBuilder& builder);

private:
    struct Change {
        Time time;
        double operand;
        bool isIncrement;
    };
    struct Variable {
        std::uint32_t container;
        StringId name;
        Buffer<Change> changes{};
    };

    /// By name and container.
    KeyMap indexes_;
    std::vector<Variable> variables_;
};

} // namespace orrery::paje
