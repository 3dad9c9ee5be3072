#include "variable_drops.hpp"

#include <algorithm>
#include <unordered_map>

namespace orrery::strand {
namespace {

/// A variable of a rule's head that its body passes to no goal that could bind it.
struct DroppedSlot {
    std::uint32_t slot = 0;
    ArgumentPosition position{};
    /// Whether the body passes it to consumers.
    bool isPassedAsInput = false;
};

std::vector<DroppedSlot> listDroppedSlots(const Rule& rule, const Program& program, const ArgumentModes& modes) {
    std::vector<bool> isUsed(rule.slotNames.size());
    std::vector<bool> isPassedOn(rule.slotNames.size());
    forEachBodyVariable(program, rule, [&](const Goal& goal, std::uint32_t slot, ArgumentPosition position) {
        isUsed[slot] = true;
        if (!position.isTopLevel || !modes.getMode(goal, position.argumentIndex).isInput()) {
            isPassedOn[slot] = true;
        }
    });
    std::vector<DroppedSlot> droppedSlots;
    const std::vector<ArgumentPosition> positions = listHeadPositions(rule);
    for (std::uint32_t slot = 0; slot < positions.size(); ++slot) {
        if (!isUsed[slot] || (!isPassedOn[slot] && positions[slot].isTopLevel)) {
            droppedSlots.push_back({slot, positions[slot], isUsed[slot]});
        }
    }
    return droppedSlots;
}

/// Each pass visits the processes from the last to end to the first. An earlier process saw a subset of the bindings,
/// so no term needs to be visited twice in a pass.
class DropFinder {
public:
    struct Pass {
        bool selectsOutputs = false;
        /// Also finds a variable that was sent on a stream after its consumer had ended.
        bool usesFinalBindings = false;
    };

    DropFinder(std::span<const Term> variables, const CallTable& calls, const ArgumentModes& modes,
               const std::function<Time(CallId)>& getEndTime, const Progress& progress)
        : variables_(variables), calls_(calls), store_(calls.store), modes_(modes), progress_(progress),
          drops_(variables.size()), missingCount_(variables.size()) {
        for (CallId call = 0; call < calls.size(); ++call) {
            if (const Rule* const rule = calls.getRule(call); rule != nullptr && !getDroppedSlots(*rule).empty()) {
                reductions_.push_back({getEndTime(call), call});
            }
        }
        std::ranges::sort(reductions_, std::greater());
    }

    void runPass(Pass pass) {
        isCellVisited_.assign(store_.getCellCount(), false);
        isVariableVisited_.assign(store_.getVariableCount(), false);
        for (std::size_t index = 0; index < reductions_.size() && missingCount_ > 0; ++index) {
            progress_.check();
            const auto [endTime, call] = reductions_[index];
            collectDroppedTerms(call, pass.selectsOutputs);
            visitPendingTerms({call, pass.selectsOutputs}, pass.usesFinalBindings ? never : endTime);
        }
    }

    Buffer<VariableDrop> takeDrops() && { return std::move(drops_); }

private:
    struct Reduction {
        Time endTime;
        CallId call;

        auto operator<=>(const Reduction&) const = default;
    };

    const std::vector<DroppedSlot>& getDroppedSlots(const Rule& rule) {
        const auto [entry, isNew] = droppedSlotsByRule_.try_emplace(&rule);
        if (isNew) {
            entry->second = listDroppedSlots(rule, calls_.program, modes_);
        }
        return entry->second;
    }

    /// Sets `slots_` to the terms that the head of `rule` has matched in `arguments`.
    void extractSlots(const Rule& rule, std::span<const Term> arguments) {
        slots_.clear();
        pending_.assign(arguments.rbegin(), arguments.rend());
        for (const Instruction pattern : rule.head) {
            const Term term = pending_.back();
            pending_.pop_back();
            if (pattern.kind == Instruction::Kind::FirstUse) {
                slots_.push_back(term);
            } else if (pattern.isCompound()) {
                const std::span subterms = store_.getSubterms(store_.resolve(term));
                pending_.insert(pending_.end(), subterms.rbegin(), subterms.rend());
            }
        }
    }

    void collectDroppedTerms(CallId call, bool selectsOutputs) {
        const Rule& rule = *calls_.getRule(call);
        extractSlots(rule, calls_.getArguments(call));
        for (const auto& [slot, position, isPassedAsInput] : getDroppedSlots(rule)) {
            const Mode mode = modes_.getMode(calls_.getGoal(call), position.argumentIndex);
            const bool isUnboundArgument = position.isTopLevel && store_.resolve(slots_[slot]).isVariable();
            const bool isOutput = mode.hasAny(isUnboundArgument ? Mode::binds : Mode::bindsSubterm);
            const bool isDropped = isUnboundArgument ? !mode.isInput() : !isPassedAsInput;
            if (isDropped && isOutput == selectsOutputs) {
                pending_.push_back(slots_[slot]);
            }
        }
    }

    /// Assigns `drop` to each variable without one that is reachable from `pending_` with the bindings at `time`.
    void visitPendingTerms(VariableDrop drop, Time time) {
        while (!pending_.empty()) {
            const Term term = pending_.back();
            pending_.pop_back();
            if (term.isCompound() && !isCellVisited_[term.getIndex()]) {
                isCellVisited_[term.getIndex()] = true;
                const std::span subterms = store_.getSubterms(term);
                pending_.insert(pending_.end(), subterms.begin(), subterms.end());
            } else if (term.isVariable() && !isVariableVisited_[term.getIndex()]) {
                isVariableVisited_[term.getIndex()] = true;
                if (const Term finalValue = store_.resolve(term); finalValue.isVariable()) {
                    recordDrop(finalValue, drop);
                } else if (const Term value = calls_.history.getValueAt(term, time); value.exists()) {
                    pending_.push_back(value);
                }
            }
        }
    }

    void recordDrop(Term variable, VariableDrop drop) {
        const auto index =
            static_cast<std::size_t>(std::ranges::lower_bound(variables_, variable) - variables_.begin());
        if (index < variables_.size() && variables_[index] == variable && drops_[index].call == noCall) {
            drops_[index] = drop;
            --missingCount_;
        }
    }

    std::span<const Term> variables_;
    const CallTable& calls_;
    const TermStore& store_;
    const ArgumentModes& modes_;
    const Progress& progress_;
    Buffer<VariableDrop> drops_;
    std::size_t missingCount_;
    std::unordered_map<const Rule*, std::vector<DroppedSlot>> droppedSlotsByRule_;
    Buffer<Reduction> reductions_;
    std::vector<bool> isCellVisited_;
    std::vector<bool> isVariableVisited_;
    std::vector<Term> slots_;
    std::vector<Term> pending_;
};

} // namespace

Buffer<VariableDrop> findVariableDrops(std::span<const Term> variables, const CallTable& calls,
                                       const ArgumentModes& modes, const std::function<Time(CallId)>& getEndTime,
                                       const Progress& progress) {
    DropFinder finder(variables, calls, modes, getEndTime, progress);
    finder.runPass({.selectsOutputs = true});
    finder.runPass({.selectsOutputs = false});
    finder.runPass({.selectsOutputs = true, .usesFinalBindings = true});
    return std::move(finder).takeDrops();
}

} // namespace orrery::strand
