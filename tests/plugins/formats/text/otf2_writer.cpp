#include "otf2_writer.hpp"

#include <stdexcept>
#include <vector>

namespace orrery::test {
namespace {

/// Sparse and beyond 32 bits, as in real archives.
std::uint64_t getLocationId(std::uint32_t rank) {
    return (std::uint64_t{rank} << 32U) + 7;
}

void writeDefinitions(OTF2_GlobalDefWriter* writer, const std::vector<std::uint64_t>& eventCounts) {
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 2'000'000'000, 0, 0, OTF2_UNDEFINED_TIMESTAMP);
    OTF2_StringRef nextStringId = 0;
    const auto writeString = [&](const std::string& content) {
        OTF2_GlobalDefWriter_WriteString(writer, nextStringId, content.c_str());
        return nextStringId++;
    };
    const OTF2_StringRef emptyString = writeString("");
    OTF2_RegionRef region = Main;
    for (const char* name : {"main", "compute", "exchange"}) {
        OTF2_GlobalDefWriter_WriteRegion(writer, region++, writeString(name), emptyString, emptyString,
                                         OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE,
                                         emptyString, 0, 0);
    }
    for (const OTF2_RegionRef context : {Main, Compute, Exchange}) {
        OTF2_GlobalDefWriter_WriteCallingContext(writer, context, context, OTF2_UNDEFINED_SOURCE_CODE_LOCATION,
                                                 context == Main ? OTF2_UNDEFINED_CALLING_CONTEXT : context - 1);
    }
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, emptyString, emptyString, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    std::vector<std::uint64_t> locations;
    std::vector<std::uint64_t> ranks;
    for (std::uint32_t rank = 0; rank < eventCounts.size(); ++rank) {
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, writeString("rank " + std::to_string(rank)),
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, getLocationId(rank), writeString("thread"),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, eventCounts[rank], rank);
        locations.push_back(getLocationId(rank));
        ranks.push_back(rank);
    }
    const auto writeGroup = [&](OTF2_GroupRef self, OTF2_GroupType type, const std::vector<std::uint64_t>& members) {
        OTF2_GlobalDefWriter_WriteGroup(writer, self, emptyString, type, OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE,
                                        static_cast<std::uint32_t>(members.size()), members.data());
    };
    writeGroup(0, OTF2_GROUP_TYPE_COMM_LOCATIONS, locations);
    writeGroup(World + 1, OTF2_GROUP_TYPE_COMM_GROUP, ranks);
    writeGroup(Reversed + 1, OTF2_GROUP_TYPE_COMM_GROUP, {ranks.rbegin(), ranks.rend()});
    writeGroup(Self + 1, OTF2_GROUP_TYPE_COMM_SELF, {});
    for (const OTF2_CommRef communicator : {World, Reversed, Self}) {
        OTF2_GlobalDefWriter_WriteComm(writer, communicator,
                                       communicator == World ? writeString("MPI_COMM_WORLD") : emptyString,
                                       communicator + 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
}

} // namespace

std::string writeOtf2(const std::string& directory, std::uint32_t rankCount,
                      const std::function<void(std::uint32_t, OTF2_EvtWriter*)>& writeEvents,
                      const std::function<void(OTF2_GlobalDefWriter*)>& writeExtraDefinitions) {
    OTF2_Archive* const archive = OTF2_Archive_Open(directory.c_str(), "traces", OTF2_FILEMODE_WRITE, 1U << 20U,
                                                    1U << 22U, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    static const OTF2_FlushCallbacks flushCallbacks{[](auto...) -> OTF2_FlushType { return OTF2_FLUSH; }, nullptr};
    if (archive == nullptr || OTF2_Archive_SetFlushCallbacks(archive, &flushCallbacks, nullptr) != OTF2_SUCCESS ||
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) != OTF2_SUCCESS) {
        throw std::runtime_error("cannot write an archive in " + directory);
    }
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_Archive_OpenDefFiles(archive);
    std::vector<std::uint64_t> eventCounts(rankCount);
    for (std::uint32_t rank = 0; rank < rankCount; ++rank) {
        OTF2_EvtWriter* const writer = OTF2_Archive_GetEvtWriter(archive, getLocationId(rank));
        writeEvents(rank, writer);
        OTF2_EvtWriter_GetNumberOfEvents(writer, &eventCounts[rank]);
        OTF2_Archive_CloseEvtWriter(archive, writer);
        OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, getLocationId(rank)));
    }
    OTF2_Archive_CloseDefFiles(archive);
    OTF2_Archive_CloseEvtFiles(archive);
    writeDefinitions(OTF2_Archive_GetGlobalDefWriter(archive), eventCounts);
    if (writeExtraDefinitions) {
        writeExtraDefinitions(OTF2_Archive_GetGlobalDefWriter(archive));
    }
    OTF2_Archive_Close(archive);
    return directory + "/traces.otf2";
}

} // namespace orrery::test
