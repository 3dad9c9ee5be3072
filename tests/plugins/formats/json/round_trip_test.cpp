#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/plugins.hpp"
#include "support/random_columns.hpp"
#include "support/sampled_traces.hpp"
#include "support/trees.hpp"
#include "trace_queries.hpp"

#include "loader/plugin_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/sample_remapping.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/model/schema.hpp>
#include <orrery/plugin/format.hpp>

#include <fmt/format.h>

#include <random>

namespace orrery::test {
namespace {

std::string serializeTrace(const Trace& trace) {
    std::string log;
    findStage(getRegistry().writers, "events")->stage->write(trace, [&](std::string_view chunk) { log += chunk; }, {});
    return log;
}

std::string dumpValue(const Value& value) {
    return fmt::format("{}:{}", static_cast<int>(value.type()), value.display());
}

/// Returns the element of `column` for `event`, or that of its node, as the reader is expected to restore it.
template <typename Descriptor> std::string dumpElement(const Trace& trace, const Descriptor& column, EventId event) {
    if (column.describes(&Nodes::endLane)) { // equivalent if absent or equal to the lane
        return std::to_string(trace.getEventLane(EventId::endOf(event.row())));
    }
    if constexpr (Descriptor::domain == RowDomain::Events) {
        return formatElement(trace, column, column.getStorage(trace).valueOr(event, column.absentValue));
    } else {
        return formatElement(trace, column, column.getStorage(trace).valueOr(event.row(), column.absentValue));
    }
}

void dumpStoredColumns(const Trace& trace, Strings& lines) {
    forEachColumn([&]<typename Descriptor>(const Descriptor& column) {
        const auto dumpRows = [&](EventId::Source source, std::size_t rowCount) {
            for (std::uint32_t row = 0; row < rowCount; ++row) {
                std::string element;
                if constexpr (Descriptor::isRecordField) {
                    element = formatElement(trace, column, column.getStorage(trace)[row].*column.member);
                } else {
                    element = dumpElement(trace, column, EventId(source, row));
                }
                lines.push_back(fmt::format("{} {} {} {}: {}", static_cast<int>(Descriptor::domain), column.name,
                                            static_cast<int>(source), row, element));
            }
        };
        if constexpr (Descriptor::isRecordField) {
            dumpRows(EventId::Source::None, column.getStorage(trace).size());
        } else if (!column.describes(&Nodes::origin)) {
            dumpRows(EventId::Source::Instant, Descriptor::domain == RowDomain::Nodes ? 0 : trace.instants.size());
            dumpRows(EventId::Source::Start, Descriptor::domain == RowDomain::Instants ? 0 : trace.tree.size());
            dumpRows(EventId::Source::End, Descriptor::domain == RowDomain::Events ? trace.tree.size() : 0);
        }
    });
}

void dumpExtras(const Trace& trace, Strings& lines) {
    for (const ExtraColumn& column : trace.columns) {
        lines.push_back(fmt::format("column {} {} {} {} {} {} {}", column.name, column.help, column.unit,
                                    static_cast<int>(column.scale), column.isTotal, static_cast<int>(column.type),
                                    static_cast<int>(column.role)));
        if (column.subject == ExtraColumn::Subject::Events) {
            trace.forEachEvent([&](EventId event) { lines.push_back(dumpValue(column.value(event.bits()))); });
            continue;
        }
        for (NodeId node = 0; node < trace.tree.size(); ++node) {
            lines.push_back(dumpValue(column.value(node)));
        }
    }
    for (const ExtraTable& extra : trace.tables) {
        lines.push_back(fmt::format("table {} {} {}", extra.name, extra.title, extra.inSummary));
        const Table table = extra.make({});
        for (std::size_t cell = 0; cell < table.rows * table.columns.size(); ++cell) {
            const TableColumn& column = table.columns[cell / table.rows];
            lines.push_back(fmt::format("{} {} {} {} {}", column.name, column.unit, static_cast<int>(column.role),
                                        static_cast<int>(column.type),
                                        dumpValue(table.cell(cell % table.rows, cell / table.rows))));
        }
    }
    for (const Problem& problem : trace.problems) {
        lines.push_back(fmt::format("problem {} {} {}", problem.name, problem.count, problem.firstLocation.text()));
    }
    for (const Note& note : trace.notes) {
        lines.push_back(fmt::format("note {} {}", static_cast<int>(note.level), note.text));
    }
    lines.push_back(dumpValue(trace.details));
}

void dumpLanesAndCounters(const Trace& trace, Strings& lines) {
    for (const Lane& lane : trace.lanes) {
        lines.push_back(
            fmt::format("lane {} {} {} {}", static_cast<int>(lane.kind), lane.parent, lane.systemId, lane.baseName));
    }
    for (const Counter& counter : trace.counters) {
        lines.push_back(fmt::format("counter {} {} {} {} {}", counter.name, counter.unit, counter.lane,
                                    fmt::join(counter.times, ","), fmt::join(counter.values, ",")));
    }
}

void dumpSamples(const Trace& trace, const SampleSet& samples, Strings& lines) {
    for (const auto [parent, frameId] : samples.callSites) {
        const StackFrame& frame = samples.frames[frameId];
        lines.push_back(fmt::format("stack {} {} {} {} {} {} {}", parent, trace.strings[frame.label],
                                    trace.strings[frame.file], trace.strings[frame.module], frame.functionLine,
                                    frame.line, frame.isSynthetic));
    }
    for (const LineFraction& line : samples.lineFractions) {
        lines.push_back(fmt::format("line {} {} {}", line.callSite, line.line, line.fraction));
    }
    for (std::size_t row = 0; row < samples.size(); ++row) {
        lines.push_back(fmt::format("sample {} {} {} {} {} {} {}", samples.callSite[row], samples.weight[row],
                                    samples.node[row], samples.getTotalNode(row), samples.time.valueOr(row, never),
                                    samples.endTime.valueOr(row, never), samples.lane.valueOr(row, noLane)));
    }
}

/// Returns the whole model as text, one line per element.
Strings dumpTrace(const Trace& trace) {
    Strings lines = listLaneNames(trace);
    lines.push_back(fmt::format("{} {} {} {} {}", trace.name, trace.timeUnit, trace.valueUnit, trace.logicalTime,
                                trace.sequence.empty()));
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        lines.push_back(fmt::format("node {} under {}", node, trace.tree.parent(node)));
    }
    dumpStoredColumns(trace, lines);
    for (const Group& group : trace.groups) {
        lines.push_back(fmt::format("group {} {}", group.name, group.parent));
    }
    dumpExtras(trace, lines);
    dumpLanesAndCounters(trace, lines);
    if (trace.samples != nullptr) {
        dumpSamples(trace, *trace.samples, lines);
    }
    return lines;
}

void checkTracesEqual(const Trace& reopened, const Trace& original) {
    const Strings actual = dumpTrace(reopened);
    const Strings expected = dumpTrace(original);
    const auto [left, right] = std::ranges::mismatch(actual, expected);
    CHECK((left == actual.end() ? "" : *left) == (right == expected.end() ? "" : *right));
}

/// Randomizes the parts of the model that generateRandomTrace() leaves empty.
class TraceRandomizer {
public:
    TraceRandomizer(Trace& trace, std::uint32_t seed) : trace_(trace), random_(seed), strings_(trace.strings) {
        trace.forEachEvent([&](EventId event) { events_.push_back(event); });
        trace.name = pickWord();
        trace.logicalTime = randomBelow(2) == 0;
        for (int lane = 0; lane < 6; ++lane) {
            trace.lanes.push_back({pickWord(), randomBelow(2) == 0});
        }
        randomizeStoredColumns();
        addRelations();
        addExtras();
        trace.strings = std::move(strings_).finish();
    }

private:
    std::uint32_t randomBelow(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    EventId pickEvent() { return events_[randomBelow(events_.size())]; }
    std::string pickWord() {
        static const Strings words{"",       "0", "time", "orrery", "#1", "caf\xe9", "é\"\\\n", std::string(1, '\0'),
                                   "\\udce9"};
        return words[randomBelow(words.size())];
    }

    template <typename T, typename Generator> static Column<T> generateColumn(std::size_t size, Generator generator) {
        Buffer<T> values(size);
        std::ranges::generate(values, generator);
        return values;
    }

    void randomizeStoredColumns() {
        for (int index = 0; index < 40; ++index) {
            strings_.intern(pickWord());
        }
        trace_.strings = std::move(strings_).finish();
        strings_ = StringPool(trace_.strings);
        randomizeColumns(trace_, random_);
        if (randomBelow(2) == 0) {
            trace_.sequence = {};
        }
    }

    void addRelations() {
        trace_.messages = generateColumn<Message>(20, [&] {
            const auto [from, to] =
                std::ranges::minmax({pickEvent(), pickEvent()}, {}, [&](EventId event) { return trace_.time[event]; });
            return Message{from, to};
        });
        for (GroupId group = 0; group < 20; ++group) {
            trace_.groups.push_back({pickWord(), randomBelow(std::min(group, 3U) + 1) - 1});
        }
        std::ranges::sort(events_);
        Buffer<Membership> members;
        Buffer<Attribute> attributes;
        for (const EventId event : events_) {
            for (GroupId group = randomBelow(30); group < 18; group += 1 + randomBelow(20)) {
                members.push_back({event, group});
            }
            while (randomBelow(3) == 0) {
                const bool isJson = randomBelow(2) == 0;
                const StringId value = strings_.intern(isJson ? R"({"a":[1.50,null,"é"]})" : pickWord());
                attributes.push_back({event, strings_.intern(pickWord()), value, isJson});
            }
        }
        trace_.members = std::move(members);
        trace_.attributes = std::move(attributes);
    }

    void addExtras() {
        const Value::List cells{{}, true, -3, 2.0, 1e300, "caf\xe9", Value::List{1, "a"}, Value::Map{{"k", 0.5}}};
        const auto getCell = [cells](std::uint32_t id) { return cells[id % 11 % cells.size()]; };
        trace_.columns.push_back({.name = "of nodes",
                                  .help = pickWord(),
                                  .scale = ExtraColumn::Scale::Category,
                                  .unit = "s",
                                  .isTotal = true,
                                  .value = getCell,
                                  .type = static_cast<ColumnType>(randomBelow(8)),
                                  .role = static_cast<ExtraColumn::Role>(randomBelow(3))});
        trace_.columns.push_back(
            {.name = "path", .value = getCell, .role = static_cast<ExtraColumn::Role>(randomBelow(3))});
        trace_.columns.push_back({.name = "of \"events\"", .subject = ExtraColumn::Subject::Events, .value = getCell});
        std::vector<Value::List> rows{{{}, {}, {}, {}}};
        for (const Value& cell : cells) {
            rows.push_back(
                {randomBelow(trace_.tree.size()), pickEvent().bits(), randomBelow(trace_.lanes.size()), cell});
        }
        Table table =
            Table::of({{"node", "", TableColumn::Role::Node},
                       {"event", "", TableColumn::Role::Event},
                       {"lane", "", TableColumn::Role::Lane},
                       {"cell", "bytes", TableColumn::Role::SelfValue, static_cast<ColumnType>(randomBelow(8))}},
                      rows);
        trace_.tables.push_back({"links", pickWord(), true, [table](const Progress& /*progress*/) { return table; }});
        trace_.problems = {{"unmatched_send", 3, {"caf\xe9.log", 7, 2}}, {"cut_short", 1}};
        trace_.notes = {{Note::Level::Warning, pickWord()}, {Note::Level::Info, pickWord()}};
        trace_.details = {{"cells", cells}, {pickWord(), pickWord()}};
    }

    Trace& trace_;
    std::mt19937 random_;
    StringPool strings_;
    std::vector<EventId> events_;
};

/// A log written by version 1. Every later release must load it unchanged.
constexpr std::string_view versionOneLog =
    R"({"orrery":1,"unit":"ns","value_unit":"bytes","name":"run","saved_from":"strand"}
{"orrery":"note","level":"warning","text":"Mind the gap."}
{"orrery":"problem","name":"unmatched_end","count":2,"file":"a.json","line":7,"column":0}
{"orrery":"detail","name":"spawned","value":2}
{"orrery":"column","name":"age","subject":"nodes","scale":"sequential","is_total":false,"unit":"days"}
{"orrery":"lane","lane":"w","concurrent":false}
{"orrery":"lane","lane":"w#1","name":"w","concurrent":true}
{"orrery":"group","group":"step"}
{"orrery":"group","group":["step","north"]}
{"node":0,"label":"all","total":1,"orrery":{"implied_start":1,"flags":["synthetic"]}}
{"node":0,"orrery":{"implied_end":9}}
{"id":"a","lane":"w","time":1,"kind":"spawn","node":1,"parent":0,"label":"caf\udce9","value":4,"error":true,"attributes":{"time":"late"},"orrery":{"columns":{"age":3}}}
{"lane":"w#1","time":9,"kind":"end","node":1,"orrery":{"at":12}}
{"lane":"w","time":2,"kind":"send","node":1,"group":[["step","north"]],"size":8,"orrery":{"number":0,"flags":["hidden"]}}
{"orrery":"message","from":0,"to":"1.end"}
{"orrery":"table","name":"largest","in_summary":true,"columns":[{"name":"node","role":"node"}]}
{"orrery":"row","table":"largest","cells":[1]}
{"orrery":"end"}
)";

} // namespace

