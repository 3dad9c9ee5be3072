#pragma once

#include <string>
#include <vector>

namespace orrery {

struct Example {
    std::string path;
    /// What the example teaches.
    std::string description;
    /// As for --view; empty for the default view.
    std::string viewName;
};

/// Returns the examples that index.yaml in `directory` lists, in its order. Throws Error if that file is invalid.
std::vector<Example> readExampleIndex(const std::string& directory);

} // namespace orrery
