#include "compose/frame_composer.hpp"

#include "compose/captions.hpp"
#include "compose/color_map.hpp"
#include "compose/event_marks.hpp"
#include "compose/folds.hpp"
#include "compose/label_ranker.hpp"
#include "compose/mark_styler.hpp"
#include "compose/message_bundles.hpp"
#include "compose/plot_area.hpp"
#include "compose/recorded_time.hpp"
#include "compose/scene_validation.hpp"
#include "loader/plugin_call.hpp"
#include "loader/plugin_registry.hpp"
#include "view/style.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace orrery {
namespace {

constexpr std::size_t maxLabelLength = 120;

MessageFilter parseMessageFilter(const std::string& name) {
    constexpr std::array filters{std::pair("none", MessageFilter::None),
                                 std::pair("selection", MessageFilter::Selection),
                                 std::pair("lanes", MessageFilter::BetweenLanes), std::pair("all", MessageFilter::All)};
    const auto* const found = std::ranges::find_if(filters, [&](const auto& filter) { return name == filter.first; });
    return found == filters.end() ? MessageFilter::Automatic : found->second;
}

} // namespace

struct FrameComposer::Impl {
    Impl(const PluginRegistry& registry, Trace sourceTrace, NodeStateIndex nodeStates, TimeSpan animationSpan,
         const View& view, const Progress& progress, NodeId subtreeRoot)
        : trace(std::move(sourceTrace)), root(subtreeRoot), style(getStyleParameters(), view.style),
          layoutName(view.layout.name), theme(orrery::getTheme(style.text("theme"))), stateIndex(std::move(nodeStates)),
          timeSpan(animationSpan), captions(trace, stateIndex, timeSpan), labelRanker(trace),
          labelField(resolveField(trace, root, style.text("label") == "none" ? "label" : style.text("label"))),
          labelColumn(trace.findColumn(labelField.name)) {
        const LoadedStage<Layout>& layout = registry.getLayout(layoutName);
        const Field colorField = resolveField(trace, root, style.text("color"));
        const auto runLayout = [&] {
            arrangement =
                layout.stage->arrange(trace, root, Settings(layout.info.parameters, view.layout.settings), progress);
            if (!arrangement) {
                throw std::logic_error("arrange() returned null");
            }
            weightName = truncateText(arrangement->getWeightName(), maxLabelLength);
        };
        parallelInvoke({[&] { callPlugin("the layout " + layoutName, runLayout); },
                        [&] {
                            colorMap = std::make_unique<const ColorMap>(trace, root, colorField, theme);
                            markStyler = std::make_unique<const MarkStyler>(trace, stateIndex, *colorMap, theme);
                            formatHeading(view);
                        }});
    }

    void formatHeading(const View& view) {
        title = escapeControlCharacters(view.title.empty() ? trace.name : view.title);
        std::string prefix = view.title.empty() ? "" : escapeControlCharacters(trace.name) + "  ·  ";
        prefix += root == 0 ? "" : getMarkName({.node = root}, never) + ":  ";
        const Visibility visibility = computeVisibility(trace, root);
        summary = prefix + captions.formatSummary({.root = root}, visibility, false);
        // A layout that shows time omits the nodes whose events are hidden.
        timeSummary = visibility.hiddenNodeCount == 0
                          ? summary
                          : prefix + captions.formatSummary({.root = root}, visibility, true);
        warning = captions.formatWarnings(root == 0 ? visibility : computeVisibility(trace));
    }

    [[nodiscard]] Value getLabelValue(EventId event, Time time) const {
        const NodeId node = trace.getEventNode(event);
        return labelColumn != nullptr && labelColumn->valueAtTime && node != noNode
                   ? getValueAtTime(trace, stateIndex, *labelColumn, node, time)
                   : labelField.getValue(event);
    }

    [[nodiscard]] std::string getMarkName(const Mark& mark, Time time) const {
        if (mark.kind == Mark::Kind::Group) {
            return truncateText(trace.groups[mark.group].name, maxLabelLength);
        }
        if (mark.counter != noCounter) {
            return truncateText(trace.counters[mark.counter].name, maxLabelLength);
        }
        if (mark.event == noEvent && mark.node == noNode) {
            return mark.lane == noLane ? "" : truncateText(trace.lanes[mark.lane].name, maxLabelLength);
        }
        const bool isEvent = mark.event != noEvent && (mark.kind == Mark::Kind::Event || mark.node == noNode);
        const EventId event = isEvent ? mark.event : EventId::startOf(mark.node);
        const Value value = getLabelValue(event, time);
        if (value.isNumber()) {
            return labelField.formatNumber(value.real());
        }
        return truncateText(value.isNull() ? std::string(trace.getEventLabel(event)) : value.display(), maxLabelLength);
    }

