#include "async_slices.hpp"
#include "clocks.hpp"
#include "counters.hpp"
#include "cpu_times.hpp"
#include "duplicate_slices.hpp"
#include "event.hpp"
#include "flows.hpp"
#include "profiles.hpp"
#include "stack_samples.hpp"
#include "threads.hpp"
#include "v8-profile/call_tree.hpp"
#include "writers.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <fmt/format.h>

#include <array>
#include <map>

namespace orrery::chrome {
namespace {

using Type = Json::Type;
using Binding = SliceBuilder::Binding;

enum Scope : JsonScope { Events = 1, Document, Samples, StackFrames, Unused };

/// Only the first route is used for JSON Lines input (one event per line).
constexpr std::array routes{
    JsonRoute{jsonRootScope, Type::Array, "", Events},
    JsonRoute{jsonRootScope, Type::Object, "", Document},
    JsonRoute{Document, Type::Array, "traceEvents", Events},
    JsonRoute{Document, Type::Array, "samples", Samples},
    JsonRoute{Document, Type::Object, "stackFrames", StackFrames},
    // Other members may exceed the maximum record size too.
    JsonRoute{Document, Type::Array, "", Unused},
    JsonRoute{Document, Type::Object, "", Unused},
};

struct Batch {
    std::vector<Event> events;
    /// The records of the scopes Samples and StackFrames.
    std::vector<const JsonEvent*> stackRecords;
    Time baseTime = never;
};

Batch decodeBatch(JsonEvents jsonEvents) {
    Batch batch;
    batch.events.reserve(jsonEvents.size());
    for (const JsonEvent& jsonEvent : jsonEvents) {
        if (jsonEvent.isRecord(Events) || jsonEvent.isRecord(jsonRootScope)) {
            jsonEvent.tryDecode([&] { batch.events.emplace_back(jsonEvent); });
        } else if (jsonEvent.isRecord(Document)) {
            jsonEvent.tryDecode([&] { batch.baseTime = std::min(batch.baseTime, parseBaseTime(jsonEvent)); });
        } else if (jsonEvent.isRecord(Samples) || jsonEvent.isRecord(StackFrames)) {
            batch.stackRecords.push_back(&jsonEvent);
        }
    }
    return batch;
}

/// Returns the display name of a `phase` that the model cannot represent, or an empty string for any other.
std::string_view getUnsupportedKindName(char phase) {
    switch (phase) {
    case 'P': return "profiler sample";
    case 'N':
    case 'O':
    case 'D': return "object event";
    case 'V':
    case 'v': return "memory dump";
    case 'c': return "clock marker";
    case '(':
    case ')':
    case '=': return "context event";
    default: return {};
    }
}

class Reader {
public:
    explicit Reader(TraceBuilder& builder) : builder_(builder) {}

    void read(Input& input, bool hasMultipleInputs, const Progress& progress) {
        const std::string& path = input.path();
        locations_.beginFile(path);
        threads_.beginFile(hasMultipleInputs ? path.substr(path.rfind('/') + 1) : "");
        asyncSlices_.beginFile();
        clocks_.beginFile(path);
        stackSamples_.beginFile();
        const auto activeRoutes = std::span(routes).first(hasJsonPath(input.head(), {".ph"}) ? 1 : routes.size());
        const auto handleBatch = [&](const Batch& batch) {
            if (batch.baseTime != never) {
                clocks_.setBaseTime(batch.baseTime);
            }
            for (const Event& event : batch.events) {
                builder_.expect(event.name);
                event.forEachArgument(
                    [&](std::string_view /*key*/, const Json& value) { builder_.expect(value.text()); });
            }
            for (const Event& event : batch.events) {
                handleEvent(event);
            }
            for (const JsonEvent* record : batch.stackRecords) {
                handleStackRecord(*record);
            }
        };
        reportIfCutShort(builder_, input, decodeJson(input, activeRoutes, progress, decodeBatch, handleBatch));
        stackSamples_.endFile();
        flows_.endFile(clocks_.endFile());
    }

    void finish(const Progress& progress) {
        slices_.finish(progress);
        for (const auto& [leave, attribute] : endArguments_) {
            if (const NodeId node = slices_.endedBy(leave); node != noNode) {
                builder_.addAttribute({EventId::startOf(node), attribute.key, attribute.value, attribute.isJson});
            }
        }
        asyncSlices_.flagRepeatedWork();
        cpuTimes_.finish(slices_);
        unknownPhases_.report("unknown_phase", locations_, builder_);
        missingTimes_.report("missing_time", locations_, builder_);
        clocks_.finish();
        const std::uint64_t skippedSampleCount = profiles_.finish(progress);
        v8::reportSkippedSamples(skippedSampleCount + stackSamples_.finish(builder_, locations_), builder_);
        counters_.finish(builder_, locations_);
        threads_.finish();
        flows_.finish();
        reportUnsupportedEvents();
        addCategoryColumn();
        builder_.amend([](Trace& trace, std::span<const NodeId> /*newIds*/) { removeDuplicateSlices(trace); });
    }

private:
    struct EndArgument {
        LeaveId leave;
        Attribute attribute;
    };

