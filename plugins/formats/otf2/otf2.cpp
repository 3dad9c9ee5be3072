#include "archive.hpp"
#include "lane_tree.hpp"
#include "metrics.hpp"
#include "rank_resolver.hpp"
#include "source_columns.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/message_matcher.hpp>
#include <orrery/build/slice_builder.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <algorithm>
#include <array>

namespace orrery::otf2 {
namespace {

std::string_view getCollectiveName(std::uint32_t operation) {
    constexpr auto names = std::to_array<std::string_view>(
        {"Barrier", "Bcast", "Gather", "Gatherv", "Scatter", "Scatterv", "Allgather", "Allgatherv", "Alltoall",
         "Alltoallv", "Alltoallw", "Allreduce", "Reduce", "Reduce_scatter", "Scan", "Exscan", "Reduce_scatter_block",
         "Create handle", "Destroy handle"});
    return operation < names.size() ? names[operation] : "Collective";
}

/// Reads one archive.
class Reader {
public:
    /// `groupSuffix` distinguishes the collectives of this archive from those of other archives.
    Reader(const Input& input, TraceBuilder& builder, LocationTable& locationTable, SliceBuilder& slices,
           SourceColumns& sourceColumns, std::string groupSuffix)
        : input_(input), builder_(builder), slices_(slices), sourceColumns_(sourceColumns),
          groupSuffix_(std::move(groupSuffix)), definitions_(readDefinitions(input.path())), ranks_(definitions_),
          messages_(builder, locationTable, MessageMatcher::Pairing::Fifo),
          nsPerTick_(1e9 / static_cast<double>(definitions_.ticksPerSecond)) {
        locationTable.beginFile(input.path());
        fileLocation_ = locationTable.packLocation(0);
        for (const Region& region : definitions_.regions) {
            addRegion(region.id, definitions_.getString(region.name),
                      sourceColumns.addLocation(definitions_.getString(region.file), region.line));
        }
        builder.addOtherFile(getDefinitionsPath(input.path()));
        for (const Location& location : definitions_.locations) {
            ++processes_[location.process].locationCount;
            builder.addOtherFile(getLocationPath(input.path(), location, ".def"));
            builder.addOtherFile(getLocationPath(input.path(), location, ".evt"));
        }
    }

    void read(const Progress& progress) {
        const std::vector<Location>& locations = definitions_.locations;
        EventReader reader(input_.path(), definitions_);
        // Decodes one location while the previous one is added on another thread.
        std::array<LocationEvents, 2> events;
        for (std::uint32_t nextIndex = 0; nextIndex <= locations.size(); ++nextIndex) {
            progress.report("Reading locations", nextIndex, locations.size());
            parallelInvoke({[&] {
                                if (nextIndex < locations.size()) {
                                    reader.read(nextIndex, events[nextIndex % 2], progress);
                                }
                            },
                            [&] {
                                if (nextIndex > 0) {
                                    addLocation(nextIndex - 1, events[(nextIndex - 1) % 2]);
                                }
                            }});
        }
        messages_.finish();
        reportIfCutShort(builder_, input_, isTruncated_ ? unknownLine : 0);
        if (unmappedCount_ > 0) {
            builder_.addNote(Note::Level::Warning,
                             "The local definitions (.def) of " + formatCount(unmappedCount_, "location") +
                                 " are missing or corrupt: region names, message peers and times there may be wrong.");
        }
        if (unsupportedCount_ > 0) {
            builder_.setDetail("other_records", unsupportedCount_);
            builder_.addNote(Note::Level::Info, "Not shown: " + formatCount(unsupportedCount_, "record") +
                                                    " other than regions, messages, collectives and metrics.");
        }
    }

private:
    struct RegionInfo {
        StringId label;
        /// An id of `sourceColumns_`.
        std::uint32_t sourceLocation;
    };
    /// A send or a receive that is not matched yet.
    struct PendingOperation {
        /// When it was posted: the tick, and the position among the location's events.
        std::pair<std::uint64_t, std::uint64_t> order;
        std::uint64_t channel;
        EventId event;
    };
    struct Collective {
        std::uint64_t tick;
        std::uint32_t communicator;
        std::uint32_t operation;
        std::uint32_t rankLocation;
        EventId begin;
        EventId end;
    };
    struct Process {
        std::size_t locationCount = 0;
        std::size_t addedLocationCount = 0;
        NodeId node = noNode;
        std::vector<PendingOperation> sends{};
        std::vector<PendingOperation> receives{};
        std::vector<Collective> collectives{};
    };

    [[nodiscard]] Time convertTickToTime(std::uint64_t tick) const {
        const auto ticks = static_cast<std::int64_t>(tick - definitions_.globalOffset);
        return static_cast<Time>(std::clamp(static_cast<double>(ticks) * nsPerTick_, -9e18, 9e18));
    }

    /// Returns the index in `regions_` of the first definition of `id`.
    std::uint32_t addRegion(std::uint32_t id, const std::string& name, std::uint32_t sourceLocation) {
        const std::uint32_t index = regionIndexes_.getOrAssignId(id);
        if (index == regions_.size()) {
            regions_.push_back({builder_.intern(name.empty() ? "region " + std::to_string(id) : name), sourceLocation});
        }
        return index;
    }

