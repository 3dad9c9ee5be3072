#pragma once

#include "loader/plugin_registry.hpp"
#include "session/document/live_pipeline.hpp"
#include "session/job_runner.hpp"
#include "session/navigator.hpp"
#include "session/replay/breakpoint_runner.hpp"
#include "session/replay/replay_controller.hpp"
#include "session/selection/scope_model.hpp"
#include "session/selection/search_model.hpp"
#include "session/selection/selection_model.hpp"
#include "session/viewport.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// The state and behavior of one window, independent of the GUI toolkit. It is single-threaded: long operations run as
/// jobs, whose results are applied by JobRunner::dispatchCompletions().
class Session {
public:
    /// `onCompletionQueued` requests a dispatch, and may be called from any thread. `onChanged` requests a redraw; it
    /// must not call into the session synchronously.
    explicit Session(std::shared_ptr<const PluginRegistry> registry, std::function<void()> onCompletionQueued = {},
                     std::function<void()> onChanged = {});

    [[nodiscard]] const PluginRegistry& getRegistry() const { return *registry_; }
    [[nodiscard]] JobRunner& getJobRunner() { return jobRunner_; }
    [[nodiscard]] LivePipeline& getPipeline() { return pipeline_; }
    [[nodiscard]] const LivePipeline& getPipeline() const { return pipeline_; }
    [[nodiscard]] ReplayController& getReplay() { return replay_; }
    [[nodiscard]] SelectionModel& getSelectionModel() { return selectionModel_; }
    [[nodiscard]] ScopeModel& getScopeModel() { return scopeModel_; }
    [[nodiscard]] Navigator& getNavigator() { return navigator_; }
    [[nodiscard]] SearchModel& getSearchModel() { return searchModel_; }
    [[nodiscard]] BreakpointRunner& getBreakpointRunner() { return breakpointRunner_; }

    [[nodiscard]] bool isOpen() const { return pipeline_.getDocument() != nullptr; }
    /// Returns 0 if no document is open, and at least 2 if the window is split.
    [[nodiscard]] std::size_t getViewCount() const { return viewports_.size(); }
    [[nodiscard]] const DocumentView& getView(std::size_t viewIndex = 0) const {
        return pipeline_.getViews()[viewIndex];
    }
    /// See LivePipeline::getActiveViewIndex().
    [[nodiscard]] const DocumentView& getActiveView() const { return getView(pipeline_.getActiveViewIndex()); }
    [[nodiscard]] Viewport& getViewport(std::size_t viewIndex = 0) { return *viewports_[viewIndex]; }
    /// Returns the first view's trace, or null. The pointer changes exactly when the trace does.
    [[nodiscard]] std::shared_ptr<const Trace> getTrace() const {
        return isOpen() ? getView().stageOutputs.back() : nullptr;
    }
    /// Returns the part of getTrace() that the tables describe; see ScopeModel::getScope().
    [[nodiscard]] const std::shared_ptr<const Scope>& getScope() const { return scopeModel_.getScope(); }
    /// Returns the style setting `key` of the active view.
    [[nodiscard]] std::string getStyleValue(std::string_view key) const;
    /// Returns "NAME - Orrery".
    [[nodiscard]] std::string formatWindowTitle() const;

    void notifyChanged() const;
    /// Returns a handler that sets a job's error message as the pipeline's error.
    [[nodiscard]] JobRunner::ErrorHandler makeErrorHandler();
    /// Advances the replay, the animations and the polling of the view file by `seconds` of wall-clock time.
    void advanceTime(double seconds);
    /// Returns whether advanceTime() must be called every frame, rather than a few times per second.
    [[nodiscard]] bool isAnimating() const;

    /// Returns the status of the running load or export, if any.
    [[nodiscard]] std::optional<JobStatus> getActiveJobStatus() const;
    void cancelActiveJob();
    /// Returns the status bar text that reports the last operation.
    [[nodiscard]] const std::string& getStatusMessage() const { return statusMessage_; }
    void setStatusMessage(std::string message);
    /// Writes all views as displayed, in the image format given by the extension of `path`.
    void exportImage(const std::string& path);

    /// Makes takeTableToShow() return `name`.
    void showTable(std::string name);
    /// Returns and clears the name of the table that explains a new trace's warning, or that a new transform added.
    [[nodiscard]] std::string takeTableToShow() { return std::exchange(tableToShow_, {}); }

private:
    void handleDocumentReplaced(const Document* previous);
    void updateViewport(std::size_t viewIndex, const Document* previous);
    /// Copies the replay time, the selection and the matches to the viewports.
    void updateOverlays();

    std::shared_ptr<const PluginRegistry> registry_;
    std::function<void()> onChanged_;
    JobRunner jobRunner_;
    LivePipeline pipeline_;
    std::vector<std::unique_ptr<Viewport>> viewports_;
    ReplayController replay_;
    SelectionModel selectionModel_;
    ScopeModel scopeModel_;
    Navigator navigator_;
    SearchModel searchModel_;
    BreakpointRunner breakpointRunner_{*this};

    double secondsSincePoll_ = 0;
    std::string statusMessage_;
    std::string tableToShow_;
    Job exportJob_;
};

} // namespace orrery
