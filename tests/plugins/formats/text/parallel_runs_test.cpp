#include "otf2_writer.hpp"
#include "trace_queries.hpp"

#include <unistd.h>

#include <numeric>
#include <orrery/model/lane_queries.hpp>
#include <random>

#include <sstream>

namespace orrery::test {
namespace {

/// Returns a Paje trace with times in nanoseconds and the containers a and b inside the container job, followed by
/// `events`.
std::string formatPajeTrace(const std::string& events) {
    std::string text = "# a comment\n";
    int number = 0;
    for (const char* definition :
         {"DefineContainerType Alias ContainerType Name", "DefineStateType Alias Type Name",
          "DefineLinkType Alias Type Name", "DefineEntityValue Alias EntityType Name Color",
          "CreateContainer Time Alias Type Container Name", "DestroyContainer Time Name Type",
          "SetState Time Type Container Value", "PushState Time Container Type Value Size",
          "PopState Time Type Container", "StartLink Time Type Container Value SourceContainer Key",
          "EndLink Time Type Container Value EndContainer Key"}) {
        std::istringstream words(definition);
        std::string word;
        words >> word;
        text += "%EventDef Paje" + word + ' ' + std::to_string(number++) + '\n';
        while (words >> word) {
            text += "%\t" + word + " string\n";
        }
        text += "%EndEventDef\n";
    }
    return text + "0 J 0 Job\n0 R J Rank\n1 S R State\n1 P R Power\n2 L J Link\n3 w S \"hard work\" \"1 0 0\"\n" +
           "4 0 j J 0 job\n4 0 1 R j a\n4 0 2 R j b\n" + events;
}

Trace loadPaje(const std::string& events) {
    return loadContent(formatPajeTrace(events), "", {{"unit", "ns"}});
}

} // namespace

TEST_CASE("paje: Push nests, Set replaces the stack, and the end of a container closes its states") {
    const Trace trace = loadPaje("6 1 S 1 w\n7 2 a State inner 64\n6 3 Power a low\n6 4 S 1 idle # why\n"
                                 "7 5 2 S short 0\n8 5 S b\n5 7 j J\n6 9 S 2 late\n");
    CHECK(trace.format == "paje");
    CHECK(formatTree(trace) == "job(a(hard work(inner) Power(low) idle) b(short late))");
    CHECK(formatTimeRange(trace, "inner") == "2-4");
    CHECK(formatTimeRange(trace, "idle") == "4-7");
    CHECK(formatTimeRange(trace, "short") == "5-5");
    CHECK(getAttribute(trace, "inner", "Size") == "64");
    CHECK(countEventLanes(trace) == 3);
    CHECK(trace.problems.empty());
}

TEST_CASE("paje: records and link endpoints may come in any order") {
    const Trace trace = loadPaje("10 6 L j v b k\n6 5 S a second\n6 1 S a first\n9 2 L j v a k\n9 7 L j v b lost\n");
    CHECK(listMessages(trace) == std::vector<std::string>{"a@2>b@6"});
    CHECK(formatTimeRange(trace, "first") == "1-5");
    CHECK(trace.getLabel(trace.getEventNode(trace.messages[0].from)) == "first");
    CHECK(getProblemCount(trace, "unmatched_send") == 1);
}

TEST_CASE("paje: times are exact, and errors have a line number") {
    CHECK(formatTimeRange(loadContent(formatPajeTrace("6 1700000000.000000001 S a x\n")), "x") ==
          "1700000000000000001-1700000000000000001");
    const std::string line = "input:" + std::to_string(std::ranges::count(formatPajeTrace(""), '\n') + 1) + ": ";
    CHECK_THAT(joinWarnings(loadPaje("6 soon S a x\n")), containsText(line + "the time 'soon' is not a number"));
    CHECK_THAT(joinWarnings(loadPaje("66 1 S a x\n")), containsText(line + "no %EventDef has the number '66'"));
    CHECK_THAT(joinWarnings(loadPaje("6 1 S a\n")), containsText(line + "PajeSetState is defined with 4 fields"));
    CHECK(hasTruncationWarning(loadPaje("6 1 S a x\n6 2 S")));
    CHECK(getProblemCount(loadPaje("6 1 S nobody x\n"), "unknown_container") == 1);
}

TEST_CASE("otf2: ranks are translated, and receives match in the order of posting") {
    TempDirectory directory;
    const Trace trace = loadFile(writeOtf2(directory.getPath("run"), 3, [](std::uint32_t rank, OTF2_EvtWriter* writer) {
        OTF2_EvtWriter_Enter(writer, nullptr, 0, Main);
        if (rank == 0) {
            OTF2_EvtWriter_MpiSend(writer, nullptr, 2, 0, Reversed, 5, 8);
            OTF2_EvtWriter_MpiIsend(writer, nullptr, 4, 0, Reversed, 5, 8, 1);
        } else if (rank == 1) {
            OTF2_EvtWriter_MpiSend(writer, nullptr, 2, 0, Self, 5, 8);
            OTF2_EvtWriter_MpiRecv(writer, nullptr, 4, 0, Self, 5, 8);
        } else {
            OTF2_EvtWriter_MpiIrecvRequest(writer, nullptr, 0, 11);
            OTF2_EvtWriter_MpiIrecvRequest(writer, nullptr, 0, 12);
            OTF2_EvtWriter_Enter(writer, nullptr, 4, Exchange);
            OTF2_EvtWriter_MpiIrecv(writer, nullptr, 6, 2, Reversed, 5, 8, 12);
            OTF2_EvtWriter_MpiIrecv(writer, nullptr, 8, 2, Reversed, 5, 8, 11);
            OTF2_EvtWriter_Leave(writer, nullptr, 10, Exchange);
        }
        for (const OTF2_TimeStamp time : {12, 16}) {
            OTF2_EvtWriter_MpiCollectiveBegin(writer, nullptr, time);
            OTF2_EvtWriter_MpiCollectiveEnd(writer, nullptr, time + 2, OTF2_COLLECTIVE_OP_BARRIER, World, 0, 0, 0);
        }
        OTF2_EvtWriter_Leave(writer, nullptr, 20, Main);
    }));
    CHECK(formatTree(trace) == "run/traces.otf2(rank 0(main) rank 1(main) rank 2(main(exchange)))");
    CHECK(formatTimeRange(trace, "exchange") == "2-5");
    CHECK(listMessages(trace) ==
          std::vector<std::string>{"rank 0@1>rank 2@4", "rank 0@2>rank 2@3", "rank 1@1>rank 1@2"});
    REQUIRE(trace.groups.size() == 2);
    CHECK(trace.groups[1].name == "Barrier 2 on MPI_COMM_WORLD");
    CHECK(std::ranges::count(trace.members, 1U, &Membership::group) == 6);
    CHECK(trace.problems.empty());
}

TEST_CASE("otf2: an archive opens without a rank's events, but not without its definitions") {
    TempDirectory directory;
    const std::string anchor =
        writeOtf2(directory.getPath("run"), 2, [](std::uint32_t /*rank*/, OTF2_EvtWriter* writer) {
            OTF2_EvtWriter_Enter(writer, nullptr, 0, Main);
        });
    REQUIRE(unlink(directory.getPath("run/traces/7.evt").c_str()) == 0);
    const Trace trace = loadFile(anchor);
    CHECK(formatTree(trace) == "rank 1(main)");
    CHECK(hasTruncationWarning(trace));
    CHECK(getProblemCount(trace, "unclosed_slice") == 1);
    REQUIRE(unlink(directory.getPath("run/traces.def").c_str()) == 0);
    CHECK_THROWS_WITH(loadFile(anchor), containsText("definitions file (NAME.def) cannot be read"));
}

TEST_CASE("shiviz: messages come from the clocks, whatever the order of the file") {
    const Trace trace = loadContent("c {\"c\":1, \"a\":1, \"b\":2}\r\nheard from b, not a\r\n"
                                    "b {\"b\":2, \"a\":1, \"c\":0}\r\npasses on\r\n\r\n"
                                    "a {\"a\":1}\r\ntells b\r\nb {\"b\":1, \"a\":1}\r\nhears\r\n");
    CHECK(trace.format == "shiviz");
    CHECK(listMessages(trace) == std::vector<std::string>{"a@0>b@1", "b@2>c@3"});
    CHECK(trace.getEventLabel(EventId::instant(0)) == "heard from b, not a");
    CHECK(trace.formatEventId(EventId::instant(1)) == "b:2");
    CHECK(trace.problems.empty());
}

TEST_CASE("shiviz: the messages of a random run are those that advanced the receiver's vector clock") {
    std::mt19937 random(GENERATE(range(0U, 10U)));
    constexpr std::size_t hostCount = 4;
    using Clock = std::array<std::size_t, hostCount>;
    const auto formatEventId = [](std::size_t host, const Clock& clock) {
        return std::to_string(host) + ':' + std::to_string(clock.at(host));
    };
    std::array<Clock, hostCount> clocks{};
    std::vector<std::pair<std::size_t, Clock>> history;
    std::vector<std::string> expected;
    std::vector<std::string> records;
    for (int step = 0; step < 60; ++step) {
        const std::size_t host = random() % hostCount;
        Clock& clock = clocks.at(host);
        ++clock.at(host);
        if (!history.empty()) {
            const auto& [sender, sent] = history[random() % history.size()];
            if (sent.at(sender) > clock.at(sender)) {
                expected.push_back(formatEventId(sender, sent) + '>' + formatEventId(host, clock));
            }
            std::ranges::transform(clock, sent, clock.begin(), std::ranges::max);
        }
        history.emplace_back(host, clock);
        std::string record = std::to_string(host) + " {";
        for (std::size_t otherHost = 0; otherHost < hostCount; ++otherHost) {
            record += '"' + std::to_string(otherHost) + "\":" + std::to_string(clock.at(otherHost)) +
                      (otherHost + 1 < hostCount ? "," : "}\nx\n");
        }
        records.push_back(record);
    }
    std::ranges::shuffle(records, random);
    const Trace trace = loadContent(std::accumulate(records.begin(), records.end(), std::string()));
    std::vector<std::string> actual;
    for (const Message& message : trace.messages) {
        actual.push_back(trace.formatEventId(message.from) + '>' + trace.formatEventId(message.to));
    }
    std::ranges::sort(actual);
    std::ranges::sort(expected);
    CHECK(actual == expected);
}

TEST_CASE("shiviz: another form needs a pattern") {
    const std::string log = "INFO starts\na {\"a\":1}\nWARN stops\na {\"a\":4}\n";
    const std::string pattern = R"((?<level>\w+) (?<event>.*)\n(?<host>\S*) (?<clock>{.*}))";
    CHECK_THROWS_WITH(loadContent(log + "done\n"),
                      containsText("input:1: this line does not match the default format"));
    const std::string withPattern = pattern + "\n\n" + log;
    for (const Trace& trace : {loadContent(log, "", {{"pattern", pattern}}), loadContent(withPattern)}) {
        CHECK(trace.instants.size() == 2);
        CHECK(trace.getEventLabel(EventId::instant(1)) == "stops");
        CHECK(trace.strings[trace.getAttributes(EventId::instant(1)).back().value] == "WARN");
    }
    const std::string twoExecutions =
        pattern + "\n^=== (?<trace>.*) ===$\n=== one ===\n" + log + "=== two ===\nINFO b\nb {\"b\":1}\n";
    CHECK(loadContent(twoExecutions).instants.size() == 2);
    CHECK(loadContent(twoExecutions, "", {{"execution", 2}}).lanes.at(0).name == "b");
}

TEST_CASE("shiviz: invalid clocks are skipped, and a truncated log loads") {
    const std::string start = "a {\"a\":1}\nx\n";
    CHECK_THAT(joinWarnings(loadContent(start + "b {\"a\":1}\ny\n")),
               containsText("input:3: the clock {\"a\":1} has no count for its own host"));
    CHECK_THAT(joinWarnings(loadContent(start + "b {b:1}\ny\n")),
               containsText("input:3: the clock {b:1} is not a JSON object"));
    CHECK_THROWS_WITH(loadContent("a {\"a\":1,\"b\":1}\nx\nb {\"a\":1,\"b\":1}\ny\n"),
                      containsText("happened before itself"));
    CHECK(getProblemCount(loadContent(start + "a {\"a\":2,\"z\":3}\ny\n"), "unknown_sender") == 1);
    CHECK(hasTruncationWarning(loadContent(start + "a {\"a\":2,\"b")));
}

} // namespace orrery::test
