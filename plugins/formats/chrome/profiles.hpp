#pragma once

#include "clocks.hpp"
#include "threads.hpp"
#include "v8-profile/profile_node.hpp"

#include <map>

namespace orrery::chrome {

/// Collects the profiles that V8 writes into a trace: a Profile event on the profiled thread, followed by ProfileChunk
/// events on any thread of the process; or, in old versions, one CpuProfile event.
class Profiles {
public:
    Profiles(TraceBuilder& builder, const LocationTable& locations, ThreadTable& threads, const Clocks& clocks)
        : builder_(builder), locations_(locations), threads_(threads), clocks_(clocks) {}

    /// Returns false if `event` is no part of a profile. Skips the record of `event` if it is invalid.
    bool addEvent(const Event& event, PackedLocation location);

    /// Adds the samples and the lanes of their threads. Call it after Clocks::finish(). Returns the number of samples
    /// that were skipped for an unknown node id.
    std::uint64_t finish(const Progress& progress);

private:
    struct Sample {
        std::int64_t nodeId;
        /// Since the previous sample in the profile; it may be negative.
        Time timeDelta;
        std::uint32_t line;

        bool operator==(const Sample&) const = default;
    };
    struct Chunk {
        Time time;
        PackedLocation location;
        std::vector<v8::ProfileNode> nodes{};
        std::vector<Sample> samples{};
        /// `never` unless the chunk is the last.
        Time endTime = never;
    };
    struct Start {
        Time time;
        std::uint32_t threadIndex;
    };
    /// The events with one id in one process. A later profile may reuse the id.
    struct Stream {
        std::uint32_t fileIndex;
        std::vector<Start> starts{};
        std::vector<Chunk> chunks{};
    };

    static Chunk decodeChunk(const Event& event, PackedLocation location);
    Stream& getOrAddStream(const Event& event);
    void addCompleteProfile(const Event& event, PackedLocation location);
    void sortChunks(std::vector<Chunk>& chunks);
    void addStream(Stream& stream);
    void addProfile(std::uint32_t fileIndex, Start start, std::span<Chunk> chunks);

    TraceBuilder& builder_;
    const LocationTable& locations_;
    ThreadTable& threads_;
    const Clocks& clocks_;
    std::vector<Stream> streams_;
    /// By process index and id.
    std::map<std::pair<std::uint32_t, std::string>, std::size_t> streamIndexes_;
    ProblemCounter duplicateChunks_;
    ProblemCounter missingTimes_;
    ProblemCounter unmatchedChunks_;
    std::uint64_t unmatchedSampleCount_ = 0;
    std::uint64_t skippedSampleCount_ = 0;
};

} // namespace orrery::chrome
