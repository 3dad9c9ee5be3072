#include "clocks.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/event_queries.hpp>

#include <cmath>

namespace orrery::chrome {
namespace {

/// September 2001 as a Unix time in nanoseconds. No relative timestamp is this large.
constexpr Time minUnixTime = 1'000'000'000'000'000'000;
/// Time 0 is missing if the next event follows this long after it, and this many times the length of the run.
constexpr Time minMissingTimeGap = 60'000'000'000;
constexpr double minMissingTimeRatio = 100;
/// With fewer complete events, timestamps that are all whole milliseconds may be so by chance.
constexpr std::uint64_t minCoarseEventCount = 20;

} // namespace

void Clocks::beginFile(std::string path) {
    files_.push_back({std::move(path), {builder_.nodeCount(), 0}, builder_.instantCount()});
    firstTrack_ = slices_.getTrackCount();
    timeResolution_ = durationResolution_ = nanosecondsPerMillisecond;
    completeEventCount_ = 0;
}

std::uint32_t Clocks::computeResolution(TimeSpan span) const {
    const auto [minResolution, maxResolution] = std::minmax(timeResolution_, durationResolution_);
    const bool hasMilliseconds =
        minResolution == nanosecondsPerMillisecond && completeEventCount_ >= minCoarseEventCount;
    const std::uint32_t decimalResolution =
        hasMilliseconds ? minResolution : std::min(maxResolution, nanosecondsPerMicrosecond);
    // Many writers hold microseconds in a double, whose spacing is 250 ns at today's Unix time.
    const double microseconds = std::abs(static_cast<double>(span.last)) / nanosecondsPerMicrosecond;
    const double spacing = std::nextafter(microseconds, std::numeric_limits<double>::max()) - microseconds;
    return std::max(decimalResolution, static_cast<std::uint32_t>(std::ceil(spacing * nanosecondsPerMicrosecond)));
}

bool Clocks::endFile() {
    File& file = files_.back();
    file.nodes.last = builder_.nodeCount();
    file.instantEnd = builder_.instantCount();
    const TimeSpan span = file.span;
    const std::uint32_t resolution = computeResolution(span);
    for (TrackId track = firstTrack_; track < slices_.getTrackCount(); ++track) {
        slices_.setResolution(track, resolution);
    }
    if (span.first != never && span.first >= minUnixTime) {
        file.baseTime = never;
    }
    file.isZeroTimeMissing =
        span.first != never && span.first >= minMissingTimeGap &&
        computeElapsed(0, span.first) > minMissingTimeRatio * computeElapsed(span.first, span.last);
    if (!file.isZeroTimeMissing) {
        file.zeroTimeEvents = {};
    }
    return !file.zeroTimeEvents.empty();
}

void Clocks::replaceMissingTimes() {
    ProblemCounter missingTimes;
    for (const File& file : files_) {
        for (const auto& [event, location] : file.zeroTimeEvents) {
            missingTimes.add(location);
            if (event.isInstant()) {
                builder_.setTime(event, file.span.first);
            } else {
                builder_.setStart(event.row(), never);
                builder_.setEnd(event.row(), never);
            }
        }
    }
    missingTimes.report("missing_time", locations_, builder_);
}

Time Clocks::addOffset(const File& file, Time time) {
    if (time != never && (__builtin_add_overflow(time, file.offset, &time) || time == never)) {
        throw Error({file.path},
                    "a timestamp plus the base time " + std::to_string(file.baseTime) + " ns does not fit in 64 bits");
    }
    return time;
}

void Clocks::shiftFile(const File& file) {
    const auto shiftEvent = [&](EventId event) {
        if (const Time time = builder_.timeOf(event); time != never) {
            builder_.setTime(event, addOffset(file, time));
        }
    };
    for (NodeId node = file.nodes.first; node < file.nodes.last; ++node) {
        shiftEvent(EventId::startOf(node));
        shiftEvent(EventId::endOf(node));
    }
    for (std::uint32_t row = file.firstInstant; row < file.instantEnd; ++row) {
        shiftEvent(EventId::instant(row));
    }
}

/// The origin is the earliest base time, so that a single file keeps its timestamps, unless a file has Unix times.
void Clocks::alignFiles() {
    Time origin = never;
    bool hasUnixTimes = false;
    const File* unalignedFile = nullptr;
    for (const File& file : files_) {
        origin = std::min(origin, file.baseTime);
        if (file.baseTime == never && file.span.first != never) {
            hasUnixTimes = hasUnixTimes || file.span.first >= minUnixTime;
            unalignedFile = unalignedFile == nullptr && file.span.first < minUnixTime ? &file : unalignedFile;
        }
    }
    if (origin == never) {
        return;
    }
    if (unalignedFile != nullptr) {
        builder_.addNote(Note::Level::Warning,
                         escapeControlCharacters(unalignedFile->path) +
                             " has no beginningOfTime or baseTimeNanoseconds, so it is not aligned with the inputs "
                             "that have one.");
    }
    for (File& file : files_) {
        file.offset = file.baseTime == never ? 0 : file.baseTime - (hasUnixTimes ? 0 : origin);
        if (file.offset != 0) {
            shiftFile(file);
        }
    }
}

void Clocks::finish() {
    replaceMissingTimes();
    alignFiles();
}

} // namespace orrery::chrome
