#include "support/catch.hpp"
#include "support/event_log.hpp"
#include "support/plugins.hpp"
#include "trace_queries.hpp"

#include "loader/plugin_registry.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/plugin/transform.hpp>
#include <orrery/table/scope.hpp>

#include <fmt/format.h>

namespace orrery::test {
namespace {

/// In the request bb, a child outlasts the root, and the span listed first has a missing parent.
constexpr std::string_view twoRequests = R"([
    {"traceId":"aa","id":"1","name":"browse","timestamp":10,"duration":50,"localEndpoint":{"serviceName":"shop"}},
    {"traceId":"bb","id":"3","parentId":"9","name":"audit","timestamp":130,"duration":5,
     "localEndpoint":{"serviceName":"bank"}},
    {"traceId":"bb","id":"1","name":"checkout","timestamp":100,"duration":40,"localEndpoint":{"serviceName":"shop"}},
    {"traceId":"bb","id":"2","parentId":"1","name":"charge","timestamp":120,"duration":60,"tags":{"error":"declined"},
     "localEndpoint":{"serviceName":"bank"}}])";

/// Returns "trace label start duration spans errors" for each row.
Strings listRequests(const Trace& trace, const Scope& scope = {}) {
    const auto& report = dynamic_cast<const ScopedReport&>(*findStage(getRegistry().reports, "traces")->stage);
    REQUIRE(report.appliesTo(trace));
    const Table table = report.makeForScope(trace, scope, {}, {});
    Strings rows;
    for (std::size_t row = 0; row < table.rows; ++row) {
        CHECK(trace.getLabel(static_cast<NodeId>(table.cell(row, 6).integer())) == table.cell(row, 1).text());
        rows.push_back(fmt::format("{} {} {} {} {} {}", table.cell(row, 0).text(), table.cell(row, 1).text(),
                                   table.cell(row, 2).integer(), table.cell(row, 3).real(),
                                   table.cell(row, 4).integer(), table.cell(row, 5).integer()));
    }
    return rows;
}

} // namespace

TEST_CASE("traces: one row for each request, longest first") {
    const Trace trace = loadContent(twoRequests);
    const Strings expected{"bb checkout 100000 80000 3 1", "aa browse 10000 50000 1 0"};
    CHECK(listRequests(trace) == expected);
    CHECK(listRequests(loadContent(convertToLog(trace))) == expected);
    CHECK(listRequests(runTransform(trace, "group", {{"by", "lane"}, {"existing", "replace"}})) == expected);
}

TEST_CASE("traces: only the spans in the scope count") {
    const Trace trace = loadContent(twoRequests);
    CHECK(listRequests(trace, {.from = 20'000, .to = 110'000}) ==
          Strings{"aa browse 20000 40000 1 0", "bb checkout 100000 10000 1 0"});
    REQUIRE(trace.lanes[1].name == "bank");
    CHECK(listRequests(trace, {.lanes = {false, true}}) == Strings{"bb checkout 120000 60000 2 1"});
}

} // namespace orrery::test
