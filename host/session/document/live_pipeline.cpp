#include "session/document/live_pipeline.hpp"

#include "loader/source_encoding.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/protected_files.hpp"
#include "system/output_file.hpp"
#include "view/panels.hpp"
#include "view/view_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <iterator>

namespace orrery {
namespace {

/// Returns a string that changes whenever `path` is written or replaced; empty if the file does not exist.
std::string readFileSignature(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        return {};
    }
    return std::to_string(status.st_ino) + ' ' + std::to_string(status.st_size) + ' ' +
           std::to_string(status.st_mtim.tv_sec) + ' ' + std::to_string(status.st_mtim.tv_nsec);
}

} // namespace

LivePipeline::LivePipeline(std::shared_ptr<const PluginRegistry> registry, JobRunner& jobRunner, Listener listener)
    : registry_(std::move(registry)), jobRunner_(jobRunner), listener_(std::move(listener)) {}

void LivePipeline::setError(std::string message) {
    failedInputs_.clear();
    if (message != error_) {
        error_ = std::move(message);
        listener_.onChanged();
    }
}

void LivePipeline::open(std::vector<std::string> inputs) {
    DocumentConfig config{.inputs = std::move(inputs), .sourceDirectories = config_.sourceDirectories};
    // A view and a scope that were configured before any input was opened apply to these inputs.
    if (!viewFile_.empty() || config_.inputs.empty()) {
        config.view = config_.view;
        config.layoutHistory = config_.layoutHistory;
    }
    if (config_.inputs.empty()) {
        config.scope = config_.scope;
    }
    openConfig(std::move(config));
}

void LivePipeline::open(std::vector<std::string> inputs, View view) {
    openConfig({.inputs = std::move(inputs), .view = std::move(view), .sourceDirectories = config_.sourceDirectories});
}

void LivePipeline::openWithView(const std::string& input, const std::string& nameOrPath) {
    try {
        View view = nameOrPath.empty() ? View() : loadView(*registry_, nameOrPath);
        watchViewFile({});
        open({input}, std::move(view));
    } catch (const Error& error) {
        setError(error.what());
    }
}

void LivePipeline::openConfig(DocumentConfig config, NodeId root) {
    config.theme = config_.theme;
    config.reloadGeneration = config_.reloadGeneration + 1;
    config_ = std::move(config);
    root_ = document_ ? 0 : root;
    activePanelIndex_ = 0;
    // Without a document to revert to, the inputs are kept so that the user can try another format.
    startRebuild(document_ ? FailurePolicy::Revert : FailurePolicy::Keep);
}

void LivePipeline::openFailedInputs() {
    std::vector<std::string> inputs = std::exchange(failedInputs_, {});
    watchViewFile({});
    close();
    open(std::move(inputs), {});
}

void LivePipeline::close() {
    job_.cancel();
    replayJob_.cancel();
    const DocumentConfig retained = viewFile_.empty() ? DocumentConfig() : config_;
    config_ = {.view = retained.view,
               .layoutHistory = retained.layoutHistory,
               .sourceDirectories = config_.sourceDirectories,
               .theme = config_.theme};
    error_.clear();
    detectedFormat_.clear();
    commitConfig();
    publishDocument(nullptr);
}

void LivePipeline::reload() {
    ++config_.reloadGeneration;
    // If a transform fails on the reloaded trace, removing it must not restore the stale trace.
    const bool hasTransforms =
        std::ranges::any_of(expandPanels(config_.view), [](const View& panel) { return !panel.transforms.empty(); });
    startRebuild(hasTransforms ? FailurePolicy::Keep : FailurePolicy::Revert);
}

void LivePipeline::editWholeView(const std::function<void(View&)>& update, FailurePolicy policy) {
    View view = config_.view;
    try {
        update(view);
    } catch (const Error& error) {
        setError(error.what());
        return;
    }
    if (view != config_.view || !error_.empty()) {
        config_.view = std::move(view);
        startRebuild(policy);
    }
}

void LivePipeline::clearScope() {
    config_.scope = {};
    startRebuild(FailurePolicy::Revert);
}

void LivePipeline::setRoot(NodeId root) {
    root_ = root;
    onNextDocumentLoaded_ = nullptr;
    startRebuild(FailurePolicy::Revert);
}

void LivePipeline::setTheme(std::string theme) {
    config_.theme = committedConfig_.theme = std::move(theme);
    // Restarting the first load would lose the data read from a pipe; setDocument() applies the theme afterwards.
    if (!document_ && job_.isRunning()) {
        listener_.onChanged();
    } else {
        startRebuild(FailurePolicy::Revert);
    }
}

void LivePipeline::cancel() {
    job_.cancel();
    onNextDocumentLoaded_ = nullptr;
    revertConfig();
    listener_.onChanged();
}

void LivePipeline::undo() {
    restoreConfig(undoHistory_.goBack(committedConfig_));
}

void LivePipeline::redo() {
    restoreConfig(undoHistory_.goForward(committedConfig_));
}

void LivePipeline::restoreConfig(const DocumentConfig& config) {
    config_.view = committedConfig_.view = config.view;
    config_.layoutHistory = committedConfig_.layoutHistory = config.layoutHistory;
    config_.scope = committedConfig_.scope = config.scope;
    startRebuild(FailurePolicy::Keep);
}

