#include "session/selection/search_model.hpp"

#include "session/document/live_pipeline.hpp"
#include "session/navigator.hpp"
#include "session/replay/replay_controller.hpp"
#include "session/selection/selection_model.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// A position in the list of the matching nodes followed by the matching events.
struct MatchPosition {
    /// The index of the first match that is not before the selection.
    std::size_t index = 0;
    bool isSelected = false;
};

template <typename Id> MatchPosition findMatchPosition(const Column<Id>& sortedIds, Id id, std::size_t firstIndex) {
    const Id* const found = std::ranges::lower_bound(sortedIds, id);
    return {firstIndex + static_cast<std::size_t>(found - sortedIds.begin()), found != sortedIds.end() && *found == id};
}

MatchPosition findSelectionPosition(const SearchMatches& matches, const SelectionModel& selectionModel) {
    if (const EventId event = selectionModel.getSelection().event; event.isInstant() && !matches.events.empty()) {
        return findMatchPosition(matches.events, event, matches.nodes.size());
    }
    const NodeId node = selectionModel.getSelectedNode();
    return node == noNode ? MatchPosition() : findMatchPosition(matches.nodes, node, 0);
}

struct SearchResult {
    std::vector<SearchMatches> matches;
    std::string total;
};

} // namespace

SearchModel::SearchModel(const LivePipeline& pipeline, JobRunner& jobRunner, ReplayController& replay,
                         const SelectionModel& selectionModel, Navigator& navigator, std::function<void()> onChanged)
    : pipeline_(pipeline), jobRunner_(jobRunner), replay_(replay), selectionModel_(selectionModel),
      navigator_(navigator), onChanged_(std::move(onChanged)) {}

void SearchModel::reset() {
    highlight_ = {};
    restartSearch();
}

void SearchModel::restartSearch() {
    matches_.clear();
    startSearch();
}

SearchMatches SearchModel::getMatches(std::size_t viewIndex) const {
    return viewIndex < matches_.size() ? matches_[viewIndex] : SearchMatches();
}

void SearchModel::setHighlight(Highlight highlight) {
    if (highlight != highlight_) {
        highlight_ = std::move(highlight);
        startSearch();
        onChanged_();
    }
}

void SearchModel::startSearch() {
    searchError_.clear();
    if (highlight_.text.empty() || pipeline_.getViews().empty()) {
        searchJob_.cancel();
        matches_.clear();
        return;
    }
    searchJob_ = jobRunner_.submit(
        [views = pipeline_.getDocument()->views, highlight = highlight_](const Progress& progress) {
            std::vector<SearchMatches> matches;
            for (const DocumentView& documentView : views) {
                const bool isSameTrace =
                    !matches.empty() && documentView.stageOutputs.back() == views.front().stageOutputs.back();
                matches.push_back(isSameTrace ? matches.front()
                                              : findHighlightMatches(documentView.composer, highlight, progress));
            }
            std::string total = orrery::formatMatchTotal(views.front().getTrace(), 0, matches.front().nodes.span());
            return SearchResult{std::move(matches), std::move(total)};
        },
        [this](SearchResult result) {
            matches_ = std::move(result.matches);
            matchTotal_ = std::move(result.total);
            onChanged_();
        },
        [this](const std::string& message) {
            matches_.clear();
            searchError_ = message;
            onChanged_();
        });
}

std::string SearchModel::formatMatchSummary() const {
    if (matches_.empty()) {
        return searchError_;
    }
    const SearchMatches& matches = matches_.front();
    if (matches.empty()) {
        return "no matches";
    }
    const MatchPosition position = findSelectionPosition(matches, selectionModel_);
    return position.isSelected ? formatCount(position.index + 1) + " of " + formatCount(matches.size())
                               : formatMatchCount(matches.size());
}

std::string SearchModel::formatMatchTotal() const {
    return matches_.empty() ? "" : matchTotal_;
}

void SearchModel::selectNextMatch(Direction direction) {
    const SearchMatches matches = getMatches();
    if (matches.empty()) {
        return;
    }
    const Trace& trace = pipeline_.getViews().front().getTrace();
    const MatchPosition position = findSelectionPosition(matches, selectionModel_);
    const std::size_t forwardStep = position.isSelected ? 1 : 0;
    const std::size_t index =
        (position.index + (direction == Direction::Forward ? forwardStep : matches.size() - 1)) % matches.size();
    const EventId event = index < matches.nodes.size() ? EventId::startOf(matches.nodes[index])
                                                       : matches.events[index - matches.nodes.size()];
    // During a replay, an event after the current time has no mark.
    if (const Time time = trace.at.valueOr(event, never); time != never && time > replay_.getViewTime(0)) {
        replay_.updatePlayback([&](Playback& playback) { playback.seek(time); });
    }
    navigator_.selectAndReveal({.node = trace.getEventNode(event), .event = event.isInstant() ? event : noEvent});
}

} // namespace orrery
