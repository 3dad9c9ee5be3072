#pragma once

#include "support/plugins.hpp"

#include <orrery/model/trace.hpp>

#include <memory>
#include <string>

// Inputs shared by the session tests and the GUI tests.
namespace orrery::test {

inline std::shared_ptr<const PluginRegistry> getSharedRegistry() {
    return {std::shared_ptr<const PluginRegistry>(), &getRegistry()};
}

/// In pre-order: all(0) main(1) parse(2) lex(3) emit(4) write(5) lex(6) idle(7). The total value is 100.
inline constexpr const char* smallProfile = "main;parse;lex 30\n"
                                            "main;parse 10\n"
                                            "main;emit;write 35\n"
                                            "main;emit;lex 5\n"
                                            "idle 20\n";

/// Group A sends a request and B replies, so A precedes B. C is on a separate lane, concurrent with both.
inline constexpr const char* threeGroupLog =
    R"({"id":"ask","lane":"front","time":10,"kind":"send","message":"m","group":"A"}
{"id":"hear","lane":"back","time":40,"kind":"receive","message":"m"}
{"id":"answer","lane":"back","time":50,"kind":"send","message":"n","group":"B"}
{"id":"done","lane":"front","time":90,"kind":"receive","message":"n","group":"B"}
{"id":"aside","lane":"other","time":70,"kind":"mark","group":"C"}
)";

/// Returns Trace Event JSON of the processes "p0", "p1" and so on, each with the threads "a" and "b". Each thread runs
/// "first" from 0 to 400 us, with "inner" from 100 to 300 us in it, and then "second" from 600 to 1000 us.
inline std::string makeProcessTrace(int processCount) {
    std::string json;
    for (int process = 0; process < processCount; ++process) {
        const auto addEvent = [&](int thread, const std::string& fields) {
            json += std::string(json.empty() ? "[" : ",\n") + R"({"pid":)" + std::to_string(process + 1) +
                    R"(,"tid":)" + std::to_string(thread) + ',' + fields + '}';
        };
        addEvent(1, R"("ph":"M","name":"process_name","args":{"name":"p)" + std::to_string(process) + "\"}");
        for (const int thread : {1, 2}) {
            addEvent(thread, std::string(R"("ph":"M","name":"thread_name","args":{"name":")") +
                                 (thread == 1 ? "a" : "b") + "\"}");
            addEvent(thread, R"("ph":"X","name":"first","ts":0,"dur":400)");
            addEvent(thread, R"("ph":"X","name":"inner","ts":100,"dur":200)");
            addEvent(thread, R"("ph":"X","name":"second","ts":600,"dur":400)");
        }
    }
    return json + ']';
}

/// Returns the first node with `label` on the lane `laneName`, or noNode.
inline NodeId findSlice(const Trace& trace, std::string_view laneName, std::string_view label) {
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        if (const LaneId lane = trace.nodes.lane.valueOr(node, noLane);
            lane != noLane && trace.lanes[lane].name == laneName && trace.getLabel(node) == label) {
            return node;
        }
    }
    return noNode;
}

} // namespace orrery::test
