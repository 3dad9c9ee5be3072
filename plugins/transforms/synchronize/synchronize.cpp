#include "overlaps.hpp"
#include "schedule.hpp"

#include <orrery/base/lazy.hpp>
#include <orrery/base/parallel.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/detail_units.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// How far an event's recorded time lags the earliest of those with the same logical time.
class Lateness {
public:
    explicit Lateness(const Trace& trace)
        : trace_(std::make_shared<const Trace>(trace)),
          earliestTimeByTick_([trace = trace_] { return computeEarliestTimes(*trace); }) {}

    [[nodiscard]] Value getEventLateness(EventId event) const {
        if (!isVisible(*trace_, event)) {
            return {};
        }
        return computeElapsed((*earliestTimeByTick_)[static_cast<std::size_t>(trace_->at[event])], trace_->time[event]);
    }

    [[nodiscard]] Value getNodeLateness(NodeId node) const {
        return getEventLateness(isVisible(*trace_, EventId::endOf(node)) ? EventId::endOf(node)
                                                                         : EventId::startOf(node));
    }

private:
    static bool isVisible(const Trace& trace, EventId event) {
        return event.row() < trace.time.getColumn(event.source()).size() && !trace.hasFlag(event, EventFlag::hidden) &&
               !isImplied(trace, event);
    }

    static Buffer<Time> computeEarliestTimes(const Trace& trace) {
        Buffer<Time> earliest(static_cast<std::size_t>(computeTimeSpan(trace.at).last) + 1, never);
        trace.forEachEvent([&](EventId event) {
            if (!trace.hasFlag(event, EventFlag::hidden)) {
                Time& time = earliest[static_cast<std::size_t>(trace.at[event])];
                time = std::min(time, trace.time[event]);
            }
        });
        return earliest;
    }

    std::shared_ptr<const Trace> trace_;
    Lazy<Buffer<Time>> earliestTimeByTick_;
};

void addLatenessColumns(Trace& trace) {
    std::erase_if(trace.columns, [](const ExtraColumn& column) { return column.name == "lateness"; });
    const Lateness lateness(trace);
    trace.columns.push_back(
        {.name = "lateness",
         .help = "How far the recorded time lags the earliest at the same logical time",
         .subject = ExtraColumn::Subject::Events,
         .unit = trace.timeUnit,
         .value = [lateness](std::uint32_t id) { return lateness.getEventLateness(EventId::fromBits(id)); },
         .type = ColumnType::Duration});
    if (trace.hasNodeTimes()) {
        trace.columns.push_back({.name = "lateness",
                                 .help = "The lateness of the node's end, or of its start if it has no end",
                                 .unit = trace.timeUnit,
                                 .value = [lateness](NodeId node) { return lateness.getNodeLateness(node); },
                                 .type = ColumnType::Duration});
    }
}

Value::Map computeScheduleStatistics(const Trace& trace, const GroupOrder& groups, const Schedule& schedule) {
    std::uint32_t roundCount = 0;
    std::uint32_t overlappingCount = 0;
    for (GroupId group = 0; group < trace.groups.size(); ++group) {
        roundCount = std::max(roundCount, groups[group].level == 0 ? groups[group].phase : 0);
        overlappingCount += groups[group].hasOverlap ? 1 : 0;
    }
    return {{"length", *std::ranges::max_element(schedule.ticks) + 1},
            {"steps", roundCount},
            {"overlapping_groups", overlappingCount},
            {"moved", schedule.movedEvents.size()},
            {detailUnitsKey, Value::Map{{"steps", "rounds"}}}};
}

class Synchronize final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"synchronize",
                "Assigns logical times: causes precede effects, and groups are separated into rounds",
                {Parameter::flag("parallels", true, "Start the groups of one round together")}};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::LogicalTime,
                 .title = "Logical time",
                 .requirement = MenuEntry::Requirement::Times}};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        requireEvents(trace);
        HappenedBefore graph(trace, progress);
        const GroupOrder groups(trace, graph, progress);
        const bool shouldAlign = settings.flag("parallels");
        Schedule schedule;
        std::vector<Note> overlapNotes;
        parallelInvoke({[&] { schedule = computeSchedule(trace, graph, groups, shouldAlign, progress); },
                        [&] { overlapNotes = explainOverlaps(trace, graph, groups); }});

        Trace result = trace;
        result.logicalTime = true;
        setAnimationTimes(result, graph.scatterByEvent<Time>([&](Vertex vertex) { return schedule.ticks[vertex]; }));
        assignValue(result.details, "synchronize", computeScheduleStatistics(trace, groups, schedule));
        result.notes.insert(result.notes.end(), overlapNotes.begin(), overlapNotes.end());
        if (shouldAlign && !schedule.isAligned) {
            result.notes.push_back({Note::Level::Info, "The groups of a round do not start together, as that would "
                                                       "contradict events outside the perspective."});
        }
        if (!schedule.movedEvents.empty()) {
            for (const Vertex vertex : schedule.movedEvents) {
                graph.setFlags(vertex, graph.getFlags(vertex) | EventFlag::moved);
            }
            graph.storeFlags(result);
            result.notes.push_back({Note::Level::Warning, "Moved " + formatCount(schedule.movedEvents.size(), "event") +
                                                              " out of causal order to keep each group contiguous."});
        }
        addLatenessColumns(result);
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Synchronize);
