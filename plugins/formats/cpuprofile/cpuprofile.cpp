#include "v8-profile/call_tree.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/json_reader.hpp>
#include <orrery/model/event_queries.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace orrery {
namespace {

using Type = Json::Type;

/// Decimal digits to shift: the file has microseconds, the trace nanoseconds.
constexpr int microsecondDecimals = 3;
constexpr double nanosecondsPerMicrosecond = 1000;

enum Scope : JsonScope { Profile = 1, NodeList, NestedNode, NestedChildren, Samples, Deltas, Timestamps };

constexpr std::array routes{
    JsonRoute{jsonRootScope, Type::Object, "", Profile},
    JsonRoute{Profile, Type::Object, "profile", Profile},
    JsonRoute{Profile, Type::Object, "result", Profile},
    JsonRoute{Profile, Type::Array, "nodes", NodeList},
    JsonRoute{Profile, Type::Array, "samples", Samples},
    JsonRoute{Profile, Type::Array, "timeDeltas", Deltas},
    // The legacy format.
    JsonRoute{Profile, Type::Array, "timestamps", Timestamps},
    JsonRoute{Profile, Type::Object, "head", NestedNode},
    JsonRoute{NestedNode, Type::Array, "children", NestedChildren},
    JsonRoute{NestedChildren, Type::Object, "", NestedNode},
};

/// Reads one profile. Node ids are local to it.
class ProfileReader {
public:
    ProfileReader(LocationTable& locations, std::string path) : locations_(locations), path_(std::move(path)) {}

    void handleJsonEvent(const JsonEvent& jsonEvent) {
        if (jsonEvent.isEnter(NestedNode)) {
            nodes_.push_back({.location = locations_.packLocation(jsonEvent.line), .enclosingNode = nestedNode_});
            nestedNode_ = static_cast<v8::NodeIndex>(nodes_.size() - 1);
        } else if (jsonEvent.isLeave(NestedNode)) {
            nestedNode_ = nodes_[nestedNode_].enclosingNode;
        } else if (jsonEvent.kind == JsonEvent::Kind::Record) {
            readRecord(jsonEvent, *jsonEvent.value);
        }
    }

    [[nodiscard]] bool hasNodes() const { return !nodes_.empty(); }
    [[nodiscard]] std::string getFileName() const { return path_.substr(path_.rfind('/') + 1); }

    /// Labels "(root)" with the name of the file.
    void renameRoot() {
        for (v8::ProfileNode& node : nodes_) {
            if (node.isSynthetic) {
                node.function = getFileName();
            }
        }
    }

    /// Returns the number of skipped samples.
    std::uint64_t addToTrace(TraceBuilder& builder, bool usesTimeWeights, LaneId lane) {
        resolveTimes();
        if (usesTimeWeights && times_.empty()) {
            throw Error({path_}, "sample=time requires a timestamp for every sample; use sample=count");
        }
        builder.setValues(ValueRule::Own, usesTimeWeights ? "us" : "samples");
        v8::CallTree callTree(nodes_, v8::CallTree::SiblingPolicy::KeepApart, builder, locations_);
        const Buffer<double> weights = usesTimeWeights ? computeDurations() : Buffer<double>(samples_.size(), 1);
        for (std::size_t index = 0; index < samples_.size(); ++index) {
            const Time time = times_.empty() ? never : times_[index];
            if (const Sample& sample = samples_[index]; sample.isValid) {
                callTree.addSample(sample.id, 0, weights[index], time, lane, sample.location);
            } else {
                builder.getSampleBuilder().addIdleSample(time, lane);
            }
        }
        if (!times_.empty()) {
            builder.setTimeUnit("ns");
            builder.getSampleBuilder().addIdleSample(endTime_, lane);
        }
        // The hit counts may disagree with the samples, so they are used only if there are no samples.
        for (v8::NodeIndex index = 0; samples_.empty() && !usesTimeWeights && index < nodes_.size(); ++index) {
            if (const double hitCount = nodes_[index].hitCount; hitCount != 0) {
                builder.getSampleBuilder().addSample(callTree.getCallSite(index), hitCount, never, lane);
            }
        }
        return callTree.finish();
    }

private:
    struct Sample {
        std::int64_t id = 0;
        PackedLocation location = 0;
        /// False for a bad record, which keeps its index so that later samples match their times.
        bool isValid = false;
    };

    void readRecord(const JsonEvent& jsonEvent, const Json& value) {
        const PackedLocation location = locations_.packLocation(jsonEvent.line);
        switch (jsonEvent.scope) {
        case Samples: samples_.put(jsonEvent.index, {jsonEvent.parseInt64(value), location, true}); break;
        case Deltas:
        case Timestamps: readSampleTime(jsonEvent, value); break;
        case NodeList: nodes_.push_back(v8::decodeNode(jsonEvent, value, location)); break;
        case NestedNode: v8::decodeNodeMember(jsonEvent, value, nodes_[nestedNode_]); break;
        case Profile:
            if (value.exists() && (value.key() == "startTime" || value.key() == "endTime")) {
                (value.key() == "endTime" ? endTime_ : startTime_) = jsonEvent.parseTime(value, microsecondDecimals);
            }
            break;
        default: jsonEvent.throwParseError(value, "an object");
        }
    }

