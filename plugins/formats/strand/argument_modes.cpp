#include "argument_modes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace orrery::strand {
namespace {

/// Returns whether the last argument of a fmt:format `goal` is Done, which it is not in format(Fd,F,Args).
bool hasFormatDoneArgument(const Goal& goal) {
    const Instruction first = goal.arguments.front();
    const bool startsWithInteger =
        first.kind == Instruction::Kind::Constant && Term::fromBits(first.operand).isInteger();
    return goal.signature.arity == 4 || (goal.signature.arity == 3 && !startsWithInteger);
}

std::uint8_t getKernelModeFlags(const Goal& goal, std::size_t argumentIndex) {
    constexpr std::uint8_t extracts = Mode::reads | Mode::stores;
    const auto selectFlags = [&](const std::array<std::uint8_t, 4>& flags) { return flags.at(argumentIndex); };
    switch (goal.kernel) {
    case Kernel::Assign: return selectFlags({Mode::binds, Mode::stores, Mode::binds});
    case Kernel::Is:
    case Kernel::CurrentNode: return argumentIndex == 0 ? Mode::binds : Mode::reads;
    case Kernel::GetArg: return selectFlags({Mode::reads, extracts, Mode::binds, Mode::binds});
    case Kernel::PutArg: return selectFlags({Mode::reads, Mode::reads | Mode::bindsSubterm, Mode::stores, Mode::binds});
    case Kernel::TupleToList:
    case Kernel::ListToTuple:
    case Kernel::Merger: return selectFlags({extracts, Mode::binds, Mode::stores});
    case Kernel::Format:
        return hasFormatDoneArgument(goal) && argumentIndex + 1 == goal.signature.arity ? Mode::binds : Mode::reads;
    // A remote goal that was never called, so that its module may not be loaded.
    case Kernel::None: return Mode::stores;
    default: return selectFlags({Mode::reads, Mode::binds, Mode::stores});
    }
}

bool isPlacementIndex(const Goal& goal, std::size_t argumentIndex) {
    return goal.hasPlacement && argumentIndex + 1 == goal.argumentNames.size();
}

} // namespace

std::vector<ArgumentPosition> listHeadPositions(const Rule& rule) {
    std::vector<ArgumentPosition> positions;
    forEachInstruction(rule.head, [&](Instruction instruction, ArgumentPosition position) {
        if (instruction.kind == Instruction::Kind::FirstUse) {
            positions.push_back(position);
        }
    });
    return positions;
}

ArgumentModes::ArgumentModes(const Program& program) {
    for (GoalId id = 0; id < program.getGoalCount(); ++id) {
        const Goal& goal = program.getGoal(id);
        if (goal.procedure != nullptr && firstModeIndexes_.try_emplace(goal.procedure, modes_.size()).second) {
            modes_.resize(modes_.size() + goal.signature.arity);
        }
    }
    std::vector<std::vector<Flow>> flowsByCallee(modes_.size());
    const auto addRule = [&](const Rule& rule, std::size_t firstModeIndex) {
        addHeadAndGuardReads(rule, firstModeIndex);
        const std::vector<ArgumentPosition> headPositions = listHeadPositions(rule);
        forEachBodyVariable(program, rule, [&](const Goal& goal, std::uint32_t slot, ArgumentPosition position) {
            if (slot >= headPositions.size()) {
                return;
            }
            const Flow flow{firstModeIndex + headPositions[slot].argumentIndex, headPositions[slot].isTopLevel,
                            position.isTopLevel};
            applyFlow(flow, getMode(goal, position.argumentIndex));
            if (goal.procedure != nullptr && !isPlacementIndex(goal, position.argumentIndex)) {
                flowsByCallee[firstModeIndexes_.at(goal.procedure) + position.argumentIndex].push_back(flow);
            }
        });
    };
    for (const auto& [procedure, firstModeIndex] : firstModeIndexes_) {
        for (const Rule& rule : procedure->rules) {
            addRule(rule, firstModeIndex);
        }
    }
    std::vector<std::size_t> worklist(modes_.size());
    std::iota(worklist.begin(), worklist.end(), 0);
    while (!worklist.empty()) {
        const std::size_t calleeModeIndex = worklist.back();
        worklist.pop_back();
        for (const Flow flow : flowsByCallee[calleeModeIndex]) {
            if (applyFlow(flow, modes_[calleeModeIndex])) {
                worklist.push_back(flow.callerModeIndex);
            }
        }
    }
}

Mode ArgumentModes::getMode(const Goal& goal, std::size_t argumentIndex) const {
    if (isPlacementIndex(goal, argumentIndex)) {
        return {Mode::reads};
    }
    return goal.procedure == nullptr ? Mode{getKernelModeFlags(goal, argumentIndex)}
                                     : modes_[firstModeIndexes_.at(goal.procedure) + argumentIndex];
}

void ArgumentModes::addHeadAndGuardReads(const Rule& rule, std::size_t firstModeIndex) {
    const auto addRead = [&](ArgumentPosition position) {
        applyFlow({firstModeIndex + position.argumentIndex, position.isTopLevel, true}, {Mode::reads});
    };
    const std::vector<ArgumentPosition> headPositions = listHeadPositions(rule);
    const auto addVariableRead = [&](Instruction instruction) {
        if (instruction.kind == Instruction::Kind::LaterUse && instruction.operand < headPositions.size()) {
            addRead(headPositions[instruction.operand]);
        }
    };
    forEachInstruction(rule.head, [&](Instruction instruction, ArgumentPosition position) {
        if (instruction.kind != Instruction::Kind::FirstUse) {
            addRead(position);
            addVariableRead(instruction);
        }
    });
    for (const Guard& guard : rule.guards) {
        if (guard.test != GuardTest::Known && guard.test != GuardTest::Unknown) {
            std::ranges::for_each(guard.arguments, addVariableRead);
        }
    }
}

bool ArgumentModes::applyFlow(Flow flow, Mode calleeMode) {
    Mode mode = calleeMode;
    if (!flow.isTopLevelInBody && mode.hasAny(Mode::bindsSubterm)) {
        mode.flags |= Mode::binds;
    }
    if (!flow.isTopLevelInHead) {
        const bool bindsSubterm = mode.hasAny(Mode::binds | Mode::bindsSubterm);
        mode.flags &= Mode::stores;
        mode.flags |= bindsSubterm ? Mode::bindsSubterm : std::uint8_t{0};
    }
    std::uint8_t& callerFlags = modes_[flow.callerModeIndex].flags;
    const std::uint8_t previousFlags = callerFlags;
    callerFlags |= mode.flags;
    return callerFlags != previousFlags;
}

} // namespace orrery::strand
