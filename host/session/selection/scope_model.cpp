#include "session/selection/scope_model.hpp"

#include "pipeline/scope_request.hpp"
#include "session/document/live_pipeline.hpp"

#include <orrery/model/samples.hpp>

#include <algorithm>
#include <tuple>
#include <unordered_set>

namespace orrery {
namespace {

constexpr double scopeUpdateIntervalSeconds = 0.12;

bool isSameScope(const Scope& first, const Scope& second) {
    return std::tie(first.from, first.to, first.lanes, first.root) ==
           std::tie(second.from, second.to, second.lanes, second.root);
}

/// Matches lanes by name. Returns null if `target` has none of the lanes of `range`.
std::shared_ptr<const Scope> mapRange(Scope range, const Trace& source, const Trace& target) {
    range.root = 0;
    if (range.lanes.empty() || &source == &target) {
        return std::make_shared<const Scope>(std::move(range));
    }
    std::unordered_set<std::string_view> names;
    for (LaneId lane = 0; lane < source.lanes.size(); ++lane) {
        if (range.containsLane(lane)) {
            names.insert(source.lanes[lane].name);
        }
    }
    range.lanes.assign(target.lanes.size(), false);
    for (LaneId lane = 0; lane < target.lanes.size(); ++lane) {
        range.lanes[lane] = names.contains(target.lanes[lane].name);
    }
    return std::ranges::count(range.lanes, true) == 0 ? nullptr : std::make_shared<const Scope>(std::move(range));
}

} // namespace

ScopeModel::ScopeModel(const LivePipeline& pipeline, std::function<void()> onChanged)
    : pipeline_(pipeline), onChanged_(std::move(onChanged)) {}

std::shared_ptr<const Scope> ScopeModel::getRange(std::size_t viewIndex) const {
    return viewIndex < ranges_.size() ? ranges_[viewIndex] : nullptr;
}

std::string ScopeModel::formatRange() const {
    const std::shared_ptr<const Scope> range = getRange();
    if (!range) {
        return {};
    }
    const DocumentView& view = pipeline_.getViews().front();
    return formatScope(view.getTrace(), *range, view.composer.getTimeSpan().first);
}

bool ScopeModel::canSelectRange(std::size_t viewIndex) const {
    const std::span<const DocumentView> views = pipeline_.getViews();
    if (viewIndex >= views.size() || views[viewIndex].stageOutputs.front() != views.front().stageOutputs.front()) {
        return false;
    }
    const Trace& trace = views[viewIndex].getTrace();
    return !trace.time.empty() || !trace.counters.empty() || (trace.samples && !trace.samples->time.empty());
}

void ScopeModel::setRange(const Scope& range, const Trace& source) {
    const std::span<const DocumentView> views = pipeline_.getViews();
    ranges_.assign(views.size(), nullptr);
    for (std::size_t index = 0; index < views.size(); ++index) {
        if (canSelectRange(index)) {
            ranges_[index] = mapRange(range, source, views[index].getTrace());
        }
    }
}

void ScopeModel::selectRange(const std::optional<Scope>& range, std::size_t viewIndex) {
    if (range && canSelectRange(viewIndex)) {
        setRange(*range, pipeline_.getViews()[viewIndex].getTrace());
    } else {
        ranges_.clear();
    }
    updateScope();
    onChanged_();
}

void ScopeModel::selectRangeThrottled(const Scope& range, std::size_t viewIndex) {
    setRange(range, pipeline_.getViews()[viewIndex].getTrace());
    if (!isThrottling() && updateScope()) {
        secondsUntilUpdate_ = scopeUpdateIntervalSeconds;
    }
    onChanged_();
}

void ScopeModel::advanceTime(double seconds) {
    if (!isThrottling()) {
        return;
    }
    secondsUntilUpdate_ -= seconds;
    if (!isThrottling() && updateScope()) {
        secondsUntilUpdate_ = scopeUpdateIntervalSeconds;
        onChanged_();
    }
}

void ScopeModel::handleDocumentReplaced(const Document* previous) {
    if (const std::shared_ptr<const Scope> range = getRange(); range && previous != nullptr) {
        setRange(*range, previous->views.front().getTrace());
    } else {
        ranges_.clear();
    }
    updateScope();
}

bool ScopeModel::updateScope() {
    const std::span<const DocumentView> views = pipeline_.getViews();
    const std::shared_ptr<const Trace> trace = views.empty() ? nullptr : views.front().stageOutputs.back();
    Scope scope = getRange() ? *getRange() : Scope();
    scope.root = views.empty() ? 0 : views.front().composer.getRoot();
    if (trace == scopeTrace_.lock() && isSameScope(scope, *scope_)) {
        return false;
    }
    scopeTrace_ = trace;
    scope_ = std::make_shared<const Scope>(std::move(scope));
    return true;
}

} // namespace orrery
