#pragma once

#include "session/job_runner.hpp"
#include "session/selection/selection.hpp"
#include "session/selection/source_location.hpp"

#include <orrery/model/events.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

class LivePipeline;
class ReplayController;
struct Document;

/// The selection, its node in each view, and the messages that are emphasized with it.
class SelectionModel {
public:
    struct Listener {
        /// Called when the selection or the emphasized messages have changed.
        std::function<void()> onChanged;
        /// Called before `onChanged` if select() made the change.
        std::function<void()> onSelected;
        std::function<void(bool isFound)> onWakerSearchFinished;
        JobRunner::ErrorHandler onError;
    };

    SelectionModel(const LivePipeline& pipeline, JobRunner& jobRunner, const ReplayController& replay,
                   Listener listener);

    [[nodiscard]] const Selection& getSelection() const { return selection_; }
    /// Returns the selected node mapped to the view `viewIndex`, or noNode.
    [[nodiscard]] NodeId getSelectedNode(std::size_t viewIndex = 0) const;
    /// The same for the selected event, or noEvent.
    [[nodiscard]] EventId getSelectedEvent(std::size_t viewIndex) const;
    /// With `extendsSelection`, a group is added to the selected group.
    void select(Selection selection, bool extendsSelection = false);
    /// Returns the label of selectLabel() or, after a later select(), that of the selected node.
    [[nodiscard]] std::optional<std::string> getSelectedLabel() const;
    /// Selects all nodes with `label` as a function, for a row that aggregates them. getSelection() is unchanged.
    void selectLabel(std::string label);
    /// Returns the location of selectSourceLocation(), until the next select() or selectLabel().
    [[nodiscard]] const std::optional<SourceLocation>& getSelectedSourceLocation() const { return function_.location; }
    void selectSourceLocation(SourceLocation location);

    /// Returns the waker chain if there is one, and otherwise the messages of setEmphasizedMessages().
    [[nodiscard]] const std::vector<Message>& getEmphasizedMessages() const {
        return wakerChain_.empty() ? emphasizedMessages_ : wakerChain_;
    }
    /// Emphasizes `messages` until the selection changes.
    void setEmphasizedMessages(std::vector<Message> messages);
    /// Returns the messages that selectWaker() has followed backward, the latest first.
    [[nodiscard]] const std::vector<Message>& getWakerChain() const { return wakerChain_; }
    /// Starts a job that selects the event that woke or spawned the selection.
    void selectWaker();

    // For the owner. These do not call the listener.
    void reset();
    /// Maps the selection from the traces of `previous` to those of the current document.
    void remapSelection(const Document& previous);

private:
    /// What a table row has selected in addition to `selection_`.
    struct SelectedFunction {
        std::optional<std::string> label{};
        std::optional<SourceLocation> location{};
    };

    void setSelection(Selection selection);

    const LivePipeline& pipeline_;
    JobRunner& jobRunner_;
    const ReplayController& replay_;
    Listener listener_;

    Selection selection_;
    SelectedFunction function_;
    /// One per view.
    std::vector<NodeId> selectedNodes_;
    std::vector<EventId> selectedEvents_;
    std::vector<Message> emphasizedMessages_;
    std::vector<Message> wakerChain_;
    Job wakerJob_;
};

} // namespace orrery