    RegionInfo getRegion(std::uint32_t id) {
        std::uint32_t index = regionIndexes_.find(id);
        if (index == notFound) {
            builder_.addProblem("undefined_region", {input_.path()});
            index = addRegion(id, "", SourceColumns::noLocation);
        }
        return regions_[index];
    }

    /// A single-threaded process gets one node. If `isIdle`, adds no node.
    TrackId addTrack(const Location& location, bool isIdle) {
        const LaneId lane = lanes_.getLocationLane(location.id);
        if (isIdle) {
            return slices_.addTrack(noNode, lane);
        }
        const auto addNode = [&](NodeId parent, const std::string& label) {
            return builder_.addNode(parent, builder_.intern(label), NodeFlag::synthetic);
        };
        Process& process = processes_[location.process];
        if (process.node == noNode) {
            process.node = addNode(noNode, definitions_.getProcessName(location.process));
        }
        const NodeId node =
            lanes_.isOnlyThread(location) ? process.node : addNode(process.node, definitions_.getString(location.name));
        builder_.setLane(node, lane);
        return slices_.addTrack(node, lane);
    }

    void addMetricValues(const Location& location, std::span<const MetricValue> values) {
        const LaneId lane = lanes_.getLocationLane(location.id);
        for (const MetricValue& value : values) {
            if (!metrics_.addValue(value, convertTickToTime(value.tick), lane)) {
                builder_.addProblem("invalid_metric_value", {getLocationPath(input_.path(), location, ".evt")});
            }
        }
    }

    void addLocation(std::uint32_t locationIndex, const LocationEvents& events) {
        unsupportedCount_ += events.unsupportedCount;
        isTruncated_ = isTruncated_ || events.isTruncated;
        const Location& location = definitions_.locations[locationIndex];
        if (events.lacksDefinitions) {
            ++unmappedCount_;
            builder_.addProblem("missing_definitions", {getLocationPath(input_.path(), location, ".def")});
        }
        locationIndex_ = locationIndex;
        process_ = &processes_[location.process];
        track_ = addTrack(location, events.records.empty());
        collectiveBegin_ = noEvent;
        for (const Record& record : events.records) {
            const Time time = convertTickToTime(record.tick);
            if (record.kind == Record::Kind::Enter) {
                const RegionInfo region = getRegion(record.operand);
                sourceColumns_.setNodeLocation(slices_.enter(track_, time, region.label, fileLocation_),
                                               region.sourceLocation);
            } else if (record.kind == Record::Kind::Leave) {
                slices_.leave(track_, time, fileLocation_, getRegion(record.operand).label);
            } else {
                addInstant(record, time, events.operations[record.operand]);
            }
        }
        addMetricValues(location, events.metricValues);
        if (++process_->addedLocationCount == process_->locationCount) {
            matchOperations(std::exchange(*process_, {}));
        }
    }

    /// MPI matches the operations of a process in the order of posting, whichever of its threads posts them.
    void matchOperations(Process process) {
        for (std::vector<PendingOperation>* operations : {&process.sends, &process.receives}) {
            if (!std::ranges::is_sorted(*operations, {}, &PendingOperation::order)) {
                std::ranges::stable_sort(*operations, {}, &PendingOperation::order);
            }
        }
        for (const PendingOperation& send : process.sends) {
            messages_.send(send.channel, send.event, fileLocation_);
        }
        for (const PendingOperation& receive : process.receives) {
            messages_.receive(receive.channel, receive.event, fileLocation_);
        }
        std::ranges::stable_sort(process.collectives, {}, &Collective::tick);
        for (const Collective& collective : process.collectives) {
            groupCollective(collective);
        }
    }

    void addInstant(const Record& record, Time time, const MpiOperation& operation) {
        const Record::Kind kind = record.kind;
        if (kind == Record::Kind::Send || kind == Record::Kind::Receive) {
            addMessageEndpoint(kind == Record::Kind::Send, time, operation);
        } else if (kind == Record::Kind::CancelledSend) {
            slices_.instant(track_, EventKind::Mark, time, builder_.intern("cancelled send"));
        } else if (kind == Record::Kind::CollectiveBegin) {
            collectiveBegin_ = slices_.instant(track_, EventKind::Mark, time);
        } else if (kind == Record::Kind::CollectiveEnd) {
            process_->collectives.push_back({record.tick, operation.communicator, operation.peer,
                                             ranks_.findRankLocation(locationIndex_, operation.communicator),
                                             std::exchange(collectiveBegin_, noEvent),
                                             slices_.instant(track_, EventKind::Mark, time)});
        } else {
            const char* const label = kind == Record::Kind::MeasurementOn ? "measurement on" : "measurement off";
            slices_.instant(track_, EventKind::Mark, time, builder_.intern(label));
        }
    }

    void addNumberAttribute(EventId event, StringId key, std::uint64_t number) {
        builder_.addAttribute({event, key, builder_.intern(std::to_string(number)), true});
    }

