#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <orrery/model/trace.hpp>

#include <string>
#include <vector>

// One function per pipeline stage, so that the window can rerun only the stages after a change. All may run off the UI
// thread. They throw Cancelled, or Error, which names the plugin if one failed.
namespace orrery {

class Progress;

/// Reads `paths` into one trace, detecting their formats unless `source` names one.
Trace readInputs(const PluginRegistry& registry, const std::vector<std::string>& paths, const StageConfig& source,
                 const Progress& progress);

/// Returns the name of the format of the regular file `path`, or "" if it is no regular file or detection fails.
std::string detectFileFormat(const PluginRegistry& registry, const std::string& path);

/// Reads a secondary input, such as a baseline, with the settings of `source` that its format declares, and those that
/// the format of `primaryTrace` chose.
Trace readSecondaryInput(const PluginRegistry& registry, const std::string& path, const StageConfig& source,
                         const Trace& primaryTrace, const Progress& progress);

/// Runs a TransformRunner without a scope. A secondary input passes through the transforms that precede the one that
/// takes it.
Trace applyTransforms(const PluginRegistry& registry, const Trace& trace, const std::vector<StageConfig>& transforms,
                      const Progress& progress, const StageConfig& source = {});

/// Returns whether the layout `layoutName`, which may be empty, cannot show `trace` and gets buildFlameChart() of it.
bool needsFlameChart(const PluginRegistry& registry, const std::string& layoutName, const Trace& trace);

/// Returns the path that `config` gives `parameter`, or "" if it gives none or `parameter` is no Input.
std::string getSecondaryInputPath(const Parameter& parameter, const StageConfig& config);

/// Returns the paths in the Input parameters of `transforms`.
std::vector<std::string> listSecondaryInputs(const PluginRegistry& registry,
                                             const std::vector<StageConfig>& transforms);

} // namespace orrery
