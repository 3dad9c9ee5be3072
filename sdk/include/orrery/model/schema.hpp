#pragma once

#include <orrery/model/trace.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>
#include <tuple>
#include <vector>

// The stored columns of a Trace. To add an optional column to Nodes or Instants, or a PerEvent to Trace, add the member
// and declare it in `storedColumns`. It is then validated, remapped, saved in event logs and listed in tables.
namespace orrery {

/// What one row of a column describes. Events are the instants, and the starts and ends of nodes.
enum class RowDomain : std::uint8_t { Nodes, Instants, Events, Messages, Members, Attributes };

/// What the elements of a column are ids of, in the same trace.
enum class ReferenceKind : std::uint8_t { None, Node, Event, Lane, String, Group };

/// How a node column of doubles follows a reshaped tree: copied with its node, as totals, as self values, or as
/// the sum over the nodes that are merged into one.
enum class NodeAggregation : std::uint8_t { None, Total, Self, Sum };

struct StoredColumnInfo {
    /// In snake_case. Event logs and tables use it, so it must not change.
    std::string_view name;
    ColumnType type = ColumnType::Integer;
    ReferenceKind reference = ReferenceKind::None;
    NodeAggregation aggregation = NodeAggregation::None;
    /// Whether the column may be empty although its domain has rows.
    bool isOptional = true;
    /// Whether the column is user data, which tables list, as opposed to internal state.
    bool isExported = true;
};

namespace schema_traits {

template <typename Owner> inline constexpr RowDomain rowDomain = RowDomain::Events;
template <> inline constexpr RowDomain rowDomain<Nodes> = RowDomain::Nodes;
template <> inline constexpr RowDomain rowDomain<Instants> = RowDomain::Instants;
template <> inline constexpr RowDomain rowDomain<Message> = RowDomain::Messages;
template <> inline constexpr RowDomain rowDomain<Membership> = RowDomain::Members;
template <> inline constexpr RowDomain rowDomain<Attribute> = RowDomain::Attributes;

template <typename Field> struct ElementType : std::type_identity<Field> {};
template <typename T> struct ElementType<Column<T>> : std::type_identity<T> {};
template <typename T> struct ElementType<PerEvent<T>> : std::type_identity<T> {};

} // namespace schema_traits

/// Describes a Column of Nodes or Instants, a PerEvent of Trace, or a field of Message, Membership or Attribute.
template <typename Owner, typename Field> struct StoredColumn : StoredColumnInfo {
    using Element = typename schema_traits::ElementType<Field>::type;
    static constexpr RowDomain domain = schema_traits::rowDomain<Owner>;
    /// Whether the column is a field of the structs that getStorage() holds.
    static constexpr bool isRecordField = std::same_as<Element, Field>;

    constexpr StoredColumn(Field Owner::* pointer, StoredColumnInfo info, Element absent = {})
        : StoredColumnInfo(info), member(pointer), absentValue(absent) {}

    /// Returns the Column or PerEvent of `trace` that holds this column.
    [[nodiscard]] auto& getStorage(auto& trace) const {
        if constexpr (domain == RowDomain::Nodes) {
            return trace.nodes.*member;
        } else if constexpr (domain == RowDomain::Instants) {
            return trace.instants.*member;
        } else if constexpr (domain == RowDomain::Events) {
            return trace.*member;
        } else if constexpr (domain == RowDomain::Messages) {
            return trace.messages;
        } else if constexpr (domain == RowDomain::Members) {
            return trace.members;
        } else {
            return trace.attributes;
        }
    }

    /// Returns whether this describes the member `pointer`, such as `&Nodes::lane`.
    template <typename Pointer> [[nodiscard]] constexpr bool describes([[maybe_unused]] Pointer pointer) const {
        if constexpr (std::same_as<Pointer, Field Owner::*>) {
            return pointer == member;
        } else {
            return false;
        }
    }

    /// Returns whether `element` is `absentValue`, which may be NaN.
    [[nodiscard]] bool isAbsent(Element element) const {
        if constexpr (std::floating_point<Element>) {
            return element == absentValue || (std::isnan(element) && std::isnan(absentValue));
        } else {
            return element == absentValue;
        }
    }

    Field Owner::* member;
    /// The element of a row that has no value, such as that of an added node.
    Element absentValue;
};

// clang-format off
inline constexpr auto storedColumns = [] {
    using Type = ColumnType;
    using Reference = ReferenceKind;
    return std::tuple{
        StoredColumn(&Nodes::label, {.name = "label", .type = Type::String, .reference = Reference::String,
                                     .isOptional = false}),
        StoredColumn(&Nodes::value, {.name = "value", .type = Type::Double, .aggregation = NodeAggregation::Total,
                                     .isOptional = false}),
        StoredColumn(&Nodes::flags, {.name = "flags", .isOptional = false, .isExported = false}),
        StoredColumn(&Nodes::lane, {.name = "lane", .reference = Reference::Lane}, noLane),
        StoredColumn(&Nodes::endLane, {.name = "end_lane", .reference = Reference::Lane, .isExported = false}, noLane),
        // No reference: these are the node ids of another trace.
        StoredColumn(&Nodes::origin, {.name = "origin", .isExported = false}, noNode),
        StoredColumn(&Nodes::layoutWeight, {.name = "layout_weight", .type = Type::Double,
                                            .aggregation = NodeAggregation::Total, .isExported = false}),
        StoredColumn(&Nodes::self, {.name = "self", .type = Type::Double, .aggregation = NodeAggregation::Self,
                                    .isExported = false}),
        StoredColumn(&Nodes::cpuTime, {.name = "cpu", .type = Type::Duration, .aggregation = NodeAggregation::Sum},
                     std::numeric_limits<double>::quiet_NaN()),

        StoredColumn(&Instants::kind, {.name = "kind", .isOptional = false}, EventKind::Mark),
        StoredColumn(&Instants::lane, {.name = "lane", .reference = Reference::Lane, .isOptional = false}, noLane),
        StoredColumn(&Instants::node, {.name = "node", .reference = Reference::Node, .isOptional = false}, noNode),
        StoredColumn(&Instants::label, {.name = "label", .type = Type::String, .reference = Reference::String}),

        StoredColumn(&Trace::time, {.name = "time", .type = Type::Timestamp, .isOptional = false}, never),
        StoredColumn(&Trace::at, {.name = "at", .type = Type::Timestamp, .isOptional = false}, never),
        StoredColumn(&Trace::sequence, {.name = "sequence", .isExported = false}),
        StoredColumn(&Trace::eventIds, {.name = "id", .type = Type::String, .reference = Reference::String}),
        StoredColumn(&Trace::eventFlags, {.name = "event_flags", .isExported = false}),

        StoredColumn(&Message::from, {.name = "from", .reference = Reference::Event, .isOptional = false}),
        StoredColumn(&Message::to, {.name = "to", .reference = Reference::Event, .isOptional = false}),

        StoredColumn(&Membership::event, {.name = "event", .reference = Reference::Event, .isOptional = false}),
        StoredColumn(&Membership::group, {.name = "group", .reference = Reference::Group, .isOptional = false}),

        StoredColumn(&Attribute::owner, {.name = "owner", .reference = Reference::Event, .isOptional = false}),
        StoredColumn(&Attribute::key, {.name = "key", .type = Type::String, .reference = Reference::String,
                                       .isOptional = false}),
        StoredColumn(&Attribute::value, {.name = "value", .type = Type::String, .reference = Reference::String,
                                         .isOptional = false}),
        StoredColumn(&Attribute::isJson, {.name = "is_json", .type = Type::Boolean, .isOptional = false,
                                          .isExported = false}),
    };
}();
// clang-format on

/// Calls `visit(const StoredColumn&)` for each column of `Domains`, or for every column if none is given.
template <RowDomain... Domains, typename Visit> constexpr void forEachColumn(Visit visit) {
    const auto visitIfSelected = [&]<typename Descriptor>([[maybe_unused]] const Descriptor& column) {
        if constexpr (sizeof...(Domains) == 0 || ((Descriptor::domain == Domains) || ...)) {
            visit(column);
        }
    };
    std::apply([&](const auto&... columns) { (visitIfSelected(columns), ...); }, storedColumns);
}

/// Returns the node, instant and event columns of `trace` that hold ids of `reference`, including the empty ones.
std::vector<Column<std::uint32_t>*> listIdColumns(Trace& trace, ReferenceKind reference);

/// Returns the members of Nodes that are declared with `aggregation`, which must not be None.
std::vector<Column<double> Nodes::*> listAggregatedColumns(NodeAggregation aggregation);

/// Type-erased access to a stored column of one trace. It keeps the column alive.
struct StoredColumnView : StoredColumnInfo {
    RowDomain domain;
    /// Returns the element for a NodeId in the domain Nodes, else for EventId::bits(). That is null if it is absent,
    /// the text of a string id, and the number of any other id.
    std::function<Value(std::uint32_t id)> getCell;
};

/// Returns a view of each node, instant and event column of `trace` that is not empty.
std::vector<StoredColumnView> listColumnViews(const Trace& trace);

} // namespace orrery