    /// Maps the end time to `never`, for which the NodeStateIndex needs no time index.
    [[nodiscard]] Time getEffectiveTime(const RenderState& state) const {
        return state.time >= timeSpan.last ? never : state.time;
    }

    [[nodiscard]] std::string getSubtitle(const RenderState& state, bool showsTime) const {
        // The time comes first, because a narrow image truncates the end.
        return (getEffectiveTime(state) == never ? "" : "at " + captions.formatTime(state.time) + "  ·  ") +
               (state.matchCaption.empty() ? "" : state.matchCaption + "  ·  ") + (showsTime ? timeSummary : summary);
    }

    /// Returns a DrawList with the title, legend and plot area, but no scene yet.
    [[nodiscard]] DrawList makeDrawList(const RenderState& state) const {
        DrawList drawList;
        drawList.size = state.size;
        drawList.theme = &theme;
        drawList.time = getEffectiveTime(state);
        if (!state.isPlotOnly && style.flag("title")) {
            drawList.title = title;
            drawList.subtitle = getSubtitle(state, false);
        }
        drawList.weightCaption = weightName.empty() ? "" : "size: " + weightName;
        drawList.warning = state.isPlotOnly ? "" : warning;
        drawList.legend = colorMap->getLegend();
        computePlotArea(drawList, !state.isPlotOnly && style.flag("legend"));
        return drawList;
    }

    [[nodiscard]] FrameParams makeFrameParams(const RenderState& state, const Rect& plotArea) const {
        return {.viewport = plotArea,
                .camera = state.camera,
                .time = getEffectiveTime(state),
                .phase = state.phase,
                .messageFilter = parseMessageFilter(style.text("messages")),
                .selectedNode = state.selection,
                .selectedEvent = state.selectedEvent,
                .selectedScope = state.selectedScope};
    }

    [[nodiscard]] Scene buildScene(const FrameParams& frame) const {
        Scene scene;
        callPlugin("the layout " + layoutName, [&] {
            scene = arrangement->scene(frame);
            validateScene(scene, trace);
        });
        return scene;
    }

    /// Adds the message arrows and the event badges.
    void addOverlays(const FrameParams& frame, const RenderState& state, Scene& scene) const {
        std::vector<Message> emphasizedMessages = state.emphasizedMessages;
        if (frame.messageFilter == MessageFilter::None) {
            scene.arrows.clear();
        } else {
            std::ranges::copy_if(colorMap->getHighlightedMessages(), std::back_inserter(emphasizedMessages),
                                 [&](const Message& message) { return trace.at.valueOr(message.to, 0) <= frame.time; });
        }
        addBundleArrows(trace, timeSpan, state, frame.viewport, scene);
        callPlugin("the layout " + layoutName, [&] {
            addEmphasizedArrows(trace, *arrangement, frame, emphasizedMessages, scene);
            addEventBadges(trace, *arrangement, frame, state, scene);
        });
    }

    Trace trace;
    NodeId root;
    Settings style;
    std::string layoutName;
    const Theme& theme;
    NodeStateIndex stateIndex;
    TimeSpan timeSpan;
    CaptionFormatter captions;
    LabelRanker labelRanker;
    std::unique_ptr<const ColorMap> colorMap;
    std::unique_ptr<const MarkStyler> markStyler;
    Field labelField;
    /// The column behind `labelField`, or null.
    const ExtraColumn* labelColumn;
    std::unique_ptr<Arrangement> arrangement;
    std::string title;
    std::string summary;
    /// Replaces `summary` in a scene that shows time.
    std::string timeSummary;
    std::string weightName;
    std::string warning;
};

FrameComposer::FrameComposer(const PluginRegistry& registry, const Trace& trace, const View& view,
                             const Progress& progress, NodeId root) {
    if (root != 0 && root >= trace.tree.size()) {
        throw Error("node id " + std::to_string(root) + " is out of range (node count " +
                    formatCount(trace.tree.size()) + ')');
    }
    impl_ = std::make_shared<const Impl>(registry, trace, NodeStateIndex(trace),
                                         computeVisibleTimeSpan(trace, trace.at), view, progress, root);
}

FrameComposer::FrameComposer(const PluginRegistry& registry, const FrameComposer& source, const View& view,
                             const Progress& progress, NodeId root)
    : impl_(std::make_shared<const Impl>(registry, source.getTrace(), source.getStateIndex(), source.getTimeSpan(),
                                         view, progress, root)) {}

const Trace& FrameComposer::getTrace() const {
    return impl_->trace;
}

NodeId FrameComposer::getRoot() const {
    return impl_->root;
}

const NodeStateIndex& FrameComposer::getStateIndex() const {
    return impl_->stateIndex;
}

