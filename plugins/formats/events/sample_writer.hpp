#pragma once

#include "line_writer.hpp"
#include "log_keys.hpp"

#include <orrery/model/samples.hpp>

// Each function writes one declaration of a counter or of Trace::samples.
namespace orrery::events {

void writeCounterSample(JsonLineWriter& json, const LogKeys& keys, const Counter& counter, std::uint32_t row);

void writeStackFrame(JsonLineWriter& json, const Trace& trace, FrameId id);
void writeCallSite(JsonLineWriter& json, const SampleSet& samples, CallSiteId id);
void writeStackSample(JsonLineWriter& json, const LogKeys& keys, const SampleSet& samples, std::uint32_t row);

} // namespace orrery::events
