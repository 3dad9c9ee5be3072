#pragma once

#include "session/job_runner.hpp"
#include "session/replay/playback.hpp"
#include "session/selection/highlight.hpp"

#include <functional>
#include <string>
#include <vector>

namespace orrery {

class LivePipeline;
class Navigator;
class ReplayController;
class SelectionModel;

/// The highlight, and its matches in each view.
class SearchModel {
public:
    SearchModel(const LivePipeline& pipeline, JobRunner& jobRunner, ReplayController& replay,
                const SelectionModel& selectionModel, Navigator& navigator, std::function<void()> onChanged);

    [[nodiscard]] const Highlight& getHighlight() const { return highlight_; }
    /// Starts a search job, unless `highlight` is unchanged.
    void setHighlight(Highlight highlight);
    /// Returns the matches of the last finished search in the view `viewIndex`.
    [[nodiscard]] SearchMatches getMatches(std::size_t viewIndex = 0) const;
    /// Returns "3 of 120", "no matches", or the regex error; empty without a highlight.
    [[nodiscard]] std::string formatMatchSummary() const;
    /// Returns the total of the matching nodes, as in "1.2 s (34%)"; empty if there is none.
    [[nodiscard]] std::string formatMatchTotal() const;
    /// Selects and reveals the match next to the selection, seeking forward if the replay has not reached it.
    void selectNextMatch(Direction direction);

    // For the owner. These do not call `onChanged` synchronously.
    void reset();
    /// Discards the matches, and searches the current traces.
    void restartSearch();

private:
    void startSearch();

    const LivePipeline& pipeline_;
    JobRunner& jobRunner_;
    ReplayController& replay_;
    const SelectionModel& selectionModel_;
    Navigator& navigator_;
    std::function<void()> onChanged_;

    Highlight highlight_;
    /// One per view, once the search has finished.
    std::vector<SearchMatches> matches_;
    /// For the first view.
    std::string matchTotal_;
    std::string searchError_;
    Job searchJob_;
};

} // namespace orrery
