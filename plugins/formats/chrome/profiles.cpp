#include "profiles.hpp"

#include "v8-profile/call_tree.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>

#include <algorithm>
#include <iterator>

namespace orrery::chrome {
namespace {

/// Writers put the arrays that parallel `samples` either in the cpuProfile object or beside it.
const Json& findProfileMember(const Event& event, std::string_view key) {
    const Json& data = (*event.args)["data"];
    const Json& member = data["cpuProfile"][key];
    return member.exists() ? member : data[key];
}

/// Returns the element of `array` at `position` and advances `position`. Returns Json::missing() at the end.
const Json& takeElement(const Json& array, Json::Iterator& position) {
    if (position == array.end()) {
        return Json::missing();
    }
    const Json& element = *position;
    ++position;
    return element;
}

} // namespace

bool Profiles::addEvent(const Event& event, PackedLocation location) {
    if (event.phase == 'P' && event.name == "Profile") {
        // V8's startTime is on another clock than the other events, so `ts` is the start.
        getOrAddStream(event).starts.push_back({event.time, threads_.getThreadIndex(event.process, event.thread)});
    } else if (event.phase == 'P' && event.name == "ProfileChunk") {
        event.jsonEvent->tryDecode([&] {
            Chunk chunk = decodeChunk(event, location);
            chunk.endTime = findProfileMember(event, "endTime").exists() ? event.time : never;
            getOrAddStream(event).chunks.push_back(std::move(chunk));
        });
    } else if (event.name == "CpuProfile" && findProfileMember(event, "timeDeltas").isArray()) {
        event.jsonEvent->tryDecode([&] { addCompleteProfile(event, location); });
    } else {
        return false;
    }
    return true;
}

Profiles::Chunk Profiles::decodeChunk(const Event& event, PackedLocation location) {
    const JsonEvent& record = *event.jsonEvent;
    Chunk chunk{event.time, location};
    for (const Json& json : findProfileMember(event, "nodes")) {
        v8::ProfileNode& node = chunk.nodes.emplace_back(v8::decodeNode(record, json, location));
        // No script is running in these states, and the slices show what is.
        node.isSynthetic = node.isSynthetic || node.function == "(idle)" || node.function == "(program)";
    }
    const Json& timeDeltas = findProfileMember(event, "timeDeltas");
    const Json& lines = findProfileMember(event, "lines");
    Json::Iterator nextTimeDelta = timeDeltas.begin();
    Json::Iterator nextLine = lines.begin();
    for (const Json& nodeId : findProfileMember(event, "samples")) {
        const Time timeDelta = record.parseTime(takeElement(timeDeltas, nextTimeDelta), microsecondDecimals);
        if (timeDelta == never) {
            record.throwParseError("timeDeltas should have a number for each element of samples");
        }
        chunk.samples.push_back(
            {record.parseInt64(nodeId), timeDelta, v8::decodeLineNumber(takeElement(lines, nextLine))});
    }
    return chunk;
}

Profiles::Stream& Profiles::getOrAddStream(const Event& event) {
    const auto [entry, isNew] = streamIndexes_.try_emplace(
        {threads_.getProcessIndex(event.process), std::string(event.getId())}, streams_.size());
    if (isNew) {
        streams_.push_back({clocks_.getFileIndex()});
    }
    return streams_[entry->second];
}

void Profiles::addCompleteProfile(const Event& event, PackedLocation location) {
    const JsonEvent& record = *event.jsonEvent;
    Chunk chunk = decodeChunk(event, location);
    chunk.endTime = record.parseTime(findProfileMember(event, "endTime"), microsecondDecimals);
    const Time startTime = record.parseTime(findProfileMember(event, "startTime"), microsecondDecimals);
    if (startTime == never) {
        record.throwParseError("this CpuProfile event has no startTime");
    }
    chunk.time = startTime;
    Stream& stream = streams_.emplace_back(Stream{clocks_.getFileIndex()});
    stream.starts.push_back({startTime, threads_.getThreadIndex(event.process, event.thread)});
    stream.chunks.push_back(std::move(chunk));
}

/// Also removes a chunk that was exported twice, since its deltas would delay all later samples.
void Profiles::sortChunks(std::vector<Chunk>& chunks) {
    std::ranges::stable_sort(chunks, {}, &Chunk::time);
    const auto isDuplicate = [](const Chunk& left, const Chunk& right) {
        return left.time == right.time && left.endTime == right.endTime && left.samples == right.samples &&
               std::ranges::equal(left.nodes, right.nodes, {}, &v8::ProfileNode::id, &v8::ProfileNode::id);
    };
    std::vector<Chunk> distinctChunks;
    for (Chunk& chunk : chunks) {
        if (!distinctChunks.empty() && isDuplicate(distinctChunks.back(), chunk)) {
            duplicateChunks_.add(chunk.location);
        } else {
            distinctChunks.push_back(std::move(chunk));
        }
    }
    chunks = std::move(distinctChunks);
}

/// A chunk belongs to the last profile that starts no later, or else to the first.
void Profiles::addStream(Stream& stream) {
    sortChunks(stream.chunks);
    std::ranges::stable_sort(stream.starts, {}, &Start::time);
    const auto [firstRepeated, lastRepeated] = std::ranges::unique(stream.starts, {}, &Start::time);
    stream.starts.erase(firstRepeated, lastRepeated);
    auto first = stream.chunks.begin();
    for (std::size_t index = 0; index < stream.starts.size(); ++index) {
        const Time nextStart = index + 1 < stream.starts.size() ? stream.starts[index + 1].time : never;
        const auto last = std::ranges::lower_bound(first, stream.chunks.end(), nextStart, {}, &Chunk::time);
        addProfile(stream.fileIndex, stream.starts[index], {first, last});
        first = last;
    }
    for (const Chunk& chunk : std::span(first, stream.chunks.end())) {
        unmatchedChunks_.add(chunk.location);
        unmatchedSampleCount_ += chunk.samples.size();
    }
}

void Profiles::addProfile(std::uint32_t fileIndex, Start start, std::span<Chunk> chunks) {
    if (std::ranges::all_of(chunks, [](const Chunk& chunk) { return chunk.samples.empty(); })) {
        return;
    }
    std::vector<v8::ProfileNode> nodes;
    for (Chunk& chunk : chunks) {
        std::ranges::move(chunk.nodes, std::back_inserter(nodes));
    }
    v8::CallTree callTree(nodes, v8::CallTree::SiblingPolicy::Merge, builder_, locations_);
    const LaneId lane = threads_.getOrAddLane(start.threadIndex);
    Time fileTime = start.time;
    Time maxTime = std::numeric_limits<Time>::min();
    for (const Chunk& chunk : chunks) {
        for (const Sample& sample : chunk.samples) {
            fileTime = v8::addTimeDelta(fileTime, sample.timeDelta);
            if (const Time time = clocks_.alignTime(fileIndex, fileTime); time != never) {
                callTree.addSample(sample.nodeId, sample.line, 1, time, lane, chunk.location);
                maxTime = std::max(maxTime, time);
            } else {
                missingTimes_.add(chunk.location);
            }
        }
    }
    // Without an end, the last stack would last until the thread's next profile.
    const Time endTime = clocks_.alignTime(fileIndex, chunks.back().endTime);
    builder_.getSampleBuilder().addIdleSample(endTime == never ? maxTime : std::max(endTime, maxTime), lane);
    skippedSampleCount_ += callTree.finish();
}

std::uint64_t Profiles::finish(const Progress& progress) {
    for (Stream& stream : std::exchange(streams_, {})) {
        progress.check();
        addStream(stream);
    }
    duplicateChunks_.report("duplicate_record", locations_, builder_);
    missingTimes_.report("missing_time", locations_, builder_);
    unmatchedChunks_.report("unmatched_profile_chunk", locations_, builder_);
    if (unmatchedSampleCount_ > 0) {
        builder_.addNote(Note::Level::Warning,
                         "Skipped " + formatCount(unmatchedSampleCount_, "sample") +
                             " without a Profile event, which gives their thread and start time.");
    }
    return skippedSampleCount_;
}

} // namespace orrery::chrome
