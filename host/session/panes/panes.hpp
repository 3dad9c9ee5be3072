#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace orrery {

enum class Pane : std::uint8_t {
    Inspector,
    Outline,
    Statistics,
    Tables,
    Suspended,
    Problems,
    Legend,
    Pipeline,
    Function,
    Source
};

struct PaneInfo {
    Pane pane;
    /// Stored in window.ini, so a change needs a migration in sanitizeDockPerspective().
    const char* id;
    const char* title;
    /// Whether it describes Session::getScope() instead of the whole trace.
    bool followsScope = false;
};

/// In the order of `Pane`.
inline constexpr std::array paneInfos{PaneInfo{Pane::Inspector, "inspector", "Inspector"},
                                      PaneInfo{Pane::Outline, "outline", "Outline", true},
                                      PaneInfo{Pane::Statistics, "statistics", "Statistics", true},
                                      PaneInfo{Pane::Tables, "tables", "Tables", true},
                                      PaneInfo{Pane::Suspended, "suspended", "Suspended"},
                                      PaneInfo{Pane::Problems, "problems", "Problems"},
                                      PaneInfo{Pane::Legend, "legend", "Legend"},
                                      PaneInfo{Pane::Pipeline, "pipeline", "Pipeline"},
                                      PaneInfo{Pane::Function, "function", "Function", true},
                                      PaneInfo{Pane::Source, "source", "Source", true}};

enum class PaneLocation : std::uint8_t { Left, Right, Bottom, Floating };

/// The id of the center pane, which cannot be moved or hidden.
inline constexpr const char* imagePaneId = "image";

constexpr const PaneInfo& getPaneInfo(Pane pane) {
    return paneInfos.at(static_cast<std::size_t>(pane));
}

} // namespace orrery
