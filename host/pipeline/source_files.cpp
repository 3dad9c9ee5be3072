#include "pipeline/source_files.hpp"

#include <orrery/base/error.hpp>
#include <orrery/base/names.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/numbers.hpp>

#include <algorithm>
#include <filesystem>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t maxSourceFileSize = std::uintmax_t{16} << 20U;
constexpr std::size_t maxRecordedPathLength = 4096;

struct RecordedLocation {
    fs::path path;
    /// False for a URL of a server.
    bool isLocal = true;
};

std::string decodePercentEscapes(std::string_view text) {
    std::string decoded;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const std::string_view digits = text.substr(index + 1, 2);
        const auto byte = text[index] == '%' && digits.size() == 2 ? parseUnsigned(digits, 16) : std::nullopt;
        if (byte) {
            decoded += static_cast<char>(*byte);
            index += 2;
        } else {
            decoded += text[index];
        }
    }
    return decoded;
}

RecordedLocation parseRecordedLocation(std::string_view text) {
    constexpr std::string_view schemeSeparator = "://";
    const std::size_t schemeLength = text.find(schemeSeparator);
    if (schemeLength == std::string_view::npos || text.find('/') < schemeLength) {
        return {text};
    }
    const bool isFileUrl = text.substr(0, schemeLength) == "file";
    text = text.substr(0, text.find_first_of("?#", schemeLength)).substr(schemeLength + schemeSeparator.size());
    const std::string_view host = text.substr(0, text.find('/'));
    return {decodePercentEscapes(text.substr(host.size())), isFileUrl && (host.empty() || host == "localhost")};
}

/// Returns the relative paths that `path` ends with, longest first. None leaves the directory that it is appended to.
std::vector<fs::path> listPathSuffixes(std::string path) {
    // The trace may have been recorded on Windows.
    std::ranges::replace(path, '\\', '/');
    std::vector<fs::path> suffixes;
    for (const fs::path& component : fs::path(path).lexically_normal().relative_path()) {
        if (component != "..") {
            suffixes.emplace_back();
            std::ranges::for_each(suffixes, [&](fs::path& suffix) { suffix /= component; });
        }
    }
    return suffixes;
}

std::vector<fs::path> listCandidatePaths(const RecordedLocation& location, const std::vector<std::string>& inputs,
                                         const std::vector<std::string>& sourceDirectories) {
    std::vector<fs::path> candidates;
    if (location.isLocal) {
        candidates.push_back(location.path);
        for (const fs::path input : inputs) {
            std::error_code errorCode;
            candidates.push_back((is_directory(input, errorCode) ? input : input.parent_path()) / location.path);
        }
    }
    for (const fs::path& suffix : listPathSuffixes(location.path)) {
        for (const std::string& directory : sourceDirectories) {
            candidates.push_back(directory / suffix);
        }
    }
    return candidates;
}

std::string readSourceText(const fs::path& path) {
    std::error_code errorCode;
    const std::uintmax_t size = file_size(path, errorCode);
    if (!errorCode && size > maxSourceFileSize) {
        throw Error(quoteText(path.string()) + " has " + formatQuantity(static_cast<double>(size), "bytes") +
                    "; the limit for a source file is " + formatQuantity(maxSourceFileSize, "bytes"));
    }
    std::string text;
    // A file of /proc has the size 0, and reading it may block.
    if (size != 0) {
        Input input(path.string());
        for (std::string_view chunk; text.size() <= maxSourceFileSize && !(chunk = input.nextChunk({})).empty();) {
            text += chunk;
        }
    }
    if (text.size() > maxSourceFileSize) {
        throw Error(quoteText(path.string()) + " is too large when decoded; the limit for a source file is " +
                    formatQuantity(maxSourceFileSize, "bytes"));
    }
    if (text.find('\0') != std::string::npos) {
        throw Error(quoteText(path.string()) + " is not a text file");
    }
    return text;
}

} // namespace

SourceFile readSourceFile(const std::string& recordedPath, const std::vector<std::string>& inputs,
                          const std::vector<std::string>& sourceDirectories) {
    const RecordedLocation location = parseRecordedLocation(recordedPath);
    const std::string& path = location.path.native();
    std::string reason = location.isLocal ? " was not found" : " is a URL, which is never downloaded";
    if (!path.empty() && path.size() <= maxRecordedPathLength && path.find('\0') == std::string::npos) {
        for (const fs::path& candidate : listCandidatePaths(location, inputs, sourceDirectories)) {
            std::error_code errorCode;
            const fs::file_status fileStatus = status(candidate, errorCode);
            if (is_regular_file(fileStatus)) {
                return {candidate, readSourceText(candidate)};
            }
            reason = exists(fileStatus) ? " is not a regular file" : reason;
        }
    }
    throw Error(quoteText(recordedPath) + reason + "; --source-dir DIR names a directory that has the file");
}

} // namespace orrery
