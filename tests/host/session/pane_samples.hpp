#pragma once

#include "session_fixture.hpp"

// Inputs and helpers for the tests of the panes.
namespace orrery::test {

/// In pre-order and ms: task [0, 100) { parse [10, 30), parse [40, 45), draw [50, 90) { parse [60, 61) } }, then
/// task [200, 210). The first task has 25 ms of CPU time.
inline constexpr const char* taskTrace = R"([
{"ph":"X","pid":1,"tid":1,"name":"task","ts":0,"dur":100000,"tts":0,"tdur":25000,
 "args":{"url":"a.html","data":{"frame":7,"stack":[{"name":"f"},{"name":"g"}]}}},
{"ph":"X","pid":1,"tid":1,"name":"parse","ts":10000,"dur":20000,"args":{"detail":"a.h"}},
{"ph":"X","pid":1,"tid":1,"name":"parse","ts":40000,"dur":5000,"args":{"detail":"b.h"}},
{"ph":"X","pid":1,"tid":1,"name":"draw","ts":50000,"dur":40000},
{"ph":"X","pid":1,"tid":1,"name":"parse","ts":60000,"dur":1000,"args":{"detail":"a.h"}},
{"ph":"X","pid":1,"tid":1,"name":"task","ts":200000,"dur":10000}])";

/// Selects [`fromMs`, `toMs`) of taskTrace.
inline void selectMilliseconds(SessionFixture& fixture, Time fromMs, Time toMs) {
    const Time unitsPerMs = fixture.session.getTrace()->timeUnit == "ns" ? 1'000'000 : 1000;
    fixture.session.getScopeModel().selectRange(Scope{fromMs * unitsPerMs, toMs * unitsPerMs});
}

/// Returns the first node with `label`.
inline NodeId findFirstNode(const SessionFixture& fixture, std::string_view label) {
    NodeId node = 0;
    while (fixture.session.getTrace()->getLabel(node) != label) {
        ++node;
    }
    return node;
}

/// Runs until all jobs have finished, keeping `model`, which is no ListModel, synchronized.
template <typename Model> void syncUntilIdle(SessionFixture& fixture, Model& model) {
    do {
        fixture.waitUntilIdle();
        model.sync(true);
    } while (fixture.session.getJobRunner().hasPendingJobs());
}

} // namespace orrery::test
