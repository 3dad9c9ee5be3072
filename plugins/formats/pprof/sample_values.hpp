#pragma once

#include "profile.hpp"

#include <orrery/build/sample_builder.hpp>
#include <orrery/build/trace_builder.hpp>

#include <span>
#include <string>

namespace orrery::pprof {

/// The detail that names the selected sample type.
inline constexpr std::string_view sampleTypeDetail = "sample_type";

/// Collects the samples, and selects one sample type that all profiles of a run have.
class SampleValues {
public:
    /// `requestedType` is empty for the default type of the first profile.
    SampleValues(std::string requestedType, std::size_t profileCount)
        : requestedType_(std::move(requestedType)), hasFallback_(requestedType_.empty() && profileCount > 1) {}

    /// Throws Error at `location` if `profile` has no sample type that can be used.
    void beginProfile(const EncodedProfile& profile, const Place& location);
    /// `values` has one element for each sample type of the current profile.
    void addSample(CallSiteId callSite, std::span<const std::uint64_t> values);
    void finish(TraceBuilder& builder) const;

private:
    struct SampleType {
        std::string name;
        std::string unit;
        /// Its index in the current profile, and the factor from that profile's unit to `unit`.
        std::size_t index = 0;
        double scale = 1;
        /// By sample.
        Buffer<double> weights{};
    };

    void selectCandidates(std::vector<SampleType> types, std::string_view defaultName);
    void intersectCandidates(const std::vector<SampleType>& types);

    std::string requestedType_;
    /// Whether other types are kept too, in case a later profile lacks the preferred one.
    bool hasFallback_;
    std::string preferredType_;
    /// Of the first profile.
    Value::List typeNames_;
    std::string firstPath_;
    /// The types that all profiles so far have. The last is the best.
    std::vector<SampleType> candidates_;
    /// By sample.
    Buffer<CallSiteId> callSites_;
};

} // namespace orrery::pprof
