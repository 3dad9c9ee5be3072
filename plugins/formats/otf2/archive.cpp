#include "archive.hpp"

#include "chunk_file.hpp"
#include "context_stack.hpp"
#include "library.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>

#include <algorithm>
#include <cstdlib>
#include <unordered_set>

namespace orrery::otf2 {
namespace {

bool isWrittenByScoreP(OTF2_Reader* archive) {
    char* text = nullptr;
    OTF2_Reader_GetCreator(archive, &text);
    const UniqueHandle<char, free> creator(text);
    return creator && std::string_view(creator.get()).starts_with("Score-P");
}

struct EventCollector {
    struct PostedReceive {
        std::uint64_t position;
        std::uint64_t tick;
    };

    LocationEvents& events;
    ContextStack contexts;
    /// The receives that are posted and not complete, by request.
    std::unordered_map<std::uint64_t, PostedReceive> postedReceives{};
    /// The requests of cancelled sends, by the number of records that precede the cancellation.
    std::vector<std::pair<std::size_t, std::uint64_t>> cancellations{};
    /// The number of events that had a callback.
    std::uint64_t handledCount = 0;

    void addOperation(Record::Kind kind, std::uint64_t tick, const MpiOperation& operation) {
        events.records.push_back({tick, static_cast<std::uint32_t>(events.operations.size()), kind});
        events.operations.push_back(operation);
    }

