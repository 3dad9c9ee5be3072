#pragma once

#include "session/document/document.hpp"
#include "session/history.hpp"
#include "session/job_runner.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace orrery {

/// Rebuilds the document whenever the user edits its config. The rebuild runs as a job, and the last valid document
/// stays until the new one is complete.
class LivePipeline {
public:
    /// What happens to an edit whose rebuild fails. A kept edit can be corrected or undone.
    enum class FailurePolicy : std::uint8_t { Revert, Keep };

    struct Listener {
        /// `previous` may be null.
        std::function<void(const Document* previous)> onDocumentReplaced;
        /// Called when the config, the error or the running job has changed.
        std::function<void()> onChanged;
        /// Returns whether a new document needs its replay index before it is displayed.
        std::function<bool()> isReplaying;
    };

    LivePipeline(std::shared_ptr<const PluginRegistry> registry, JobRunner& jobRunner, Listener listener);

    /// Returns null if nothing is open.
    [[nodiscard]] const Document* getDocument() const { return document_.get(); }
    /// Returns the document's views; none if nothing is open.
    [[nodiscard]] std::span<const DocumentView> getViews() const {
        return document_ ? std::span(document_->views) : std::span<const DocumentView>();
    }
    /// Calls `callback` once, after the next rebuild. setRoot() and cancel() discard it.
    void onNextDocumentLoaded(std::function<void()> callback) { onNextDocumentLoaded_ = std::move(callback); }
    /// Returns the last requested config, which the document may not reflect yet.
    [[nodiscard]] const DocumentConfig& getConfig() const { return config_; }
    /// Empty unless the last request failed.
    [[nodiscard]] const std::string& getError() const { return error_; }
    void setError(std::string message);

    /// Uses the watched view file, if any, and otherwise the default view for `inputs`.
    void open(std::vector<std::string> inputs);
    void open(std::vector<std::string> inputs, View view);
    /// Opens `input` with the view `nameOrPath`, or the default view if that is empty. No view file stays watched.
    void openWithView(const std::string& input, const std::string& nameOrPath);
    /// Keeps the theme. `root` is the value of --root, which applies only if no document is open.
    void openConfig(DocumentConfig config, NodeId root = 0);
    /// Returns the inputs that failed to load while the previous document stayed open.
    [[nodiscard]] const std::vector<std::string>& getFailedInputs() const { return failedInputs_; }
    /// Opens the failed inputs with an empty view, so that their format settings can be edited.
    void openFailedInputs();
    /// Returns the format of an input that failed to load; otherwise empty.
    [[nodiscard]] const std::string& getDetectedFormat() const { return detectedFormat_; }
    void close();
    void reload();

    /// Returns the index of the document's view that edits apply to. They apply to both of two runs; then it is 0.
    [[nodiscard]] std::size_t getActiveViewIndex() const;
    void setActiveViewIndex(std::size_t viewIndex);
    /// Returns the requested view of the active panel; see expandPanels().
    [[nodiscard]] View getActivePanel() const;
    /// Applies `update` to getActivePanel(); see updatePanel(). If it throws Error, its message becomes the error and
    /// the config is unchanged.
    void editView(const std::function<void(View&)>& update, FailurePolicy policy = FailurePolicy::Revert);
    /// Activates and edits the next panel. If there is only one, it is duplicated, in place of any second run.
    void editOtherPanel(const std::function<void(View&)>& update);
    /// An edit that restores the last settings of the layout `name`; see LayoutHistory.
    void switchLayout(const std::string& name);
    /// An edit that assigns `settings` to the layout of the view `viewIndex`.
    void editLayoutSettings(const Value::Map& settings, std::size_t viewIndex);
    /// An edit that narrows the scope to `selection`, a scope of the view `viewIndex`, appends the transforms of
    /// `selectionView`, and switches to its title, layout and style.
    void showSelection(const View& selectionView, const Scope& selection, std::size_t viewIndex = 0);
    /// An edit that restores the whole trace.
    void clearScope();
    /// `root` is a node of the document's first view.
    void setRoot(NodeId root);
    void setTheme(std::string theme);
    /// An edit that switches the second panel, which is added if needed, to the layout `name`.
    void splitByLayout(const std::string& name);
    /// Shows the first panel, and beside it the same for `inputs`.
    void splitByRun(std::vector<std::string> inputs);
    /// Keeps only the first panel and the first run.
    void closeSplit() { splitByRun({}); }

    [[nodiscard]] const Job& getJob() const { return job_; }
    void cancel();

    [[nodiscard]] bool canUndo() const { return undoHistory_.canGoBack(); }
    [[nodiscard]] bool canRedo() const { return undoHistory_.canGoForward(); }
    void undo();
    void redo();

    /// Returns the path of the watched view file; empty for none.
    [[nodiscard]] const std::string& getViewFile() const { return viewFile_; }
    /// Watches `path` for changes without reading it now.
    void watchViewFile(std::string path);
    /// An empty `nameOrPath` restores the default view.
    void applyView(const std::string& nameOrPath);
    /// Returns false, and sets the error, if the file could not be written.
    bool saveView(const std::string& path);
    /// Reads the view file again if it has changed.
    void pollViewFile();

    /// Returns the paths that no output may overwrite, for both the requested config and the displayed document.
    /// `viewFile` is included unless it is empty.
    [[nodiscard]] std::vector<std::string> collectProtectedFiles(const std::string& viewFile) const;

private:
    /// Like getActiveViewIndex(), for the config, which may have more panels than the document.
    [[nodiscard]] std::size_t getActivePanelIndex() const;
    /// Like editView(), but `update` gets the view with all its panels.
    void editWholeView(const std::function<void(View&)>& update, FailurePolicy policy = FailurePolicy::Revert);
    /// Returns `requested`, completed from the default view of the active panel's trace.
    [[nodiscard]] StageConfig resolveLayout(const StageConfig& requested) const;
    void switchPanelLayout(View& panel, const std::string& name);
    void startRebuild(FailurePolicy policy);
    void commitConfig();
    void revertConfig();
    void setDocument(Document document);
    void publishDocument(std::shared_ptr<const Document> document);
    void restoreConfig(const DocumentConfig& config);
    void readViewFile();

    std::shared_ptr<const PluginRegistry> registry_;
    JobRunner& jobRunner_;
    Listener listener_;
    std::function<void()> onNextDocumentLoaded_;

    DocumentConfig config_;
    /// The config that revertConfig() restores, and that the next edit pushes onto the undo history.
    DocumentConfig committedConfig_;
    NodeId root_ = 0;
    std::size_t activePanelIndex_ = 0;
    std::shared_ptr<const Document> document_;
    std::string error_;
    std::string detectedFormat_;
    std::vector<std::string> failedInputs_;
    /// Only the view, the layout history and the scope of an entry are restored.
    History<DocumentConfig> undoHistory_;
    Job job_;
    Job replayJob_;

    std::string viewFile_;
    std::string viewFileSignature_;
};

} // namespace orrery
