#pragma once

#include "compose/frame_composer.hpp"
#include "compose/replay_clock.hpp"
#include "pipeline/transform_runner.hpp"
#include "session/document/layout_history.hpp"
#include "session/replay/replay_index.hpp"
#include "view/view.hpp"

#include <memory>
#include <string>
#include <vector>

namespace orrery {

/// The inputs, view and split state that the user has requested.
struct DocumentConfig {
    std::vector<std::string> inputs{};
    View view{};
    LayoutHistory layoutHistory{};
    ScopeRequest scope{};
    /// See readSourceFile().
    std::vector<std::string> sourceDirectories{};
    /// Applies if `view` sets no theme.
    std::string theme = "light";
    /// Another run, which the second half of the window shows.
    std::vector<std::string> secondInputs{};
    /// Incremented to force the inputs to be reloaded.
    int reloadGeneration = 0;

    bool operator==(const DocumentConfig&) const = default;
};

/// The trace as loaded, and the output of each transform. Then, where needed, the part of that in the scope, and its
/// flame chart.
using StageOutputs = std::vector<std::shared_ptr<const Trace>>;

/// What the elements of a StageOutputs are.
struct StagePlan {
    std::size_t transformCount = 0;
    std::optional<TransformRunner::AppliedScope> appliedScope{};
    bool hasFlameChart = false;
};

/// One panel or run of a split window, or the whole window.
struct DocumentView {
    StageOutputs stageOutputs;
    StagePlan stagePlan;
    /// The view of this panel, with defaults applied.
    View resolvedView;
    FrameComposer composer;
    /// Null until prepareDocumentForReplay().
    std::shared_ptr<const ReplayIndex> replayIndex{};

    [[nodiscard]] const Trace& getTrace() const { return *stageOutputs.back(); }
    /// Returns the input of a transform that is appended to the view. Its parameters must name the nodes of this trace.
    [[nodiscard]] const Trace& getTransformedTrace() const { return *stageOutputs[stagePlan.transformCount]; }
    /// Returns whether `layout` can show the trace, or gets its flame chart.
    [[nodiscard]] bool canUseLayout(const Layout& layout) const;
};

/// The traces and layouts computed from a `DocumentConfig`.
struct Document {
    DocumentConfig config;
    std::vector<DocumentView> views;
    /// See arePanelsStacked().
    bool areViewsStacked = false;
    ReplayClock replayClock{};
};

/// Recomputes only the stages in which `config` differs from that of `previous`, which may be null. `root` is a node of
/// the first view of `previous` or, if that is null, the value of --root. Throws Error or Cancelled.
/// If new transforms remove the data that a layout or a style setting needs, the result and its config have the
/// default.
Document buildDocument(const PluginRegistry& registry, const DocumentConfig& config, const Document* previous,
                       NodeId root, const Progress& progress);

/// Builds the replay indexes of each view that lacks them.
Document prepareDocumentForReplay(Document document, const Progress& progress);

/// Returns the node of `to` that corresponds to `node` of `from`, which may belong to a previous document.
NodeId mapNodeBetweenViews(const StageOutputs& to, const StageOutputs& from, NodeId node);
/// The same for an event. Separate runs have no corresponding events.
EventId mapEventBetweenViews(const StageOutputs& to, const StageOutputs& from, EventId event);

} // namespace orrery
