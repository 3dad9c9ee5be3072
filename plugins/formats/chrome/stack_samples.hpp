#pragma once

#include "clocks.hpp"
#include "threads.hpp"
#include "v8-profile/profile_node.hpp"

namespace orrery::chrome {

/// Collects the top-level `stackFrames` and the samples that refer to them by `sf`.
class StackSamples {
public:
    StackSamples(ThreadTable& threads, const Clocks& clocks) : threads_(threads), clocks_(clocks) {}

    /// Frame ids are local to a file.
    void beginFile() { files_.emplace_back(); }
    /// `frame` is a member of `stackFrames`.
    void addFrame(const Json& frame, PackedLocation location);
    /// `record` is an element of `samples`, or a sample event. Returns false if it has no `sf`. Skips it if it is
    /// invalid.
    bool addSample(const JsonEvent& record, PackedLocation location);
    /// Assigns the samples to threads, which a sample without a pid needs all events of the file for.
    void endFile();

    /// Adds the samples and the lanes of their threads. Call it after Clocks::finish(). Returns the number of samples
    /// that were skipped for an unknown frame id.
    std::uint64_t finish(TraceBuilder& builder, const LocationTable& locations);

private:
    struct Sample {
        Time time;
        std::int64_t frameId;
        double weight;
        /// An index into File::sources.
        std::uint32_t sourceIndex;
        PackedLocation location;
    };
    /// A distinct pair of pid and tid.
    struct Source {
        std::string process;
        std::string thread;
        std::uint32_t threadIndex = 0;
    };
    struct File {
        std::vector<v8::ProfileNode> frames;
        Buffer<Sample> samples;
        std::vector<Source> sources;
        KeyMap sourceIndexes;
    };

    std::int64_t internFrameId(std::string_view id) { return static_cast<std::int64_t>(frameIds_.internKey(id)); }

    ThreadTable& threads_;
    const Clocks& clocks_;
    StringKeyTable frameIds_;
    StringPool sourceIds_;
    std::vector<File> files_;
};

} // namespace orrery::chrome
