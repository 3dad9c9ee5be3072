#pragma once

#include <otf2/otf2.h>

#include <cstdint>
#include <functional>
#include <string>

namespace orrery::test {

/// The regions and communicators of every archive that writeOtf2() makes.
/// Each region has a calling context with the same id, whose parent is that of the region before it.
enum Otf2Region : std::uint8_t { Main, Compute, Exchange };
/// In Reversed, rank 0 is the last rank of World.
enum Otf2Communicator : std::uint8_t { World, Reversed, Self };

/// Writes an archive of `rankCount` single-threaded processes into a new `directory`, and returns the path of the
/// anchor file. `writeEvents(rank, writer)` writes the events, at 2 ticks per nanosecond. The processes are on the
/// unnamed system tree node 0.
std::string writeOtf2(const std::string& directory, std::uint32_t rankCount,
                      const std::function<void(std::uint32_t, OTF2_EvtWriter*)>& writeEvents,
                      const std::function<void(OTF2_GlobalDefWriter*)>& writeExtraDefinitions = {});

} // namespace orrery::test
