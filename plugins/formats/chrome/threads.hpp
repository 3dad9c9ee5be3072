#pragma once

#include "event.hpp"

#include <orrery/build/keys.hpp>
#include <orrery/build/slice_builder.hpp>

#include <string>
#include <vector>

namespace orrery::chrome {

/// Maps the processes and threads of a run to nodes and lanes, which are created only for those with events.
class ThreadTable {
public:
    ThreadTable(TraceBuilder& builder, SliceBuilder& slices) : builder_(builder), slices_(slices) {}

    /// Process ids are local to a file. A non-empty `fileName` is appended to the process names.
    void beginFile(std::string fileName);

    TrackId getOrAddTrack(const Event& event) {
        if (lastTrack_ == noTrack || event.thread != lastThread_ || event.process != lastProcess_) {
            selectThread(event);
        }
        return lastTrack_;
    }
    /// Adds a track to the asynchronous lane of the process of `event`.
    TrackId addAsyncTrack(const Event& event);

    // Each returns an index for ids of the current file, without creating a node or lane.
    std::uint32_t getProcessIndex(std::string_view process);
    std::uint32_t getThreadIndex(std::string_view process, std::string_view thread);
    /// Prefers the first process that has `thread`, and otherwise uses the file's only process or one without an id.
    std::uint32_t getThreadIndexInAnyProcess(std::string_view thread);

    /// Returns the lane of a thread, adding it and the thread's node if they are new.
    LaneId getOrAddLane(std::uint32_t threadIndex);
    /// Returns the container lane of a process, adding it if it is new. Call it once the metadata is complete.
    LaneId getOrAddProcessLane(std::uint32_t processIndex);
    /// Returns noLane for a thread that has only asynchronous events.
    [[nodiscard]] LaneId getLane(std::uint32_t threadIndex) const { return threads_[threadIndex].lane; }
    void applyMetadata(const Event& event);

    /// Names the nodes and lanes, puts the lanes under their processes, and sorts them by their sort indexes.
    void finish();

private:
    static constexpr TrackId noTrack = KeyMap::notFound;

    struct Process {
        std::string id;
        std::string fileName;
        std::string name{};
        std::string labels{};
        double sortIndex = 0;
        NodeId node = noNode;
        LaneId lane = noLane;
        LaneId asyncLane = noLane;
    };
    struct Thread {
        std::uint32_t processIndex;
        std::string id;
        std::string name{};
        double sortIndex = 0;
        NodeId node = noNode;
        LaneId lane = noLane;
        TrackId track = noTrack;
    };

    Thread& getThread(const Event& event) { return threads_[getThreadIndex(event.process, event.thread)]; }
    NodeId getOrAddNode(Process& process);
    void selectThread(const Event& event);
    [[nodiscard]] static std::string formatProcessName(const Process& process);
    void flagDerivedThreads();
    void sortLanes();

    TraceBuilder& builder_;
    SliceBuilder& slices_;
    std::string fileName_;
    StringPool ids_;
    KeyMap processesById_;
    KeyMap threadsById_;
    /// The first thread with each id in the current file.
    KeyMap firstThreadsById_;
    /// By process and category.
    KeyMap asyncNodes_;
    std::vector<Process> processes_;
    std::vector<Thread> threads_;
    std::string lastProcess_;
    std::string lastThread_;
    TrackId lastTrack_ = noTrack;
};

} // namespace orrery::chrome
