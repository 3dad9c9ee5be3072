#include "cli/commands.hpp"

#include "cli/new_plugin.hpp"
#include "cli/plugin_listing.hpp"
#include "cli/render_request.hpp"
#include "cli/stats_output.hpp"
#include "cli/terminal.hpp"
#include "conformance/conformance.hpp"
#include "export/image_file.hpp"
#include "loader/plugin_call.hpp"
#include "pipeline/node_mapping.hpp"
#include "pipeline/pipeline.hpp"
#include "pipeline/protected_files.hpp"
#include "pipeline/trace_output.hpp"
#include "system/output_file.hpp"
#include "tables/table_output.hpp"
#include "tables/table_registry.hpp"
#include "view/panels.hpp"
#include "view/view_file.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>
#include <orrery/plugin/format.hpp>
#include <orrery/table/restriction.hpp>

#include <strings.h>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

using Command = Options::Command;

void printToStdout(std::string_view text) {
    OutputFile output("-");
    output.write(text);
    output.commit();
}

bool hasExtension(const std::string& path, const std::string& extension) {
    return path.size() >= extension.size() &&
           strcasecmp(path.c_str() + path.size() - extension.size(), extension.c_str()) == 0;
}

void runPluginChecks(const std::string& libraryPath, const std::vector<std::string>& samples) {
    constexpr std::array statusLabels{"ok       ", "FAILED   ", "skipped  "};
    std::size_t failureCount = 0;
    checkPlugin(libraryPath, samples.empty() ? findSampleFiles(libraryPath) : samples, [&](const CheckResult& result) {
        failureCount += result.status == CheckResult::Status::Failed ? 1 : 0;
        const std::string line =
            result.subject + ' ' + result.checkName + (result.reason.empty() ? "" : ": ") + result.reason;
        printToStdout(statusLabels.at(static_cast<std::size_t>(result.status)) + escapeControlCharacters(line) + '\n');
    });
    if (failureCount > 0) {
        throw Error({libraryPath}, "it failed " + formatCount(failureCount, "check"));
    }
}

/// `root` is a node of the first of `outputs`. An output that lacks this node keeps its whole tree.
void applyRootOption(NodeId root, std::vector<ScopedTrace>& outputs) {
    const Trace& firstTrace = outputs.front().trace;
    validateNodeId("--root", root, {0, firstTrace.tree.size()});
    for (ScopedTrace& output : outputs) {
        if (const NodeId node = findNodeByOrigin(output.trace, firstTrace, root); node != noNode) {
            output.scope.root = node;
            output.trace.notes.push_back(
                {Note::Level::Info, "Scope: the subtree of node " + std::to_string(node) + '.'});
        }
    }
}

std::vector<std::string> listDiagnostics(const Trace& trace) {
    std::vector<std::string> lines;
    for (const Note& note : trace.notes) {
        if (note.level == Note::Level::Warning) {
            lines.push_back("warning: " + note.text);
        }
    }
    for (const Problem& problem : trace.problems) {
        lines.push_back("problem: " + describeProblem(problem));
    }
    return lines;
}

/// A command that reads a trace. Arguments that can be validated without it are validated before the slow load.
class TraceCommand {
public:
    TraceCommand(const PluginRegistry& registry, const Options& options)
        : registry_(registry), options_(options), view_(resolveView(registry, options)),
          output_(options.output.empty() ? "-" : options.output, listInputFiles()) {}

    void run() {
        switch (options_.command) {
        case Command::Render: renderImage(); break;
        case Command::Stats: printStatistics(); break;
        case Command::Export: exportTable(); break;
        default: convertTrace(); break;
        }
        clearProgress();
        output_.commit();
    }

private:
    [[nodiscard]] std::vector<std::string> listInputFiles(const Trace* trace = nullptr) const {
        const std::string viewFile = options_.view.empty() ? "" : resolveViewPath(options_.view);
        return listProtectedFiles(registry_, options_.inputs, view_, viewFile, trace);
    }

    /// Returns one trace per panel of `view`.
    [[nodiscard]] std::vector<ScopedTrace> loadPanels(const View& view, ScopeContext context) const {
        std::vector<ScopedTrace> outputs =
            TransformRunner(registry_, view, options_.scope, context)
                .runPanels(readInputs(registry_, options_.inputs, view.source, progress_), progress_);
        if (options_.root) {
            applyRootOption(*options_.root, outputs);
        }
        std::vector<std::string> printedLines;
        for (const ScopedTrace& output : outputs) {
            output_.ensureNotAnInput(listInputFiles(&output.trace));
            std::vector<std::string> lines = listDiagnostics(output.trace);
            std::erase_if(lines, [&](const std::string& line) { return std::ranges::count(printedLines, line) > 0; });
            std::ranges::for_each(lines, printDiagnostic);
            printedLines.insert(printedLines.end(), lines.begin(), lines.end());
        }
        clearProgress();
        return outputs;
    }

