#include "tables/counter_tables.hpp"

#include "tables/table_builder.hpp"
#include "view/node_fields.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/table/columns.hpp>
#include <orrery/table/time_range.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// The samples [`first`, `last`) of a counter are in the time range.
struct CounterWindow {
    CounterId counter;
    std::uint32_t first;
    std::uint32_t last;
};

struct CounterStatistics {
    std::uint32_t sampleCount = 0;
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double lastValue = 0;
};

Scope restrictToRootInterval(const Trace& trace, Scope scope) {
    if (scope.root != 0 && trace.hasNodeTimes()) {
        scope.from = std::max(scope.from, trace.time.starts[scope.root]);
        scope.to = std::min(scope.to, trace.time.ends[scope.root]);
    }
    return scope;
}

/// Returns the windows of the counters that have a value in `scope`.
Buffer<CounterWindow> findCounterWindows(const Trace& trace, const Scope& scope) {
    Buffer<CounterWindow> windows;
    for (CounterId id = 0; id < trace.counters.size() && scope.from < scope.to; ++id) {
        const Counter& counter = trace.counters[id];
        const auto countSamplesBefore = [&](Time time) {
            return static_cast<std::uint32_t>(std::ranges::lower_bound(counter.times, time) - counter.times.begin());
        };
        if (scope.containsLane(counter.lane) && counter.times[0] < scope.to) {
            windows.push_back({id, countSamplesBefore(scope.from), countSamplesBefore(scope.to)});
        }
    }
    return windows;
}

/// `range` is the time over which the mean is taken.
CounterStatistics computeCounterStatistics(const Counter& counter, CounterWindow window, TimeSpan range) {
    const bool startsWithSample = window.first < window.last && counter.times[window.first] == range.first;
    const std::uint32_t first = startsWithSample || window.first == 0 ? window.first : window.first - 1;
    const double lastValue = counter.values[window.last - 1];
    CounterStatistics statistics{window.last - window.first, lastValue, lastValue, lastValue, lastValue};
    const Time start = std::max(range.first, counter.times[first]);
    // Summing differences from the last value keeps the mean of a constant exact.
    double integral = 0;
    Time stepStart = start;
    for (std::uint32_t sample = first; sample + 1 < window.last; ++sample) {
        const double value = counter.values[sample];
        statistics.minimum = std::min(statistics.minimum, value);
        statistics.maximum = std::max(statistics.maximum, value);
        integral += (value - lastValue) * computeElapsed(stepStart, counter.times[sample + 1]);
        stepStart = counter.times[sample + 1];
    }
    if (start < range.last) {
        statistics.mean += integral / computeElapsed(start, range.last);
    }
    return statistics;
}

/// Returns the unit that all counters of `windows` share, or "".
std::string findCommonUnit(const Trace& trace, std::span<const CounterWindow> windows) {
    const auto getUnit = [&](CounterWindow window) -> const std::string& {
        return trace.counters[window.counter].unit;
    };
    return !windows.empty() && std::ranges::adjacent_find(windows, std::not_equal_to(), getUnit) == windows.end()
               ? getUnit(windows.front())
               : std::string();
}

/// `getCounterId` maps the id of a row to its counter.
template <typename GetCounterId> TableBuilder declareCounterColumns(const Trace& trace, GetCounterId getCounterId) {
    TableBuilder builder(trace);
    const auto addCounterColumn = [&](TableColumn column, auto getCell) {
        builder.addColumn(std::move(column), [getCounterId, getCell](const Trace& source, std::uint32_t id) {
            return getCell(source.counters[getCounterId(id)]);
        });
    };
    addCounterColumn(makeColumn("counter", ColumnType::String), [](const Counter& counter) { return counter.name; });
    addCounterColumn(describeNodeField(trace, NodeField::Lane),
                     [](const Counter& counter) { return makeIdCell(counter.lane); });
    addCounterColumn(makeColumn("unit", ColumnType::String), [](const Counter& counter) { return counter.unit; });
    return builder;
}

} // namespace

Table buildCountersTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    const Scope timeScope = restrictToRootInterval(trace, scope);
    const Column<CounterWindow> windows = findCounterWindows(trace, timeScope);
    const TimeSpan range{timeScope.from,
                         std::min(timeScope.to, computeRecordedTimeSpan(trace).value_or(TimeSpan()).last)};
    Buffer<CounterStatistics> statistics(windows.size());
    parallelFor(windows.size(), 1 + windows.size() / 256, [&](std::size_t first, std::size_t last) {
        progress.check();
        for (std::size_t row = first; row < last; ++row) {
            statistics[row] = computeCounterStatistics(trace.counters[windows[row].counter], windows[row], range);
        }
    });
    const Column<CounterStatistics> rows = std::move(statistics);
    const std::string unit = findCommonUnit(trace, windows.span());
    TableBuilder builder = declareCounterColumns(trace, [windows](std::uint32_t row) { return windows[row].counter; });
    builder.addMemberColumn(makeColumn("samples", ColumnType::Integer), rows, &CounterStatistics::sampleCount);
    builder.addMemberColumn(makeQuantityColumn("min", unit), rows, &CounterStatistics::minimum);
    builder.addMemberColumn(makeQuantityColumn("max", unit), rows, &CounterStatistics::maximum);
    builder.addMemberColumn(makeQuantityColumn("mean", unit), rows, &CounterStatistics::mean);
    builder.addMemberColumn(makeQuantityColumn("last", unit), rows, &CounterStatistics::lastValue);
    return std::move(builder).build(rows.size());
}

Table buildCounterSamplesTable(const Trace& trace, const Scope& scope, const Progress& /*progress*/) {
    const Column<CounterWindow> windows = findCounterWindows(trace, restrictToRootInterval(trace, scope));
    Buffer<std::uint32_t> rowEnds;
    std::uint32_t rowCount = 0;
    for (const CounterWindow& window : windows) {
        rowEnds.push_back(rowCount += window.last - window.first);
    }
    // Returns the counter of a row, and the index of its sample.
    const auto locateRow = [windows, ends = Column<std::uint32_t>(std::move(rowEnds))](std::uint32_t row) {
        const auto index = static_cast<std::size_t>(std::ranges::upper_bound(ends, row) - ends.begin());
        return std::pair(windows[index].counter, windows[index].last - (ends[index] - row));
    };
    TableBuilder builder =
        declareCounterColumns(trace, [locateRow](std::uint32_t row) { return locateRow(row).first; });
    builder.addColumn(makeColumn("time", ColumnType::Timestamp, trace.timeUnit),
                      [locateRow](const Trace& source, std::uint32_t row) {
                          const auto [counter, sample] = locateRow(row);
                          return source.counters[counter].times[sample];
                      });
    builder.addColumn(makeQuantityColumn("value", findCommonUnit(trace, windows.span())),
                      [locateRow](const Trace& source, std::uint32_t row) {
                          const auto [counter, sample] = locateRow(row);
                          return source.counters[counter].values[sample];
                      });
    return std::move(builder).build(rowCount);
}

} // namespace orrery
