#include "profile.hpp"
#include "sample_values.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/pattern.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

namespace orrery::pprof {
namespace {

/// Returns the function `name` as drop_frames expects it: without its parameter list and a leading dot.
std::string_view simplifyFunctionName(std::string_view name) {
    name.remove_prefix(name.starts_with('.') ? 1 : 0);
    std::size_t parenthesisIndex = name.find('(');
    while (parenthesisIndex != std::string_view::npos &&
           (name.substr(parenthesisIndex).starts_with("(anonymous namespace)") ||
            name.substr(0, parenthesisIndex).ends_with("operator"))) {
        parenthesisIndex = name.find('(', parenthesisIndex + 1);
    }
    return name.substr(0, parenthesisIndex);
}

/// Returns 0 for a `line` that is negative or too large.
std::uint32_t convertLineNumber(std::uint64_t line) {
    return std::in_range<std::uint32_t>(line) ? static_cast<std::uint32_t>(line) : 0;
}

/// Adds one profile.
class Reader {
public:
    Reader(const EncodedProfile& profile, Input& input, TraceBuilder& builder, SampleValues& sampleValues)
        : profile_(profile), input_(input), fileLocation_{input.path()}, builder_(builder),
          samples_(builder.getSampleBuilder()), sampleValues_(sampleValues) {}

    void read(const Progress& progress) {
        sampleValues_.beginProfile(profile_, fileLocation_);
        compileFramePatterns();
        decodeMessages(profile_.mappings, progress, &Reader::addMapping);
        decodeMessages(profile_.functions, progress, &Reader::addFunction);
        decodeMessages(profile_.locations, progress, &Reader::addLocation);
        decodeMessages(profile_.samples, progress, &Reader::addSample);
        input_.countValidRecords(validSampleCount_);
    }

private:
    struct Function {
        std::string_view name;
        std::string_view file;
        std::uint32_t startLine;
        /// It matches drop_frames and not keep_frames.
        bool isDropped;
    };
    struct Frame {
        FrameId id;
        bool isDropped = false;
    };
    struct Mapping {
        std::uint64_t start;
        std::uint64_t fileOffset;
        std::string_view fileName;
    };

    void decodeMessages(const std::vector<std::string_view>& messages, const Progress& progress,
                        void (Reader::*decode)(std::string_view)) {
        for (std::size_t index = 0; index < messages.size(); ++index) {
            if (index % 4096 == 0) {
                progress.report("Merging stacks", index, messages.size());
            }
            try {
                (this->*decode)(messages[index]);
            } catch (const protozero::exception& error) {
                input_.skipRecord(0, std::string("a message is malformed: ") + error.what());
            }
        }
    }

    void compileFramePatterns() {
        const auto compilePattern = [&](std::uint64_t index) {
            const std::string source(profile_.getString(index));
            return source.empty() ? std::nullopt : std::optional(Matcher(Pattern("^(?:" + source + ")$")));
        };
        try {
            keepFrames_ = compilePattern(profile_.keepFrames);
            dropFrames_ = compilePattern(profile_.dropFrames);
        } catch (const Error& error) {
            builder_.addNote(Note::Level::Warning, std::string("drop_frames is not applied: ") + error.what());
        }
    }

    void addMapping(std::string_view bytes) {
        const auto [unused, id, start, limit, fileOffset, file] = decodeVarintFields(bytes);
        const std::string_view path = profile_.getString(file);
        if (!path.empty()) {
            mappings_[id] = {start, fileOffset, path.substr(path.rfind('/') + 1)};
        }
    }

    void addFunction(std::string_view bytes) {
        const auto [unused, id, name, systemName, file, startLine] = decodeVarintFields(bytes);
        const std::string_view text = profile_.getString(name != 0 ? name : systemName);
        const auto isMatch = [&](std::optional<Matcher>& matcher) {
            return matcher && (matcher->find(text) || matcher->find(simplifyFunctionName(text)));
        };
        functionIds_.insert(id, static_cast<std::uint32_t>(functions_.size()));
        functions_.push_back({text, profile_.getString(file), convertLineNumber(startLine),
                              isMatch(dropFrames_) && !isMatch(keepFrames_)});
    }

    /// An address identifies code only within its binary, wherever that was loaded.
    [[nodiscard]] static std::string formatAddress(const Mapping& mapping, std::uint64_t address) {
        if (mapping.fileName.empty()) {
            return fmt::format("{:#x}", address);
        }
        return fmt::format("{}+{:#x}", mapping.fileName,
                           address < mapping.start ? address : address - mapping.start + mapping.fileOffset);
    }

    void addLocation(std::string_view bytes) {
        const auto numbers = decodeVarintFields(bytes);
        const auto found = mappings_.find(numbers[2]);
        const Mapping mapping = found == mappings_.end() ? Mapping() : found->second;
        const auto makeAddressFrame = [&] {
            return Frame{
                samples_.getOrAddFrame({.function = formatAddress(mapping, numbers[3]), .module = mapping.fileName})};
        };
        const auto makeFunctionFrame = [&](const Function& function, std::uint64_t line) {
            return Frame{samples_.getOrAddFrame({function.name, function.file, mapping.fileName, function.startLine,
                                                 convertLineNumber(line)}),
                         function.isDropped};
        };
        // Discards the frames of a preceding malformed location.
        frames_.resize(frameEnds_.back());
        for (pbf_reader location = makeReader(bytes); location.next(4);) {
            const auto lineNumbers = decodeVarintFields(readBytes(location));
            const std::uint32_t function = functionIds_.find(lineNumbers[1]);
            if (function == KeyMap::notFound) {
                builder_.addProblem("missing_function", fileLocation_);
            }
            const bool hasName = function != KeyMap::notFound && !functions_[function].name.empty();
            frames_.push_back(hasName ? makeFunctionFrame(functions_[function], lineNumbers[2]) : makeAddressFrame());
        }
        if (frames_.size() == frameEnds_.back()) {
            frames_.push_back(makeAddressFrame());
        }
        locationIds_.insert(numbers[1], static_cast<std::uint32_t>(frameEnds_.size() - 1));
        frameEnds_.push_back(frames_.size());
    }

