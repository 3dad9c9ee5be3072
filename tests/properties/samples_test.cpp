#include "support/catch.hpp"
#include "support/event_log.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"

#include "tables/cells.hpp"
#include "tables/lane_statistics.hpp"
#include "tables/table_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/model/event_queries.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <random>

// Properties that hold for every sample file, before and after every transform.
namespace orrery::test {
namespace {

struct Sample {
    std::string path;
    Trace trace;
};

/// Returns the examples, and those test files that Orrery opens on their own.
std::vector<Sample> loadSamples() {
    std::vector<std::string> paths{getExamplePath("requests.jsonl"), getExamplePath("two_processes.jsonl"),
                                   getExamplePath("deadlock.st")};
    for (const std::string& directory : {getExamplePath("formats"), getDataPath("dialects"), getDataPath("faults")}) {
        for (const auto& entry : std::filesystem::directory_iterator(directory)) {
            if (entry.is_regular_file() && entry.file_size() < 8000) {
                paths.push_back(entry.path());
            }
        }
    }
    paths.push_back(getDataPath("dialects/otf2-context"));
    std::ranges::sort(paths);
    std::vector<Sample> samples;
    for (const std::string& path : paths) {
        try {
            if (Trace trace = loadFile(path); trace.tree.size() < 500) {
                samples.push_back({path, std::move(trace)});
            }
        } catch (const Error&) {
            continue; // Other tests check which files are rejected.
        }
    }
    return samples;
}

const std::vector<Sample>& getSamples() {
    static const std::vector<Sample> samples = loadSamples();
    return samples;
}

/// Returns settings for `transform` that name a random node, label or lane of `sample`.
Value::Map chooseSettings(const std::string& transform, const Sample& sample, const Trace& trace,
                          std::mt19937& random) {
    const auto node = static_cast<NodeId>(random() % std::max(trace.tree.size(), 1U));
    const Value label = trace.tree.empty() ? "" : trace.getLabel(node);
    const Value lanes =
        trace.lanes.empty() ? Value::List() : Value::List{trace.lanes[random() % trace.lanes.size()].name};
    const bool usesLabel = random() % 2 == 0;
    if (transform == "focus") {
        return usesLabel ? Value::Map{{"label", label}} : Value::Map{{"node", node}};
    }
    if (transform == "filter") {
        return {{usesLabel ? "label" : "lanes", usesLabel ? label : lanes}, {"exclude", random() % 2 == 0}};
    }
    if (transform == "perspective") {
        return {{"lanes", lanes}};
    }
    return transform == "compare" ? Value::Map{{"baseline", sample.path}} : Value::Map();
}

/// Returns nothing if the transform does not apply to this trace.
std::optional<Trace> tryTransform(const std::string& transform, const Sample& sample, const Trace& trace,
                                  std::mt19937& random) {
    try {
        return runTransform(trace, transform, chooseSettings(transform, sample, trace, random));
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Calls `check(trace)` for each sample, after each transform, and after a second, random transform.
template <typename Check> void forEachPipeline(Check check) {
    const auto& transforms = getRegistry().transforms;
    std::vector<int> appliedCounts(transforms.size());
    for (const Sample& sample : getSamples()) {
        CAPTURE(sample.path);
        check(sample.trace);
        std::mt19937 random(sample.trace.tree.size() + sample.trace.instants.size());
        for (std::size_t index = 0; index < transforms.size(); ++index) {
            const std::string& first = transforms[index].info.name;
            const std::string& second = transforms[random() % transforms.size()].info.name;
            CAPTURE(first);
            if (const std::optional<Trace> once = tryTransform(first, sample, sample.trace, random)) {
                ++appliedCounts[index];
                check(*once);
                CAPTURE(second);
                if (const std::optional<Trace> twice = tryTransform(second, sample, *once, random)) {
                    check(*twice);
                }
            }
        }
    }
    CHECK(std::ranges::min(appliedCounts) > 0);
}

/// Returns a line for each header and row of each table, as exported.
std::vector<std::string> listTableRows(const Trace& trace) {
    std::vector<std::string> lines;
    const TableRegistry tables(getRegistry(), trace);
    for (const TableEntry& entry : tables.getEntries()) {
        Table table;
        try {
            table = entry.make({}, {});
        } catch (const Error& error) {
            lines.emplace_back(error.what());
        }
        lines.push_back(entry.name);
        for (const TableColumn& column : table.columns) {
            lines.back() += ' ' + column.name + '/' + column.unit;
        }
        for (std::size_t row = 0; row < table.rows; ++row) {
            lines.push_back(entry.name);
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                lines.back() +=
                    '|' + convertCellForExport(trace, table.columns[column], table.cell(row, column)).display();
            }
        }
    }
    return lines;
}

double sumSelfValues(const Trace& trace) {
    double sum = 0;
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        sum += trace.getSelfValue(node);
    }
    return sum;
}

} // namespace

TEST_CASE("the samples cover every format that reads files") {
    for (const auto& entry : std::filesystem::directory_iterator(getExamplePath("formats"))) {
        if (const std::string format = entry.path().stem(); findStage(getRegistry().formats, format) != nullptr) {
            CAPTURE(format);
            CHECK(
                std::ranges::any_of(getSamples(), [&](const Sample& sample) { return sample.trace.format == format; }));
        }
    }
}

TEST_CASE("every converted trace reopens with the same tables") {
    forEachPipeline([](const Trace& trace) {
        const std::vector<std::string> expected = listTableRows(trace);
        const std::vector<std::string> actual = listTableRows(loadContent(convertToLog(trace)));
        const auto [actualRow, expectedRow] = std::ranges::mismatch(actual, expected);
        CHECK((actualRow == actual.end() ? "" : *actualRow) == (expectedRow == expected.end() ? "" : *expectedRow));
    });
}

TEST_CASE("no sequential lane is busy longer than the run") {
    forEachPipeline([](const Trace& trace) {
        if (!trace.hasNodeTimes() || trace.valueUnit != trace.timeUnit) {
            return;
        }
        const TimeSpan span = computeTimeSpan(trace.time);
        const std::vector<LaneStatistics> lanes = computeLaneStatistics(trace);
        for (LaneId lane = 0; lane < lanes.size(); ++lane) {
            CAPTURE(trace.lanes[lane].name);
            CHECK((!isSequential(trace, lane) ||
                   lanes[lane].selfValue <= computeElapsed(span.first, span.last) * (1 + 1e-9)));
        }
    });
}

TEST_CASE("self values add up to the same sum before and after invert") {
    forEachPipeline([](const Trace& trace) {
        if (!trace.tree.empty()) {
            CHECK(sumSelfValues(runTransform(trace, "invert")) ==
                  Approx(sumSelfValues(trace)).epsilon(1e-9).margin(1e-9));
        }
    });
}

} // namespace orrery::test
