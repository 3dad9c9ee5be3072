#include "pipeline/pipeline.hpp"

#include "loader/plugin_call.hpp"
#include "loader/source_encoding.hpp"
#include "pipeline/input_formats.hpp"
#include "pipeline/transform_runner.hpp"
#include "view/settings.hpp"

#include <orrery/base/names.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/flame_chart.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/input/input.hpp>
#include <orrery/model/validation.hpp>
#include <orrery/plugin/format.hpp>
#include <orrery/plugin/layout.hpp>

#include <algorithm>
#include <filesystem>

namespace orrery {
namespace {

/// The source settings were written for the primary inputs; a secondary input uses those that apply to it.
enum class InputRole : std::uint8_t { Primary, Secondary };

struct InputBatch {
    const LoadedStage<Format>* format;
    std::vector<Input> inputs;
};

std::string describeFormat(const LoadedStage<Format>& format) {
    return "the format " + format.info.name;
}

std::string makeTraceName(const std::vector<std::string>& paths) {
    std::string name = "standard input";
    if (paths.front() != "-") {
        std::error_code errorCode;
        const std::filesystem::path path = std::filesystem::absolute(paths.front(), errorCode).lexically_normal();
        name = path.has_filename() ? path.filename() : path.parent_path().filename();
    }
    name = name.empty() ? paths.front() : name;
    return paths.size() == 1 ? name : name + " and " + formatCount(paths.size() - 1) + " more";
}

Place makeInputLocation(const std::vector<std::string>& paths) {
    return {paths.size() == 1 ? paths.front() : paths.front() + " and " + formatCount(paths.size() - 1) + " more"};
}

class TraceLoader {
public:
    TraceLoader(const PluginRegistry& registry, const std::vector<std::string>& paths, const StageConfig& source,
                InputRole role)
        : registry_(registry), paths_(paths), source_(source), role_(role) {}

    Trace load(const Progress& progress) {
        if (paths_.empty() || std::ranges::count(paths_, "-") > 1) {
            throw Error(paths_.empty() ? "there is no input" : "standard input can be read only once");
        }
        const std::string encoding = getSourceEncoding(registry_, source_.name, source_.settings);
        const FormatRequest request =
            source_.name.empty() ? FormatRequest()
                                 : FormatRequest{&registry_.getFormat(source_.name), role_ == InputRole::Primary};
        for (const std::string& path : paths_) {
            progress.check();
            for (AssignedInput& assigned :
                 assignFormats(registry_, Input(path, encoding), request, builder_, progress)) {
                addToBatch(std::move(assigned.input), assigned.choice.format);
            }
        }
        if (batches_.empty()) {
            throw Error(makeInputLocation(paths_), "the input is empty");
        }
        rejectUnusedSettings();
        builder_.setName(makeTraceName(paths_));
        std::string formatNames;
        for (InputBatch& batch : batches_) {
            const StageInfo& info = batch.format->info;
            const Settings settings(info.parameters, selectSettings(*batch.format));
            withErrorContext(info.name, [&] {
                batch.format->stage->read(batch.inputs, settings, builder_, progress);
                for (const Input& input : batch.inputs) {
                    input.reportProblems(builder_);
                }
            });
            formatNames += (formatNames.empty() ? "" : "+") + info.name;
        }
        Trace trace;
        withErrorContext(formatNames, [&] {
            trace = std::move(builder_).finish(progress);
            validateTrace(trace);
            if (trace.tree.empty() && trace.instants.size() == 0 && trace.counters.empty()) {
                throw Error("empty trace: 0 nodes and 0 events");
            }
        });
        wrapPluginCallbacks("the format " + formatNames, {}, trace);
        trace.format = trace.format.empty() ? formatNames : trace.format;
        return trace;
    }

private:
    void addToBatch(Input input, const LoadedStage<Format>* format) {
        if (hasOwnEncodingParameter(*format)) {
            input.keepRawBytes();
        }
        const auto batch = std::ranges::find(batches_, format, &InputBatch::format);
        (batch != batches_.end() ? *batch : batches_.emplace_back(InputBatch{format, {}}))
            .inputs.push_back(std::move(input));
    }

    void rejectUnusedSettings() const {
        for (const auto& setting : source_.settings) {
            const auto declaresSetting = [&](const InputBatch& batch) {
                return hasParameter(batch.format->info.parameters, setting.first);
            };
            if (role_ == InputRole::Primary && std::ranges::none_of(batches_, declaresSetting)) {
                const LoadedStage<Format>& format = *batches_.front().format;
                throw Error(makeInputLocation(paths_),
                            describeFormat(format) + ": " +
                                formatUnknownName("setting", setting.first, collectNames(format.info.parameters)));
            }
        }
    }