    void addSample(std::string_view bytes) {
        stack_.clear();
        values_.clear();
        for (pbf_reader sample = makeReader(bytes); sample.next();) {
            if (sample.tag() <= 2) {
                readRepeatedVarints(sample, sample.tag() == 1 ? stack_ : values_);
            } else {
                sample.skip();
            }
        }
        if (values_.size() != profile_.sampleTypes.size()) {
            input_.skipRecord(0, "a sample has " + formatCount(values_.size(), "value") + " for " +
                                     formatCount(profile_.sampleTypes.size(), "sample type"));
            return;
        }
        ++validSampleCount_;
        sampleValues_.addSample(addStack(), values_);
    }

    /// Adds the frames of `stack_` up to the first dropped one, and returns the last call site. As in pprof, the frames
    /// before the first one that is not dropped stay, so that no stack is lost.
    CallSiteId addStack() {
        CallSiteId callSite = noCallSite;
        if (stack_.empty()) {
            return samples_.getOrAddCallSite(callSite,
                                             samples_.getOrAddFrame({.function = "(no stack)", .isSynthetic = true}));
        }
        bool hasUserFrame = false;
        for (; !stack_.empty(); stack_.pop_back()) {
            const std::uint32_t location = locationIds_.find(stack_.back());
            if (location == KeyMap::notFound) {
                builder_.addProblem("missing_location", fileLocation_);
                const std::string name = "location " + std::to_string(stack_.back());
                callSite = samples_.getOrAddCallSite(callSite, samples_.getOrAddFrame({.function = name}));
                continue;
            }
            // Inlined calls are listed innermost first.
            for (std::size_t index = frameEnds_[location + 1]; index-- > frameEnds_[location];) {
                const Frame& frame = frames_[index];
                if (frame.isDropped && hasUserFrame) {
                    return callSite;
                }
                hasUserFrame = !frame.isDropped;
                callSite = samples_.getOrAddCallSite(callSite, frame.id);
            }
        }
        return callSite;
    }

    const EncodedProfile& profile_;
    Input& input_;
    Place fileLocation_;
    TraceBuilder& builder_;
    SampleBuilder& samples_;
    SampleValues& sampleValues_;
    std::optional<Matcher> dropFrames_;
    std::optional<Matcher> keepFrames_;
    std::unordered_map<std::uint64_t, Mapping> mappings_;
    std::uint64_t validSampleCount_ = 0;
    KeyMap functionIds_;
    std::vector<Function> functions_;
    KeyMap locationIds_;
    std::vector<Frame> frames_;
    std::vector<std::size_t> frameEnds_{0};
    std::vector<std::uint64_t> stack_;
    std::vector<std::uint64_t> values_;
};

class PprofFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        Parameter sample = Parameter::text(
            "sample", "",
            "The sample type used as the stack weight, such as inuse_space; empty for the file's default.");
        sample.resolvedDetail = sampleTypeDetail;
        return {"pprof", "Profiles from Go and other writers of pprof", {sample}};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        try {
            const EncodedProfile profile(input.head());
            if (!profile.strings.empty() && !profile.strings.front().empty()) {
                return Match::No;
            }
            // Some writers put the sample types beyond the head, after the samples or the strings.
            const auto hasName = [](std::string_view type) {
                return type.starts_with('\x08') && decodeVarintFields(type)[1] > 0;
            };
            const bool hasTypes = !profile.sampleTypes.empty() && std::ranges::all_of(profile.sampleTypes, hasName);
            const std::size_t otherFieldCount =
                profile.samples.size() + profile.locations.size() + profile.strings.size();
            const bool mayHaveTypesLater = profile.sampleTypes.empty() && otherFieldCount > 100;
            return (hasTypes && otherFieldCount > 0) || mayHaveTypesLater ? Match::Likely : Match::No;
        } catch (const protozero::exception&) {
            return Match::No;
        }
    }

    void read(std::span<Input> inputs, const Settings& settings, TraceBuilder& builder,
              const Progress& progress) const override {
        SampleValues sampleValues(settings.text("sample"), inputs.size());
        std::uint64_t duration = 0;
        for (Input& input : inputs) {
            input.keepRawBytes();
            const std::string bytes = input.readAll(progress);
            try {
                const EncodedProfile profile(bytes);
                Reader(profile, input, builder, sampleValues).read(progress);
                duration += profile.duration;
                reportIfCutShort(builder, input, profile.isTruncated || profile.strings.empty() ? unknownLine : 0);
            } catch (const protozero::exception& error) {
                throw Error({input.path()}, std::string("malformed pprof profile: ") + error.what());
            }
        }
        sampleValues.finish(builder);
        if (duration > 0) {
            builder.setDetail("duration_ns", duration);
        }
    }
};

} // namespace
} // namespace orrery::pprof

ORRERY_PLUGIN(orrery::pprof::PprofFormat);
