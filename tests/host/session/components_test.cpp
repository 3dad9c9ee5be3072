#include "pipeline/node_mapping.hpp"
#include "samples.hpp"
#include "session/history.hpp"
#include "session/job_runner.hpp"
#include "session/replay/playback.hpp"
#include "session/replay/replay_index.hpp"
#include "support/catch.hpp"
#include "support/trees.hpp"

#include <orrery/model/label_path.hpp>
#include <orrery/model/node_state_index.hpp>

#include <atomic>
#include <set>
#include <thread>

using namespace orrery;
using namespace orrery::test;

namespace {

void waitForJobs(JobRunner& runner) {
    while (runner.hasPendingJobs()) {
        runner.dispatchCompletions(std::chrono::milliseconds(100));
    }
}

template <typename T> std::vector<T> toVector(const Column<T>& column) {
    return {column.begin(), column.end()};
}

} // namespace

TEST_CASE("A replaced job is canceled, and its result is never delivered") {
    const auto wasCanceled = std::make_shared<std::atomic<bool>>(false);
    std::vector<int> results;
    {
        JobRunner runner;
        const auto onResult = [&](int result) { results.push_back(result); };
        const auto runUntilCanceled = [wasCanceled](const Progress& progress) {
            try {
                for (;; std::this_thread::yield()) {
                    progress.check();
                }
            } catch (const Cancelled&) {
                *wasCanceled = true;
                wasCanceled->notify_all();
            }
            return 1;
        };
        Job job = runner.submit(runUntilCanceled, onResult, {});
        job = runner.submit([](const Progress&) { return 2; }, onResult, {});
        wasCanceled->wait(false);
        waitForJobs(runner);
        CHECK_FALSE(job.isRunning());
    }
    CHECK(results == std::vector{2});
}

TEST_CASE("Any exception from a job is delivered as an error message") {
    JobRunner runner;
    std::set<std::string> messages;
    const auto onError = [&](const std::string& message) { messages.insert(message); };
    const Job first = runner.submit([](const Progress&) -> int { throw Error("no such thing"); }, [](int) {}, onError);
    const Job second = runner.submit([](const Progress&) -> int { throw std::bad_alloc(); }, [](int) {}, onError);
    waitForJobs(runner);
    CHECK(messages == std::set<std::string>{"no such thing", "Out of memory."});
}

TEST_CASE("History goes back and forward, and a new state clears the forward entries") {
    History<int> history;
    history.push(1);
    history.push(2);
    CHECK(history.goBack(3) == 2);
    CHECK(history.goBack(2) == 1);
    CHECK(history.goBack(1) == 1);
    CHECK(history.goForward(1) == 2);
    history.push(2);
    CHECK_FALSE(history.canGoForward());
    CHECK(history.goBack(9) == 2);
}

TEST_CASE("A replay takes twenty seconds at normal speed, in either direction") {
    // Nanoseconds since 1970, which a double cannot represent exactly.
    constexpr Time first = 1'700'000'000'000'000'001;
    Playback playback;
    playback.setSpan({first, first + 2000});
    CHECK(playback.isAtEnd());

    playback.play(Direction::Forward);
    playback.advanceTime(5);
    CHECK(playback.getTime() == first + 500);
    playback.setSpeed(2);
    playback.advanceTime(0.0025);
    CHECK(playback.getPhase() == Approx(0.5));
    playback.advanceTime(8);
    CHECK(playback.isAtEnd());
    CHECK_FALSE(playback.isPlaying());

    playback.play(Direction::Backward);
    playback.advanceTime(1);
    CHECK(playback.getTime() == first + 1800);
    playback.advanceTime(100);
    CHECK(playback.getTime() == first);
    CHECK_FALSE(playback.isPlaying());
}

TEST_CASE("Stepping visits each step time, and a new time span keeps the playback fraction") {
    const std::vector<Time> stepTimes{10, 40, 70};
    Playback playback;
    playback.setSpan({0, 100});
    std::vector<Time> visitedTimes;
    for (const Direction direction : {Direction::Backward, Direction::Forward}) {
        for (int step = 0; step < 4; ++step) {
            playback.step(stepTimes, direction);
            visitedTimes.push_back(playback.getTime());
        }
    }
    CHECK(visitedTimes == std::vector<Time>{70, 40, 10, 0, 10, 40, 70, 100});
    playback.seek(25);
    playback.setSpan({0, 8});
    CHECK(playback.getTime() == 2);
}

TEST_CASE("The replay index contains every event time") {
    const Trace trace = generateRandomTrace(GENERATE(1U, 2U, 3U), 400);
    std::set<Time> times;
    trace.forEachEvent([&](EventId event) { times.insert(trace.at[event]); });
    CHECK(toVector(buildReplayIndex(trace, NodeStateIndex(trace), {}).eventTimes) ==
          std::vector(times.begin(), times.end()));
}

TEST_CASE("The plot counts running and suspended processes") {
    const Trace trace = loadContent(R"({"lane":"0","time":0,"kind":"spawn","node":1}
{"lane":"1","time":1,"kind":"spawn","node":2,"parent":1}
{"lane":"1","time":2,"kind":"suspend","node":2}
{"lane":"1","time":3,"kind":"resume","node":2}
{"lane":"1","time":4,"kind":"end","node":2}
{"lane":"0","time":5,"kind":"end","node":1}
)");
    CHECK(buildReplayIndex(trace, NodeStateIndex(trace), {}).samples ==
          std::vector<ReplayIndex::Sample>{{1, 0}, {2, 0}, {1, 1}, {2, 0}, {1, 0}, {0, 0}});
}

TEST_CASE("A node is found by its label path, with same-label siblings matched in order") {
    const Trace before = loadContent("((x,y)a,(x)a,b)r;", "newick");
    const Trace after = loadContent("(c,(y)a,(z,x)a)r;", "newick");
    CHECK(findNodeByLabelPath(after, before, 3) == 3);
    CHECK(findNodeByLabelPath(after, before, 5) == 6);
    // A node without a counterpart maps to that of its nearest ancestor.
    CHECK(findNodeByLabelPath(after, before, 2) == 2);
    CHECK(findNodeByLabelPath(after, before, 6) == 0);
    CHECK(findNodeByLabelPath(after, before, noNode) == noNode);
}
