#include "stack_samples.hpp"

#include "v8-profile/call_tree.hpp"

namespace orrery::chrome {

void StackSamples::addFrame(const Json& frame, PackedLocation location) {
    v8::ProfileNode& node = files_.back().frames.emplace_back();
    node.location = location;
    node.id = internFrameId(frame.key());
    if (const Json& parent = frame["parent"]; parent.exists()) {
        node.parentId = internFrameId(getIdText(parent));
    }
    node.function = frame["name"].text();
    node.module = frame["category"].text();
}

bool StackSamples::addSample(const JsonEvent& record, PackedLocation location) {
    const Json& json = *record.value;
    if (!json["sf"].exists()) {
        return false;
    }
    record.tryDecode([&] {
        const Time time = record.parseTime(json["ts"], microsecondDecimals);
        const double weight = record.parseDouble(json["weight"], 1);
        const std::string_view process = getIdText(json["pid"]);
        const std::string_view thread = getIdText(json["tid"]);
        File& file = files_.back();
        const std::uint32_t sourceIndex =
            file.sourceIndexes.getOrAssignId(makePairKey(sourceIds_.intern(process), sourceIds_.intern(thread)));
        if (sourceIndex == file.sources.size()) {
            file.sources.push_back({std::string(process), std::string(thread)});
        }
        file.samples.push_back({time, internFrameId(getIdText(json["sf"])), weight, sourceIndex, location});
    });
    return true;
}

void StackSamples::endFile() {
    for (Source& source : files_.back().sources) {
        source.threadIndex = source.process.empty() ? threads_.getThreadIndexInAnyProcess(source.thread)
                                                    : threads_.getThreadIndex(source.process, source.thread);
    }
}

std::uint64_t StackSamples::finish(TraceBuilder& builder, const LocationTable& locations) {
    std::uint64_t skippedSampleCount = 0;
    ProblemCounter missingTimes;
    for (std::uint32_t fileIndex = 0; fileIndex < files_.size(); ++fileIndex) {
        const File file = std::move(files_[fileIndex]);
        if (file.samples.empty()) {
            continue;
        }
        v8::CallTree callTree(file.frames, v8::CallTree::SiblingPolicy::Merge, builder, locations);
        for (const Sample& sample : file.samples) {
            if (const Time time = clocks_.alignTime(fileIndex, sample.time); time != never) {
                const LaneId lane = threads_.getOrAddLane(file.sources[sample.sourceIndex].threadIndex);
                callTree.addSample(sample.frameId, 0, sample.weight, time, lane, sample.location);
            } else {
                missingTimes.add(sample.location);
            }
        }
        skippedSampleCount += callTree.finish();
    }
    missingTimes.report("missing_time", locations, builder);
    return skippedSampleCount;
}

} // namespace orrery::chrome
