#include "machine.hpp"

#include "dataflow.hpp"
#include "kernels.hpp"
#include "matcher.hpp"
#include "network.hpp"
#include "recorder.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <unordered_map>

namespace orrery::strand {
namespace {

// A program can also run indefinitely without spawning, so these limits scale with `processLimit`.
std::uint64_t getEventLimit(const RunOptions& options) {
    return (4 * options.processLimit) + 1'000'000;
}
std::uint64_t getStepLimit(const RunOptions& options) {
    return (50 * options.processLimit) + (2 * maxSubtermCount);
}

struct Process : TracedProcess {
    std::uint32_t depth = 0;
    /// The event of the current suspension; noEvent while the process is runnable.
    EventId suspendEvent{};
    bool awaitsPlacement = false;
};

struct ProcessWait {
    std::uint32_t process;
    Term variable;

    auto operator<=>(const ProcessWait&) const = default;
};

class Machine {
public:
    Machine(const RunOptions& options, CallTable& calls, TraceBuilder& builder, const Progress& progress)
        : options_(options), calls_(calls), store_(calls.store), progress_(progress),
          stepCounter_(getStepLimit(options), progress), dataflow_(store_, calls.history),
          matcher_(store_, dataflow_, stepCounter_), kernels_(store_, dataflow_, stepCounter_),
          network_(options.nodeCount, options.seed), scheduler_(options.nodeCount, options.oneReductionPerNode),
          recorder_(builder, calls, options.nodeCount) {}

    RunResult run(const Query& query) {
        matcher_.enterRule(query.rule);
        spawn(query.rule.body.front(), {}, noNode, 0);
        for (std::size_t slot = 0; slot < query.rule.slotNames.size(); ++slot) {
            result_.variables.push_back(matcher_.getSlot(slot));
        }
        calls_.history.recordCheckpoint();
        try {
            runTicks();
        } catch (const RuntimeError& error) {
            failCurrentProcess(error.what());
        } catch (const LimitExceeded& limit) {
            result_.outcome = RunResult::Outcome::Limit;
            result_.cause = limit.what();
        }
        dataflow_.commitAssignments([](const Waiter&, EventId, std::uint32_t) {}, [](const Waiter&) {});
        if (result_.outcome == RunResult::Outcome::Success && processes_.size() > 0) {
            recordDeadlock();
        }
        result_.output = kernels_.getOutput();
        result_.errorOutput = kernels_.getErrorOutput();
        return std::move(result_);
    }

private:
    void runTicks() {
        while (!scheduler_.isIdle()) {
            scheduler_.runTick([this](std::uint32_t id, std::span<const Scheduler::Task> upcoming) {
                prefetch(upcoming);
                return tryProcess(id);
            });
            ++tick_;
            dataflow_.commitAssignments(
                [this](const Waiter& waiter, EventId sender, std::uint32_t depth) { wake(waiter, sender, depth); },
                [this](const Waiter& waiter) { __builtin_prefetch(&processes_[waiter.process]); });
        }
    }

    /// Inlined, like the other prefetches, because GCC drops a call that has no other effect.
    [[gnu::always_inline]] void prefetch(std::span<const Scheduler::Task> upcoming) const {
        if (upcoming.size() <= 4 * prefetchDistance) {
            return;
        }
        const auto getUpcoming = [&](std::size_t distance) -> const Process& {
            return processes_[upcoming[distance * prefetchDistance].process];
        };
        __builtin_prefetch(&getUpcoming(4));
        calls_.prefetch(getUpcoming(3).call);
        recorder_.prefetch(getUpcoming(3));
        calls_.prefetchArguments(getUpcoming(2).call);
        for (const Term argument : calls_.getArguments(getUpcoming(1).call)) {
            dataflow_.prefetch(argument);
        }
    }

    [[nodiscard]] Process& getCurrentProcess() { return processes_[currentProcessId_]; }

    /// Returns whether the process reduced.
    bool tryProcess(std::uint32_t id) {
        checkLimits();
        currentProcessId_ = id;
        const CallId call = getCurrentProcess().call;
        const GoalId goalId = calls_.getGoalId(call);
        const Goal& goal = calls_.program.getGoal(goalId);
        calls_.history.setCurrentCall(call);
        dataflow_.beginAttempt(EventId::endOf(recorder_.getTraceNode(call)), getCurrentProcess().depth);
        if (getCurrentProcess().awaitsPlacement && !resolvePlacement()) {
            return false;
        }
        if (goal.kernel == Kernel::None) {
            return reduce(goal.procedure != nullptr ? *goal.procedure : calls_.program.linkRemoteGoal(goalId));
        }
        if (goal.kernel == Kernel::Merger) {
            return runMerger();
        }
        if (kernels_.run({goal, calls_.getArguments(call), id, getCurrentProcess().node})) {
            finishProcess();
            return true;
        }
        if (kernels_.hasSavedProgress(id)) {
            saveDependencies();
        }
        suspendOnAwaited();
        return false;
    }

