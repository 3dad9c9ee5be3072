#include "recorder.hpp"

#include <algorithm>

namespace orrery::strand {
namespace {

/// Nearly every suspension has a distinct label, which would add a tenth to the time and memory of a large run. After
/// this many instants, labels omit the ordinals: "X#…".
constexpr std::uint32_t maxFullyLabeledInstantCount = 500'000;

template <typename Make> StringId getCachedLabel(Buffer<StringId>& labels, std::size_t index, Make make) {
    if (index >= labels.size() || labels[index] == 0) {
        labels.put(index, make());
    }
    return labels[index];
}

} // namespace

Recorder::Recorder(TraceBuilder& builder, const CallTable& calls, std::uint32_t nodeCount)
    : builder_(builder), calls_(calls), firstNode_(builder.nodeCount()),
      firstAbbreviatedRow_(builder.instantCount() + maxFullyLabeledInstantCount) {
    builder.setTimeUnit("ticks");
    builder.setValues(ValueRule::Count, "processes");
    for (std::uint32_t node = 0; node < nodeCount; ++node) {
        lanes_.push_back(builder.laneNamed(std::to_string(node), true));
    }
}

void Recorder::recordSpawn(const TracedProcess& process, NodeId parent, Time time) {
    const GoalId goal = calls_.getGoalId(process.call);
    const StringId label = getCachedLabel(
        goalLabels_, goal, [&] { return builder_.intern(calls_.program.formatLabel(calls_.program.getGoal(goal))); });
    builder_.setStart(builder_.addNode(parent, label), time);
    updateLane(process);
}

EventId Recorder::recordSuspend(const TracedProcess& process, std::span<const Term> awaited, Time time) {
    return addInstant(EventKind::Suspend, process, time,
                      internSuspendLabel(awaited, builder_.instantCount() >= firstAbbreviatedRow_));
}

void Recorder::restoreSuspendLabel(EventId event, std::span<const Term> awaited) {
    if (event.row() >= firstAbbreviatedRow_) {
        builder_.getColumnBuffers().get<&Instants::label>()[event.row()] = internSuspendLabel(awaited, false);
    }
}

void Recorder::recordResume(TracedProcess& process, EventId cause, Time time) {
    builder_.addMessage(cause, addInstant(EventKind::Resume, process, time));
    ++eventCount_;
    process.firstDependency = savedDependencies_.add({cause, true, process.firstDependency});
}

void Recorder::recordError(const TracedProcess& process, std::string_view cause) {
    builder_.addFlags(getTraceNode(process.call), NodeFlag::error);
    builder_.addAttribute(getTraceNode(process.call), "cause", cause);
}

void Recorder::saveDependencies(TracedProcess& process, std::span<const EventId> dependencies) {
    for (const EventId sender : dependencies) {
        process.firstDependency = savedDependencies_.add({sender, false, process.firstDependency});
    }
    eventCount_ += dependencies.size();
}

void Recorder::addMessages(TracedProcess& process, Buffer<EventId>& dependencies, EventId receiver) {
    deliveredSenders_.clear();
    while (process.firstDependency != 0) {
        const SavedDependency saved = savedDependencies_.take(process.firstDependency);
        (saved.isDelivered ? deliveredSenders_ : dependencies).push_back(saved.sender);
        eventCount_ -= saved.isDelivered ? 0 : 1;
        process.firstDependency = saved.next;
    }
    if (dependencies.size() > 1 || deliveredSenders_.size() > 1) {
        std::ranges::sort(dependencies);
        std::ranges::sort(deliveredSenders_);
    }
    EventId previous = noEvent;
    for (const EventId sender : dependencies) {
        if (std::exchange(previous, sender) != sender && !std::ranges::binary_search(deliveredSenders_, sender)) {
            builder_.addMessage(sender, receiver);
            ++eventCount_;
        }
    }
    dependencies.clear();
}

EventId Recorder::addInstant(EventKind kind, const TracedProcess& process, Time time, StringId label) {
    ++eventCount_;
    return builder_.addInstant(kind, lanes_[process.node], time, getTraceNode(process.call), label);
}

StringId Recorder::internSuspendLabel(std::span<const Term> awaited, bool isAbbreviated) {
    const TermStore& store = calls_.store;
    const auto internNames = [&] {
        std::string label;
        for (const Term variable : awaited) {
            label += label.empty() ? "" : ", ";
            label += isAbbreviated ? std::string(store.getBaseNameText(variable)) + "#…"
                                   : store.formatVariableName(variable);
        }
        return builder_.intern(label);
    };
    return isAbbreviated && awaited.size() == 1
               ? getCachedLabel(abbreviatedLabels_, store.getBaseName(awaited[0]).getIndex(), internNames)
               : internNames();
}

} // namespace orrery::strand
