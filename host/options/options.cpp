#include "options/options.hpp"

#include <orrery/base/names.hpp>
#include <orrery/input/numbers.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <map>
#include <span>

namespace orrery {
namespace {

using Command = Options::Command;

constexpr int minImageSize = 16;
constexpr int maxImageSize = 16384;

/// Operands are not declared to CLI11, which would parse a directory called "[old]" as a list, so the usage lines are
/// written by hand.
class HelpFormatter final : public CLI::Formatter {
public:
    std::string make_usage(const CLI::App* app, std::string name) const override {
        if (app->get_parent() == nullptr) {
            return "\nUsage: orrery [INPUT...] [OPTIONS]      opens the window\n"
                   "       orrery COMMAND INPUT... [OPTIONS]\n";
        }
        const std::map<std::string, std::string> operands{{"plugins", "[NAME] [OPTIONS]"},
                                                          {"new-plugin", "format|transform|layout NAME"},
                                                          {"check-plugin", "FILE [SAMPLE...]"}};
        const auto entry = operands.find(app->get_name());
        return "\nUsage: " + name + ' ' + (entry == operands.end() ? "INPUT... [OPTIONS]" : entry->second) + '\n';
    }
};

class OptionParser {
public:
    OptionParser() {
        app_.formatter(std::make_shared<HelpFormatter>());
        app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
        app_.allow_extras()->require_subcommand(0, 1)->group("Commands");
        app_.set_version_flag("--version", "orrery " ORRERY_VERSION, "Print the version and exit");
        app_.footer(
            "An INPUT is a file, an archive, a directory, or - for standard input. Several are merged into one trace.");
        addPipelineOptions(app_);
        addTimeOption(app_);
        addSizeOption(app_);
        addRepeatableOption(app_, "--source-dir", "DIR", options_.sourceDirectories,
                            "Search this directory for the files of the source pane");

        CLI::App& render = addCommand(Command::Render, "render", "Render an image, or the replay as a GIF");
        addTextOption(render, "-o,--output", "FILE", options_.output, "Ends in .png, .svg, .pdf or .gif")->required();
        addPipelineOptions(render);
        addImageOptions(render);

        CLI::App& stats = addCommand(Command::Stats, "stats", "Print the statistics of a trace");
        stats.add_flag("--json", options_.json, "Print one JSON object");
        addPipelineOptions(stats);
        addTimeOption(stats);

        CLI::App& table = addCommand(Command::Export, "export", "Write a table as CSV, TSV, JSON or JSON Lines");
        addTextOption(table, "--table", "NAME", options_.table,
                      "nodes, events, messages, attributes, labels, lanes, gaps, counters, counter-samples, lines, "
                      "calls, problems, marks, or a plugin's")
            ->required();
        table.add_flag("--json", options_.json, "Write JSON Lines");
        addTextOption(table, "-o,--output", "FILE", options_.output, "Write to this file instead of standard output");
        addPipelineOptions(table);
        addImageOptions(table);

        CLI::App& convert = addCommand(Command::Convert, "convert", "Save any input as an event log");
        addTextOption(convert, "-o,--output", "FILE", options_.output,
                      "Its extension, such as .jsonl, picks the writer")
            ->required();
        addPipelineOptions(convert);

        CLI::App& plugins =
            addCommand(Command::Plugins, "plugins", "List the plugins and load errors, or one plugin's settings");
        plugins.add_flag("--markdown", options_.markdown, "Print a reference page");
        plugins.footer("");
        addPluginDirectoryOption(plugins);

        addCommand(Command::NewPlugin, "new-plugin", "Write a working plugin into a new directory").footer("");
        addCommand(Command::CheckPlugin, "check-plugin", "Run the conformance suite on a plugin").footer("");
    }

