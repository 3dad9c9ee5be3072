#include "counters.hpp"

namespace orrery::chrome {

void Counters::addEvent(const Event& event, PackedLocation location) {
    event.forEachArgument([&](std::string_view key, const Json& value) {
        if (const std::optional<double> number = value.real()) {
            getOrAddSeries(event, key, location).samples.push_back({event.time, *number});
        } else if (value.exists()) {
            nonNumericValues_.add(location);
        }
    });
}

/// The name is "NAME[ID] KEY", without the default key "value".
Counters::Series& Counters::getOrAddSeries(const Event& event, std::string_view key, PackedLocation location) {
    nameBuffer_ = event.name;
    if (const std::string_view id = event.getId(); !id.empty()) {
        nameBuffer_.append(1, '[').append(id).append(1, ']');
    }
    if (nameBuffer_.empty()) {
        nameBuffer_ = key;
    } else if (!key.empty() && key != "value") {
        nameBuffer_.append(1, ' ').append(key);
    }
    const StringId name = names_.intern(nameBuffer_);
    const std::uint32_t processIndex = threads_.getProcessIndex(event.process);
    const std::uint32_t index = seriesIndexes_.getOrAssignId(makePairKey(processIndex, name));
    if (index == series_.size()) {
        series_.push_back({name, processIndex, clocks_.getFileIndex(), location});
    }
    return series_[index];
}

void Counters::finish(TraceBuilder& builder, const LocationTable& locations) {
    ProblemCounter missingTimes;
    for (Series& series : series_) {
        const CounterId counter =
            builder.getOrAddCounter(names_[series.name], threads_.getOrAddProcessLane(series.processIndex));
        for (const Sample& sample : std::exchange(series.samples, {})) {
            if (const Time time = clocks_.alignTime(series.fileIndex, sample.time); time != never) {
                builder.addCounterSample(counter, time, sample.value);
            } else {
                missingTimes.add(series.location);
            }
        }
    }
    missingTimes.report("missing_time", locations, builder);
    nonNumericValues_.report("value_not_a_number", locations, builder);
}

} // namespace orrery::chrome
