#include "session/session.hpp"

#include "export/image_file.hpp"
#include "pipeline/node_mapping.hpp"
#include "system/output_file.hpp"
#include "tables/table_registry.hpp"
#include "view/style.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr double pollIntervalSeconds = 0.25;

/// `previousView` is the same run before an edit, or null.
std::string chooseTableToShow(const PluginRegistry& registry, const DocumentView& documentView,
                              const DocumentView* previousView) {
    const Trace& trace = documentView.getTrace();
    const auto summary = std::ranges::find(trace.tables, true, &ExtraTable::inSummary);
    const bool hasWarnings = std::ranges::count(trace.notes, Note::Level::Warning, &Note::level) > 0;
    if (previousView == nullptr && hasWarnings && summary != trace.tables.end()) {
        return summary->name;
    }
    const std::vector<std::string> existingNames = collectNames(
        TableRegistry(registry, previousView == nullptr ? *documentView.stageOutputs.front() : previousView->getTrace())
            .listApplicable());
    for (const TableEntry& table : TableRegistry(registry, trace).listApplicable()) {
        const bool isFromPlugin = table.inSummary || table.source == TableEntry::Source::Report;
        if (isFromPlugin && std::ranges::count(existingNames, table.name) == 0) {
            return table.name;
        }
    }
    return {};
}

} // namespace

Session::Session(std::shared_ptr<const PluginRegistry> registry, std::function<void()> onCompletionQueued,
                 std::function<void()> onChanged)
    : registry_(std::move(registry)), onChanged_(std::move(onChanged)), jobRunner_(std::move(onCompletionQueued)),
      pipeline_(registry_, jobRunner_,
                {.onDocumentReplaced = [this](const Document* previous) { handleDocumentReplaced(previous); },
                 .onChanged = [this] { notifyChanged(); },
                 .isReplaying = [this] { return !replay_.getPlayback().isAtEnd(); }}),
      replay_(pipeline_, [this] { updateOverlays(); }),
      selectionModel_(pipeline_, jobRunner_, replay_,
                      {.onChanged = [this] { updateOverlays(); },
                       .onSelected = [this] { statusMessage_.clear(); },
                       .onWakerSearchFinished =
                           [this](bool isFound) {
                               isFound ? navigator_.keepSelectionVisible() : setStatusMessage("No earlier waker found");
                           },
                       .onError = makeErrorHandler()}),
      scopeModel_(pipeline_,
                  [this] {
                      statusMessage_.clear();
                      updateOverlays();
                  }),
      navigator_(pipeline_, viewports_, selectionModel_, scopeModel_, [this] { notifyChanged(); }),
      searchModel_(pipeline_, jobRunner_, replay_, selectionModel_, navigator_, [this] { updateOverlays(); }) {}

std::string Session::getStyleValue(std::string_view key) const {
    return Settings(getStyleParameters(), getActiveView().resolvedView.style).value(key).display();
}

std::string Session::formatWindowTitle() const {
    if (!isOpen()) {
        return "Orrery";
    }
    const std::vector<std::string>& inputs = pipeline_.getDocument()->config.inputs;
    const std::string file = inputs.front().substr(inputs.front().rfind('/') + 1);
    const bool isDescriptive = inputs.size() == 1 && file.find_first_not_of(".-") != std::string::npos;
    return escapeControlCharacters(isDescriptive ? file : getView().getTrace().name) + " - Orrery";
}

void Session::notifyChanged() const {
    if (onChanged_) {
        onChanged_();
    }
}

JobRunner::ErrorHandler Session::makeErrorHandler() {
    return [this](const std::string& message) { pipeline_.setError(message); };
}

void Session::handleDocumentReplaced(const Document* previous) {
    const Document* document = pipeline_.getDocument();
    const bool isSameRun =
        document != nullptr && previous != nullptr && document->config.inputs == previous->config.inputs;
    viewports_.resize(document == nullptr ? 0 : document->views.size());
    bool tracesChanged = !isSameRun || previous->views.size() != getViewCount();
    for (std::size_t index = 0; index < getViewCount(); ++index) {
        updateViewport(index, isSameRun ? previous : nullptr);
        tracesChanged =
            tracesChanged || getView(index).stageOutputs.back() != previous->views[index].stageOutputs.back();
    }
    if (!isSameRun) {
        statusMessage_.clear();
        replay_.reset();
        selectionModel_.reset();
        searchModel_.reset();
    } else if (tracesChanged) {
        selectionModel_.remapSelection(*previous);
        searchModel_.restartSearch();
    }
    if (isSameRun && !document->config.secondInputs.empty() &&
        document->config.secondInputs != previous->config.secondInputs) {
        // The cameras of two runs are linked, so both are reset.
        for (const auto& viewport : viewports_) {
            viewport->animateCameraTo({});
        }
    }
    scopeModel_.handleDocumentReplaced(isSameRun ? previous : nullptr);
    replay_.updateSpan();
    updateOverlays();
    if (tracesChanged) {
        // The history entries hold ids of the previous traces.
        navigator_.clearHistory();
        tableToShow_ =
            isOpen() ? chooseTableToShow(*registry_, getView(), isSameRun ? previous->views.data() : nullptr) : "";
    }
    navigator_.handleDocumentReplaced(isSameRun ? previous : nullptr);
}

