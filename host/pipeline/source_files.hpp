#pragma once

#include <string>
#include <vector>

namespace orrery {

struct SourceFile {
    std::string path;
    /// The bytes of the file, which need not be UTF-8.
    std::string text;
};

/// Reads the file that a trace names by `recordedPath`, a path or a URL. It is searched as recorded, relative to each
/// of `inputs`, then under `sourceDirectories` by the longest matching suffix. A network URL is never fetched; it is
/// only searched by its path under `sourceDirectories`. Throws Error if there is no such regular file, or if it is too
/// large or not text.
SourceFile readSourceFile(const std::string& recordedPath, const std::vector<std::string>& inputs,
                          const std::vector<std::string>& sourceDirectories);

} // namespace orrery