    Options parse(std::span<const char* const> arguments) && {
        const auto* const separator =
            std::find(arguments.data(), arguments.data() + arguments.size(), std::string_view("--"));
        const auto separatorIndex = static_cast<std::size_t>(separator - arguments.data());
        try {
            app_.parse(static_cast<int>(separatorIndex), arguments.data());
        } catch (const CLI::CallForVersion& version) {
            return makeHelpOptions(std::string(version.what()) + '\n');
        } catch (const CLI::Success&) {
            return makeHelpOptions(app_.help());
        } catch (const CLI::ParseError& error) {
            rejectUnknownFlags();
            throw UsageError(error.what());
        }
        rejectUnknownFlags();
        options_.inputs = app_.remaining(true);
        const auto operands = arguments.subspan(std::min(separatorIndex + 1, arguments.size()));
        options_.inputs.insert(options_.inputs.end(), operands.begin(), operands.end());
        validateOperands();
        return std::move(options_);
    }

private:
    static Options makeHelpOptions(std::string text) {
        Options options;
        options.command = Command::Help;
        options.helpText = std::move(text);
        return options;
    }

    CLI::App& addCommand(Command command, const std::string& name, const std::string& summary) {
        return *app_.add_subcommand(name, summary)->preparse_callback([this, command](std::size_t) {
            options_.command = command;
        });
    }

    static CLI::Option* addOption(CLI::App& app, const std::string& flag, const std::string& valueName,
                                  const std::function<void(const std::string&)>& onValue, const std::string& help) {
        const auto onValues = [flag, onValue](const CLI::results_t& values) {
            for (const std::string& value : values) {
                if (value.empty()) {
                    throw UsageError(flag.substr(flag.find("--")) + " needs a value that is not empty");
                }
                onValue(value);
            }
            return true;
        };
        return app.add_option(flag, onValues, help)->type_name(valueName);
    }

    static CLI::Option* addTextOption(CLI::App& app, const std::string& flag, const std::string& valueName,
                                      std::string& text, const std::string& help) {
        return addOption(app, flag, valueName, [&text](const std::string& value) { text = value; }, help);
    }

    static void addRepeatableOption(CLI::App& app, const std::string& flag, const std::string& valueName,
                                    std::vector<std::string>& texts, const std::string& help) {
        addOption(
            app, flag, valueName, [&texts](const std::string& value) { texts.push_back(value); },
            help + " (repeatable)")
            ->take_all();
    }

    static void addNodeOption(CLI::App& app, const std::string& flag, std::optional<NodeId>& node,
                              const std::string& help) {
        const auto onValue = [flag, &node](const std::string& text) {
            const std::uint64_t id = parseUnsigned(text).value_or(noNode);
            if (id >= noNode) {
                throw UsageError(flag + " takes an id from the table nodes, not " + quoteText(text));
            }
            node = static_cast<NodeId>(id);
        };
        addOption(app, flag, "NODE", onValue, help);
    }

    void addPluginDirectoryOption(CLI::App& app) {
        addRepeatableOption(app, "--plugin-dir", "DIR", options_.pluginDirectories,
                            "Load the plugins in this directory first");
    }

    void addPipelineOptions(CLI::App& app) {
        addTextOption(app, "--view", "NAME|FILE", options_.view, "Start from a view; the other flags override it");
        addTextOption(app, "--format", "NAME", options_.format, "Read the inputs as this format");
        addTextOption(app, "--encoding", "NAME", options_.encoding,
                      "Decode text from this encoding, such as windows-1252");
        addRepeatableOption(app, "--transform", "NAME", options_.transforms, "Add a transform");
        addTextOption(app, "--layout", "NAME", options_.layout, "Use this layout");
        addRepeatableOption(app, "--set", "STAGE.KEY=VALUE", options_.settings,
                            "STAGE is source, layout, style or a transform; panelN.STAGE is that of one panel");
        addTextOption(app, "--baseline", "INPUT", options_.baseline, "Compare with this input");
        addTextOption(app, "--from", "TIME", options_.scope.from,
                      "Start at this recorded time, such as 1.5ms, or +2s after the start");
        addTextOption(app, "--to", "TIME", options_.scope.to, "End before this recorded time");
        addTextOption(app, "--lanes", "REGEX", options_.scope.lanePattern,
                      "Keep only the lanes whose name, or whose container's name, matches");
        addNodeOption(app, "--root", options_.root, "Keep only this node's subtree");
        addPluginDirectoryOption(app);
    }

