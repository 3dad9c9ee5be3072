#pragma once

#include "clocks.hpp"
#include "threads.hpp"

namespace orrery::chrome {

/// Collects counter events. Each key of `args` is a counter of the event's process.
class Counters {
public:
    Counters(ThreadTable& threads, const Clocks& clocks) : threads_(threads), clocks_(clocks) {}

    void addEvent(const Event& event, PackedLocation location);
    /// Call it after Clocks::finish().
    void finish(TraceBuilder& builder, const LocationTable& locations);

private:
    struct Sample {
        Time time;
        double value;
    };
    struct Series {
        StringId name;
        std::uint32_t processIndex;
        std::uint32_t fileIndex;
        /// Of the first event.
        PackedLocation location;
        Buffer<Sample> samples{};
    };

    Series& getOrAddSeries(const Event& event, std::string_view key, PackedLocation location);

    ThreadTable& threads_;
    const Clocks& clocks_;
    StringPool names_;
    std::string nameBuffer_;
    /// By process index and name.
    KeyMap seriesIndexes_;
    std::vector<Series> series_;
    ProblemCounter nonNumericValues_;
};

} // namespace orrery::chrome
