#pragma once

#include "chunk_file.hpp"

#include <otf2/otf2.h>

#include <exception>
#include <memory>
#include <string>

// Resource and error handling for the C interface of libotf2.
namespace orrery::otf2 {

template <auto Release> struct Deleter {
    template <typename T> void operator()(T* pointer) const { Release(pointer); }
};
template <typename T, auto Release> using UniqueHandle = std::unique_ptr<T, Deleter<Release>>;
using ArchiveHandle = UniqueHandle<OTF2_Reader, OTF2_Reader_Close>;

/// Throws Error if `anchorPath` cannot be opened.
ArchiveHandle openArchive(const std::string& anchorPath);

/// Returns the chunk size of the files of `kind`, in bytes.
std::uint64_t getChunkSize(OTF2_Reader* archive, FileKind kind);

/// The user data of libotf2 callbacks. It stores exceptions, which must not propagate through the C library.
template <typename Data> struct CallbackContext {
    Data& data;
    std::exception_ptr exception{};

    template <typename Handler> static OTF2_CallbackCode invokeGuarded(void* userData, Handler handler) noexcept {
        auto& callbackContext = *static_cast<CallbackContext*>(userData);
        try {
            handler(callbackContext.data);
            return OTF2_CALLBACK_SUCCESS;
        } catch (...) {
            callbackContext.exception = std::current_exception();
            return OTF2_CALLBACK_INTERRUPT;
        }
    }
    void rethrowException() const {
        if (exception) {
            std::rethrow_exception(exception);
        }
    }
};

} // namespace orrery::otf2