TEST_CASE("a trace survives an event log round trip") {
    const std::uint32_t seed = GENERATE(range(0U, 30U));
    CAPTURE(seed);
    Trace trace = generateRandomTrace(seed, seed == 0 ? 9000 : 1 + (seed * 5));
    checkTracesEqual(loadContent(serializeTrace(trace)), trace);
    const TraceRandomizer randomizer(trace, seed);
    checkTracesEqual(loadContent(serializeTrace(trace)), trace);
}

TEST_CASE("samples, counters and the lane tree survive an event log round trip") {
    const std::vector<std::string> stacks = generateStacks(GENERATE(range(0U, 5U)));
    Trace profile = buildProfile(stacks);
    SampleSet samples = *profile.samples;
    samples.lineFractions = Buffer<LineFraction>(2, {1, 12, 1.0 / 3});
    profile.samples = std::make_shared<const SampleSet>(samples);
    Trace untimedProfile = profile;
    removeSampleTimes(untimedProfile);
    Trace sampledTrace = buildSampledTrace(stacks);
    sampledTrace.lanes[1].parent = 2;
    sampledTrace.lanes[1].systemId = "7";
    sampledTrace.lanes[1].baseName = "base";
    for (Trace trace : {profile, sampledTrace, runTransform(profile, "invert"), untimedProfile}) {
        trace.name = "run";
        const std::string log = serializeTrace(trace);
        CHECK(log.starts_with(R"({"orrery":2,)"));
        checkTracesEqual(loadContent(log), trace);
    }
}

