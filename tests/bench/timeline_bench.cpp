#include "bench.hpp"

#include "compose/frame_composer.hpp"
#include "paint/raster.hpp"
#include "tables/table_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/trace_builder.hpp>

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <random>

namespace orrery::bench {
namespace {

/// Six events for each lane and round: a step, a call within it, and a message to a lane nearby.
Trace buildStencilTrace(LaneId laneCount, Time roundCount) {
    std::mt19937 random(1);
    TraceBuilder builder;
    builder.setTimeUnit("us");
    for (LaneId lane = 0; lane < laneCount; ++lane) {
        builder.addLane("rank " + std::to_string(lane));
    }
    const auto addSpan = [&](NodeId parent, const std::string& label, LaneId lane, Time start, Time end) {
        const NodeId node = builder.addNode(parent, builder.intern(label));
        builder.setLane(node, lane);
        builder.setStart(node, start);
        builder.setEnd(node, end);
        return node;
    };
    for (LaneId lane = 0; lane < laneCount; ++lane) {
        for (Time start = 0; start < 100 * roundCount; start += 100) {
            const Time end = start + 40 + static_cast<Time>(random() % 40);
            const NodeId step =
                addSpan(noNode, "step " + std::to_string(start * 6 / (100 * roundCount)), lane, start, end);
            addSpan(step, "solve", lane, start + 5, end - 10);
            const auto neighbor = static_cast<LaneId>((lane + 1 + (random() % 3)) % laneCount);
            const EventId sendEvent = builder.addInstant(EventKind::Send, lane, end - 5, step);
            builder.addMessage(sendEvent, builder.addInstant(EventKind::Receive, neighbor, start + 95));
        }
    }
    return std::move(builder).finish({});
}

/// Eight processes of eight threads, each with `taskCount` tasks of five slices. A process has two counters, and the
/// trace has as many counter samples as slices.
Trace buildProcessTrace(Time taskCount) {
    std::mt19937 random(1);
    TraceBuilder builder;
    builder.setTimeUnit("us");
    builder.setValues(ValueRule::Duration, "us");
    std::vector<StringId> labels(200);
    std::ranges::generate(labels, [&] { return builder.intern(fmt::format("function {}", random())); });
    const auto addSlice = [&](NodeId parent, Time start, Time end) {
        const NodeId node = builder.addNode(parent, labels[random() % labels.size()]);
        builder.setLane(node, builder.laneOf(parent));
        builder.setStart(node, start);
        builder.setEnd(node, end);
        return node;
    };
    for (int processIndex = 0; processIndex < 8; ++processIndex) {
        const LaneId process = builder.addContainerLane(fmt::format("process {}", processIndex));
        for (int threadIndex = 0; threadIndex < 8; ++threadIndex) {
            const std::string name = fmt::format("thread {}.{}", processIndex, threadIndex);
            const NodeId thread = builder.addNode(noNode, builder.intern(name), NodeFlag::synthetic);
            builder.setLane(thread, builder.addLane(name));
            builder.lane(builder.laneOf(thread)).parent = process;
            for (Time start = 0; start < 100 * taskCount; start += 100) {
                const NodeId task = addSlice(thread, start, start + 60 + static_cast<Time>(random() % 40));
                for (const Time callStart : {start + 5, start + 30}) {
                    addSlice(addSlice(task, callStart, callStart + 20), callStart + 2, callStart + 12);
                }
            }
        }
        for (const char* name : {"heap", "queue length"}) {
            const CounterId counter = builder.getOrAddCounter(name, process);
            double value = 0;
            for (Time time = 0; time < 100 * taskCount; time += 5) {
                value = std::abs(value + static_cast<double>(random() % 21) - 10);
                builder.addCounterSample(counter, time, value);
            }
        }
    }
    return std::move(builder).finish({});
}

void benchmarkLayout(const Trace& trace, const std::string& layout, const std::string& input) {
    std::unique_ptr<FrameComposer> ownedComposer;
    const double seconds = measureSeconds([&] {
        ownedComposer = std::make_unique<FrameComposer>(getRegistry(), trace, View{.layout = {layout}}, Progress());
    });
    printRow(fmt::format("{}, {}, arranging", layout, input), fmt::format("{:.2f} s", seconds));
    const FrameComposer& composer = *ownedComposer;
    RenderState state{.size = screenSize};
    Raster raster;
    const auto measureScenario = [&](const char* scenario, const std::function<void(int)>& updateState) {
        const FrameTimes times = measureFrameTimes([&](int frameIndex) {
            updateState(frameIndex);
            rasterize(composer.composeFrame(state), 1, raster);
        });
        printRow(fmt::format("{}, {}, {}", layout, input, scenario), times.format());
    };
    measureScenario("whole", [](int /*frame*/) {});
    measureScenario("replaying",
                    [&](int frameIndex) { state.time = composer.getTimeSpan().last * frameIndex / frameCount; });
    state.time = never;
    measureScenario("zooming", [&](int /*frame*/) {
        state.camera = composer.getArrangement().zoomCamera(composer.getFrameParams(state), {960, 140}, 1.12);
    });
}

void benchmarkLaneLayouts() {
    for (const auto& [laneCount, roundCount] : {std::pair(100, 167), std::pair(100, 16'700), std::pair(10'000, 167)}) {
        const Trace trace = buildStencilTrace(laneCount, roundCount);
        const std::string input =
            formatCount(laneCount, "lane") + ", " + formatCount(6ULL * laneCount * roundCount, "event");
        benchmarkLayout(trace, "timeline", input);
        benchmarkLayout(trace, "topology", input);
    }
}

void benchmarkSelectionTables(const Trace& trace) {
    const TableRegistry tables(getRegistry(), trace);
    const Time length = computeTimeSpan(trace.time).last;
    for (const Time percent : {1, 50}) {
        const Scope scope{.from = length / 4, .to = (length / 4) + (length * percent / 100)};
        for (const char* name : {"labels", "lanes", "gaps", "calls", "counters"}) {
            const double seconds = measureMedianSeconds([&] { tables.getEntry(name).make(scope, {}); });
            printRow(fmt::format("table {}, {}% of the time", name, percent), fmt::format("{:.1f} ms", 1000 * seconds));
        }
    }
}

void benchmarkSelection() {
    for (const Time taskCount : {313, 31'250}) {
        const Trace trace = buildProcessTrace(taskCount);
        benchmarkLayout(trace, "timeline", formatCount(320 * taskCount) + " slices and counter samples");
        benchmarkSelectionTables(trace);
    }
}

const Benchmark selectionBenchmark("selection: frames and tables of slices and counters", benchmarkSelection);
const Benchmark laneLayoutsBenchmark("frames: timeline and topology at 1920x1080", benchmarkLaneLayouts);

} // namespace
} // namespace orrery::bench
