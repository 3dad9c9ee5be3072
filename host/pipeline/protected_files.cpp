#include "pipeline/protected_files.hpp"

#include "pipeline/pipeline.hpp"
#include "system/directories.hpp"
#include "view/panels.hpp"

namespace orrery {

std::vector<std::string> listProtectedFiles(const PluginRegistry& registry, const std::vector<std::string>& inputs,
                                            const View& view, const std::string& viewFile, const Trace* trace) {
    std::vector<std::string> paths = inputs;
    const auto appendPaths = [&](const std::vector<std::string>& otherPaths) {
        paths.insert(paths.end(), otherPaths.begin(), otherPaths.end());
    };
    for (const View& panel : expandPanels(view)) {
        appendPaths(listSecondaryInputs(registry, panel.transforms));
    }
    appendPaths(listFiles(getSharedDataDirectory() + "/config/themes", ".yaml"));
    if (!viewFile.empty()) {
        paths.push_back(viewFile);
    }
    if (trace != nullptr) {
        appendPaths(trace->otherFiles);
    }
    return paths;
}

} // namespace orrery