TEST_CASE("a column of nodes and one of events may share their name") {
    const Trace trace =
        runTransform(loadContent("main :- X is 1 + 1, Y is X * 2, Z is 3.\n", "strand"), "critical-path");
    checkTracesEqual(loadContent(serializeTrace(trace)), trace);
}

TEST_CASE("a saved trace may lack times or a tree") {
    const Trace trace =
        loadContent(GENERATE(R"({"node":1,"value":0.1} {"node":2,"parent":1,"value":0.2} {"node":3})",
                             R"({"lane":1,"time":2.5,"kind":"send","message":1} {"time":1,"value":7})"));
    checkTracesEqual(loadContent(serializeTrace(trace)), trace);
}

TEST_CASE("a log of version 1 opens, and is written the same way again") {
    const Trace trace = loadContent(versionOneLog);
    CHECK(formatTree(trace) == "all(caf\xe9)");
    CHECK(trace.format + ' ' + trace.originalFormat + ' ' + trace.name == "events strand run");
    CHECK(listLaneNames(trace) == Strings{"w", "w*"});
    CHECK(trace.at[EventId::endOf(1)] == 12);
    CHECK(trace.hasFlag(EventId::instant(0), EventFlag::hidden));
    CHECK(getAttribute(trace, EventId::startOf(1), "time") == R"("late")");
    CHECK(listProblems(trace) == Strings{"unmatched_end 2"});
    CHECK(serializeTrace(trace) == versionOneLog);
}