    void checkLimits() {
        constexpr std::uint32_t reportInterval = 1U << 15U;
        if (++attemptCount_ % reportInterval == 0) {
            progress_.report("Running the program", calls_.size());
        }
        if (recorder_.getEventCount() > getEventLimit(options_)) {
            throw LimitExceeded(formatCount(getEventLimit(options_)) + " events and messages");
        }
    }

    /// Resolves a placement that was unbound at spawn time. Returns whether the attempt may continue.
    bool resolvePlacement() {
        Term placement = calls_.getPlacement(getCurrentProcess().call);
        if (!dataflow_.readOrAwait(placement)) {
            suspendOnAwaited();
            return false;
        }
        const std::optional<std::uint32_t> node =
            network_.resolvePlacement(store_, placement, getCurrentProcess().node);
        if (!node) {
            throwTypeError(store_, placement, "a node: use an integer, fwd, bwd, north, south, east, west or random");
        }
        saveDependencies();
        const bool changesQueue = scheduler_.hasNodeQueues() && *node != getCurrentProcess().node;
        getCurrentProcess().node = *node;
        getCurrentProcess().awaitsPlacement = false;
        recorder_.updateLane(getCurrentProcess());
        if (changesQueue) {
            scheduler_.add(currentProcessId_, *node);
        }
        return !changesQueue;
    }

    bool reduce(const Procedure& procedure) {
        const Rule* const rule =
            matcher_.selectRule(currentProcessId_, procedure, calls_.getArguments(getCurrentProcess().call));
        if (rule == nullptr) {
            if (matcher_.hasSavedProgress()) {
                saveDependencies();
            }
            suspendOnAwaited();
            return false;
        }
        if (calls_.size() + rule->body.size() > options_.processLimit) {
            throw LimitExceeded(formatCount(options_.processLimit) + " processes");
        }
        const Process parent = finishProcess();
        calls_.setRuleIndex(parent.call, static_cast<std::uint32_t>(rule - procedure.rules.data()));
        for (const GoalId goal : rule->body) {
            spawn(goal, parent, recorder_.getTraceNode(parent.call), tick_ + 1);
        }
        return true;
    }

    bool runMerger() {
        const std::span arguments = calls_.getArguments(getCurrentProcess().call);
        Merger& merger = mergers_.try_emplace(currentProcessId_, arguments[0], arguments[1]).first->second;
        const Buffer<Term> elements = merger.collect(currentProcessId_, store_, dataflow_, stepCounter_);
        if (!merger.isOpen()) {
            merger.send(elements, store_, dataflow_);
            mergers_.erase(currentProcessId_);
            finishProcess();
            return true;
        }
        const Term awaited = merger.getAwaitedVariable();
        if (elements.empty()) {
            saveDependencies();
            suspend({&awaited, 1}, tick_);
            return false;
        }
        const EventId sendEvent = recorder_.recordSend(getCurrentProcess(), tick_ + 1);
        dataflow_.setSender(sendEvent);
        merger.send(elements, store_, dataflow_);
        recordReduction(sendEvent);
        suspend({&awaited, 1}, tick_ + 1);
        return true;
    }

    void spawn(GoalId goal, const Process& parent, NodeId parentNode, Time time) {
        Process child{{calls_.add(goal, matcher_.buildTerms(calls_.program.getGoal(goal).arguments)), parent.node},
                      parent.depth};
        if (calls_.program.getGoal(goal).hasPlacement) {
            const std::optional node = network_.resolvePlacement(store_, calls_.getPlacement(child.call), parent.node);
            child.node = node.value_or(parent.node);
            child.awaitsPlacement = !node;
        }
        recorder_.recordSpawn(child, parentNode, time);
        scheduler_.add(processes_.add(child), child.node);
    }

    /// Saves the dependencies of an attempt whose reads the next attempt will not repeat.
    void saveDependencies() {
        recorder_.saveDependencies(getCurrentProcess(), dataflow_.getDependencies());
        getCurrentProcess().depth = dataflow_.getDepth();
    }

    void recordReduction(EventId receiver) {
        recorder_.addMessages(getCurrentProcess(), dataflow_.getDependencies(), receiver);
        getCurrentProcess().depth = dataflow_.getDepth() + 1;
        ++result_.work;
        result_.span = std::max(result_.span, getCurrentProcess().depth);
        result_.tickCount = tick_ + 1;
    }

    Process finishProcess() {
        recorder_.recordEnd(getCurrentProcess(), tick_ + 1);
        recordReduction(EventId::endOf(recorder_.getTraceNode(getCurrentProcess().call)));
        return processes_.take(currentProcessId_);
    }

