#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <string>
#include <vector>

namespace orrery {

/// The last settings of each layout that the user has switched away from.
class LayoutHistory {
public:
    /// Stores the settings of `current`, the layout that is being replaced.
    void recordLayout(const StageConfig& current);
    /// Records `current`, which includes the settings of the default view, and returns the settings for the layout
    /// `name`: its recorded ones, or on first use those of `current` that it accepts. A parameter that carries over
    /// gets the value in effect in the most recent layout that declares it. Throws Error if `name` is unknown.
    StageConfig switchLayout(const PluginRegistry& registry, StageConfig current, const std::string& name);

    bool operator==(const LayoutHistory&) const = default;

private:
    /// Returns null if no recorded layout has a parameter `name` that carries over.
    [[nodiscard]] Value findCarriedValue(const PluginRegistry& registry, const std::string& name) const;

    /// The most recent first.
    std::vector<StageConfig> layouts_;
};

} // namespace orrery
