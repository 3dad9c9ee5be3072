#include "label_rewriter.hpp"

#include <orrery/base/error.hpp>
#include <orrery/base/names.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/numbers.hpp>

#include <utility>

namespace orrery {
namespace {

std::size_t resolveGroup(const Pattern& pattern, std::string_view reference) {
    std::optional<std::size_t> group = parseUnsigned(reference);
    group = group ? group : pattern.groupNamed(reference);
    if (!group || *group > pattern.groupCount()) {
        throw Error("`replacement` refers to the group " + quoteText(reference) + ", but `pattern` has " +
                    (group ? formatCount(pattern.groupCount(), "capture group") : "none of that name"));
    }
    return *group;
}

bool isUtf8Continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

LabelRewriter::LabelRewriter(const Pattern& pattern, std::string_view replacement) : matcher_(pattern), parts_(1) {
    Matcher reference(Pattern(R"(\$(?|(\$)|(\d+)|\{(\w+)\}))"));
    std::size_t offset = 0;
    for (; reference.find(replacement, offset); offset = reference.end()) {
        parts_.back().text += replacement.substr(offset, reference.start() - offset);
        if (reference.group(1) == "$") {
            parts_.back().text += '$';
        } else {
            parts_.back().group = resolveGroup(pattern, reference.group(1));
            parts_.emplace_back();
        }
    }
    parts_.back().text += replacement.substr(offset);
}

std::string LabelRewriter::rewriteLabel(std::string_view label) {
    std::string result;
    std::size_t copiedLength = 0;
    bool hasMatched = false;
    for (std::size_t offset = 0; offset <= label.size() && matcher_.find(label, offset);) {
        // As in sed, an empty match directly after a match is skipped, so that `.*` replaces a label once.
        if (!std::exchange(hasMatched, true) || matcher_.end() > copiedLength) {
            result += label.substr(copiedLength, matcher_.start() - copiedLength);
            for (const ReplacementPart& part : parts_) {
                result += part.text;
                result += part.group ? matcher_.group(*part.group) : "";
            }
            copiedLength = matcher_.end();
        }
        offset = matcher_.end() + (matcher_.start() == matcher_.end() ? 1 : 0);
        while (offset < label.size() && isUtf8Continuation(label[offset])) {
            ++offset;
        }
    }
    return result.append(label.substr(copiedLength));
}

} // namespace orrery
