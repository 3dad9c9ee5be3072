#include "support/sampled_traces.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/model/validation.hpp>

#include <random>

namespace orrery::test {
namespace {

Trace finishWithSamples(TraceBuilder& builder, const std::vector<std::string>& stacks, LaneId lane) {
    builder.setTimeUnit("ms");
    SampleBuilder& samples = builder.getSampleBuilder();
    const CallSiteId root =
        samples.addCallSite(noCallSite, samples.getOrAddFrame({.function = "(root)", .isSynthetic = true}));
    Time time = 0;
    for (const std::string& stack : stacks) {
        CallSiteId site = root;
        for (const char letter : stack) {
            const std::string name(1, letter);
            const std::string file = name + ".js";
            site = samples.getOrAddCallSite(site,
                                            samples.getOrAddFrame({.function = name, .file = file, .functionLine = 7}));
        }
        if (stack.empty()) {
            samples.addIdleSample(time, lane);
        } else {
            samples.addSample(site, 1, time, lane);
        }
        time += 10;
    }
    samples.addIdleSample(time, lane);
    Trace trace = std::move(builder).finish({});
    validateTrace(trace);
    return trace;
}

/// Adds a process with one thread, one slice that starts at 0, and one counter. Returns the slice.
NodeId addSingleSliceProcess(TraceBuilder& builder, const std::string& processName, const std::string& threadName,
                             std::string_view sliceLabel, Time end, std::string_view counterName) {
    const LaneId processLane = builder.addContainerLane(processName);
    const LaneId threadLane = builder.addLane(threadName);
    builder.lane(threadLane).parent = processLane;
    builder.addCounterSample(builder.getOrAddCounter(counterName, processLane, "bytes"), 5, 1.5);
    const NodeId thread = builder.addNode(noNode, builder.intern(threadName), NodeFlag::synthetic);
    const NodeId slice = builder.addNode(thread, builder.intern(sliceLabel));
    builder.setLane(thread, threadLane);
    builder.setLane(slice, threadLane);
    builder.setStart(slice, 0);
    builder.setEnd(slice, end);
    return slice;
}

} // namespace

Trace buildProfile(const std::vector<std::string>& stacks) {
    TraceBuilder builder;
    return finishWithSamples(builder, stacks, noLane);
}

Trace buildSampledTrace(const std::vector<std::string>& stacks) {
    TraceBuilder builder;
    builder.setValues(ValueRule::Duration, "ms");
    const NodeId task = addSingleSliceProcess(builder, "app", "main", "task", 100, "heap");
    builder.setCpuTime(task, 60);
    addSingleSliceProcess(builder, "other", "worker", "job", 50, "queue");
    return finishWithSamples(builder, stacks, builder.laneOf(task));
}

std::vector<std::string> generateStacks(std::uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<std::string> stacks(1 + (random() % 40));
    for (std::string& stack : stacks) {
        for (std::size_t depth = random() % 5; depth > 0; --depth) {
            stack += static_cast<char>('a' + (random() % 3));
        }
    }
    stacks.front() += 'a';
    return stacks;
}

std::string formatTotalsAndSelfValues(const Trace& trace) {
    std::string text;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        text += (node == 0 ? "" : " ") + std::string(trace.getLabel(node)) + '=' +
                Value(trace.nodes.value[node]).display() + '/' + Value(trace.getSelfValue(node)).display();
    }
    return text;
}

} // namespace orrery::test
