#include "session/replay/breakpoints.hpp"

#include "compose/recorded_time.hpp"

#include <orrery/base/progress.hpp>

namespace orrery {
namespace {

/// Calls `visit(EventId, Time)` for each hit of `breakpoint`.
template <typename Visit>
void forEachHit(const FrameComposer& composer, const SearchMatches& matches, Breakpoint breakpoint, Visit visit) {
    const Trace& trace = composer.getTrace();
    const auto visitEvent = [&](EventId event) { visit(event, trace.at.valueOr(event, never)); };
    switch (breakpoint) {
    case Breakpoint::Suspension:
        for (std::uint32_t row = 0; row < trace.instants.size(); ++row) {
            if (trace.instants.kind[row] == EventKind::Suspend) {
                visitEvent(EventId::instant(row));
            }
        }
        break;
    case Breakpoint::Error:
        for (const NodeId node : filterNodes(trace, [&](NodeId id) { return trace.hasFlag(id, NodeFlag::error); })) {
            visitEvent(EventId::endOf(node));
        }
        break;
    case Breakpoint::Match:
        std::ranges::for_each(matches.nodes, visitEvent, EventId::startOf);
        std::ranges::for_each(matches.events, visitEvent);
        break;
    case Breakpoint::Binding:
        for (const VariableUse& use : matches.variableUses) {
            if (use.kind == VariableUse::Kind::Bound && use.node != noNode) {
                visit(EventId::endOf(use.node),
                      convertToAnimationTime(trace, composer.getStateIndex(), use.node, use.time));
            }
        }
        break;
    }
}

} // namespace

std::optional<BreakpointHit> findBreakpointHit(const FrameComposer& composer, const SearchMatches& matches,
                                               Breakpoint breakpoint, Direction direction, Time startTime,
                                               const Progress& progress) {
    constexpr std::size_t hitsPerCheck = 1U << 16U;
    const Trace& trace = composer.getTrace();
    const auto precedes = [&](Time a, Time b) { return direction == Direction::Forward ? a < b : a > b; };
    const auto isShown = [&, root = composer.getRoot()](EventId event) {
        return (!event.isInstant() || !trace.hasFlag(event, EventFlag::hidden)) &&
               (root == 0 || trace.tree.getSubtree(root).contains(trace.getEventNode(event)));
    };
    std::optional<BreakpointHit> nearest;
    std::size_t visitCount = 0;
    forEachHit(composer, matches, breakpoint, [&](EventId event, Time time) {
        if (++visitCount % hitsPerCheck == 0) {
            progress.check();
        }
        if (time == never || precedes(time, startTime) || !isShown(event)) {
            return;
        }
        if (!nearest || precedes(time, nearest->time)) {
            nearest = {time, event};
        } else if (time == nearest->time) {
            ++nearest->hitCount;
        }
    });
    return nearest;
}

} // namespace orrery