    /// Request ids are reused, so a cancellation applies to the last preceding send with its id.
    void markCancelledSends() {
        std::unordered_set<std::uint64_t> requests;
        for (std::size_t count = events.records.size(); count > 0 && !(cancellations.empty() && requests.empty());
             --count) {
            for (; !cancellations.empty() && cancellations.back().first >= count; cancellations.pop_back()) {
                requests.insert(cancellations.back().second);
            }
            Record& record = events.records[count - 1];
            if (record.kind == Record::Kind::Send && requests.erase(events.operations[record.operand].request) > 0) {
                record.kind = Record::Kind::CancelledSend;
            }
        }
    }
};
using EventContext = CallbackContext<EventCollector>;

template <typename Handler> OTF2_CallbackCode handleEvent(void* userData, Handler handler) noexcept {
    return EventContext::invokeGuarded(userData, [&](EventCollector& collector) {
        ++collector.handledCount;
        handler(collector);
    });
}

// NOLINTBEGIN(modernize-avoid-c-style-cast): the check mistakes a template argument for a cast
template <Record::Kind Kind>
constexpr auto onRegion = [](auto, auto tick, auto, void* userData, auto, auto region) {
    return handleEvent(userData,
                       [&](EventCollector& collector) { collector.events.records.push_back({tick, region, Kind}); });
};

/// `request` is absent for a blocking call.
template <Record::Kind Kind>
constexpr auto onMessage = [](auto, auto tick, auto position, void* userData, auto, auto peer, auto communicator,
                              auto tag, auto bytes, auto... request) {
    return handleEvent(userData, [&](EventCollector& collector) {
        collector.addOperation(Kind, tick, {communicator, peer, tag, bytes, position, tick, request...});
    });
};
// NOLINTEND(modernize-avoid-c-style-cast)

template <auto Method>
constexpr auto onContext = [](auto, auto tick, auto, void* userData, auto, auto context, auto unwindDistance, auto...) {
    return handleEvent(userData,
                       [&](EventCollector& collector) { (collector.contexts.*Method)(tick, context, unwindDistance); });
};

double convertMetricValue(OTF2_Type type, OTF2_MetricValue value) {
    switch (type) {
    case OTF2_TYPE_INT64: return static_cast<double>(value.signed_int);
    case OTF2_TYPE_DOUBLE: return value.floating_point;
    default: return static_cast<double>(value.unsigned_int);
    }
}

constexpr auto onMetric = [](auto, auto tick, auto, void* userData, auto, auto metric, auto count, auto types,
                             auto values) {
    return handleEvent(userData, [&](EventCollector& collector) {
        for (std::uint32_t index = 0; index < count; ++index) {
            collector.events.metricValues.push_back(
                {tick, metric, index, convertMetricValue(types[index], values[index])});
        }
    });
};

void setCallbacks(OTF2_EvtReaderCallbacks* callbacks) {
    using Kind = Record::Kind;
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, onRegion<Kind::Enter>);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, onRegion<Kind::Leave>);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, onMetric);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, onContext<&ContextStack::enterContext>);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, onContext<&ContextStack::addSample>);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(
        callbacks, [](auto, auto tick, auto, void* userData, auto, auto context) {
            return handleEvent(userData,
                               [&](EventCollector& collector) { collector.contexts.leaveContext(tick, context); });
        });
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, onMessage<Kind::Send>);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, onMessage<Kind::Send>);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, onMessage<Kind::Receive>);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, [](auto, auto tick, auto position, void* userData,
                                                                     auto, auto request) {
        return handleEvent(userData,
                           [&](EventCollector& collector) { collector.postedReceives[request] = {position, tick}; });
    });
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, [](auto, auto tick, auto position, void* userData, auto,
                                                              auto peer, auto communicator, auto tag, auto bytes,
                                                              auto request) {
        return handleEvent(userData, [&](EventCollector& collector) {
            const auto entry = collector.postedReceives.extract(request);
            const EventCollector::PostedReceive postedReceive =
                entry ? entry.mapped() : EventCollector::PostedReceive{position, tick};
            collector.addOperation(Kind::Receive, tick,
                                   {communicator, peer, tag, bytes, postedReceive.position, postedReceive.tick});
        });
    });
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(
        callbacks, [](auto, auto, auto, void* userData, auto, auto request) {
            return handleEvent(userData, [&](EventCollector& collector) {
                if (collector.postedReceives.erase(request) == 0) {
                    collector.cancellations.emplace_back(collector.events.records.size(), request);
                }
            });
        });
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(callbacks, [](auto, auto tick, auto, void* userData, auto) {
        return handleEvent(userData,
                           [&](EventCollector& collector) { collector.addOperation(Kind::CollectiveBegin, tick, {}); });
    });
    const auto onCollectiveEnd = [](auto, auto tick, auto, void* userData, auto, auto operation, auto communicator,
                                    auto, auto bytes, auto...) {
        return handleEvent(userData, [&](EventCollector& collector) {
            collector.addOperation(Kind::CollectiveEnd, tick,
                                   {.communicator = communicator, .peer = operation, .bytes = bytes});
        });
    };
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, onCollectiveEnd);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(
        callbacks, [](auto, auto tick, auto, void* userData, auto, auto mode) {
            const Kind kind = mode == OTF2_MEASUREMENT_ON ? Kind::MeasurementOn : Kind::MeasurementOff;
            return handleEvent(userData, [&](EventCollector& collector) { collector.addOperation(kind, tick, {}); });
        });
}

} // namespace

struct EventReader::Impl {
    struct LocationFiles {
        FileStatus definitions;
        FileStatus events;
    };

    ArchiveHandle archive;
    const Definitions& definitions;
    UniqueHandle<OTF2_EvtReaderCallbacks, OTF2_EvtReaderCallbacks_Delete> callbacks{OTF2_EvtReaderCallbacks_New()};
    /// By location index.
    std::vector<LocationFiles> files{};
    /// Local definitions are optional, but a writer creates them for all locations or for none.
    bool expectsLocalDefinitions = false;

