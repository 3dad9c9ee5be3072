#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <span>
#include <string>
#include <vector>

// View edits shared by the command line and the window.
namespace orrery {

/// Switches `config` to `stage`, keeping the settings that `stage` also accepts.
void selectStage(StageConfig& config, const StageInfo& stage);

/// Adds `stages` to `view` in their order, and as late as possible. A stage precedes the transforms of `view` that
/// depend on it, unless a later one of `stages` does. Throws Error for an unknown transform.
void insertTransforms(const PluginRegistry& registry, View& view, const std::vector<StageConfig>& stages);

/// Returns a warning for each of `transforms` that follows a transform which depends on it, and precedes none.
std::vector<std::string> listOrderWarnings(const PluginRegistry& registry, std::span<const StageConfig> transforms);

/// Sets the parameter with `isBaseline` to `path`, adding a transform that has one if `view` has none. Throws Error if
/// no such transform is loaded.
void setBaseline(const PluginRegistry& registry, View& view, const std::string& path);

/// Returns `view` with a title that ends in `suffix`, such as the scope that the image shows.
View appendToTitle(View view, const std::string& suffix);

/// Returns `settings` with the values of `overrides` assigned.
Value::Map applyOverrides(Value::Map settings, const Value::Map& overrides);

} // namespace orrery
