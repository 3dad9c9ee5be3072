#include "tables/line_statistics.hpp"

#include "support/catch.hpp"
#include "support/plugins.hpp"

#include <orrery/base/progress.hpp>

namespace orrery::test {

TEST_CASE("Each source line has the time for which its nodes were suspended") {
    // X is bound at time 4, and the run ends at time 5. Both consumers suspend at time 1.
    const Trace trace =
        loadContent("main :- a(X), use(X), stuck(_).\na(X) :- b(X).\nb(X) :- X := 1.\nuse(1).\nstuck(1).", "strand");
    const std::string file = trace.findColumn("file")->value(0).text();
    const auto listWaitingTimes = [&](const Scope& scope) {
        std::vector<double> waitingTimes(4);
        for (const LineStatistics& line : computeFileLineStatistics(trace, scope, file, {})) {
            waitingTimes.at(line.line - 1) = line.waitingTime;
        }
        return waitingTimes;
    };
    CHECK(listWaitingTimes({}) == std::vector<double>{4, 0, 0, 3});
    CHECK(listWaitingTimes({.from = 3}) == std::vector<double>{2, 0, 0, 1});
    CHECK(buildLinesTable(trace, {}, {}).columns.back().name == "waiting");
}

} // namespace orrery::test
