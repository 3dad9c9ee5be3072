#pragma once

#include "session/commands/menu_entries.hpp"

#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// Switches a view between recorded and logical time, for a menu entry with the target LogicalTime.
class LogicalTimeToggle {
public:
    /// `registry` must outlive the toggle.
    LogicalTimeToggle(const PluginRegistry& registry, TransformMenuEntry item);

    [[nodiscard]] bool isLogicalTime(const View& view) const { return hasTransform(view, item_.transform->name); }

    /// Adds the named view "logical" to `view`, whose own stages and settings take precedence, or removes it. A second
    /// call for the same `inputs` restores `view` exactly.
    void toggleView(View& view, const std::vector<std::string>& inputs);

private:
    [[nodiscard]] View loadLogicalView() const;
    [[nodiscard]] View addLogicalView(View view) const;
    [[nodiscard]] View removeLogicalView(View view) const;

    /// The two states of the last toggled view.
    struct ViewPair {
        std::vector<std::string> inputs;
        View recorded;
        View logical;
    };

    const PluginRegistry& registry_;
    TransformMenuEntry item_;
    std::optional<ViewPair> lastToggle_;
};

} // namespace orrery
