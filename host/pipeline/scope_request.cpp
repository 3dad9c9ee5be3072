#include "pipeline/scope_request.hpp"

#include "system/usage_error.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/pattern.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/table/time_range.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orrery {
namespace {

std::vector<bool> selectLanesByPattern(const std::string& pattern, const Trace& trace) {
    std::vector<bool> isSelected;
    try {
        Matcher matcher{Pattern(pattern)};
        isSelected = selectLanes(trace, [&](std::string_view name) { return matcher.find(name); });
    } catch (const Error& error) {
        throw Error("--lanes: " + std::string(error.what()));
    }
    if (std::ranges::count(isSelected, true) == 0) {
        throw Error("--lanes " + quoteText(pattern) + " matches no lane; " +
                    (trace.lanes.empty() ? trace.name + " has none" : "`export --table lanes` lists them"));
    }
    return isSelected;
}

/// Unlike resolveLaneNames(), this does not add the other lanes of a selected container.
std::vector<bool> selectLanesByName(const std::vector<std::string>& sortedNames, const Trace& trace) {
    std::vector<bool> isSelected(trace.lanes.size());
    for (LaneId lane = 0; lane < isSelected.size(); ++lane) {
        isSelected[lane] = std::ranges::binary_search(sortedNames, trace.lanes[lane].name);
    }
    if (std::ranges::count(isSelected, true) == 0) {
        throw Error(trace.name + " has none of the selected lanes");
    }
    return isSelected;
}

NodeId findScopeRoot(const Trace& trace, NodeId rootOrigin) {
    const Column<NodeId>& origins = trace.nodes.origin;
    const NodeId root =
        origins.empty() ? rootOrigin : static_cast<NodeId>(std::ranges::find(origins, rootOrigin) - origins.begin());
    if (root >= trace.tree.size()) {
        throw Error(trace.name + " no longer has the root of the selection");
    }
    return root;
}

std::string formatScopeRange(const Trace& trace, const Scope& scope, Time origin) {
    // The resolution of the bounds, as a fraction of the duration.
    constexpr double relativeResolution = 0.02;
    const Time from = std::max(scope.from, origin < scope.to ? origin : Scope::minTime);
    const std::string unit = escapeControlCharacters(trace.timeUnit);
    const auto formatOffset = [&](Time time, double resolution) {
        return formatQuantity(computeElapsed(origin, time) - computeElapsed(time, origin), unit, resolution);
    };
    if (from == Scope::minTime) {
        return "the start to " + formatOffset(scope.to, 0);
    }
    if (scope.to == never) {
        return formatOffset(from, 0) + " to the end";
    }
    const double duration = computeElapsed(from, scope.to);
    const double resolution = std::max(duration * relativeResolution, 1.0);
    return fmt::format("{} to {} ({})", formatOffset(from, resolution), formatOffset(scope.to, resolution),
                       formatQuantity(duration, unit));
}

std::string formatScopeLanes(const Trace& trace, const Scope& scope) {
    std::uint64_t laneCount = 0;
    std::uint64_t eventLaneCount = 0;
    for (LaneId lane = 0; lane < trace.lanes.size(); ++lane) {
        if (scope.containsLane(lane)) {
            ++laneCount;
            eventLaneCount += isEventLane(trace.lanes[lane]) ? 1 : 0;
        }
    }
    return formatCount(eventLaneCount == 0 ? laneCount : eventLaneCount, "lane");
}

} // namespace

ResolvedScope resolveScope(const ScopeRequest& request, const Trace& trace) {
    try {
        Scope scope = parseTimeRange(trace, {"--from", request.from}, {"--to", request.to});
        if (!request.laneNames.empty()) {
            scope.lanes = selectLanesByName(request.laneNames, trace);
        } else if (!request.lanePattern.empty()) {
            scope.lanes = selectLanesByPattern(request.lanePattern, trace);
        }
        scope.root = request.rootOrigin == 0 ? 0 : findScopeRoot(trace, request.rootOrigin);
        const Time origin = computeTimeOrigin(trace);
        return {scope, origin, trace.timeUnit, formatScope(trace, scope, origin)};
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

ScopeRequest adaptScopeRequest(ScopeRequest request, const ResolvedScope& resolved, const Trace& secondTrace) {
    request.rootOrigin = 0;
    const Scope& scope = resolved.scope;
    const std::optional<TimeSpan> span = computeRecordedTimeSpan(secondTrace);
    const auto formatOffset = [&](Time time) {
        return fmt::format("+{:.0f} {}", computeElapsed(resolved.timeOrigin, time), resolved.timeUnit);
    };
    if (span && (scope.from > span->last || scope.to <= span->first)) {
        request.from = request.from.empty() ? "" : formatOffset(scope.from);
        request.to = request.to.empty() ? "" : formatOffset(scope.to);
    }
    return request;
}

ScopeRequest narrowScopeRequest(ScopeRequest request, const Trace& trace, const Scope& selection) {
    const auto formatBound = [&](Time time) { return fmt::format("{} {}", time, trace.timeUnit); };
    // A selection can extend past the times of `trace`, and must not widen the range.
    const TimeSpan span = computeRecordedTimeSpan(trace).value_or(TimeSpan());
    if (selection.from != Scope::minTime && (request.from.empty() || selection.from > span.first)) {
        request.from = formatBound(selection.from);
    }
    if (selection.to != never && (request.to.empty() || selection.to < span.last)) {
        request.to = formatBound(selection.to);
    }
    if (!selection.lanes.empty()) {
        request.laneNames.clear();
        for (LaneId lane = 0; lane < trace.lanes.size(); ++lane) {
            if (selection.containsLane(lane)) {
                request.laneNames.push_back(trace.lanes[lane].name);
            }
        }
        std::ranges::sort(request.laneNames);
    }
    if (const NodeId origin = trace.nodes.origin.valueOr(selection.root, selection.root);
        selection.root != 0 && origin != noNode) {
        request.rootOrigin = origin;
    }
    return request;
}

std::string formatScope(const Trace& trace, const Scope& scope, Time origin) {
    constexpr std::size_t maxRootLabelLength = 60;
    std::vector<std::string> parts;
    if (scope.hasTimeRange()) {
        parts.push_back(formatScopeRange(trace, scope, origin));
    }
    if (!scope.lanes.empty()) {
        parts.push_back(formatScopeLanes(trace, scope));
    }
    if (scope.root != 0) {
        parts.push_back("under " + truncateText(trace.getLabel(scope.root), maxRootLabelLength));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

void validateNodeId(const std::string& flag, NodeId node, NodeRange range) {
    if (!range.contains(node)) {
        const std::string validRange = range.size() == 0
                                           ? "this trace has no nodes"
                                           : fmt::format("the ids here go from {} to {}", range.first, range.last - 1);
        throw UsageError(fmt::format("{} {}: there is no such node; {}", flag, node, validRange));
    }
}

} // namespace orrery
