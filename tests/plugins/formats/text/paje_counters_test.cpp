#include "support/lanes_and_counters.hpp"
#include "trace_queries.hpp"

#include <orrery/model/lane_queries.hpp>

namespace orrery::test {
namespace {

/// Returns the trace of the host h with the ranks a and b, the link l and an unused host, followed by `records`.
Trace loadPajePlatform(const std::string& records) {
    std::string text;
    const auto addDefinition = [&](const std::string& nameAndNumber, std::initializer_list<const char*> fields) {
        text += "%EventDef Paje" + nameAndNumber + '\n';
        for (const char* field : fields) {
            text += std::string("% ") + field + " string\n";
        }
        text += "%EndEventDef\n";
    };
    for (const char* name : {"DefineContainerType 0", "DefineStateType 1", "DefineVariableType 2"}) {
        addDefinition(name, {"Alias", "Type", "Name"});
    }
    addDefinition("CreateContainer 3", {"Time", "Alias", "Type", "Container", "Name"});
    for (const char* name : {"SetState 4", "SetVariable 5", "AddVariable 6", "SubVariable 7"}) {
        addDefinition(name, {"Time", "Type", "Container", "Value"});
    }
    text += "0 H 0 Host\n0 R H Rank\n1 S R State\n1 P R Power\n2 V H load\n"
            "3 0 h H 0 host\n3 0 a R h north\n3 0 b R h south\n3 0 l H 0 link\n3 0 u H 0 unused\n4 0 S a run\n";
    return loadContent(text + records, "", {{"unit", "ns"}});
}

} // namespace

TEST_CASE("paje: containers form the lane tree") {
    const Trace trace = loadPajePlatform("4 1 P a low\n5 1 V l 1\n");
    CHECK(listLanePaths(trace) == std::vector<std::string>{"[host]", "[host] > north", "[host] > north > north: Power",
                                                           "[host] > south", "[link]"});
    CHECK(countEventLanes(trace) == 3);
}

TEST_CASE("paje: variables are counters, whose changes apply in time order") {
    const Trace trace = loadPajePlatform("7 3 V h 4\n5 1 V h 10\n6 2 load host 2.5\n6 2 V h 1\n5 4 V h 0\n"
                                         "6 5 V a 3\n5 6 V 0 1e3\n5 7 V h high\n");
    CHECK(listCounters(trace) ==
          std::vector<std::string>{"host: load 1=10 2=13.5 3=9.5 4=0", "load 6=1000", "north: load 5=3"});
    CHECK(getProblemCount(trace, "value_not_a_number") == 1);
}

} // namespace orrery::test
