#pragma once

// Inputs for the tests of scopes on the command line and in the window.
namespace orrery::test {

/// In microseconds. Thread "main": early 0-10, task 20-80 with inner 30-40, late 90-100. Thread "worker": job 0-100.
inline constexpr const char* twoThreadTrace = R"([
{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"main"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"worker"}},
{"ph":"X","pid":1,"tid":1,"ts":0,"dur":10,"name":"early","args":{"key":"early-argument"}},
{"ph":"X","pid":1,"tid":1,"ts":20,"dur":60,"name":"task"},
{"ph":"X","pid":1,"tid":1,"ts":30,"dur":10,"name":"inner"},
{"ph":"X","pid":1,"tid":1,"ts":90,"dur":10,"name":"late"},
{"ph":"i","pid":1,"tid":1,"ts":85,"name":"late-instant"},
{"ph":"X","pid":1,"tid":2,"ts":0,"dur":100,"name":"job"}])";

/// Sampled in parse at 1010, 1020 and 1030 microseconds, and in sort at 1040 and 1050.
inline constexpr const char* timedProfile = R"json({"nodes":[
{"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]},
{"id":2,"callFrame":{"functionName":"parse"}},
{"id":3,"callFrame":{"functionName":"sort"}}],
"startTime":1000,"endTime":1060,"samples":[2,2,2,3,3],"timeDeltas":[10,10,10,10,10]})json";

} // namespace orrery::test
