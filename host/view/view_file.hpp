#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reads and writes views as YAML. Reading validates every name and value against the plugin registry, and throws Error
// with the file, line and column. To parse a single value, see settings.hpp.
namespace orrery {

struct NamedView {
    std::string name;
    std::string path;
    bool isUserDefined = false;
};

/// Returns the user's and the bundled views, sorted by name. A user's view overrides a bundled one of the same name.
std::vector<NamedView> listViews();

/// Returns the file for a `--view` argument: that of the view with this name, else `nameOrPath` itself.
std::string resolveViewPath(const std::string& nameOrPath);

View loadView(const PluginRegistry& registry, const std::string& nameOrPath);

/// Returns the user's or the bundled default view called `name`, if any. It has only a layout and a style; the layout
/// is omitted if its plugin is not loaded.
std::optional<View> loadDefaultView(const PluginRegistry& registry, const std::string& name);

/// A view that the window offers for the selection; see LivePipeline::showSelection().
struct SelectionView {
    std::string name;
    /// As in Command::shortcut; may be empty.
    std::string shortcut;
    View view;
};

/// Returns the user's and the bundled selection views, sorted by name. It omits one that cannot be read, as when it
/// names a plugin that is not loaded.
std::vector<SelectionView> listSelectionViews(const PluginRegistry& registry);

/// Returns YAML that loadView() reads as an equal view. Save it through an OutputFile.
std::string serializeView(const View& view);

} // namespace orrery