    /// An invalid record gets the time of the previous one.
    void readSampleTime(const JsonEvent& jsonEvent, const Json& value) {
        timesAreRelative_ = jsonEvent.scope == Deltas;
        if (!value.exists()) {
            jsonEvent.throwParseError(value, "a number");
        }
        const Time number = jsonEvent.parseTime(value, microsecondDecimals);
        const Time initial = timesAreRelative_ ? 0 : number;
        const Time previous = times_.empty() ? initial : times_.back();
        times_.put(jsonEvent.index, timesAreRelative_ ? v8::addTimeDelta(previous, number) : number, previous);
    }

    /// Makes `times_` absolute and sets `endTime_`, or clears `times_` if a sample has no time.
    void resolveTimes() {
        for (Time& time : times_) {
            time = v8::addTimeDelta(time, timesAreRelative_ ? startTime_ : 0);
        }
        if (times_.empty() || times_.size() < samples_.size() || std::ranges::count(times_, never) > 0) {
            times_.clear();
            return;
        }
        // The legacy format has its endTime in seconds, but may have one extra timestamp, which is the end time.
        endTime_ = timesAreRelative_ ? endTime_ : times_.back();
        for (std::size_t index = 0; index < samples_.size(); ++index) {
            endTime_ = std::max(endTime_, times_[index]);
        }
    }

    /// Returns the microseconds from each sample until the next one in time, or until the profile ends.
    [[nodiscard]] Buffer<double> computeDurations() const {
        std::vector<std::size_t> order(samples_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t sampleIndex) { return times_[sampleIndex]; });
        Buffer<double> durations(order.size());
        for (std::size_t rank = 0; rank < order.size(); ++rank) {
            const Time end = rank + 1 < order.size() ? times_[order[rank + 1]] : endTime_;
            durations[order[rank]] = computeElapsed(times_[order[rank]], end) / nanosecondsPerMicrosecond;
        }
        return durations;
    }

    LocationTable& locations_;
    std::string path_;
    std::vector<v8::ProfileNode> nodes_;
    /// The current node of the legacy nested format.
    v8::NodeIndex nestedNode_ = v8::noNodeIndex;
    Buffer<Sample> samples_;
    Buffer<Time> times_;
    bool timesAreRelative_ = false;
    Time startTime_ = 0;
    Time endTime_ = 0;
};

/// Appends the profiles of `input` to `profiles`.
void readProfiles(Input& input, LocationTable& locations, TraceBuilder& builder, const Progress& progress,
                  std::vector<ProfileReader>& profiles) {
    locations.beginFile(input.path());
    profiles.emplace_back(locations, input.path());
    const std::uint64_t truncatedLine = readJson(input, routes, progress, [&](const JsonEvent& jsonEvent) {
        profiles.back().handleJsonEvent(jsonEvent);
        if (jsonEvent.isLeave(Profile) && profiles.back().hasNodes()) {
            profiles.emplace_back(locations, input.path());
        }
    });
    profiles.pop_back();
    reportIfCutShort(builder, input, truncatedLine);
}

class CpuProfileFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"cpuprofile",
                "CPU profiles of V8, as from node --cpu-prof and Chrome's developer tools",
                {Parameter::choice("sample", {"count", "time"},
                                   "The weight of each sample: 1 (count), or the time until the next sample (time).")}};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        const bool isCpuProfile =
            hasJsonPath(input.head(), {".nodes[].callFrame", ".nodes[].hitCount", ".profile.nodes[].callFrame",
                                       ".result.profile.nodes[].callFrame", ".head.functionName", ".head.hitCount"});
        return isCpuProfile ? Match::Certain : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& settings, TraceBuilder& builder,
              const Progress& progress) const override {
        LocationTable locations;
        std::vector<ProfileReader> profiles;
        for (Input& input : inputs) {
            readProfiles(input, locations, builder, progress, profiles);
        }
        std::uint64_t skippedSampleCount = 0;
        for (ProfileReader& profile : profiles) {
            progress.check();
            if (inputs.size() > 1) {
                profile.renameRoot();
            }
            // The profiles of several threads or processes overlap in time.
            const LaneId lane = profiles.size() > 1 ? builder.addLane(profile.getFileName()) : noLane;
            skippedSampleCount += profile.addToTrace(builder, settings.text("sample") == "time", lane);
        }
        v8::reportSkippedSamples(skippedSampleCount, builder);
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::CpuProfileFormat);