    void addMessageEndpoint(bool isSend, Time time, const MpiOperation& operation) {
        const EventId event = slices_.instant(track_, isSend ? EventKind::Send : EventKind::Receive, time);
        const std::uint32_t rankLocation = ranks_.findRankLocation(locationIndex_, operation.communicator);
        const std::uint32_t peer = ranks_.findPeerLocation(rankLocation, operation.communicator, operation.peer);
        const std::uint32_t endpointPair =
            endpointPairIds_.getOrAssignId(makePairKey(isSend ? rankLocation : peer, isSend ? peer : rankLocation));
        const std::uint64_t channel =
            makePairKey(routeIds_.getOrAssignId(makePairKey(operation.communicator, endpointPair)), operation.tag);
        (isSend ? process_->sends : process_->receives)
            .push_back({{operation.postedTick, operation.postedPosition}, channel, event});
        if (isSend) {
            addNumberAttribute(event, bytesKey_, operation.bytes);
            addNumberAttribute(event, tagKey_, operation.tag);
        }
    }

    /// All ranks of a communicator call its collectives in the same order.
    void groupCollective(const Collective& collective) {
        const std::uint32_t rankLocation = collective.rankLocation;
        const std::uint64_t sequenceNumber = ++collectiveCounts_[makePairKey(collective.communicator, rankLocation)];
        const auto found = definitions_.communicators.find(collective.communicator);
        std::string communicatorName =
            found == definitions_.communicators.end() ? "" : definitions_.getString(found->second.name);
        // Names of communicators repeat, and many have none.
        if (communicatorName != "MPI_COMM_WORLD") {
            communicatorName = (communicatorName.empty() ? "communicator" : communicatorName) + ' ' +
                               std::to_string(collective.communicator);
        }
        if (ranks_.isSelfCommunicator(collective.communicator)) {
            communicatorName += " of location " + std::to_string(definitions_.locations[rankLocation].id);
        }
        const GroupId group =
            builder_.groupNamed(std::string(getCollectiveName(collective.operation)) + ' ' +
                                std::to_string(sequenceNumber) + " on " + communicatorName + groupSuffix_);
        for (const EventId event : {collective.begin, collective.end}) {
            if (event != noEvent) {
                builder_.addToGroup(event, group);
            }
        }
    }

    const Input& input_;
    TraceBuilder& builder_;
    SliceBuilder& slices_;
    SourceColumns& sourceColumns_;
    std::string groupSuffix_;
    Definitions definitions_;
    RankResolver ranks_;
    LaneTree lanes_{definitions_, builder_};
    MetricCounters metrics_{definitions_, lanes_, builder_};
    MessageMatcher messages_;
    double nsPerTick_;
    PackedLocation fileLocation_ = 0;
    StringId bytesKey_ = builder_.intern("bytes");
    StringId tagKey_ = builder_.intern("tag");
    KeyMap regionIndexes_;
    Buffer<RegionInfo> regions_;
    std::unordered_map<std::uint32_t, Process> processes_;
    /// Dense ids for (sender, receiver) pairs, and for (communicator, pair) routes.
    KeyMap endpointPairIds_;
    KeyMap routeIds_;
    std::unordered_map<std::uint64_t, std::uint64_t> collectiveCounts_;
    std::uint64_t unsupportedCount_ = 0;
    /// The number of locations without local definitions.
    std::uint64_t unmappedCount_ = 0;
    bool isTruncated_ = false;

    // State of the location being added.
    std::uint32_t locationIndex_ = 0;
    TrackId track_ = 0;
    EventId collectiveBegin_;
    Process* process_ = nullptr;
};

class Otf2Format : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"otf2", "OTF2 archives from Score-P and EZTrace; open the file that ends in .otf2"};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        const std::string_view head = input.head();
        return head.size() > 2 && head.substr(2).starts_with(std::string_view("OTF2\0", 5)) ? Match::Certain
                                                                                            : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& /*settings*/, TraceBuilder& builder,
              const Progress& progress) const override {
        LocationTable locationTable;
        SliceBuilder slices(builder, locationTable, "ns", SliceBuilder::TieBreak::ByInput);
        SourceColumns sourceColumns;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const std::string groupSuffix = inputs.size() > 1 ? " in archive " + std::to_string(index + 1) : "";
            Reader(inputs[index], builder, locationTable, slices, sourceColumns, groupSuffix).read(progress);
        }
        slices.finish(progress);
        std::move(sourceColumns).finish(builder);
        // Score-P always uses this anchor file name, and names the directory after the run.
        constexpr std::string_view defaultAnchorSuffix = "/traces.otf2";
        if (std::string_view path = inputs.front().path(); inputs.size() == 1 && path.ends_with(defaultAnchorSuffix)) {
            path.remove_suffix(defaultAnchorSuffix.size());
            builder.setName(std::string(path.substr(path.rfind('/') + 1)).append(defaultAnchorSuffix));
        }
    }
};

} // namespace
} // namespace orrery::otf2

ORRERY_PLUGIN(orrery::otf2::Otf2Format);
