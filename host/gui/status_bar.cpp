#include "gui/status_bar.hpp"

#include "gui/command_controls.hpp"
#include "session/panes/pane_models.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

using ItemStyle = LinkBar::Item::ItemStyle;

/// Showing the progress of a shorter job would make the status bar flicker.
constexpr std::chrono::milliseconds progressDisplayDelay{150};
constexpr std::size_t maxNoteLength = 1000;

} // namespace

StatusBar::StatusBar(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
                     const std::vector<Command>& commands)
    : session_(session), services_(services), commands_(commands), linkBar_(new LinkBar(parent, palette)) {}

void StatusBar::sync() {
    const auto now = std::chrono::steady_clock::now();
    jobStartTime_ =
        session_.getActiveJobStatus() ? std::min(jobStartTime_, now) : std::chrono::steady_clock::time_point::max();
    const std::optional<JobStatus> jobStatus =
        jobStartTime_ < now - progressDisplayDelay ? session_.getActiveJobStatus() : std::nullopt;
    std::vector<LinkBar::Item> items;
    if (jobStatus) {
        items = {makeActionLink("status.cancel-job", "Cancel", [this] { session_.cancelActiveJob(); }),
                 {jobStatus->formatText()}};
    } else if (!session_.getStatusMessage().empty()) {
        items = {{session_.getStatusMessage()}};
    } else if (session_.isOpen()) {
        items = session_.getScopeModel().getRange() ? makeRangeItems() : makeTraceItems();
    }
    if (!session_.getPipeline().getConfig().inputs.empty()) {
        appendPaneToggles(items);
    }
    linkBar_->setItems(std::move(items), jobStatus ? jobStatus->fraction.value_or(0) : 0);
}

std::vector<LinkBar::Item> StatusBar::makeRangeItems() const {
    std::vector<LinkBar::Item> items{{.text = session_.getScopeModel().formatRange(), .id = "status.range"}};
    for (const Command& command : commands_) {
        if (command.id.starts_with(selectionViewIdPrefix) && command.isEnabled()) {
            items.push_back(makeCommandLink(command, command.title, ItemStyle::Link));
        }
    }
    return items;
}

std::vector<LinkBar::Item> StatusBar::makeTraceItems() const {
    const Trace& trace = session_.getView().getTrace();
    const auto showProblems = [this] { services_.setPaneVisible(Pane::Problems, true); };
    std::vector<LinkBar::Item> items;
    if (!trace.problems.empty()) {
        items.push_back({.text = formatProblemSummary(trace), .action = showProblems, .id = "status.problems"});
    }
    if (const auto note = std::ranges::find(trace.notes.rbegin(), trace.notes.rend(), Note::Level::Info, &Note::level);
        note != trace.notes.rend()) {
        items.push_back({.text = truncateText(note->text, maxNoteLength), .action = showProblems});
    }
    if (items.empty()) {
        const Command& help = getCommand(commands_, "help.shortcuts");
        items.push_back(makeCommandLink(help, "Press " + help.shortcut + " for keyboard shortcuts", ItemStyle::Muted));
    }
    return items;
}

void StatusBar::appendPaneToggles(std::vector<LinkBar::Item>& items) const {
    const std::size_t firstPaneIndex = items.size();
    for (const PaneInfo& info : paneInfos) {
        items.push_back(makeCommandLink(getCommand(commands_, makePaneCommandId(info.pane)), info.title,
                                        services_.isPaneVisible(info.pane) ? ItemStyle::Selected : ItemStyle::Muted));
    }
    items[firstPaneIndex].startsRightGroup = true;
}

} // namespace orrery