void LivePipeline::startRebuild(FailurePolicy policy) {
    error_.clear();
    failedInputs_.clear();
    if (config_.inputs.empty()) {
        commitConfig();
    } else {
        job_ = jobRunner_.submit(
            [registry = registry_, config = config_, previous = document_, root = root_,
             isReplaying = listener_.isReplaying()](const Progress& progress) {
                Document document = buildDocument(*registry, config, previous.get(), root, progress);
                return isReplaying ? prepareDocumentForReplay(std::move(document), progress) : document;
            },
            [this](Document document) { setDocument(std::move(document)); },
            [this, policy](const std::string& message) {
                if (policy == FailurePolicy::Keep) {
                    commitConfig();
                }
                const std::vector<std::string> attemptedInputs = config_.inputs;
                revertConfig();
                setError(message);
                detectedFormat_ =
                    document_ || attemptedInputs.empty() ? "" : detectFileFormat(*registry_, attemptedInputs.front());
                failedInputs_ = attemptedInputs == config_.inputs ? std::vector<std::string>() : attemptedInputs;
            });
    }
    listener_.onChanged();
}

void LivePipeline::commitConfig() {
    if (config_.inputs != committedConfig_.inputs) {
        undoHistory_.clear();
    } else if (config_.view != committedConfig_.view || config_.scope != committedConfig_.scope ||
               config_.layoutHistory != committedConfig_.layoutHistory) {
        undoHistory_.push(committedConfig_);
    }
    committedConfig_ = config_;
}

void LivePipeline::revertConfig() {
    config_ = committedConfig_;
    root_ = document_ ? document_->views.front().composer.getRoot() : 0;
}

void LivePipeline::setDocument(Document document) {
    // buildDocument() may have reset a layout.
    config_.view = document.config.view;
    config_.layoutHistory = document.config.layoutHistory;
    commitConfig();
    root_ = document.views.front().composer.getRoot();
    replayJob_.cancel();
    if (!std::ranges::all_of(document.views,
                             [](const DocumentView& documentView) { return documentView.replayIndex != nullptr; })) {
        replayJob_ = jobRunner_.submit(
            [document](const Progress& progress) { return prepareDocumentForReplay(document, progress); },
            [this](Document prepared) { publishDocument(std::make_shared<const Document>(std::move(prepared))); },
            [this](const std::string& message) { setError(message); });
    }
    const bool isThemeStale = document.config.theme != config_.theme;
    publishDocument(std::make_shared<const Document>(std::move(document)));
    if (isThemeStale) {
        startRebuild(FailurePolicy::Revert);
    }
}

void LivePipeline::publishDocument(std::shared_ptr<const Document> document) {
    document_.swap(document);
    listener_.onDocumentReplaced(document.get());
    // A document that only gained its replay index is not the one that the callback waits for.
    if (onNextDocumentLoaded_ && document_ && !job_.isRunning()) {
        std::exchange(onNextDocumentLoaded_, nullptr)();
    }
    jobRunner_.releaseAsync(std::move(document));
}

void LivePipeline::watchViewFile(std::string path) {
    viewFile_ = std::move(path);
    viewFileSignature_ = readFileSignature(viewFile_);
    listener_.onChanged();
}

void LivePipeline::applyView(const std::string& nameOrPath) {
    if (nameOrPath.empty()) {
        watchViewFile({});
        editWholeView([this](View& view) {
            view = {.source = view.source};
            config_.layoutHistory = {};
        });
        return;
    }
    try {
        watchViewFile(resolveViewPath(nameOrPath));
        readViewFile();
    } catch (const Error& error) {
        setError(error.what());
    }
}

void LivePipeline::readViewFile() {
    editWholeView(
        [this](View& view) {
            View loaded = loadView(*registry_, viewFile_);
            if (loaded.layout != view.layout) {
                config_.layoutHistory = {};
            }
            // The encoding belongs to the input, which stays open.
            const Value& encoding = lookupValue(view.source.settings, encodingSetting);
            if (!encoding.isNull() && lookupValue(loaded.source.settings, encodingSetting).isNull()) {
                assignValue(loaded.source.settings, encodingSetting, encoding);
            }
            view = std::move(loaded);
        },
        FailurePolicy::Keep);
}

std::vector<std::string> LivePipeline::collectProtectedFiles(const std::string& viewFile) const {
    std::vector<std::string> paths;
    const auto addFiles = [&](const DocumentConfig& config, const Trace* trace) {
        std::vector<std::string> inputs = config.inputs;
        inputs.insert(inputs.end(), config.secondInputs.begin(), config.secondInputs.end());
        std::ranges::move(listProtectedFiles(*registry_, inputs, config.view, viewFile, trace),
                          std::back_inserter(paths));
    };
    addFiles(config_, nullptr);
    if (document_) {
        for (const DocumentView& documentView : document_->views) {
            addFiles(document_->config, &documentView.getTrace());
        }
    }
    return paths;
}

bool LivePipeline::saveView(const std::string& path) {
    View view = config_.view;
    for (std::size_t index = 0; index < std::min(countPanels(view), getViews().size()); ++index) {
        updatePanel(view, index, [&](View& panel) {
            if (panel.layout.name.empty()) {
                panel.layout = getViews()[index].resolvedView.layout;
            }
        });
    }
    try {
        OutputFile file(path, collectProtectedFiles({}));
        file.write(serializeView(view));
        file.commit();
        watchViewFile(path);
        // The error of a failed edit still applies; that of an earlier save does not.
        if (document_ && config_ == document_->config) {
            setError({});
        }
        return true;
    } catch (const Error& error) {
        setError(error.what());
        return false;
    }
}

void LivePipeline::pollViewFile() {
    // Some editors delete a file before rewriting it.
    const std::string signature = viewFile_.empty() ? "" : readFileSignature(viewFile_);
    if (!signature.empty() && signature != viewFileSignature_) {
        viewFileSignature_ = signature;
        readViewFile();
    }
}

} // namespace orrery
