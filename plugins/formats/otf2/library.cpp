#include "library.hpp"

#include <orrery/base/error.hpp>

#include <mutex>

namespace orrery::otf2 {

ArchiveHandle openArchive(const std::string& anchorPath) {
    // By default libotf2 prints its errors, some of which are expected here.
    static std::once_flag errorCallbackFlag;
    std::call_once(errorCallbackFlag, [] {
        OTF2_Error_RegisterCallback([](void*, const char*, std::uint64_t, const char*, OTF2_ErrorCode code, const char*,
                                       va_list) { return code; },
                                    nullptr);
    });
    ArchiveHandle archive(OTF2_Reader_Open(anchorPath.c_str()));
    if (!archive || OTF2_Reader_SetSerialCollectiveCallbacks(archive.get()) != OTF2_SUCCESS) {
        throw Error({anchorPath}, "cannot be opened as an OTF2 archive: expected an uncompressed file NAME.otf2"
                                  " with NAME.def and the directory NAME beside it");
    }
    return archive;
}

std::uint64_t getChunkSize(OTF2_Reader* archive, FileKind kind) {
    std::uint64_t eventChunkSize = 0;
    std::uint64_t definitionChunkSize = 0;
    OTF2_Reader_GetChunkSize(archive, &eventChunkSize, &definitionChunkSize);
    return kind == FileKind::Events ? eventChunkSize : definitionChunkSize;
}

} // namespace orrery::otf2