    void handleEvent(const Event& event) {
        const PackedLocation location = locations_.packLocation(event.jsonEvent->line);
        if (event.time != never && handleTimedEvent(event, location)) {
            return;
        }
        if (event.phase == 'M') {
            threads_.applyMetadata(event);
        } else if (const std::string_view kind = getUnsupportedKindName(event.phase); !kind.empty()) {
            ++unsupportedCounts_[kind];
        } else if (!event.getJson().empty()) {
            // Many writers end the list with {} to avoid a trailing comma.
            (event.time == never ? missingTimes_ : unknownPhases_).add(location);
        }
    }

    void handleStackRecord(const JsonEvent& record) {
        const PackedLocation location = locations_.packLocation(record.line);
        if (record.scope == StackFrames) {
            stackSamples_.addFrame(*record.value, location);
        } else if (!stackSamples_.addSample(record, location)) {
            ++unsupportedCounts_[getUnsupportedKindName('P')];
        }
    }

    bool handleTimedEvent(const Event& event, PackedLocation location) {
        EventId addedEvent = noEvent;
        switch (event.phase) {
        case 'X': addedEvent = addCompleteSlice(event, location); break;
        case 'B': addedEvent = enterSlice(event, location); break;
        case 'E': leaveSlice(event, location); break;
        case 'b':
        case 'S': addedEvent = addSliceDetails(asyncSlices_.enterSlice(event, location), event, location); break;
        case 'e':
        case 'F': deferEndArguments(asyncSlices_.leaveSlice(event, location), event); break;
        case 'n':
        case 'T':
        case 'p': addedEvent = addInstant(asyncSlices_.getOrAddTrack(event), EventKind::Mark, event); break;
        case 'i':
        case 'I':
        case 'R':
            if (profiles_.addEvent(event, location)) {
                return true;
            }
            addedEvent = addInstant(threads_.getOrAddTrack(event), EventKind::Mark, event);
            break;
        case 's':
        case 't':
        case 'f': addedEvent = addFlowEvent(event, location); break;
        case 'C': counters_.addEvent(event, location); return true;
        case 'P': return profiles_.addEvent(event, location) || stackSamples_.addSample(*event.jsonEvent, location);
        default: return false;
        }
        if (addedEvent != noEvent || event.time != 0) {
            clocks_.observeEvent(event, addedEvent, location);
        }
        return true;
    }

    EventId addCompleteSlice(const Event& event, PackedLocation location) {
        const NodeId node =
            slices_.complete(threads_.getOrAddTrack(event), event.time, event.end, internLabel(event), location);
        if (isAnnotation(event)) {
            builder_.addFlags(node, NodeFlag::weightless);
        }
        cpuTimes_.addCompleteEvent(event, node);
        return addSliceDetails(node, event, location);
    }

    EventId enterSlice(const Event& event, PackedLocation location) {
        const NodeId node = slices_.enter(threads_.getOrAddTrack(event), event.time, internLabel(event), location);
        cpuTimes_.addBeginEvent(event, node);
        return addSliceDetails(node, event, location);
    }

    void leaveSlice(const Event& event, PackedLocation location) {
        const LeaveId leave = slices_.leave(threads_.getOrAddTrack(event), event.time, location, internLabel(event));
        cpuTimes_.addEndEvent(event, leave);
        deferEndArguments(leave, event);
    }

    StringId internLabel(const Event& event) { return builder_.intern(event.name); }

    /// Adds the category, arguments and bound flow of `event` to `node`. Returns the start event of `node`.
    EventId addSliceDetails(NodeId node, const Event& event, PackedLocation location) {
        const EventId start = EventId::startOf(node);
        if (!event.category.empty()) {
            if (event.category != categoryNames_[lastCategory_]) {
                lastCategory_ = categoryNames_.intern(event.category);
            }
            categories_.put(node, lastCategory_);
        }
        addArguments(start, event);
        if (!event.hasBindId) {
            return start;
        }
        const bool hasFlowIn = event.getJson()["flow_in"].isTrue();
        const bool hasFlowOut = event.getJson()["flow_out"].isTrue();
        if (hasFlowIn || hasFlowOut) {
            const FlowMatcher::Phase endpointPhase = hasFlowIn ? FlowMatcher::Finish : FlowMatcher::Start;
            flows_.addEvent(event.getJson()["bind_id"].text(),
                            hasFlowIn && hasFlowOut ? FlowMatcher::Step : endpointPhase, start, location);
        }
        return start;
    }

