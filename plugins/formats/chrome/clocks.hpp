#pragma once

#include "event.hpp"

#include <orrery/build/slice_builder.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace orrery::chrome {

/// Tracks the clock of each input file: its origin, its resolution, and whether it writes 0 for a missing time.
class Clocks {
public:
    Clocks(TraceBuilder& builder, SliceBuilder& slices, const LocationTable& locations)
        : builder_(builder), slices_(slices), locations_(locations) {}

    void beginFile(std::string path);
    /// Returns the index of the current file.
    [[nodiscard]] std::uint32_t getFileIndex() const { return static_cast<std::uint32_t>(files_.size() - 1); }
    /// `baseTime` is the Unix time, in nanoseconds, of the current file's timestamp 0.
    void setBaseTime(Time baseTime) { files_.back().baseTime = baseTime; }
    /// Call it for each event that was added to the trace. `addedEvent` is the instant or the start of the slice.
    void observeEvent(const Event& event, EventId addedEvent, PackedLocation location) {
        if (event.time == 0 && (event.end == 0 || addedEvent.isInstant())) {
            files_.back().zeroTimeEvents.push_back({addedEvent, location});
            return;
        }
        TimeSpan& span = files_.back().span;
        span.first = std::min(span.first, event.time);
        span.last = std::max(span.last, event.end == never ? event.time : std::max(event.time, event.end));
        timeResolution_ = std::min(timeResolution_, event.timeResolution);
        durationResolution_ = std::min(durationResolution_, event.durationResolution);
        completeEventCount_ += event.end == never ? 0 : 1;
    }
    /// Sets the resolution of the file's tracks. Returns whether time 0 stands for a missing time in it.
    bool endFile();

    /// Moves all files to one time axis and replaces missing times. Call it after SliceBuilder::finish().
    void finish();
    /// After finish(): returns `time` of the file `fileIndex` on the common axis, or `never` if it is missing.
    [[nodiscard]] Time alignTime(std::uint32_t fileIndex, Time time) const {
        const File& file = files_[fileIndex];
        return time == 0 && file.isZeroTimeMissing ? never : addOffset(file, time);
    }

private:
    struct ZeroTimeEvent {
        EventId event;
        PackedLocation location;
    };
    struct File {
        std::string path;
        NodeRange nodes;
        std::uint32_t firstInstant;
        std::uint32_t instantEnd = 0;
        Time baseTime = never;
        /// From the file's times to the common axis.
        Time offset = 0;
        bool isZeroTimeMissing = false;
        /// Excludes `zeroTimeEvents`; `first` is `never` while it is empty.
        TimeSpan span{never, std::numeric_limits<Time>::min()};
        /// Events at time 0 without a duration. After endFile(), only if their time is missing.
        Buffer<ZeroTimeEvent> zeroTimeEvents{};
    };

    [[nodiscard]] std::uint32_t computeResolution(TimeSpan span) const;
    void replaceMissingTimes();
    void alignFiles();
    [[nodiscard]] static Time addOffset(const File& file, Time time);
    void shiftFile(const File& file);

    TraceBuilder& builder_;
    SliceBuilder& slices_;
    const LocationTable& locations_;
    std::vector<File> files_;
    TrackId firstTrack_ = 0;
    std::uint32_t timeResolution_ = 0;
    std::uint32_t durationResolution_ = 0;
    std::uint64_t completeEventCount_ = 0;
};

} // namespace orrery::chrome
