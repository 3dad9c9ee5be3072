#include "history.hpp"

#include <algorithm>

namespace orrery::strand {

void VariableHistory::recordCheckpoint() {
    checkpoints_.push_back({static_cast<std::uint32_t>(creations_.size()),
                            static_cast<std::uint32_t>(assignments_.size()),
                            static_cast<std::uint32_t>(waits_.size())});
    lastCreator_ = noCall;
}

VariableHistory::Event VariableHistory::findCreation(Term variable) const {
    const LogEntry* const entry = std::ranges::upper_bound(creations_, variable, {}, &LogEntry::variable) - 1;
    return {entry->call, findLogTime(&Checkpoint::creationCount, static_cast<std::size_t>(entry - creations_.begin()))};
}

std::optional<VariableHistory::Event> VariableHistory::findAssignment(Term variable) const {
    const std::uint32_t logIndex = (*bindingIndex_)[variable.getIndex()].assignmentIndex;
    if (logIndex == noAssignment) {
        return std::nullopt;
    }
    return Event{assignments_[logIndex].call, findLogTime(&Checkpoint::assignmentCount, logIndex)};
}

std::vector<VariableHistory::Event> VariableHistory::listWaits(Term variable) const {
    std::vector<Event> events;
    for (std::size_t logIndex = 0; logIndex < waits_.size(); ++logIndex) {
        if (waits_[logIndex].variable == variable) {
            // A process suspends at the start of its tick, whereas the checkpoint is at the end.
            events.push_back({waits_[logIndex].call, findLogTime(&Checkpoint::waitCount, logIndex) - 1});
        }
    }
    return events;
}

Term VariableHistory::getValueAt(Term variable, Time time) const {
    const auto [assignmentIndex, aliasTarget] = (*bindingIndex_)[variable.getIndex()];
    const auto checkpointIndex = static_cast<std::size_t>(std::clamp<Time>(time, 0, std::ssize(checkpoints_) - 1));
    if (assignmentIndex >= checkpoints_[checkpointIndex].assignmentCount) {
        return {};
    }
    return aliasTarget.exists() ? aliasTarget : store_.getValue(variable);
}

Term VariableHistory::resolveAt(Term term, Time time) const {
    if (time >= std::ssize(checkpoints_) - 1) {
        return store_.resolve(term);
    }
    while (term.isVariable() && getValueAt(term, time).exists()) {
        term = getValueAt(term, time);
    }
    return term;
}

Buffer<VariableHistory::BindingEntry> VariableHistory::buildBindingIndex() const {
    Buffer<BindingEntry> entries(store_.getVariableCount());
    for (std::uint32_t logIndex = 0; logIndex < assignments_.size(); ++logIndex) {
        entries[assignments_[logIndex].variable.getIndex()].assignmentIndex = logIndex;
    }
    for (const auto [variable, target] : aliases_) {
        entries[variable.getIndex()].aliasTarget = target;
    }
    return entries;
}

Time VariableHistory::findLogTime(std::uint32_t Checkpoint::* count, std::size_t logIndex) const {
    return std::ranges::upper_bound(checkpoints_, logIndex, {}, count) - checkpoints_.begin();
}

} // namespace orrery::strand
