#include "threads.hpp"

#include "writers.hpp"

#include <orrery/build/lane_order.hpp>
#include <orrery/input/numbers.hpp>

#include <algorithm>
#include <tuple>

namespace orrery::chrome {
namespace {

/// Returns "`prefix` `id`" for a numeric `id`, `id` itself for any other, and `prefix` if it is empty.
std::string formatDefaultName(const std::string& prefix, const std::string& id) {
    if (id.empty()) {
        return prefix;
    }
    return parseInteger(id) ? prefix + ' ' + id : id;
}

} // namespace

void ThreadTable::beginFile(std::string fileName) {
    fileName_ = std::move(fileName);
    processesById_ = {};
    firstThreadsById_ = {};
    lastTrack_ = noTrack;
}

std::uint32_t ThreadTable::getProcessIndex(std::string_view process) {
    const auto nextIndex = static_cast<std::uint32_t>(processes_.size());
    const std::uint32_t processIndex = processesById_.insert(ids_.intern(process), nextIndex);
    if (processIndex == nextIndex) {
        processes_.push_back({std::string(process), fileName_});
    }
    return processIndex;
}

std::uint32_t ThreadTable::getThreadIndex(std::string_view process, std::string_view thread) {
    const std::uint32_t processIndex = getProcessIndex(process);
    const StringId threadId = ids_.intern(thread);
    const auto nextIndex = static_cast<std::uint32_t>(threads_.size());
    const std::uint32_t threadIndex = threadsById_.insert(makePairKey(processIndex, threadId), nextIndex);
    if (threadIndex == nextIndex) {
        threads_.push_back({processIndex, std::string(thread)});
        firstThreadsById_.insert(threadId, threadIndex);
    }
    return threadIndex;
}

std::uint32_t ThreadTable::getThreadIndexInAnyProcess(std::string_view thread) {
    const std::uint32_t threadIndex = firstThreadsById_.find(ids_.intern(thread));
    if (threadIndex != KeyMap::notFound) {
        return threadIndex;
    }
    return getThreadIndex(processesById_.size() == 1 ? processes_.back().id : "", thread);
}

NodeId ThreadTable::getOrAddNode(Process& process) {
    if (process.node == noNode) {
        process.node = builder_.addNode(noNode, 0, NodeFlag::synthetic);
    }
    return process.node;
}

LaneId ThreadTable::getOrAddLane(std::uint32_t threadIndex) {
    Thread& thread = threads_[threadIndex];
    if (thread.lane == noLane) {
        thread.node = builder_.addNode(getOrAddNode(processes_[thread.processIndex]), 0, NodeFlag::synthetic);
        thread.lane = builder_.addLane({});
        builder_.setLane(thread.node, thread.lane);
    }
    return thread.lane;
}

LaneId ThreadTable::getOrAddProcessLane(std::uint32_t processIndex) {
    Process& process = processes_[processIndex];
    if (process.lane == noLane) {
        process.lane = builder_.addContainerLane(formatProcessName(process), process.id);
    }
    return process.lane;
}

void ThreadTable::selectThread(const Event& event) {
    const std::uint32_t threadIndex = getThreadIndex(event.process, event.thread);
    Thread& thread = threads_[threadIndex];
    if (thread.track == noTrack) {
        const LaneId lane = getOrAddLane(threadIndex);
        if (thread.name.empty() && event.isClangTotal()) {
            thread.name = event.name;
        }
        thread.track = slices_.addTrack(thread.node, lane, SliceBuilder::Matching::CallStack);
    }
    lastProcess_ = event.process;
    lastThread_ = event.thread;
    lastTrack_ = thread.track;
}

TrackId ThreadTable::addAsyncTrack(const Event& event) {
    const std::uint32_t index = getProcessIndex(event.process);
    Process& process = processes_[index];
    const NodeId parent = getOrAddNode(process);
    if (process.asyncLane == noLane) {
        process.asyncLane = builder_.addLane({}, true);
    }
    const NodeId node = asyncNodes_.insert(makePairKey(index, ids_.intern(event.category)), builder_.nodeCount());
    if (node == builder_.nodeCount()) {
        const std::string label = event.category.empty() ? "async" : "async: " + std::string(event.category);
        builder_.addNode(parent, builder_.intern(label), NodeFlag::synthetic);
        builder_.setLane(node, process.asyncLane);
    }
    return slices_.addTrack(node, process.asyncLane);
}

void ThreadTable::applyMetadata(const Event& event) {
    const Json& args = *event.args;
    if (event.name == "thread_name") {
        getThread(event).name = args["name"].text();
    } else if (event.name == "thread_sort_index") {
        getThread(event).sortIndex = args["sort_index"].real().value_or(0);
    } else if (event.name == "process_name") {
        processes_[getProcessIndex(event.process)].name = args["name"].text();
    } else if (event.name == "process_labels") {
        processes_[getProcessIndex(event.process)].labels = args["labels"].text();
    } else if (event.name == "process_sort_index") {
        processes_[getProcessIndex(event.process)].sortIndex = args["sort_index"].real().value_or(0);
    }
}

std::string ThreadTable::formatProcessName(const Process& process) {
    std::string name = process.name.empty() ? formatDefaultName("process", process.id) : process.name;
    for (const std::string& suffix : {process.labels, process.fileName}) {
        name += suffix.empty() ? "" : " (" + suffix + ')';
    }
    return name;
}

void ThreadTable::finish() {
    const auto isUsed = [](const Process& process) { return process.node != noNode; };
    const bool hasMultipleProcesses = std::ranges::count_if(processes_, isUsed) > 1;
    const auto describeLane = [&](LaneId id, std::uint32_t processIndex, const std::string& name,
                                  const std::string& systemId) {
        const LaneId parent = getOrAddProcessLane(processIndex);
        Lane& lane = builder_.lane(id);
        lane.name = hasMultipleProcesses ? builder_.lane(parent).name + " / " + name : name;
        lane.parent = parent;
        lane.systemId = systemId;
    };
    for (std::uint32_t processIndex = 0; processIndex < processes_.size(); ++processIndex) {
        const Process& process = processes_[processIndex];
        if (isUsed(process)) {
            builder_.setLabel(process.node, builder_.intern(formatProcessName(process)));
            builder_.addAttribute(process.node, "pid", process.id);
        }
        if (process.asyncLane != noLane) {
            describeLane(process.asyncLane, processIndex, "async", process.id);
        }
    }
    for (const Thread& thread : threads_) {
        if (thread.node != noNode) {
            const std::string name = thread.name.empty() ? formatDefaultName("thread", thread.id) : thread.name;
            builder_.setLabel(thread.node, builder_.intern(name));
            builder_.addAttribute(thread.node, "tid", thread.id);
            describeLane(thread.lane, thread.processIndex, name, thread.id);
        }
    }
    flagDerivedThreads();
    sortLanes();
}

void ThreadTable::flagDerivedThreads() {
    Buffer<bool> hasGpuStreams(processes_.size(), false);
    for (const Thread& thread : threads_) {
        hasGpuStreams[thread.processIndex] = hasGpuStreams[thread.processIndex] || isGpuStream(thread.name);
    }
    Buffer<bool> isLaneDerived;
    for (const Thread& thread : threads_) {
        if (thread.lane != noLane &&
            isDerivedThread(processes_[thread.processIndex].name, thread.name, hasGpuStreams[thread.processIndex])) {
            isLaneDerived.put(thread.lane, true);
        }
    }
    for (NodeId node = 0; !isLaneDerived.empty() && node < builder_.nodeCount(); ++node) {
        const LaneId lane = builder_.laneOf(node);
        if (lane < isLaneDerived.size() && isLaneDerived[lane] && builder_.timeOf(EventId::startOf(node)) != never) {
            builder_.addFlags(node, NodeFlag::weightless);
        }
    }
}

void ThreadTable::sortLanes() {
    // Whether the lane is a container, process sort index, process index, whether the lane is asynchronous, thread
    // sort index, thread id, lane.
    using SortKey = std::tuple<bool, double, std::uint32_t, bool, double, std::int64_t, LaneId>;
    std::vector<SortKey> sortKeys;
    for (const Thread& thread : threads_) {
        if (thread.lane != noLane) {
            sortKeys.emplace_back(false, processes_[thread.processIndex].sortIndex, thread.processIndex, false,
                                  thread.sortIndex, parseInteger(thread.id).value_or(never), thread.lane);
        }
    }
    for (std::uint32_t processIndex = 0; processIndex < processes_.size(); ++processIndex) {
        const Process& process = processes_[processIndex];
        if (process.asyncLane != noLane) {
            sortKeys.emplace_back(false, process.sortIndex, processIndex, true, 0, 0, process.asyncLane);
        }
        if (process.lane != noLane) {
            sortKeys.emplace_back(true, process.sortIndex, processIndex, false, 0, 0, process.lane);
        }
    }
    std::ranges::sort(sortKeys);
    std::vector<LaneId> order(sortKeys.size());
    std::ranges::transform(sortKeys, order.begin(), [](const SortKey& sortKey) { return std::get<6>(sortKey); });
    reorderLanes(builder_, std::move(order));
}

} // namespace orrery::chrome
