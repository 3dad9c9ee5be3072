#include "variables.hpp"

#include <algorithm>

namespace orrery::paje {

void VariableTable::addChange(std::uint32_t container, StringId name, Action action, Time time, double operand) {
    const std::uint32_t index = indexes_.getOrAssignId(makePairKey(name, container));
    if (index == variables_.size()) {
        variables_.push_back({container, name});
    }
    variables_[index].changes.push_back(
        {time, action == Action::SubVariable ? -operand : operand, action != Action::SetVariable});
}

void VariableTable::finish(std::span<const Container> containers, TraceBuilder& builder) {
    for (Variable& variable : std::exchange(variables_, {})) {
        if (!std::ranges::is_sorted(variable.changes, {}, &Change::time)) {
            std::ranges::stable_sort(variable.changes, {}, &Change::time);
        }
        const std::vector<LaneId>& lanes = containers[variable.container].lanes;
        const CounterId counter =
            builder.getOrAddCounter(builder.text(variable.name), lanes.empty() ? noLane : lanes.front());
        double value = 0;
        for (const Change& change : std::exchange(variable.changes, {})) {
            constexpr double maxValue = std::numeric_limits<double>::max();
            value = std::clamp((change.isIncrement ? value : 0) + change.operand, -maxValue, maxValue);
            builder.addCounterSample(counter, change.time, value);
        }
    }
}

} // namespace orrery::paje
