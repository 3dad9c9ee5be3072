#pragma once

#include "event_remapper.hpp"

#include <orrery/build/reshaper.hpp>

namespace orrery {

/// Moves the samples of `trace`, which has a new tree and its values, to the new nodes. If only flame charts remain of
/// a trace of slices, they become its total.
void remapSamples(Trace& trace, const NodeMapping& mapping, TotalsMode totalsMode);

} // namespace orrery