    void addTimeOption(CLI::App& app) {
        addTextOption(app, "--at", "TIME", options_.at,
                      "Such as 120, 1.5ms, or +2s after the start; by default the end");
    }

    void addSizeOption(CLI::App& app) {
        addOption(app, "--size", "WxH", [this](const std::string& text) { parseSize(text); }, "In pixels");
    }

    void addImageOptions(CLI::App& app) {
        addTimeOption(app);
        addSizeOption(app);
        addNodeOption(app, "--select", options_.select, "Select this node");
        addNodeOption(app, "--fit", options_.fit, "Zoom in on this node");
        addOption(
            app, "--zoom", "FACTOR", [this](const std::string& text) { parseZoom(text); },
            "Zoom around the selected node, or the center");
        addTextOption(app, "--find", "TEXT", options_.find, "Highlight the nodes whose labels contain this text");
    }

    void parseSize(const std::string& text) {
        const std::size_t separatorIndex = text.find_first_of("xX");
        const auto parseDimension = [&](std::string_view digits) {
            const std::int64_t pixels = parseInteger(digits).value_or(0);
            if (separatorIndex == std::string::npos || pixels < minImageSize || pixels > maxImageSize) {
                throw UsageError("--size takes a width and a height such as 1600x1200, each from " +
                                 std::to_string(minImageSize) + " to " + std::to_string(maxImageSize) + ", not " +
                                 quoteText(text));
            }
            return static_cast<int>(pixels);
        };
        options_.width = parseDimension(text.substr(0, separatorIndex));
        options_.height = parseDimension(text.substr(separatorIndex + 1));
    }

    void parseZoom(const std::string& text) {
        options_.zoom = parseReal(text);
        if (options_.zoom.value_or(0) <= 0) {
            throw UsageError("--zoom takes a number above 0, not " + quoteText(text));
        }
    }

    void rejectUnknownFlags() const {
        for (const std::string& argument : app_.remaining(true)) {
            if (argument.size() > 1 && argument.starts_with('-')) {
                const std::vector<CLI::App*> subcommands = app_.get_subcommands();
                std::vector<std::string> flags;
                for (const CLI::Option* option : (subcommands.empty() ? app_ : *subcommands.front()).get_options()) {
                    flags.push_back(option->get_name());
                }
                throw UsageError(formatUnknownName("option", argument.substr(0, argument.find('=')), flags));
            }
        }
    }

    void validateOperands() {
        std::vector<std::string>& operands = options_.inputs;
        if (options_.command == Command::Plugins) {
            if (operands.size() > 1) {
                throw UsageError("plugins takes at most one name");
            }
            options_.pluginName = operands.empty() ? "" : operands.front();
            operands.clear();
        } else if (options_.command == Command::NewPlugin && operands.size() != 2) {
            throw UsageError("new-plugin takes a kind (format, transform or layout) and a name");
        } else if (options_.command == Command::CheckPlugin && operands.empty()) {
            throw UsageError("check-plugin takes the plugin's .so file");
        } else if (options_.command != Command::Window && operands.empty()) {
            throw UsageError("an INPUT is required: a file, a directory, or - for standard input");
        }
        if (std::ranges::count(operands, "-") + (options_.baseline == "-" ? 1 : 0) + (options_.view == "-" ? 1 : 0) >
            1) {
            throw UsageError("standard input can be read only once");
        }
    }

    Options options_;
    CLI::App app_{"Orrery shows parallel runs, profiles and disks.", "orrery"};
};

} // namespace

Options parseOptions(int argc, const char* const* argv) {
    return OptionParser().parse({argv, static_cast<std::size_t>(argc)});
}

} // namespace orrery