    void suspend(std::span<const Term> awaited, Time time) {
        getCurrentProcess().suspendEvent = recorder_.recordSuspend(getCurrentProcess(), awaited, time);
    }

    void suspendOnAwaited() {
        Buffer<Term>& awaited = dataflow_.getAwaitedVariables();
        if (awaited.size() > 1) {
            std::ranges::sort(awaited);
            awaited.resize(static_cast<std::size_t>(std::ranges::unique(awaited).begin() - awaited.begin()));
        }
        suspend(awaited, tick_);
        for (const Term variable : awaited) {
            dataflow_.addWaiter(variable, {currentProcessId_, getCurrentProcess().suspendEvent.bits()});
        }
    }

    /// A waiter stays in its variable's list even after another variable has resumed the process.
    [[nodiscard]] bool isStillWaiting(const Waiter& waiter) const {
        const EventId suspendEvent = processes_[waiter.process].suspendEvent;
        return waiter.isMergerInput ? suspendEvent != noEvent : suspendEvent.bits() == waiter.waitId;
    }

    void wake(const Waiter& waiter, EventId sender, std::uint32_t depth) {
        if (waiter.isMergerInput) {
            mergers_.at(waiter.process).wake(waiter.waitId);
        }
        if (isStillWaiting(waiter)) {
            Process& process = processes_[waiter.process];
            process.suspendEvent = noEvent;
            process.depth = std::max(process.depth, depth);
            recorder_.recordResume(process, sender, tick_);
            scheduler_.add(waiter.process, process.node);
        }
    }

    void failCurrentProcess(const std::string& cause) {
        const Goal& goal = calls_.getGoal(getCurrentProcess().call);
        result_.outcome = RunResult::Outcome::Error;
        result_.cause = fmt::format("{}: {}: {}",
                                    escapeControlCharacters(goal.location.source->computeLocation(goal.offset).text()),
                                    calls_.formatCall(getCurrentProcess().call), cause);
        recorder_.recordError(getCurrentProcess(), cause);
        finishProcess();
    }

    void recordDeadlock() {
        result_.outcome = RunResult::Outcome::Deadlock;
        Buffer<ProcessWait> waits;
        dataflow_.forEachWaiter([&](Term variable, const Waiter& waiter) {
            if (isStillWaiting(waiter)) {
                waits.push_back({waiter.process, variable});
            }
        });
        std::ranges::sort(waits);
        Buffer<Term> awaited;
        for (std::size_t index = 0; index < waits.size(); ++index) {
            awaited.push_back(waits[index].variable);
            if (index + 1 == waits.size() || waits[index + 1].process != waits[index].process) {
                recordDeadlockedProcess(waits[index].process, awaited);
                awaited.clear();
            }
        }
    }

    void recordDeadlockedProcess(std::uint32_t id, std::span<const Term> awaited) {
        const CallId call = processes_[id].call;
        DeadlockState& deadlock = result_.deadlock;
        for (const Term variable : awaited) {
            deadlock.waits.push_back({call, variable});
        }
        if (const auto merger = mergers_.find(id); merger != mergers_.end()) {
            const Term labeledVariable = merger->second.getAwaitedVariable();
            recorder_.restoreSuspendLabel(processes_[id].suspendEvent, {&labeledVariable, 1});
            for (const Term stream : merger->second.listInputStreams()) {
                deadlock.references.push_back({call, 0, stream});
            }
            deadlock.references.push_back({call, 1, merger->second.getOutputStream()});
            return;
        }
        recorder_.restoreSuspendLabel(processes_[id].suspendEvent, awaited);
        const std::span arguments = calls_.getArguments(call);
        for (std::uint32_t index = 0; index < arguments.size(); ++index) {
            deadlock.references.push_back({call, index, arguments[index]});
        }
    }

    const RunOptions& options_;
    CallTable& calls_;
    TermStore& store_;
    const Progress& progress_;
    StepCounter stepCounter_;
    Dataflow dataflow_;
    RuleMatcher matcher_;
    KernelExecutor kernels_;
    Network network_;
    Scheduler scheduler_;
    Recorder recorder_;

    ObjectPool<Process> processes_;
    std::unordered_map<std::uint32_t, Merger> mergers_;
    std::uint32_t currentProcessId_ = 0;
    Time tick_ = 0;
    std::uint32_t attemptCount_ = 0;
    RunResult result_;
};

} // namespace

RunResult runQuery(const Query& query, const RunOptions& options, CallTable& calls, TraceBuilder& builder,
                   const Progress& progress) {
    return Machine(options, calls, builder, progress).run(query);
}

} // namespace orrery::strand
