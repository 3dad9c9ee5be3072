#pragma once

#include "loader/plugin_registry.hpp"
#include "pipeline/scope_request.hpp"
#include "system/usage_error.hpp"
#include "view/view.hpp"

#include <orrery/base/error.hpp>
#include <orrery/model/ids.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The command line of both `orrery` and `orrery-window`: the library orrery-options.
namespace orrery {

struct Trace;

/// The parsed command line. Omitted text options are empty.
struct Options {
    /// Help only prints `helpText`; --version uses it too.
    enum class Command : std::uint8_t { Window, Help, Render, Stats, Export, Convert, Plugins, NewPlugin, CheckPlugin };

    Command command = Command::Window;
    std::string helpText;

    /// For new-plugin the kind and the name; for check-plugin the library, then samples.
    std::vector<std::string> inputs;
    std::vector<std::string> pluginDirectories;

    // See resolveView().
    std::string view;
    std::string format;
    std::string encoding;
    std::vector<std::string> transforms;
    std::string layout;
    std::vector<std::string> settings;
    std::string baseline;

    /// From --from, --to and --lanes.
    ScopeRequest scope;
    std::vector<std::string> sourceDirectories;

    /// See resolveTime().
    std::string at;
    /// From --size; 0 if it was not given.
    int width = 0;
    int height = 0;

    std::string output;
    std::string table;
    bool json = false;
    std::optional<NodeId> root;
    std::optional<NodeId> select;
    std::optional<NodeId> fit;
    std::optional<double> zoom;
    std::string find;

    std::string pluginName;
    bool markdown = false;
};

/// Throws UsageError.
Options parseOptions(int argc, const char* const* argv);

/// Returns the view of --view, overridden by the other flags. Throws Error for an invalid file and UsageError for an
/// invalid flag.
View resolveView(const PluginRegistry& registry, const Options& options);

/// Returns the animation time of --at, or `never` if it is omitted. Throws UsageError.
Time resolveTime(const Options& options, const Trace& trace);

} // namespace orrery
