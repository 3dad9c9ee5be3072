#include "session/replay/breakpoint_runner.hpp"

#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <array>

namespace orrery {
namespace {

constexpr std::size_t maxHitNameLength = 80;

/// In the order of Breakpoint.
constexpr std::array breakpointNouns{"suspension", "error", "match", "binding"};

std::string getBreakpointNoun(Breakpoint breakpoint) {
    return breakpointNouns.at(static_cast<std::size_t>(breakpoint));
}

std::string describeMissingHit(Breakpoint breakpoint, Direction direction, const SearchMatches& matches) {
    if (breakpoint != Breakpoint::Binding) {
        return (direction == Direction::Forward ? "No later " : "No earlier ") + getBreakpointNoun(breakpoint);
    }
    const bool isBound = std::ranges::count(matches.variableUses, VariableUse::Kind::Bound, &VariableUse::kind) > 0;
    return truncateText(matches.variableName, maxHitNameLength) +
           (isBound ? " is bound by a node that is not shown" : " is never bound");
}

/// Returns text such as "Stopped at tick 7: suspension of f(X), which waits for X (1 of 3 at this time)".
std::string describeHit(const FrameComposer& composer, Breakpoint breakpoint, const BreakpointHit& hit,
                        const SearchMatches& matches) {
    const Trace& trace = composer.getTrace();
    const NodeId node = trace.getEventNode(hit.event);
    std::string subject = node == noNode ? truncateText(trace.getEventLabel(hit.event), maxHitNameLength)
                                         : composer.getNodeName(node, hit.time);
    if (breakpoint == Breakpoint::Binding) {
        subject = truncateText(matches.variableName, maxHitNameLength) + " by " + subject;
    } else if (breakpoint == Breakpoint::Suspension && trace.instants.label.valueOr(hit.event.row(), 0) != 0) {
        subject += ", which waits for " + truncateText(trace.getEventLabel(hit.event), maxHitNameLength);
    }
    return fmt::format("Stopped at {}: {} {} {}{}", composer.formatTime(hit.time, 1), getBreakpointNoun(breakpoint),
                       breakpoint == Breakpoint::Error || breakpoint == Breakpoint::Match ? "in" : "of", subject,
                       hit.hitCount == 1 ? "" : " (1 of " + formatCount(hit.hitCount) + " at this time)");
}

} // namespace

bool BreakpointRunner::canRunTo(Breakpoint breakpoint) const {
    const SearchMatches matches = session_.getSearchModel().getMatches();
    return session_.getReplay().getPlayback().canPlay() && session_.getReplay().getReplayIndex() != nullptr &&
           (breakpoint != Breakpoint::Match || !matches.empty()) &&
           (breakpoint != Breakpoint::Binding || !matches.variableName.empty());
}

Time BreakpointRunner::getStartTime(Breakpoint breakpoint, Direction direction) const {
    const Playback& playback = session_.getReplay().getPlayback();
    const TimeSpan span = playback.getSpan();
    const Time time = playback.getTime();
    const bool isAtLastHit =
        lastHit_ == std::pair(breakpoint, time) && !session_.getSelectionModel().getSelection().empty();
    // An end of the replay is a default position, so a hit there has not been seen yet.
    const bool isAtBoundary = time == span.last || (time == span.first && direction == Direction::Forward);
    if (breakpoint == Breakpoint::Binding || (isAtBoundary && !isAtLastHit)) {
        return direction == Direction::Forward ? span.first : span.last;
    }
    return time + static_cast<Time>(direction);
}

void BreakpointRunner::runTo(Breakpoint breakpoint, Direction direction) {
    const SearchMatches matches = session_.getSearchModel().getMatches();
    job_ = session_.getJobRunner().submit(
        [composer = session_.getView().composer, matches, breakpoint, direction,
         startTime = getStartTime(breakpoint, direction)](const Progress& progress) {
            return findBreakpointHit(composer, matches, breakpoint, direction, startTime, progress);
        },
        [this, trace = session_.getTrace(), matches, breakpoint, direction](std::optional<BreakpointHit> hit) {
            if (trace != session_.getTrace()) {
                return;
            }
            if (hit) {
                stopAtHit(breakpoint, *hit);
            }
            session_.setStatusMessage(hit ? describeHit(session_.getView().composer, breakpoint, *hit, matches)
                                          : describeMissingHit(breakpoint, direction, matches));
        },
        session_.makeErrorHandler());
}

void BreakpointRunner::stopAtHit(Breakpoint breakpoint, const BreakpointHit& hit) {
    lastHit_ = {breakpoint, hit.time};
    session_.getReplay().updatePlayback([&](Playback& playback) { playback.seek(hit.time); });
    session_.getNavigator().selectAndKeepVisible(
        {.node = session_.getTrace()->getEventNode(hit.event), .event = hit.event.isInstant() ? hit.event : noEvent});
}

} // namespace orrery
