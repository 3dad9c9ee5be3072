#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <orrery/plugin/transform.hpp>

#include <string>
#include <vector>

// The menu entries that transforms declare.
namespace orrery {

struct TransformMenuEntry {
    /// "transform.NAME" or "transform.NAME.ENTRY"; a repeated id gets the suffix "#2", "#3" and so on.
    std::string commandId;
    /// Points into the registry.
    const StageInfo* transform;
    MenuEntry entry;

    /// Returns the parameter that `entry` sets, or null.
    [[nodiscard]] const Parameter* findParameter() const;
};

/// Returns the menu entries of all transforms in `registry`.
std::vector<TransformMenuEntry> listMenuEntries(const PluginRegistry& registry);

bool hasTransform(const View& view, const std::string& transform);

/// Adds the transform of `item` and its follow-ups. `argument` is null for an entry that sets no parameter.
void addTransform(const PluginRegistry& registry, View& view, const TransformMenuEntry& item, const Value& argument);

} // namespace orrery
