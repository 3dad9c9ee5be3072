#pragma once

#include <orrery/base/buffer.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace orrery {
class Progress;
}

// Wraps libotf2 and returns plain data.
namespace orrery::otf2 {

struct Location {
    std::uint64_t id;
    std::uint32_t name;
    std::uint32_t process;
    std::uint64_t eventCount;
};

struct LocationGroup {
    std::uint32_t name;
    std::uint32_t systemTreeNode;
};

struct SystemTreeNode {
    std::uint32_t name;
    std::uint32_t className;
    std::uint32_t parent;
};

struct Region {
    std::uint32_t id;
    std::uint32_t name;
    std::uint32_t file;
    /// 0 if unknown.
    std::uint32_t line;
};

/// A recorded value times `base` to the power of `exponent` is in `unit`.
struct MetricMember {
    std::uint32_t name;
    std::uint32_t unit;
    double base;
    std::int64_t exponent;
    /// A value applies to the interval since the previous one.
    bool describesLastInterval;
};

/// A metric class that is recorded for another entity than the recording location.
struct MetricInstance {
    /// The values of OTF2_MetricScope.
    enum class Scope : std::uint8_t { Location, Process, SystemTreeNode, Group };

    std::uint32_t metricClass;
    Scope scope;
    std::uint64_t scopeId;
};

struct RankGroup {
    enum class Kind : std::uint8_t {
        /// A rank indexes `members`, which index the locations of the paradigm.
        Ranks,
        /// A rank indexes the locations of the paradigm directly.
        GlobalRanks,
        Self,
    };

    Kind kind;
    std::uint8_t paradigm;
    std::vector<std::uint64_t> members;
};

struct Communicator {
    std::uint32_t name;
    /// Two for an inter-communicator.
    std::vector<std::uint32_t> groups;
};

inline constexpr std::uint32_t undefinedRegion = UINT32_MAX;

struct CallingContext {
    std::uint32_t region;
    std::uint32_t parent;
};

/// Names are keys of `strings`.
struct Definitions {
    std::uint64_t ticksPerSecond = 0;
    std::uint64_t globalOffset = 0;
    std::unordered_map<std::uint32_t, std::string> strings;
    std::unordered_map<std::uint32_t, SystemTreeNode> systemTreeNodes;
    std::unordered_map<std::uint32_t, LocationGroup> processes;
    std::vector<Location> locations;
    std::vector<Region> regions;
    std::unordered_map<std::uint8_t, std::vector<std::uint64_t>> locationsByParadigm;
    std::unordered_map<std::uint32_t, RankGroup> groups;
    std::unordered_map<std::uint32_t, Communicator> communicators;
    std::unordered_map<std::uint32_t, CallingContext> callingContexts;
    std::unordered_map<std::uint32_t, MetricMember> metricMembers;
    /// The ids of the members of each class. Classes and instances share one id space.
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> metricClasses;
    std::unordered_map<std::uint32_t, MetricInstance> metricInstances;

    /// Returns an empty string if `key` is not defined.
    [[nodiscard]] std::string getString(std::uint32_t key) const;
    /// Returns an empty string if `processId` is not defined.
    [[nodiscard]] std::string getProcessName(std::uint32_t processId) const;
};

struct Record {
    enum class Kind : std::uint8_t {
        Enter,
        Leave,
        Send,
        CancelledSend,
        Receive,
        CollectiveBegin,
        CollectiveEnd,
        MeasurementOn,
        MeasurementOff,
    };

    std::uint64_t tick;
    /// A region id for Enter and Leave, else an index into LocationEvents::operations.
    std::uint32_t operand;
    Kind kind;
};

/// The arguments of a send, a receive or a collective.
struct MpiOperation {
    std::uint32_t communicator = 0;
    /// The peer's rank; for a collective, the operation.
    std::uint32_t peer = 0;
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
    /// For a receive, the position among the location's events at which it was posted.
    std::uint64_t postedPosition = 0;
    std::uint64_t postedTick = 0;
    /// For a non-blocking send.
    std::uint64_t request = UINT64_MAX;
};

/// One value of a metric event, not yet scaled.
struct MetricValue {
    std::uint64_t tick;
    /// A metric class or instance.
    std::uint32_t metric;
    std::uint32_t memberIndex;
    double value;
};

/// The events of one location.
struct LocationEvents {
    Buffer<Record> records;
    Buffer<MpiOperation> operations;
    Buffer<MetricValue> metricValues;
    /// The number of events of kinds that are not read, such as I/O operations.
    std::uint64_t unsupportedCount = 0;
    /// The event file is missing or truncated.
    bool isTruncated = false;
    /// Its local definitions are missing or corrupt, so its ids and times may be unmapped.
    bool lacksDefinitions = false;
};

/// Returns the path of the file of `location` with `extension`, ".def" or ".evt".
std::string getLocationPath(const std::string& anchorPath, const Location& location, const char* extension);
std::string getDefinitionsPath(const std::string& anchorPath);

/// Throws Error if `anchorPath` and the files beside it are not a valid archive.
Definitions readDefinitions(const std::string& anchorPath);

/// Reads the events of each location of an archive. Not thread-safe.
class EventReader {
public:
    EventReader(const std::string& anchorPath, const Definitions& definitions);
    EventReader(const EventReader&) = delete;
    EventReader(EventReader&&) = delete;
    EventReader& operator=(const EventReader&) = delete;
    EventReader& operator=(EventReader&&) = delete;
    ~EventReader();

    /// Replaces the content of `events`. `locationIndex` is an index of Definitions::locations.
    void read(std::size_t locationIndex, LocationEvents& events, const Progress& progress);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace orrery::otf2