    void addArguments(EventId owner, const Event& event) {
        event.forEachArgument([&](std::string_view key, const Json& value) {
            builder_.addAttribute(makeJsonAttribute(builder_, owner, key, value));
        });
    }

    /// The slice that `leave` ends is known only after SliceBuilder::finish().
    void deferEndArguments(LeaveId leave, const Event& event) {
        event.forEachArgument([&](std::string_view key, const Json& value) {
            endArguments_.push_back({leave, makeJsonAttribute(builder_, noEvent, key, value)});
        });
    }

    EventId addInstant(TrackId track, EventKind kind, const Event& event, Binding binding = Binding::Enclosing) {
        const EventId instant = slices_.instant(track, kind, event.time, internLabel(event), binding);
        addArguments(instant, event);
        return instant;
    }

    EventId addFlowEvent(const Event& event, PackedLocation location) {
        const FlowMatcher::Phase receivePhase = event.phase == 't' ? FlowMatcher::Step : FlowMatcher::Finish;
        const FlowMatcher::Phase flowPhase = event.phase == 's' ? FlowMatcher::Start : receivePhase;
        const bool bindsToNext = flowPhase == FlowMatcher::Finish && event.getJson()["bp"].text() != "e";
        const TrackId track = threads_.getOrAddTrack(event);
        const EventId instant =
            addInstant(track, flowPhase == FlowMatcher::Start ? EventKind::Send : EventKind::Receive, event,
                       bindsToNext ? Binding::Next : Binding::Enclosing);
        event.formatIdKey(idKey_, true);
        flows_.addEvent(idKey_, flowPhase, instant, location, hasProcessLocalId(event), track);
        return instant;
    }

    void reportUnsupportedEvents() {
        if (unsupportedCounts_.empty()) {
            return;
        }
        std::vector<std::string> counts;
        Value::Map detail;
        for (const auto& [kind, count] : unsupportedCounts_) {
            counts.push_back(formatCount(count, kind));
            detail.emplace_back(kind, count);
        }
        builder_.setDetail("not_shown", detail);
        builder_.addNote(Note::Level::Info, fmt::format("Not shown: {}.", fmt::join(counts, ", ")));
    }

    void addCategoryColumn() {
        if (categories_.empty()) {
            return;
        }
        builder_.addColumn(
            {.name = "category",
             .help = "The categories of the slice (the event's cat field).",
             .scale = ExtraColumn::Scale::Category,
             .value = [names = std::move(categoryNames_).finish(), ids = Column<StringId>(std::move(categories_))](
                          NodeId node) { return ids.valueOr(node, 0) == 0 ? Value() : Value(names[ids[node]]); },
             .type = ColumnType::String});
    }

    TraceBuilder& builder_;
    LocationTable locations_;
    SliceBuilder slices_{builder_, locations_, "ns", SliceBuilder::TieBreak::ByNesting};
    FlowMatcher flows_{builder_, locations_};
    ThreadTable threads_{builder_, slices_};
    AsyncSlices asyncSlices_{builder_, slices_, threads_};
    Clocks clocks_{builder_, slices_, locations_};
    CpuTimes cpuTimes_{builder_};
    Counters counters_{threads_, clocks_};
    Profiles profiles_{builder_, locations_, threads_, clocks_};
    StackSamples stackSamples_{threads_, clocks_};
    std::string idKey_;
    StringPool categoryNames_;
    StringId lastCategory_ = 0;
    Buffer<StringId> categories_;
    Buffer<EndArgument> endArguments_;
    std::map<std::string_view, std::uint64_t> unsupportedCounts_;
    ProblemCounter unknownPhases_;
    ProblemCounter missingTimes_;
};

class ChromeFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"chrome", "Trace Event JSON, as from Chrome, clang, CMake, Bazel and PyTorch"};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        if (hasJsonPath(input.head(), {".traceEvents", "[].ph", ".ph"})) {
            return Match::Certain;
        }
        // The events may start beyond the head, after any of these keys.
        const bool hasHeaderKey = hasJsonPath(
            input.head(), {".displayTimeUnit", ".otherData", ".stackFrames", ".systemTraceEvents", ".deviceProperties",
                           ".baseTimeNanoseconds", ".metadata.source", ".samples[].sf"});
        return hasHeaderKey ? Match::Plausible : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& /*settings*/, TraceBuilder& builder,
              const Progress& progress) const override {
        Reader reader(builder);
        for (Input& input : inputs) {
            reader.read(input, inputs.size() > 1, progress);
        }
        reader.finish(progress);
    }
};

} // namespace
} // namespace orrery::chrome

ORRERY_PLUGIN(orrery::chrome::ChromeFormat);
