#include "bench.hpp"

#include "paint/raster.hpp"
#include "session/panes/inspector/inspector_model.hpp"
#include "session/panes/outline_model.hpp"
#include "session/panes/pane_models.hpp"
#include "session/panes/pipeline_form.hpp"
#include "session/panes/table_model.hpp"
#include "session/session.hpp"
#include "system/directories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace orrery::bench {
namespace {

constexpr std::size_t visibleRowCount = 30;

/// Does the work of the UI thread with all list panes open, except for copying pixels to the screen.
class WindowHarness {
public:
    explicit WindowHarness(int number) {
        runStep("open", [&] {
            session_.getPipeline().open(
                {getSharedDataDirectory() + "/examples/fib_naive.st"},
                {.source = {"strand", {{"goal", fmt::format("fib(Res,{})", number)}}}, .style = {{"messages", "all"}}});
        });
    }

    std::vector<std::pair<const char*, FrameTimes>> measureGestures() {
        const Point center = session_.getViewport().getPlotArea().getCenter();
        const auto getCirclePoint = [&](int frameIndex) {
            return center + Point{std::cos(frameIndex * 0.1), std::sin(frameIndex * 0.1)} * 300;
        };
        std::vector<std::pair<const char*, FrameTimes>> times;
        const auto measureGesture = [&](const char* name, const std::function<void(int)>& gesture) {
            times.emplace_back(name, measureFrameTimes([&](int frameIndex) {
                                   gesture(frameIndex);
                                   paintViewport();
                               }));
            runStep("show everything", [&] { session_.getNavigator().resetZoom(); });
        };
        measureGesture("zoom", [&](int frameIndex) {
            session_.getNavigator().zoom(0, getCirclePoint(0), frameIndex < frameCount / 2 ? 1.1 : 1 / 1.1);
        });
        measureGesture("pan", [&](int frameIndex) {
            session_.getNavigator().pan(0, getCirclePoint(frameIndex), getCirclePoint(frameIndex + 1));
        });
        measureGesture("hover", [&](int frameIndex) {
            const DrawList& drawList = session_.getViewport().getDrawList();
            if (const MarkId mark = findMarkAt(drawList, getCirclePoint(frameIndex)); mark != noMark) {
                std::ignore = session_.getView().composer.describeMark(drawList, mark);
            }
        });
        measureGesture("seek", [&](int frameIndex) {
            session_.getReplay().updatePlayback([&](Playback& playback) {
                playback.seek(playback.getTimeAtFraction(frameIndex * 37 % frameCount / (frameCount - 1.0)));
            });
        });
        const TimeSpan span = session_.getReplay().getPlayback().getSpan();
        const double secondsPerFrame =
            std::min(20.0, static_cast<double>(span.last - span.first) / 3) / (frameCount + 2);
        session_.getReplay().updatePlayback([](Playback& playback) {
            playback.seek(playback.getSpan().first);
            playback.play(Direction::Forward);
        });
        measureGesture("play", [&](int /*frame*/) { session_.advanceTime(secondsPerFrame); });
        return times;
    }

    /// Runs the remaining user actions, and describes the one that blocked the UI thread longest.
    std::string measureLongestStep() {
        runStep("select",
                [&] { session_.getNavigator().selectAndReveal({.node = session_.getTrace()->tree.size() / 2}); });
        runStep("what woke this", [&] { session_.getSelectionModel().selectWaker(); });
        runStep("search", [&] { session_.getSearchModel().setHighlight({Highlight::Mode::Text, "fib"}); });
        runStep("next match", [&] { session_.getSearchModel().selectNextMatch(Direction::Forward); });
        runStep("re-root", [&] { session_.getNavigator().setRoot(4); });
        runStep("switch layout", [&] { session_.getPipeline().switchLayout("christmas-tree"); });
        runStep("transform", [&] { addDefaultTransform(session_, "sort"); });
        runStep("undo", [&] { session_.getPipeline().undo(); });
        runStep("close", [&] { session_.getPipeline().close(); });
        return fmt::format("{:.1f} ms, in \"{}\"", longestStepSeconds_ * 1000, longestStepName_);
    }

private:
    void paintViewport() {
        if (session_.isOpen()) {
            Viewport& viewport = session_.getViewport();
            viewport.resize(screenSize);
            if (std::exchange(paintedVersion_, viewport.getVersion()) != viewport.getVersion()) {
                rasterize(viewport.getDrawList(), 1, raster_);
            }
        }
    }

    void refreshPanes() {
        for (ListModel* const model :
             std::initializer_list<ListModel*>{&inspector_, &outline_, &statistics_, &suspended_}) {
            model->sync();
            for (std::size_t row = 0; row < std::min(model->size(), visibleRowCount); ++row) {
                std::ignore = model->getRow(row);
            }
        }
        paintViewport();
    }

    /// Times `action` and each event loop iteration until the session is idle.
    void runStep(const char* name, const std::function<void()>& action) {
        const auto runIteration = [&](const std::function<void()>& work) {
            const double seconds = measureSeconds([&] {
                work();
                refreshPanes();
            });
            if (seconds > longestStepSeconds_) {
                longestStepSeconds_ = seconds;
                longestStepName_ = name;
            }
        };
        runIteration(action);
        while (session_.getJobRunner().hasPendingJobs() || session_.isAnimating()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(16));
            runIteration([&] {
                session_.advanceTime(0.016);
                session_.getJobRunner().dispatchCompletions();
            });
        }
        if (!session_.getPipeline().getError().empty()) {
            throw Error(session_.getPipeline().getError());
        }
    }

    Session session_{{std::shared_ptr<const PluginRegistry>(), &getRegistry()}};
    InspectorModel inspector_{session_};
    OutlineModel outline_{session_};
    TableModel statistics_{session_, TableModel::Kind::Statistics};
    SuspendedListModel suspended_{session_};
    Raster raster_;
    std::uint64_t paintedVersion_ = 0;
    double longestStepSeconds_ = 0;
    const char* longestStepName_ = "";
};

void benchmarkWindow() {
    const auto smallTimes = WindowHarness(21).measureGestures();
    WindowHarness large(31);
    const auto largeTimes = large.measureGestures();
    for (std::size_t index = 0; index < smallTimes.size(); ++index) {
        const auto& [name, times] = largeTimes[index];
        printRow(fmt::format("{}, fib(Res,21)", name), smallTimes[index].second.format());
        printRow(fmt::format("{}, fib(Res,31)", name), fmt::format("{}; {:.2f} times the small", times.format(),
                                                                   times.p95Ms / smallTimes[index].second.p95Ms));
    }
    printRow("longest step on the window's thread, fib(Res,31)", large.measureLongestStep());
}

const Benchmark windowBenchmark("window: gestures at 1920x1080 with all messages shown", benchmarkWindow);

} // namespace
} // namespace orrery::bench
