#pragma once

#include "export/image_request.hpp"
#include "options/options.hpp"
#include "pipeline/transform_runner.hpp"

#include <span>

namespace orrery {

/// Returns the image that the command-line flags specify. `inputs` has one element per panel of `view`; node ids in
/// `options` are those of the first. Throws UsageError for an out-of-range node id.
ImageRequest buildImageRequest(const PluginRegistry& registry, const Options& options, const View& view,
                               std::span<const ScopedTrace> inputs, const Progress& progress);

/// Returns one row per visible mark that contains nodes, in the image of `view`, which has no panels.
Table buildMarksTable(const PluginRegistry& registry, const Options& options, const View& view,
                      const ScopedTrace& input, const Progress& progress);

} // namespace orrery
