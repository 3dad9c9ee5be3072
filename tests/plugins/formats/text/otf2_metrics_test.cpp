#include "otf2_writer.hpp"
#include "support/lanes_and_counters.hpp"
#include "trace_queries.hpp"

#include <array>

namespace orrery::test {
namespace {

enum MetricId : std::uint8_t { ThreadMetrics, PowerClass, HostPower, UndefinedMetric };
constexpr OTF2_RegionRef solveRegion = 10;

/// Also defines a source region, and a system tree node that has a process with two idle locations.
void writeMetricDefinitions(OTF2_GlobalDefWriter* writer) {
    OTF2_StringRef nextStringId = 1000;
    const auto writeString = [&](const char* text) {
        OTF2_GlobalDefWriter_WriteString(writer, nextStringId, text);
        return nextStringId++;
    };
    OTF2_MetricMemberRef nextMemberId = 0;
    const auto writeMember = [&](const char* name, OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                 std::int64_t exponent, const char* unit) {
        const OTF2_StringRef nameId = writeString(name);
        OTF2_GlobalDefWriter_WriteMetricMember(writer, nextMemberId++, nameId, nameId, OTF2_METRIC_TYPE_OTHER, mode,
                                               type, base, exponent, writeString(unit));
    };
    writeMember("cycles", OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, "#");
    writeMember("heap change", OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_INT64, OTF2_BASE_BINARY, 10, "B");
    writeMember("power", OTF2_METRIC_ABSOLUTE_LAST, OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, -3, "W");
    const std::array<OTF2_MetricMemberRef, 3> members{0, 1, 2};
    OTF2_GlobalDefWriter_WriteMetricClass(writer, ThreadMetrics, 2, members.data(), OTF2_METRIC_ASYNCHRONOUS,
                                          OTF2_RECORDER_KIND_CPU);
    OTF2_GlobalDefWriter_WriteMetricClass(writer, PowerClass, 1, &members[2], OTF2_METRIC_ASYNCHRONOUS,
                                          OTF2_RECORDER_KIND_ABSTRACT);
    const OTF2_StringRef number = writeString("3");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 1, number, writeString("socket"), 0);
    OTF2_GlobalDefWriter_WriteMetricInstance(writer, HostPower, PowerClass, 7, OTF2_SCOPE_SYSTEM_TREE_NODE, 1);
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, 1, writeString("daemon"), OTF2_LOCATION_GROUP_TYPE_PROCESS, 1,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    for (const OTF2_LocationRef location : {100, 101}) {
        OTF2_GlobalDefWriter_WriteLocation(writer, location, writeString("sensor"), OTF2_LOCATION_TYPE_METRIC, 0, 1);
    }
    const OTF2_StringRef name = writeString("solve");
    OTF2_GlobalDefWriter_WriteRegion(writer, solveRegion, name, name, name, OTF2_REGION_ROLE_FUNCTION,
                                     OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, writeString("solver.c"), 12, 30);
}

void writeMetricEvents(std::uint32_t /*rank*/, OTF2_EvtWriter* writer) {
    const std::array<OTF2_Type, 3> types{OTF2_TYPE_UINT64, OTF2_TYPE_INT64, OTF2_TYPE_DOUBLE};
    OTF2_EvtWriter_Enter(writer, nullptr, 0, Main);
    OTF2_EvtWriter_Enter(writer, nullptr, 0, solveRegion);
    for (const std::uint32_t step : {1U, 2U}) {
        const std::array values{OTF2_MetricValue{.unsigned_int = std::uint64_t{100} * step},
                                OTF2_MetricValue{.signed_int = -std::int64_t{step}},
                                OTF2_MetricValue{.floating_point = 1500.0 * step}};
        const std::uint64_t tick = std::uint64_t{20} * step;
        OTF2_EvtWriter_Metric(writer, nullptr, tick, ThreadMetrics, 2, types.data(), values.data());
        OTF2_EvtWriter_Metric(writer, nullptr, tick, HostPower, 1, &types[2], &values[2]);
        OTF2_EvtWriter_Metric(writer, nullptr, tick, UndefinedMetric, 1, types.data(), values.data());
    }
    OTF2_EvtWriter_Leave(writer, nullptr, 50, solveRegion);
    OTF2_EvtWriter_Leave(writer, nullptr, 50, Main);
}

Trace loadMetricArchive() {
    TempDirectory directory;
    return loadFile(writeOtf2(directory.getPath("run"), 1, writeMetricEvents, writeMetricDefinitions));
}

} // namespace

TEST_CASE("otf2: metrics are scaled counters on the lane of their scope") {
    const Trace trace = loadMetricArchive();
    // Each power value applies to the interval before its event.
    CHECK(listCounters(trace) == std::vector<std::string>{"rank 0: cycles 10=100 20=200",
                                                          "rank 0: heap change [bytes] 10=-1024 20=-2048",
                                                          "socket 3: power [W] 0=1.5 10=3"});
    CHECK(getProblemCount(trace, "invalid_metric_value") == 2);
}

TEST_CASE("otf2: regions have their source file and line") {
    const Trace trace = loadMetricArchive();
    const ExtraColumn& file = *trace.findColumn("file");
    const ExtraColumn& line = *trace.findColumn("line");
    CHECK(file.role == ExtraColumn::Role::SourceFile);
    CHECK(line.role == ExtraColumn::Role::SourceLine);
    CHECK(file.value(findNodeByLabel(trace, "solve")) == Value("solver.c"));
    CHECK(line.value(findNodeByLabel(trace, "solve")).integer() == 12);
    CHECK(file.value(findNodeByLabel(trace, "main")).isNull());
}

TEST_CASE("otf2: the system tree and the location groups form the lane tree") {
    CHECK(listLanePaths(loadMetricArchive()) ==
          std::vector<std::string>{"rank 0", "[socket 3]", "[socket 3] > [daemon]",
                                   "[socket 3] > [daemon] > daemon: sensor (100)",
                                   "[socket 3] > [daemon] > daemon: sensor (101)"});
}

} // namespace orrery::test
