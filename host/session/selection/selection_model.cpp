#include "session/selection/selection_model.hpp"

#include "pipeline/node_mapping.hpp"
#include "session/document/live_pipeline.hpp"
#include "session/replay/replay_controller.hpp"
#include "session/selection/waker.hpp"

#include <algorithm>

namespace orrery {

SelectionModel::SelectionModel(const LivePipeline& pipeline, JobRunner& jobRunner, const ReplayController& replay,
                               Listener listener)
    : pipeline_(pipeline), jobRunner_(jobRunner), replay_(replay), listener_(std::move(listener)) {}

NodeId SelectionModel::getSelectedNode(std::size_t viewIndex) const {
    return viewIndex < selectedNodes_.size() ? selectedNodes_[viewIndex] : noNode;
}

EventId SelectionModel::getSelectedEvent(std::size_t viewIndex) const {
    return viewIndex < selectedEvents_.size() ? selectedEvents_[viewIndex] : noEvent;
}

void SelectionModel::setSelection(Selection selection) {
    selection_ = std::move(selection);
    selectedNodes_.clear();
    selectedEvents_.clear();
    const std::span<const DocumentView> views = pipeline_.getViews();
    for (const DocumentView& documentView : views) {
        const StageOutputs& source = views[selection_.viewIndex].stageOutputs;
        selectedNodes_.push_back(mapNodeBetweenViews(documentView.stageOutputs, source, selection_.node));
        selectedEvents_.push_back(mapEventBetweenViews(documentView.stageOutputs, source, selection_.event));
    }
    emphasizedMessages_.clear();
    wakerChain_.clear();
    wakerJob_.cancel();
}

void SelectionModel::select(Selection selection, bool extendsSelection) {
    if (extendsSelection && !selection.groups.empty() && !selection_.groups.empty() &&
        selection.viewIndex == selection_.viewIndex && selection.groups.front() != selection_.groups.front()) {
        selection = {.groups = {selection_.groups.front(), selection.groups.front()}, .viewIndex = selection.viewIndex};
    }
    if (selection != selection_ || function_.label || function_.location) {
        function_ = {};
        setSelection(std::move(selection));
        listener_.onSelected();
        listener_.onChanged();
    }
}

std::optional<std::string> SelectionModel::getSelectedLabel() const {
    if (function_.label || selection_.node == noNode) {
        return function_.label;
    }
    return std::string(pipeline_.getViews()[selection_.viewIndex].getTrace().getLabel(selection_.node));
}

void SelectionModel::selectLabel(std::string label) {
    function_ = {.label = std::move(label)};
    listener_.onChanged();
}

void SelectionModel::selectSourceLocation(SourceLocation location) {
    function_.location = std::move(location);
    listener_.onChanged();
}

void SelectionModel::setEmphasizedMessages(std::vector<Message> messages) {
    emphasizedMessages_ = std::move(messages);
    listener_.onChanged();
}

void SelectionModel::selectWaker() {
    const std::shared_ptr<const Trace> trace = pipeline_.getViews()[selection_.viewIndex].stageOutputs.back();
    Time time = selection_.event == noEvent ? replay_.getViewTime(selection_.viewIndex) : trace->at[selection_.event];
    if (!wakerChain_.empty() && wakerChain_.back().to.source() == EventId::Source::Start) {
        // A parent may have been woken at any time up to the spawn.
        time = std::max(time, trace->at[wakerChain_.back().to]);
    }
    wakerJob_ = jobRunner_.submit(
        [trace, selection = selection_, time](const Progress&) { return findWaker(*trace, selection, time); },
        [this, trace](std::optional<Message> waker) {
            if (waker) {
                std::vector<Message> chain = wakerChain_;
                chain.push_back(*waker);
                setSelection({.node = trace->getEventNode(waker->from),
                              .event = waker->from,
                              .viewIndex = selection_.viewIndex});
                function_ = {};
                wakerChain_ = std::move(chain);
                listener_.onChanged();
            }
            listener_.onWakerSearchFinished(waker.has_value());
        },
        listener_.onError);
}

void SelectionModel::reset() {
    function_ = {};
    setSelection({});
}

void SelectionModel::remapSelection(const Document& previous) {
    const DocumentView& previousView = previous.views[selection_.viewIndex];
    Selection remapped{.viewIndex = std::min(selection_.viewIndex, pipeline_.getViews().size() - 1)};
    const DocumentView& currentView = pipeline_.getViews()[remapped.viewIndex];
    remapped.node = mapNodeBetweenViews(currentView.stageOutputs, previousView.stageOutputs, selection_.node);
    if (currentView.stageOutputs.front() == previousView.stageOutputs.front() &&
        haveSameNodeIds(currentView.getTrace(), previousView.getTrace()) &&
        currentView.getTrace().instants.size() == previousView.getTrace().instants.size() &&
        currentView.getTrace().lanes.size() == previousView.getTrace().lanes.size()) {
        remapped.event = selection_.event;
        remapped.lane = selection_.lane;
        if (std::ranges::equal(currentView.getTrace().groups, previousView.getTrace().groups, {}, &Group::name,
                               &Group::name)) {
            remapped.groups = selection_.groups;
        }
    }
    setSelection(std::move(remapped));
}

} // namespace orrery