void Session::updateViewport(std::size_t viewIndex, const Document* previous) {
    const DocumentView& currentView = getView(viewIndex);
    std::unique_ptr<Viewport>& viewport = viewports_[viewIndex];
    if (!viewport) {
        viewport = std::make_unique<Viewport>(
            currentView.composer, jobRunner_, [this] { notifyChanged(); }, makeErrorHandler());
        return;
    }
    if (previous == nullptr) {
        viewport->setComposer(currentView.composer, {}, false);
        return;
    }
    const DocumentView& previousView = previous->views[viewIndex];
    if (&currentView.composer.getArrangement() == &previousView.composer.getArrangement()) {
        return;
    }
    const bool hasSameNodes = haveSameNodeIds(currentView.getTrace(), previousView.getTrace());
    const bool isReloaded = currentView.stageOutputs.front() != previousView.stageOutputs.front();
    const bool keepsCamera =
        currentView.resolvedView.layout.name == previousView.resolvedView.layout.name &&
        currentView.getTrace().logicalTime == previousView.getTrace().logicalTime &&
        (isReloaded || (hasSameNodes && currentView.composer.getRoot() == previousView.composer.getRoot()));
    const bool isStyleChangeOnly = keepsCamera && currentView.resolvedView.layout == previousView.resolvedView.layout &&
                                   currentView.stageOutputs == previousView.stageOutputs;
    viewport->setComposer(currentView.composer, keepsCamera ? viewport->getCamera() : Camera(),
                          hasSameNodes && !isStyleChangeOnly);
}

void Session::updateOverlays() {
    const Selection& selection = selectionModel_.getSelection();
    for (std::size_t index = 0; index < getViewCount(); ++index) {
        const ReplayPosition position = replay_.getViewPosition(index);
        Overlay overlay{.time = position.time,
                        .phase = position.phase,
                        .selectedNode = selectionModel_.getSelectedNode(index),
                        .selectedEvent = selectionModel_.getSelectedEvent(index),
                        .selectedRange = scopeModel_.getRange(index),
                        .matches = searchModel_.getMatches(index)};
        if (getView(index).stageOutputs.back() == getView(selection.viewIndex).stageOutputs.back()) {
            overlay.emphasizedMessages = selectionModel_.getEmphasizedMessages();
        }
        viewports_[index]->setOverlay(std::move(overlay));
    }
    notifyChanged();
}

void Session::advanceTime(double seconds) {
    secondsSincePoll_ += seconds;
    if (secondsSincePoll_ >= pollIntervalSeconds) {
        secondsSincePoll_ = 0;
        pipeline_.pollViewFile();
    }
    if (isAnimating()) {
        replay_.advanceTime(seconds);
        scopeModel_.advanceTime(seconds);
        for (const auto& viewport : viewports_) {
            viewport->advanceTime(seconds);
        }
        updateOverlays();
    }
}

bool Session::isAnimating() const {
    return replay_.getPlayback().isPlaying() || scopeModel_.isThrottling() ||
           std::ranges::any_of(viewports_, &Viewport::isAnimating);
}

std::optional<JobStatus> Session::getActiveJobStatus() const {
    const Job& job = pipeline_.getJob().isRunning() ? pipeline_.getJob() : exportJob_;
    return job.isRunning() ? std::optional(job.getStatus()) : std::nullopt;
}

void Session::cancelActiveJob() {
    if (pipeline_.getJob().isRunning()) {
        pipeline_.cancel();
    } else {
        exportJob_.cancel();
    }
    setStatusMessage("Cancelled");
}

void Session::setStatusMessage(std::string message) {
    statusMessage_ = std::move(message);
    notifyChanged();
}

void Session::showTable(std::string name) {
    tableToShow_ = std::move(name);
    notifyChanged();
}

void Session::exportImage(const std::string& path) {
    const std::optional<ImageFormat> type = detectImageFormat(path);
    if (!type) {
        pipeline_.setError(path + ": an image file name must end in .png, .svg, .pdf or .gif");
        return;
    }
    if (exportJob_.isRunning()) {
        pipeline_.setError(path + ": not written because another export is running; wait for it or cancel it");
        return;
    }
    const std::vector<std::string> protectedFiles = pipeline_.collectProtectedFiles(pipeline_.getViewFile());
    statusMessage_.clear();
    ImageRequest request{.panels = {},
                         .areSeparateRuns = !pipeline_.getDocument()->config.secondInputs.empty(),
                         .replayEnd = replay_.getPlayback().getTime()};
    for (const auto& viewport : viewports_) {
        request.panels.push_back({viewport->getComposer(), viewport->getRenderState()});
        request.panels.back().state.bundles = nullptr;
    }
    exportJob_ = jobRunner_.submit(
        [request, type = *type, path, protectedFiles](const Progress& progress) {
            progress.report("Writing the image", 0);
            OutputFile file(path, protectedFiles);
            writeImage(request, type, [&](std::string_view bytes) { file.write(bytes); }, progress);
            progress.check();
            file.commit();
            return path;
        },
        [this](const std::string& writtenPath) { setStatusMessage("Wrote " + escapeControlCharacters(writtenPath)); },
        makeErrorHandler());
    notifyChanged();
}

} // namespace orrery
