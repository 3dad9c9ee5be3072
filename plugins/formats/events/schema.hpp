#pragma once

#include <orrery/model/schema.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// The keys and names of the event log. Files depend on them, so none may change.
namespace orrery::events {

inline constexpr std::int64_t firstLogVersion = 1;
/// Adds junctions, self values, weightless nodes, columns saved by name, the lane tree, counters, samples and source
/// locations. A log without these is version 1.
inline constexpr std::int64_t latestLogVersion = 2;

/// The reserved keys of a line. Any other key is an attribute.
enum class Key : std::uint8_t {
    Lane,
    Time,
    Kind,
    Node,
    Parent,
    Label,
    Value,
    Orrery,
    Id,
    Message,
    Group,
    After,
    Total,
    Error,
    Attributes,
    Other,
};

inline constexpr auto keyNames =
    std::to_array<std::string_view>({"lane", "time", "kind", "node", "parent", "label", "value", "orrery", "id",
                                     "message", "group", "after", "total", "error", "attributes"});

inline Key parseKey(std::string_view name) {
    return static_cast<Key>(std::ranges::find(keyNames, name) - keyNames.begin());
}

struct NamedFlag {
    std::string_view name;
    std::uint8_t bit;
};

inline constexpr std::array nodeFlagNames{
    NamedFlag{"synthetic", NodeFlag::synthetic}, NamedFlag{"marked", NodeFlag::incomplete},
    NamedFlag{"weightless", NodeFlag::weightless}, NamedFlag{"sampled", NodeFlag::sampled}};
inline constexpr std::array eventFlagNames{NamedFlag{"hidden", EventFlag::hidden}, NamedFlag{"moved", EventFlag::moved},
                                           NamedFlag{"unnamed", EventFlag::outsidePerspective},
                                           NamedFlag{"dropped", EventFlag::dropped}};

// Each in the order of its enumeration.
inline constexpr auto subjectNames = std::to_array<std::string_view>({"nodes", "events"});
inline constexpr auto scaleNames =
    std::to_array<std::string_view>({"sequential", "diverging", "category", "highlight"});
inline constexpr auto roleNames = std::to_array<std::string_view>(
    {"plain", "node", "event", "group", "lane", "label", "self_value", "source_file", "source_line", "variable"});
inline constexpr auto columnRoleNames = std::to_array<std::string_view>(
    {"plain", "file_path", "change", "source_file", "source_line", "baseline", "label_priority"});
inline constexpr auto typeNames = std::to_array<std::string_view>(
    {"unspecified", "boolean", "integer", "double", "string", "timestamp", "duration", "bytes"});
inline constexpr auto levelNames = std::to_array<std::string_view>({"info", "warning"});
inline constexpr auto laneKindNames = std::to_array<std::string_view>({"thread", "container", "samples"});

template <typename Enum> std::string_view getEnumName(std::span<const std::string_view> names, Enum enumerator) {
    return names[static_cast<std::size_t>(enumerator)];
}

/// Returns the role of `column` if its declaration has no `role`, as in the logs that predate that key.
inline ExtraColumn::Role inferRole(const ExtraColumn& column) {
    if (column.subject != ExtraColumn::Subject::Nodes) {
        return ExtraColumn::Role::Plain;
    }
    if (column.name == "path") {
        return ExtraColumn::Role::FilePath;
    }
    return column.scale == ExtraColumn::Scale::Diverging ? ExtraColumn::Role::Change : ExtraColumn::Role::Plain;
}

/// Returns whether the stored column `name` of `domain` is saved under that name in the `orrery` object. Those listed
/// here have dedicated keys, except `origin`, which is not saved because it refers to another trace.
constexpr bool isSavedByName(RowDomain domain, std::string_view name) {
    const auto isNoneOf = [name](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, name) == 0;
    };
    switch (domain) {
    case RowDomain::Nodes:
        return isNoneOf({"label", "value", "flags", "lane", "end_lane", "origin", "layout_weight", "self"});
    case RowDomain::Instants: return isNoneOf({"kind", "lane", "node", "label"});
    case RowDomain::Events: return isNoneOf({"time", "at", "sequence", "id", "event_flags"});
    case RowDomain::Messages: return isNoneOf({"from", "to"});
    case RowDomain::Members: return isNoneOf({"event", "group"});
    default: return isNoneOf({"owner", "key", "value", "is_json"});
    }
}

/// The dedicated keys of the `orrery` object of an event.
inline constexpr auto eventDataKeys = std::to_array<std::string_view>(
    {"number", "implied_start", "implied_end", "rank", "at", "extent", "self", "flags", "columns", "event_columns"});

/// Returns whether the line of `event` holds its row of a column of `domain`.
constexpr bool holdsRow(EventId event, RowDomain domain) {
    return domain == RowDomain::Events ||
           event.source() == (domain == RowDomain::Nodes ? EventId::Source::Start : EventId::Source::Instant);
}

} // namespace orrery::events
