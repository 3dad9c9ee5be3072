#pragma once

#include <orrery/base/value.hpp>

#include <string>
#include <vector>

namespace orrery {

/// A stage name and the settings that the user specified.
struct StageConfig {
    /// Empty to select the stage automatically.
    std::string name{};
    Value::Map settings{};

    bool operator==(const StageConfig&) const = default;
};

/// One of several images of a trace that are shown together. See view/panels.hpp.
struct Panel {
    /// Follows the title of the view.
    std::string title{};
    /// These follow the transforms of the view.
    std::vector<StageConfig> transforms{};
    /// Overrides the layout of the view. Naming another layout discards the view's settings.
    StageConfig layout{};
    /// Overrides settings of the view's style.
    Value::Map style{};

    bool operator==(const Panel&) const = default;
};

/// How to read, transform and display a trace. It contains no input path, so it applies to any input.
struct View {
    std::string title{};
    StageConfig source{};
    std::vector<StageConfig> transforms{};
    StageConfig layout{};
    Value::Map style{};
    /// Settings for the tables of Report plugins.
    std::vector<StageConfig> reports{};
    /// Empty for a single image.
    std::vector<Panel> panels{};

    bool operator==(const View&) const = default;
};

} // namespace orrery