    [[nodiscard]] Value::Map selectSettings(const LoadedStage<Format>& format) const {
        Value::Map settings = source_.settings;
        std::erase_if(settings,
                      [&](const auto& setting) { return !hasParameter(format.info.parameters, setting.first); });
        return validateSettings(format.info.parameters, settings, describeFormat(format));
    }

    /// Returns describeCorruption() of the input that the error `message` starts with, or of the only input.
    [[nodiscard]] std::string describeCorruptInput(const std::string& message) const {
        for (const InputBatch& batch : batches_) {
            for (const Input& input : batch.inputs) {
                if (message.starts_with(input.path() + ':') || (batches_.size() == 1 && batch.inputs.size() == 1)) {
                    return describeCorruption(input);
                }
            }
        }
        return "";
    }

    /// Runs `step` and adds the input path and `formatName` to any error.
    void withErrorContext(const std::string& formatName, const std::function<void()>& step) const {
        try {
            step();
        } catch (const Error& error) {
            const std::string cause = error.what();
            // The path of an archive member continues that of its archive.
            const bool hasLocation = std::ranges::any_of(paths_, [&](const auto& path) {
                return cause.starts_with(path + ':') || cause.starts_with(path + '/');
            });
            throw Error(hasLocation ? Place() : makeInputLocation(paths_),
                        cause + describeCorruptInput(cause) + " (read as " + formatName + ')');
        } catch (...) {
            rethrowWithPluginName(makeInputLocation(paths_).file + ": the format " + formatName);
        }
    }

    const PluginRegistry& registry_;
    const std::vector<std::string>& paths_;
    const StageConfig& source_;
    InputRole role_;
    TraceBuilder builder_;
    std::vector<InputBatch> batches_;
};

/// Returns `source` with the settings that the format of `trace` chose itself; see Parameter::resolvedDetail.
StageConfig addResolvedSettings(const PluginRegistry& registry, const Trace& trace, StageConfig source) {
    for (const LoadedStage<Format>& format : registry.formats) {
        if (format.info.name != trace.format && format.info.name != trace.originalFormat) {
            continue;
        }
        for (const Parameter& parameter : format.info.parameters) {
            const Value& resolved = lookupValue(trace.details, parameter.resolvedDetail);
            if (!parameter.resolvedDetail.empty() && !resolved.isNull() &&
                lookupValue(source.settings, parameter.name).display().empty()) {
                assignValue(source.settings, parameter.name, resolved);
            }
        }
    }
    return source;
}

} // namespace

Trace readInputs(const PluginRegistry& registry, const std::vector<std::string>& paths, const StageConfig& source,
                 const Progress& progress) {
    return TraceLoader(registry, paths, source, InputRole::Primary).load(progress);
}

std::string detectFileFormat(const PluginRegistry& registry, const std::string& path) {
    if (std::error_code errorCode; path == "-" || !std::filesystem::is_regular_file(path, errorCode)) {
        return {};
    }
    try {
        Input input(path);
        const LoadedStage<Format>* const format = chooseInputFormat(registry, input, {}).format;
        return format == nullptr ? "" : format->info.name;
    } catch (const Error&) {
        return {};
    }
}

Trace readSecondaryInput(const PluginRegistry& registry, const std::string& path, const StageConfig& source,
                         const Trace& primaryTrace, const Progress& progress) {
    return TraceLoader(registry, {path}, addResolvedSettings(registry, primaryTrace, source), InputRole::Secondary)
        .load(progress);
}

Trace applyTransforms(const PluginRegistry& registry, const Trace& trace, const std::vector<StageConfig>& transforms,
                      const Progress& progress, const StageConfig& source) {
    return TransformRunner(registry, {.source = source, .transforms = transforms}).run(trace, progress).trace;
}

bool needsFlameChart(const PluginRegistry& registry, const std::string& layoutName, const Trace& trace) {
    return !layoutName.empty() && canBuildFlameChart(trace) && !registry.getLayout(layoutName).stage->canShow(trace);
}

std::string getSecondaryInputPath(const Parameter& parameter, const StageConfig& config) {
    return parameter.type == Parameter::Type::Input ? lookupValue(config.settings, parameter.name).display() : "";
}

std::vector<std::string> listSecondaryInputs(const PluginRegistry& registry,
                                             const std::vector<StageConfig>& transforms) {
    std::vector<std::string> paths;
    for (const StageConfig& config : transforms) {
        for (const Parameter& parameter : registry.getTransform(config.name).info.parameters) {
            if (std::string path = getSecondaryInputPath(parameter, config); !path.empty()) {
                paths.push_back(std::move(path));
            }
        }
    }
    return paths;
}

} // namespace orrery
