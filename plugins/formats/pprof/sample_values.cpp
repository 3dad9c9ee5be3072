#include "sample_values.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::pprof {
namespace {

/// Bounds the memory for the weights of fallback types.
constexpr std::ptrdiff_t maxCandidateCount = 8;

std::string_view normalizeUnit(std::string_view type, std::string_view unit) {
    constexpr auto shortNames = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"nanoseconds", "ns"}, {"microseconds", "us"}, {"milliseconds", "ms"}, {"seconds", "s"}});
    for (const auto& [name, shortName] : shortNames) {
        if (unit == name) {
            return shortName;
        }
    }
    if (unit != "count" && !unit.empty()) {
        return unit;
    }
    return type.empty() ? "samples" : type;
}

} // namespace

void SampleValues::beginProfile(const EncodedProfile& profile, const Place& location) {
    std::vector<SampleType> types;
    Value::List names;
    for (const std::string_view bytes : profile.sampleTypes) {
        const auto numbers = decodeVarintFields(bytes);
        const std::string_view name = profile.getString(numbers[1]);
        types.push_back(
            {std::string(name), std::string(normalizeUnit(name, profile.getString(numbers[2]))), types.size()});
        names.emplace_back(name);
    }
    if (types.empty()) {
        throw Error(location, "invalid pprof profile: no sample type");
    }
    if (!requestedType_.empty() && std::ranges::find(types, requestedType_, &SampleType::name) == types.end()) {
        throw Error(location, "unknown sample type '" + escapeControlCharacters(requestedType_) +
                                  "'; the profile has " + Value(names).display());
    }
    if (typeNames_.empty()) {
        typeNames_ = names;
        firstPath_ = location.file;
        selectCandidates(std::move(types), profile.getString(profile.defaultSampleType));
        return;
    }
    intersectCandidates(types);
    if (candidates_.empty()) {
        throw Error(location, "its sample types " + Value(names).display() +
                                  " include none with the same name and unit in all earlier profiles; " + firstPath_ +
                                  " has " + Value(typeNames_).display());
    }
}

void SampleValues::selectCandidates(std::vector<SampleType> types, std::string_view defaultName) {
    const std::string_view name = requestedType_.empty() ? defaultName : requestedType_;
    if (const auto found = std::ranges::find(types, name, &SampleType::name); !name.empty() && found != types.end()) {
        std::rotate(found, found + 1, types.end());
    }
    preferredType_ = types.back().name;
    types.erase(types.begin(), types.end() - (hasFallback_ ? std::min(std::ssize(types), maxCandidateCount) : 1));
    candidates_ = std::move(types);
}

void SampleValues::intersectCandidates(const std::vector<SampleType>& types) {
    std::vector<SampleType> common;
    for (SampleType& candidate : candidates_) {
        const auto found = std::ranges::find(types, candidate.name, &SampleType::name);
        if (found == types.end()) {
            continue;
        }
        const bool isTime = getSecondsPerUnit(found->unit) > 0 && getSecondsPerUnit(candidate.unit) > 0;
        if (isTime || found->unit == candidate.unit) {
            const auto getNanoseconds = [](const std::string& unit) {
                return std::round(getSecondsPerUnit(unit) * 1e9);
            };
            candidate.index = found->index;
            candidate.scale = isTime ? getNanoseconds(found->unit) / getNanoseconds(candidate.unit) : 1;
            common.push_back(std::move(candidate));
        }
    }
    candidates_ = std::move(common);
}

void SampleValues::addSample(CallSiteId callSite, std::span<const std::uint64_t> values) {
    callSites_.push_back(callSite);
    for (SampleType& type : candidates_) {
        type.weights.push_back(static_cast<double>(static_cast<std::int64_t>(values[type.index])) * type.scale);
    }
}

void SampleValues::finish(TraceBuilder& builder) const {
    const SampleType& type = candidates_.back();
    builder.setValues(ValueRule::Own, type.unit);
    builder.setDetail(sampleTypeDetail, type.name);
    builder.setDetail("sample_types", typeNames_);
    for (std::size_t sample = 0; sample < callSites_.size(); ++sample) {
        builder.getSampleBuilder().addSample(callSites_[sample], type.weights[sample]);
    }
    if (type.name != preferredType_) {
        builder.addNote(Note::Level::Warning, "Not all profiles have the sample type '" +
                                                  escapeControlCharacters(preferredType_) + "', so '" +
                                                  escapeControlCharacters(type.name) + "' is shown.");
    }
}

} // namespace orrery::pprof
