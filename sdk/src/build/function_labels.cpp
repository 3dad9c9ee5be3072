#include "function_labels.hpp"

#include <orrery/build/trace_builder.hpp>

#include <map>
#include <unordered_map>

namespace orrery {
namespace {

/// Labels that still collide with this many path components get the full path and the module.
constexpr std::size_t maxPathComponentCount = 6;

struct FunctionIdentity {
    explicit FunctionIdentity(const StackFrame& frame)
        : name(frame.label), file(frame.file), module(frame.module), line(name == 0 ? frame.functionLine : 0) {}

    auto operator<=>(const FunctionIdentity&) const = default;

    StringId name;
    StringId file;
    StringId module;
    std::uint32_t line;
};

std::string_view getPathSuffix(std::string_view path, std::size_t componentCount) {
    for (std::size_t index = path.size(); index-- > 0;) {
        const bool isSeparator = (path[index] == '/' || path[index] == '\\') && index + 1 < path.size();
        if (isSeparator && --componentCount == 0) {
            return path.substr(index + 1);
        }
    }
    return path;
}

std::string formatFunctionLocation(const FunctionIdentity& function, std::size_t componentCount,
                                   const TraceBuilder& builder) {
    const std::string_view path = builder.text(function.file != 0 ? function.file : function.module);
    const bool isComplete = componentCount > maxPathComponentCount;
    std::string location(isComplete ? path : getPathSuffix(path, componentCount));
    if (function.line != 0) {
        location += (location.empty() ? "line " : ":") + std::to_string(function.line);
    }
    if (isComplete && function.file != 0 && function.module != 0) {
        location.append(" in ").append(builder.text(function.module));
    }
    return location;
}

std::string formatFunctionLabel(const FunctionIdentity& function, const std::string& location,
                                const TraceBuilder& builder) {
    const bool isAnonymous = function.name == 0;
    std::string label(isAnonymous ? "(anonymous)" : builder.text(function.name));
    if (!location.empty()) {
        label += isAnonymous ? ' ' + location : " (" + location + ')';
    }
    return label;
}

} // namespace

void assignFunctionLabels(std::span<StackFrame> frames, TraceBuilder& builder) {
    std::map<FunctionIdentity, StringId> labels;
    for (const StackFrame& frame : frames) {
        labels.try_emplace(FunctionIdentity(frame), 0);
    }
    for (auto& [function, label] : labels) {
        label = function.name != 0 ? function.name : builder.intern(formatFunctionLabel(function, {}, builder));
    }
    for (std::size_t componentCount = 1; componentCount <= maxPathComponentCount + 1; ++componentCount) {
        std::unordered_map<StringId, std::uint32_t> functionCounts;
        for (const auto& [function, label] : labels) {
            ++functionCounts[label];
        }
        if (functionCounts.size() == labels.size()) {
            break;
        }
        for (auto& [function, label] : labels) {
            if (functionCounts[label] > 1) {
                const std::string location = formatFunctionLocation(function, componentCount, builder);
                label = builder.intern(formatFunctionLabel(function, location, builder));
            }
        }
    }
    for (StackFrame& frame : frames) {
        frame.label = labels.at(FunctionIdentity(frame));
    }
}

} // namespace orrery
