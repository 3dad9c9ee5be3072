#pragma once

#include "program.hpp"

#include <cstdint>
#include <ranges>
#include <unordered_map>
#include <vector>

// A static analysis of what each procedure may do with its arguments. Strand has no checked mode declarations, so this
// is what distinguishes a variable's producer from its consumers.
namespace orrery::strand {

/// A set of flags for what any rule of a procedure, or any process that it spawns, may do with one argument.
struct Mode {
    static constexpr std::uint8_t reads = 1;
    static constexpr std::uint8_t binds = 2;
    static constexpr std::uint8_t bindsSubterm = 4;
    /// Makes the argument or a subterm part of another value, through which other processes may bind it.
    static constexpr std::uint8_t stores = 8;

    std::uint8_t flags = 0;

    [[nodiscard]] bool hasAny(std::uint8_t mask) const { return (flags & mask) != 0; }
    [[nodiscard]] bool isInput() const { return hasAny(reads) && !hasAny(binds); }
};

/// Where an instruction occurs in a head or a goal.
struct ArgumentPosition {
    std::size_t argumentIndex = 0;
    /// Whether it is the argument itself, instead of a subterm.
    bool isTopLevel = false;
};

/// Calls `visit(instruction, position)` for each instruction of `code`, which must be in pre-order.
template <typename Range, typename Visit> void forEachInstruction(const Range& code, Visit visit) {
    std::size_t argumentCount = 0;
    std::size_t pendingCount = 0;
    for (const Instruction instruction : code) {
        const bool isTopLevel = pendingCount == 0;
        argumentCount += isTopLevel ? 1 : 0;
        pendingCount -= isTopLevel ? 0 : 1;
        pendingCount += instruction.isCompound() ? instruction.operand : 0;
        visit(instruction, ArgumentPosition{argumentCount - 1, isTopLevel});
    }
}

/// Calls `visit(goal, slot, position)` for each occurrence of a variable in the body of `rule`.
template <typename Visit> void forEachBodyVariable(const Program& program, const Rule& rule, Visit visit) {
    for (const GoalId goalId : rule.body) {
        const Goal& goal = program.getGoal(goalId);
        // Reversed post-order is pre-order from the last argument.
        forEachInstruction(std::views::reverse(goal.arguments),
                           [&](Instruction instruction, ArgumentPosition position) {
                               if (instruction.isVariable()) {
                                   position.argumentIndex = goal.argumentNames.size() - 1 - position.argumentIndex;
                                   visit(goal, instruction.operand, position);
                               }
                           });
    }
}

/// Returns the position of each variable of the head of `rule`, indexed by slot.
std::vector<ArgumentPosition> listHeadPositions(const Rule& rule);

/// The modes of the arguments of all goals. The analysis takes time linear in the size of the program.
class ArgumentModes {
public:
    explicit ArgumentModes(const Program& program);

    /// `argumentIndex` counts the terms that `goal` builds, including its placement.
    [[nodiscard]] Mode getMode(const Goal& goal, std::size_t argumentIndex) const;

private:
    /// Passes a variable of the head of a rule to a goal in its body.
    struct Flow {
        std::size_t callerModeIndex;
        bool isTopLevelInHead;
        bool isTopLevelInBody;
    };

    void addHeadAndGuardReads(const Rule& rule, std::size_t firstModeIndex);
    /// Adds the flags that `calleeMode` implies to the caller's mode. Returns whether that changed it.
    bool applyFlow(Flow flow, Mode calleeMode);

    std::unordered_map<const Procedure*, std::size_t> firstModeIndexes_;
    std::vector<Mode> modes_;
};

} // namespace orrery::strand
