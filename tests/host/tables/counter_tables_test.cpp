#include "slice_fixture.hpp"
#include "support/catch.hpp"
#include "support/random_execution.hpp"

namespace orrery::test {
namespace {

using CounterRows = std::vector<std::string>;

/// The trace ends at 100, and its node 1 runs in [30, 50).
Trace buildCounterTrace() {
    SliceFixture slices;
    slices.addSlice(slices.addSlice(noNode, "run", 0, 100), "step", 30, 50);
    const CounterId heap = slices.builder.getOrAddCounter("heap", 0, "bytes");
    slices.builder.addCounterSample(heap, 20, 8);
    slices.builder.addCounterSample(heap, 40, 2);
    slices.builder.addCounterSample(heap, 80, 4);
    slices.builder.addCounterSample(slices.builder.getOrAddCounter("queue", 1, "jobs"), 60, -1);
    return slices.finish();
}

TEST_CASE("a counter holds each value until its next sample, or the end of the trace") {
    const auto [scope, expected] = GENERATE(table<Scope, CounterRows>({
        {{}, {"heap a bytes 3 2 8 4 4", "queue b jobs 1 -1 -1 -1 -1"}},
        {{.from = 35, .to = 55}, {"heap a bytes 1 2 8 3.5 2"}},
        {{.from = 40, .to = 60}, {"heap a bytes 1 2 2 2 2"}},
        {{.from = 90, .lanes = {true, false}}, {"heap a bytes 0 4 4 4 4"}},
        {{.root = 1}, {"heap a bytes 1 2 8 5 2"}},
        {{.to = 20}, {}},
    }));
    CHECK(formatTableRows(buildCounterTrace(), "counters",
                          {"counter", "lane", "unit", "samples", "min", "max", "mean", "last"}, {}, scope) == expected);
}

TEST_CASE("the table counter-samples has the samples in the range") {
    const auto [scope, expected] = GENERATE(table<Scope, CounterRows>({
        {{}, {"heap 20 8", "heap 40 2", "heap 80 4", "queue 60 -1"}},
        {{.from = 41, .to = 80}, {"queue 60 -1"}},
    }));
    CHECK(formatTableRows(buildCounterTrace(), "counter-samples", {"counter", "time", "value"}, {}, scope) == expected);
}

} // namespace
} // namespace orrery::test
