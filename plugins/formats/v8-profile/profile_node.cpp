#include "profile_node.hpp"

#include <orrery/input/numbers.hpp>

namespace orrery::v8 {
namespace {

std::string decodePercentEscapes(std::string_view text) {
    std::string decoded;
    while (!text.empty()) {
        const bool isEscape = text.size() >= 3 && text.front() == '%';
        const std::uint64_t byte = isEscape ? parseUnsigned(text.substr(1, 2), 16).value_or(0) : 0;
        decoded += byte != 0 ? static_cast<char>(byte) : text.front();
        text.remove_prefix(byte != 0 ? 3 : 1);
    }
    return decoded;
}

/// Returns the path of a local file's `url`, and any other `url` unchanged.
std::string convertUrlToPath(std::string_view url) {
    constexpr std::string_view scheme = "file://";
    if (!url.starts_with(scheme) || !url.substr(scheme.size()).starts_with('/')) {
        return std::string(url);
    }
    const std::string path = decodePercentEscapes(url.substr(scheme.size()));
    const bool hasDriveLetter = path.size() > 3 && path[2] == ':' && path[3] == '/';
    return path.substr(hasDriveLetter ? 1 : 0);
}

void decodeFrameMember(const Json& member, std::int64_t firstLine, ProfileNode& node) {
    if (member.key() == "functionName") {
        node.function = member.text();
        node.isSynthetic = node.function == "(root)";
    } else if (member.key() == "url") {
        node.file = convertUrlToPath(member.text());
    } else if (member.key() == "lineNumber") {
        node.functionLine = decodeLineNumber(member, firstLine);
    }
}

void decodePositionTicks(const Json& positionTicks, ProfileNode& node) {
    for (const Json& entry : positionTicks) {
        const LineHits hits{decodeLineNumber(entry["line"]), entry["ticks"].real().value_or(0)};
        if (hits.line != 0 && hits.hitCount > 0) {
            node.lineHits.push_back(hits);
        }
    }
}

} // namespace

ProfileNode decodeNode(const JsonEvent& record, const Json& json, PackedLocation location) {
    ProfileNode node{location};
    for (const Json& member : json) {
        decodeNodeMember(record, member, node);
    }
    if (!node.id) {
        record.throwParseError(json, "a node with an id");
    }
    return node;
}

void decodeNodeMember(const JsonEvent& record, const Json& member, ProfileNode& node) {
    if (!member.exists()) {
        return;
    }
    const std::string_view key = member.key();
    if (key == "id") {
        node.id = record.parseInt64(member);
    } else if (key == "parent") {
        node.parentId = record.parseInt64(member);
    } else if (key == "children") {
        for (const Json& child : member) {
            node.childIds.push_back(record.parseInt64(child));
        }
    } else if (key == "hitCount") {
        node.hitCount = record.parseDouble(member);
    } else if (key == "positionTicks") {
        decodePositionTicks(member, node);
    } else if (key == "callFrame") {
        for (const Json& frameMember : member) {
            decodeFrameMember(frameMember, 0, node);
        }
    } else {
        // The legacy format has no callFrame, and its lines count from 1.
        decodeFrameMember(member, 1, node);
    }
}

std::uint32_t decodeLineNumber(const Json& json, std::int64_t firstLine) {
    const std::int64_t line = json.integer().value_or(-1);
    const bool isValid = line >= firstLine && line < std::numeric_limits<std::uint32_t>::max();
    return isValid ? static_cast<std::uint32_t>(line - firstLine + 1) : 0;
}

Time addTimeDelta(Time time, Time delta) {
    return time == never || delta == never || __builtin_add_overflow(time, delta, &time) ? never : time;
}

} // namespace orrery::v8