TimeSpan FrameComposer::getTimeSpan() const {
    return impl_->timeSpan;
}

const Legend& FrameComposer::getLegend() const {
    return impl_->colorMap->getLegend();
}

const Theme& FrameComposer::getTheme() const {
    return impl_->theme;
}

const Arrangement& FrameComposer::getArrangement() const {
    return *impl_->arrangement;
}

FrameParams FrameComposer::getFrameParams(const RenderState& state) const {
    return impl_->makeFrameParams(state, impl_->makeDrawList(state).plotArea);
}

DrawList FrameComposer::composeFrame(const RenderState& state) const {
    const Impl& impl = *impl_;
    DrawList drawList = impl.makeDrawList(state);
    const FrameParams frame = impl.makeFrameParams(state, drawList.plotArea);
    Scene& scene = drawList.scene = impl.buildScene(frame);
    if (!drawList.subtitle.empty()) {
        drawList.subtitle = impl.getSubtitle(state, scene.showsTime);
    }
    impl.addOverlays(frame, state, scene);
    const std::vector<FoldSummary> folds = callPlugin("the layout " + impl.layoutName, [&] {
        return summarizeFolds(impl.trace, *impl.arrangement, impl.colorMap->getField(), state.foldSampleBudget, scene);
    });
    impl.markStyler->styleMarks(state, folds, drawList);
    impl.labelRanker.rankLabels(state.selection, drawList);

    if (!impl.style.flag("scale")) {
        std::erase_if(scene.guides, isScaleGuide);
    }
    if (state.isPlotOnly) {
        scene.guides.clear();
    } else {
        drawList.getLabel = [owningImpl = impl_, time = drawList.time,
                             showsNodeLabels = impl.style.text("label") != "none"](const Mark& mark) {
            const bool hasOwnName =
                mark.kind == Mark::Kind::Lane || mark.kind == Mark::Kind::Group || mark.kind == Mark::Kind::Counter;
            return showsNodeLabels || hasOwnName ? owningImpl->getMarkName(mark, time) : "";
        };
        drawList.getAmount = [owningImpl = impl_](const Mark& mark) {
            return mark.kind == Mark::Kind::Node && mark.node != noNode ? owningImpl->captions.formatAmount(mark.node)
                                                                        : "";
        };
    }
    return drawList;
}

std::shared_ptr<const MessageBundles> FrameComposer::bundleMessages(const RenderState& state,
                                                                    const Progress& progress) const {
    const FrameParams frame = getFrameParams(state);
    const MessageFilter filter =
        frame.messageFilter == MessageFilter::Automatic ? MessageFilter::Selection : frame.messageFilter;
    if (filter == MessageFilter::None || (filter == MessageFilter::Selection && state.selection == noNode) ||
        impl_->trace.messages.empty()) {
        return nullptr;
    }
    const Scene scene = impl_->buildScene(frame);
    if (scene.showsTime) {
        return nullptr;
    }
    return std::make_shared<const MessageBundles>(
        orrery::bundleMessages(impl_->trace, impl_->timeSpan, scene, filter, state.selection, progress));
}

std::vector<std::string> FrameComposer::describePoint(const RenderState& state, const DrawList& drawList,
                                                      Point point) const {
    if (!drawList.plotArea.contains(point)) {
        return {};
    }
    std::vector<std::string> lines = callPlugin("the layout " + impl_->layoutName, [&] {
        return impl_->arrangement->describePoint(impl_->makeFrameParams(state, drawList.plotArea), point);
    });
    for (std::string& line : lines) {
        line = truncateText(line, 2 * maxLabelLength);
    }
    const MarkId mark = lines.empty() ? findMarkAt(drawList, point) : noMark;
    return mark == noMark ? lines : describeMark(drawList, mark);
}

std::vector<std::string> FrameComposer::describeMark(const DrawList& drawList, MarkId mark) const {
    const Mark& describedMark = drawList.scene.marks.at(mark);
    const FoldContent content = callPlugin("the layout " + impl_->layoutName, [&] {
        return sampleFoldContent(impl_->trace, *impl_->arrangement, impl_->colorMap->getField(), describedMark);
    });
    return impl_->captions.describeMark(drawList.scene, mark, impl_->getMarkName(describedMark, drawList.time),
                                        drawList.time, content);
}

std::string FrameComposer::getNodeName(NodeId node, Time time) const {
    return impl_->getMarkName({.node = node}, time);
}

bool FrameComposer::usesLabelsAsNames() const {
    return impl_->labelField.name == "label";
}

std::string FrameComposer::formatTime(Time time, double resolution) const {
    return impl_->captions.formatTime(time, resolution);
}

} // namespace orrery
