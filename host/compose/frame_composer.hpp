#pragma once

#include "compose/draw_list.hpp"
#include "view/view.hpp"

#include <orrery/base/column.hpp>
#include <orrery/model/node_state_index.hpp>
#include <orrery/model/trace.hpp>
#include <orrery/plugin/layout.hpp>

#include <memory>
#include <string>
#include <vector>

namespace orrery {

struct PluginRegistry;
struct MessageBundles;

/// The state that changes between frames.
struct RenderState {
    Size size;
    Camera camera{};
    Time time = never;
    double phase = 0;
    NodeId selection = noNode;
    /// Search matches or highlighted nodes, in ascending order.
    Column<NodeId> matchingNodes{};
    /// From FrameComposer::bundleMessages(), for this camera or an earlier one.
    std::shared_ptr<const MessageBundles> bundles{};
    /// Messages to draw on top of the others, such as a causal chain.
    std::vector<Message> emphasizedMessages{};
    /// Omits the title, legend, scale and labels, as in a minimap.
    bool isPlotOnly = false;
    /// These two are shown only by layouts that position events.
    EventId selectedEvent = noEvent;
    Column<EventId> matchingEvents{};
    /// The approximate number of nodes that are sampled to color all large folds.
    std::size_t foldSampleBudget = std::size_t{1} << 15U;
    /// The selected time range and lanes, or null.
    std::shared_ptr<const Scope> selectedScope{};
    /// Describes the matches in the subtitle; escaped text.
    std::string matchCaption{};
};

/// RenderState::foldSampleBudget for a still image, which has no frame deadline.
inline constexpr std::size_t exportFoldSampleBudget = std::size_t{1} << 19U;

/// Composes the frames of a trace for one layout and style. Only construction and bundleMessages() take time linear in
/// the trace size. Cheap to copy and thread-safe.
class FrameComposer {
public:
    /// Shows the subtree of `root`. `view` is a result of applyDefaults(). Throws Error or Cancelled.
    FrameComposer(const PluginRegistry& registry, const Trace& trace, const View& view, const Progress& progress,
                  NodeId root = 0);
    /// Shares the trace and state index of `source`.
    FrameComposer(const PluginRegistry& registry, const FrameComposer& source, const View& view,
                  const Progress& progress, NodeId root);

    [[nodiscard]] const Trace& getTrace() const;
    [[nodiscard]] NodeId getRoot() const;
    [[nodiscard]] const NodeStateIndex& getStateIndex() const;
    /// Returns the range of the animation times.
    [[nodiscard]] TimeSpan getTimeSpan() const;
    [[nodiscard]] const Legend& getLegend() const;
    [[nodiscard]] const Theme& getTheme() const;

    /// Its camera functions take getFrameParams(state).
    [[nodiscard]] const Arrangement& getArrangement() const;
    [[nodiscard]] FrameParams getFrameParams(const RenderState& state) const;

    [[nodiscard]] DrawList composeFrame(const RenderState& state) const;

    /// Returns the messages that the style selects, aggregated between the marks of `state`, or null if it selects
    /// none. Scans every message.
    [[nodiscard]] std::shared_ptr<const MessageBundles> bundleMessages(const RenderState& state,
                                                                       const Progress& progress) const;

    /// Returns the tooltip at `point` as lines of escaped text, heading first, or none. `drawList` is the frame of
    /// `state`. The layout's own description takes precedence over that of the mark there.
    [[nodiscard]] std::vector<std::string> describePoint(const RenderState& state, const DrawList& drawList,
                                                         Point point) const;
    /// Returns the tooltip of `mark`, in the form of describePoint().
    [[nodiscard]] std::vector<std::string> describeMark(const DrawList& drawList, MarkId mark) const;
    /// Returns the escaped value of the style's label field for `node`, as it was at the animation time `time`.
    [[nodiscard]] std::string getNodeName(NodeId node, Time time = never) const;
    [[nodiscard]] bool usesLabelsAsNames() const;
    /// Formats an animation time, as in "12.5 ms" or "tick 7", with enough digits to show a difference of
    /// `resolution` time units.
    [[nodiscard]] std::string formatTime(Time time, double resolution = 0) const;

private:
    struct Impl;
    std::shared_ptr<const Impl> impl_;
};

} // namespace orrery