    void checkFiles(const std::string& anchorPath) {
        const std::uint64_t definitionChunkSize = getChunkSize(archive.get(), FileKind::Definitions);
        const std::uint64_t eventChunkSize = getChunkSize(archive.get(), FileKind::Events);
        files.resize(definitions.locations.size());
        parallelFor(files.size(), 1, [&](std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index) {
                const Location& location = definitions.locations[index];
                files[index] = {
                    checkChunkFile(getLocationPath(anchorPath, location, ".def"), FileKind::Definitions,
                                   definitionChunkSize),
                    checkChunkFile(getLocationPath(anchorPath, location, ".evt"), FileKind::Events, eventChunkSize)};
            }
        });
        expectsLocalDefinitions =
            isWrittenByScoreP(archive.get()) || std::ranges::any_of(files, [](const LocationFiles& locationFiles) {
                return locationFiles.definitions.exists;
            });
    }

    /// Loads the id mappings and clock offsets of `location`. Returns false if they cannot be read.
    [[nodiscard]] bool readLocalDefinitions(const Location& location) const {
        OTF2_DefReader* const reader = OTF2_Reader_GetDefReader(archive.get(), location.id);
        if (reader == nullptr) {
            return false;
        }
        std::uint64_t count = 0;
        const OTF2_ErrorCode status = OTF2_Reader_ReadAllLocalDefinitions(archive.get(), reader, &count);
        OTF2_Reader_CloseDefReader(archive.get(), reader);
        return status == OTF2_SUCCESS;
    }
};

EventReader::EventReader(const std::string& anchorPath, const Definitions& definitions)
    : impl_(std::make_unique<Impl>(Impl{openArchive(anchorPath), definitions})) {
    OTF2_Reader* const archive = impl_->archive.get();
    impl_->checkFiles(anchorPath);
    setCallbacks(impl_->callbacks.get());
    for (const Location& location : definitions.locations) {
        OTF2_Reader_SelectLocation(archive, location.id);
    }
    OTF2_Reader_OpenDefFiles(archive);
    OTF2_Reader_OpenEvtFiles(archive);
}

EventReader::~EventReader() = default;

void EventReader::read(std::size_t locationIndex, LocationEvents& events, const Progress& progress) {
    OTF2_Reader* const archive = impl_->archive.get();
    const Location& location = impl_->definitions.locations[locationIndex];
    const Impl::LocationFiles& files = impl_->files[locationIndex];
    events.records.clear();
    events.operations.clear();
    events.metricValues.clear();
    events.unsupportedCount = 0;
    events.lacksDefinitions = false;
    const bool hasDefinitions = files.definitions.isComplete && impl_->readLocalDefinitions(location);
    const std::uint64_t maxCount = files.events.maxEventCount;
    OTF2_EvtReader* const reader = maxCount == 0 ? nullptr : OTF2_Reader_GetEvtReader(archive, location.id);
    if (reader == nullptr) {
        events.isTruncated = location.eventCount > 0;
        return;
    }
    EventCollector collector{events, {impl_->definitions, events.records}};
    EventContext callbackContext{collector};
    OTF2_Reader_RegisterEvtCallbacks(archive, reader, impl_->callbacks.get(), &callbackContext);
    constexpr std::uint64_t batchSize = 1U << 16U;
    std::uint64_t totalCount = 0;
    std::uint64_t count = batchSize;
    OTF2_ErrorCode status = OTF2_SUCCESS;
    while (count == batchSize && totalCount < maxCount && status == OTF2_SUCCESS) {
        progress.check();
        count = 0;
        status = OTF2_Reader_ReadLocalEvents(archive, reader, std::min(batchSize, maxCount - totalCount), &count);
        callbackContext.rethrowException();
        totalCount += count;
    }
    OTF2_Reader_CloseEvtReader(archive, reader);
    collector.contexts.closeUnwoundFrames();
    collector.markCancelledSends();
    events.isTruncated = status != OTF2_SUCCESS || !files.events.isComplete;
    events.lacksDefinitions = totalCount > 0 && !hasDefinitions && impl_->expectsLocalDefinitions;
    events.unsupportedCount = totalCount - std::min(totalCount, collector.handledCount);
}

} // namespace orrery::otf2