    /// Returns the trace of the first panel, for the commands that describe one trace.
    [[nodiscard]] ScopedTrace loadTrace(ScopeContext context = ScopeContext::Keep) const {
        if (countPanels(view_) > 1) {
            printDiagnostic("note: The view has " + formatCount(countPanels(view_), "panel") +
                            ". This command uses the first; only render uses all.");
        }
        return loadPanels(expandPanels(view_).front(), context).front();
    }

    [[nodiscard]] std::function<void(std::string_view)> makeOutputCallback() {
        return [this](std::string_view bytes) {
            if (output_.isTerminal()) {
                clearProgress();
            }
            output_.write(bytes);
        };
    }

    void renderImage() {
        const std::optional<ImageFormat> imageFormat = detectImageFormat(options_.output);
        if (!imageFormat && !output_.isStream()) {
            throw UsageError("render writes files whose names end in .png, .svg, .pdf or .gif, not " +
                             quoteText(options_.output));
        }
        if (output_.isTerminal()) {
            throw UsageError("an image cannot be written to a terminal; name a file, or pipe it to a program");
        }
        writeImage(buildImageRequest(registry_, options_, view_, loadPanels(view_, ScopeContext::Keep), progress_),
                   imageFormat.value_or(ImageFormat::Png), makeOutputCallback(), progress_);
    }

    /// The result references `input`.
    [[nodiscard]] TableRegistry createTableRegistry(const ScopedTrace& input) const {
        TableRegistry tables(registry_, input.trace, view_.reports);
        tables.add({.name = "marks",
                    .title = "Marks",
                    .describesWholeTrace = false,
                    .make = [this, &input](const Scope&, const Progress& progress) {
                        return buildMarksTable(registry_, options_, expandPanels(view_).front(), input, progress);
                    }});
        return tables;
    }

    void printStatistics() {
        const ScopedTrace input = loadTrace();
        const auto formatSummary = options_.json ? formatJsonSummary : formatTextSummary;
        makeOutputCallback()(formatSummary(input.trace, createTableRegistry(input), input.scope,
                                           resolveTime(options_, input.trace), progress_));
    }

    void exportTable() {
        const TableSyntax syntax = resolveTableSyntax(options_.output, options_.json);
        const ScopedTrace input = loadTrace();
        const TableEntry entry = createTableRegistry(input).getEntry(options_.table);
        if (const std::optional<std::string> note = describeIgnoredScope(entry, input.scope)) {
            printDiagnostic("note: " + *note);
        }
        const Table table = entry.make(input.scope, progress_);
        clearProgress();
        writeTable(input.trace, table, syntax, output_, progress_);
    }

    [[nodiscard]] const LoadedStage<Writer>& selectWriter() const {
        if (registry_.writers.empty()) {
            throw Error("no writer plugin is loaded; see `orrery plugins`");
        }
        std::vector<std::string> extensions;
        for (const LoadedStage<Writer>& candidate : registry_.writers) {
            extensions.push_back(candidate.stage->extension());
            // A stream has no file extension.
            if (hasExtension(options_.output, extensions.back()) ||
                (output_.isStream() && registry_.writers.size() == 1)) {
                return candidate;
            }
        }
        throw UsageError("convert writes files whose names end in " + formatChoices(extensions) + ", not " +
                         quoteText(options_.output));
    }

    void convertTrace() {
        const LoadedStage<Writer>& writer = selectWriter();
        const ScopedTrace input = loadTrace(ScopeContext::Omit);
        writeTrace(writer, restrictToScope(input.trace, input.scope, progress_, ScopeContext::Omit),
                   makeOutputCallback(), progress_);
    }

    const PluginRegistry& registry_;
    const Options& options_;
    View view_;
    OutputFile output_;
    Progress progress_ = makeTerminalProgress();
};

} // namespace

void runCommand(const Options& options) {
    if (options.command == Command::Help) {
        printToStdout(options.helpText);
        return;
    }
    if (options.command == Command::CheckPlugin) {
        runPluginChecks(options.inputs.front(), {options.inputs.begin() + 1, options.inputs.end()});
        return;
    }
    const PluginRegistry registry = loadPlugins(options.pluginDirectories);
    if (options.command == Command::NewPlugin) {
        printToStdout(writeStarterPlugin(registry, options.inputs[0], options.inputs[1]));
        return;
    }
    if (options.command == Command::Plugins && options.pluginName.empty() && !options.markdown) {
        printToStdout(formatPluginList(registry));
        return;
    }
    for (const PluginLoadError& loadError : registry.loadErrors) {
        printDiagnostic("warning: cannot load " + loadError.libraryPath + ": " + loadError.reason);
    }
    if (options.command == Command::Plugins) {
        printToStdout((options.markdown ? formatPluginReference : describePlugin)(registry, options.pluginName));
    } else {
        TraceCommand(registry, options).run();
    }
}

} // namespace orrery
