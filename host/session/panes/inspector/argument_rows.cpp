#include "session/panes/inspector/argument_rows.hpp"

#include "session/panes/inspector/common_rows.hpp"

#include <orrery/base/text.hpp>

#include <simdjson.h>

#include <algorithm>

namespace orrery {
namespace {

using JsonElement = simdjson::dom::element;

constexpr std::size_t maxParsedArgumentBytes = std::size_t{4} << 20U;
constexpr std::size_t maxCopiedArgumentLength = std::size_t{1} << 16U;
/// Limits the rows below the top level, for all arguments together.
constexpr std::size_t maxNestedRowCount = 2000;
constexpr std::uint32_t maxArgumentDepth = 12;
/// A container with more members starts collapsed.
constexpr std::size_t maxExpandedMemberCount = 16;
constexpr std::uint32_t maxExpandedArgumentDepth = 1;

Row makeArgumentRow(std::string_view name, std::string_view text, std::uint32_t indent) {
    Row row{.cells = {truncateText(name, maxInspectorNameLength), truncateText(text, maxInspectorTextLength)},
            .indent = indent};
    if (text.size() > maxInspectorTextLength) {
        row.untruncatedText = truncateText(text, maxCopiedArgumentLength);
    }
    return row;
}

/// Turns JSON values into rows in pre-order, with an explicit stack.
class JsonRowBuilder {
public:
    explicit JsonRowBuilder(std::vector<Row>& rows) : rows_(rows) {}

    /// Appends nothing and returns false unless `text` is a valid object or array.
    bool appendTree(std::string_view name, std::string_view text) {
        JsonElement root;
        if (!(text.starts_with('{') || text.starts_with('[')) || text.size() > maxParsedArgumentBytes ||
            parser_.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
            return false;
        }
        pending_.push_back({std::string(name), root});
        while (!pending_.empty()) {
            const Member member = std::move(pending_.back());
            pending_.pop_back();
            appendMember(member);
        }
        return true;
    }

private:
    struct Member {
        std::string name;
        JsonElement value;
        std::uint32_t depth = 0;
        /// The number of later siblings that get no row. If it is positive, `name` and `value` are unused.
        std::size_t omittedCount = 0;
    };

    /// Returns up to `maxCount` members of `parent`, and then one that counts the others.
    static std::vector<Member> listMembers(const Member& parent, std::size_t maxCount) {
        std::vector<Member> members;
        std::size_t count = 0;
        const auto addMember = [&](std::string_view key, JsonElement value) {
            if (count++ < maxCount) {
                members.push_back({std::string(key), value, parent.depth + 1});
            }
        };
        if (simdjson::dom::object object; parent.value.get(object) == simdjson::SUCCESS) {
            for (const auto& [key, value] : object) {
                addMember(key, value);
            }
        } else if (simdjson::dom::array array; parent.value.get(array) == simdjson::SUCCESS) {
            for (const JsonElement value : array) {
                addMember('[' + std::to_string(count) + ']', value);
            }
        }
        if (count > maxCount) {
            members.push_back({{}, {}, parent.depth + 1, count - maxCount});
        }
        return members;
    }

    static std::string formatJsonValue(JsonElement value) {
        if (value.type() == simdjson::dom::element_type::DOUBLE) {
            return Value(value.get_double().value_unsafe()).display();
        }
        return value.is_string() ? std::string(value.get_string().value_unsafe()) : simdjson::minify(value);
    }

    void appendMember(const Member& member) {
        if (member.omittedCount > 0) {
            rows_.push_back(makeOverflowRow(member.omittedCount));
            rows_.back().indent = member.depth;
            return;
        }
        const std::size_t maxCount = std::min(maxInspectorListSize, maxNestedRowCount - nestedRowCount_);
        const std::vector<Member> members =
            member.depth < maxArgumentDepth && maxCount > 0 ? listMembers(member, maxCount) : std::vector<Member>();
        if (members.empty()) {
            rows_.push_back(makeArgumentRow(member.name, formatJsonValue(member.value), member.depth));
            return;
        }
        const std::size_t omittedCount = members.back().omittedCount;
        const std::size_t listedCount = members.size() - (omittedCount > 0 ? 1 : 0);
        const bool isExpanded = listedCount <= maxExpandedMemberCount && member.depth <= maxExpandedArgumentDepth;
        Row& row = rows_.emplace_back(makeArgumentRow(
            member.name, formatCount(listedCount + omittedCount, member.value.is_array() ? "item" : "field"),
            member.depth));
        row.style = Row::Style::Muted;
        row.expander = isExpanded ? Row::Expander::Expanded : Row::Expander::Collapsed;
        row.untruncatedText = truncateText(formatJsonValue(member.value), maxCopiedArgumentLength);
        nestedRowCount_ += listedCount;
        pending_.insert(pending_.end(), members.rbegin(), members.rend());
    }

    std::vector<Row>& rows_;
    simdjson::dom::parser parser_;
    std::vector<Member> pending_;
    std::size_t nestedRowCount_ = 0;
};

} // namespace

std::vector<Row> buildArgumentRows(const Trace& trace, EventId owner) {
    const std::span<const Attribute> attributes = trace.getAttributes(owner);
    std::vector<Row> rows;
    JsonRowBuilder jsonRows(rows);
    for (const Attribute& attribute : attributes.first(std::min(attributes.size(), maxInspectorListSize))) {
        const std::string_view key = trace.strings[attribute.key];
        // The link to the source shows these.
        if (const ExtraColumn* const column = trace.findColumn(key); column != nullptr && isSourceColumn(*column) &&
                                                                     !owner.isInstant() &&
                                                                     !column->value(owner.row()).isNull()) {
            continue;
        }
        const std::size_t rowIndex = rows.size();
        if (!jsonRows.appendTree(key, trace.strings[attribute.value])) {
            rows.push_back(makeArgumentRow(key, trace.strings[attribute.value], 0));
        }
        rows[rowIndex].attributeKey = owner.isInstant() ? std::nullopt : std::optional<std::string>(key);
    }
    if (attributes.size() > maxInspectorListSize) {
        rows.push_back(makeOverflowRow(attributes.size() - maxInspectorListSize));
    }
    // In a tree, leaves are indented like their expandable siblings.
    if (std::ranges::any_of(rows, [](const Row& row) { return row.indent > 0; })) {
        for (Row& row : rows) {
            row.expander = std::max(row.expander, Row::Expander::Leaf);
        }
    }
    if (!rows.empty()) {
        rows.insert(rows.begin(), makeHeadingRow("Arguments"));
    }
    return rows;
}

} // namespace orrery