TEST_CASE("a log without roles gets those that its columns had by convention, and is written the same way again") {
    const std::string log = R"({"orrery":1,"value_unit":"bytes","name":"run","saved_from":"du"}
{"orrery":"column","name":"path","subject":"nodes","scale":"category","is_total":false}
{"orrery":"column","name":"delta","subject":"nodes","scale":"diverging","is_total":true}
{"orrery":"column","name":"change","subject":"nodes","scale":"diverging","is_total":false}
{"orrery":"column","name":"baseline","subject":"nodes","scale":"sequential","is_total":true}
{"orrery":"column","name":"path","subject":"events","scale":"diverging","is_total":true}
{"node":0,"label":"all","value":1}
{"orrery":"end"}
)";
    const Trace trace = loadContent(log);
    using Role = ExtraColumn::Role;
    const std::array expectedRoles{Role::FilePath, Role::Change, Role::Change, Role::Plain, Role::Plain};
    CHECK(std::ranges::equal(trace.columns, expectedRoles, {}, &ExtraColumn::role));
    CHECK(serializeTrace(trace) == log);
}

TEST_CASE("a lane cell refers to the same lane after logs are merged") {
    const std::string log = R"({"orrery":1,"saved_from":"strand"}
{"orrery":"lane","lane":"a"}
{"orrery":"lane","lane":"b"}
{"node":0,"lane":"a"}
{"orrery":"table","name":"busiest","columns":[{"name":"lane","role":"lane"}]}
{"orrery":"row","table":"busiest","cells":["b"]}
{"orrery":"end"}
)";
    TempDirectory directory;
    const Trace trace = loadFiles({directory.write("1", versionOneLog), directory.write("2", log)});
    REQUIRE(listLaneNames(trace) == Strings{"w", "w*", "a", "b"});
    CHECK(trace.tables.back().make({}).cell(0, 0) == Value(3));

    std::string invalidLog = log;
    invalidLog.replace(invalidLog.find(R"(["b"])"), 5, R"(["c"])");
    const Trace repaired = loadContent(invalidLog);
    CHECK(getProblemCount(repaired, "bad_record") == 1);
    CHECK(repaired.tables.back().make({}).rows == 0);
}

TEST_CASE("a truncated saved log reports the truncation") {
    const Trace trace = loadContent(versionOneLog.substr(0, versionOneLog.find(R"({"orrery":"message")")));
    CHECK(getProblemCount(trace, "cut_short") == 1);
    CHECK(trace.tree.size() == 2);
}

TEST_CASE("merged saved logs have separate ids") {
    TempDirectory directory;
    const Trace trace = loadFiles({directory.write("a", versionOneLog), directory.write("b", versionOneLog)});
    CHECK(formatTree(trace) == "a and 1 more(all(caf\xe9) all(caf\xe9))");
    REQUIRE(trace.messages.size() == 2);
    CHECK(trace.messages[1] == Message{EventId::instant(1), EventId::endOf(4)});
    CHECK(trace.findColumn("age")->value(4) == Value(3));
}

} // namespace orrery::test
