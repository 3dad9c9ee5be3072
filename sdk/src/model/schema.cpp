#include <orrery/model/schema.hpp>

#include <utility>

namespace orrery {
namespace {

struct AnyField {
    template <typename T> operator T() const;
};

/// Returns the number of members of the aggregate `Owner`.
template <typename Owner, typename... Fields> constexpr std::size_t countMembers() {
    if constexpr (requires { Owner{Fields{}..., AnyField{}}; }) {
        return countMembers<Owner, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

template <typename Owner> constexpr bool isEveryMemberDeclared() {
    std::size_t columnCount = 0;
    forEachColumn<schema_traits::rowDomain<Owner>>([&](const auto& /*column*/) { ++columnCount; });
    return columnCount == countMembers<Owner>();
}

/// Trace is no aggregate, so this compares sizes. Its padding is smaller than any column.
constexpr bool isEveryTraceColumnDeclared() {
    // format, name, originalFormat, timeUnit and valueUnit
    std::size_t knownSize = 5 * sizeof(std::string);
    knownSize += sizeof(Trace::logicalTime) + sizeof(Trace::strings) + sizeof(Trace::tree) + sizeof(Trace::nodes) +
                 sizeof(Trace::instants) + sizeof(Trace::messages) + sizeof(Trace::members) +
                 sizeof(Trace::attributes) + sizeof(Trace::inputCounts) + sizeof(Trace::samples) +
                 sizeof(Trace::variables);
    // otherFiles, lanes, groups, counters, columns, tables, problems, notes and details
    knownSize += 9 * sizeof(std::vector<Lane>);
    forEachColumn<RowDomain::Events>([&](const auto& /*column*/) { knownSize += sizeof(PerEvent<Time>); });
    return sizeof(Trace) - knownSize < sizeof(Column<Time>);
}

template <typename Predicate> constexpr bool holdsForEveryColumn(Predicate predicate) {
    bool result = true;
    forEachColumn([&](const auto& column) { result = result && predicate(column); });
    return result;
}

static_assert(isEveryMemberDeclared<Nodes>(), "declare each member of Nodes in storedColumns");
static_assert(isEveryMemberDeclared<Instants>(), "declare each member of Instants in storedColumns");
static_assert(isEveryMemberDeclared<Message>(), "declare each member of Message in storedColumns");
static_assert(isEveryMemberDeclared<Membership>(), "declare each member of Membership in storedColumns");
static_assert(isEveryMemberDeclared<Attribute>(), "declare each member of Attribute in storedColumns");
static_assert(isEveryTraceColumnDeclared(),
              "declare each PerEvent of Trace in storedColumns, and add any other member to knownSize");
static_assert(holdsForEveryColumn([]<typename Descriptor>(const Descriptor& column) {
                  return Descriptor::isRecordField || column.reference == ReferenceKind::None ||
                         (std::same_as<typename Descriptor::Element, std::uint32_t> &&
                          column.reference != ReferenceKind::Event && column.reference != ReferenceKind::Group);
              }),
              "the references of a node, instant or event column must be NodeId, LaneId or StringId");
static_assert(holdsForEveryColumn([]<typename Descriptor>(const Descriptor& column) {
                  return column.aggregation == NodeAggregation::None ||
                         std::same_as<Descriptor, StoredColumn<Nodes, Column<double>>>;
              }),
              "an aggregated column must be a Column<double> of Nodes");

template <typename T> T getElementOr(const Column<T>& elements, std::uint32_t id, T fallback) {
    return elements.valueOr(id, fallback);
}

template <typename T> T getElementOr(const PerEvent<T>& elements, std::uint32_t id, T fallback) {
    return elements.valueOr(EventId::fromBits(id), fallback);
}

template <typename T> Value makeStoredCell(T element) {
    if constexpr (std::is_enum_v<T>) {
        return static_cast<std::int64_t>(element);
    } else {
        return element;
    }
}

} // namespace

std::vector<Column<std::uint32_t>*> listIdColumns(Trace& trace, ReferenceKind reference) {
    std::vector<Column<std::uint32_t>*> columns;
    forEachColumn([&]<typename Descriptor>([[maybe_unused]] const Descriptor& column) {
        if constexpr (std::same_as<typename Descriptor::Element, std::uint32_t> && !Descriptor::isRecordField) {
            if (column.reference != reference) {
                return;
            }
            auto& ids = column.getStorage(trace);
            if constexpr (Descriptor::domain == RowDomain::Events) {
                columns.insert(columns.end(), {&ids.instants, &ids.starts, &ids.ends});
            } else {
                columns.push_back(&ids);
            }
        }
    });
    return columns;
}

std::vector<Column<double> Nodes::*> listAggregatedColumns(NodeAggregation aggregation) {
    std::vector<Column<double> Nodes::*> members;
    forEachColumn<RowDomain::Nodes>([&]<typename Descriptor>([[maybe_unused]] const Descriptor& column) {
        if constexpr (std::same_as<typename Descriptor::Element, double>) {
            if (column.aggregation == aggregation) {
                members.push_back(column.member);
            }
        }
    });
    return members;
}

std::vector<StoredColumnView> listColumnViews(const Trace& trace) {
    std::vector<StoredColumnView> views;
    forEachColumn<RowDomain::Nodes, RowDomain::Instants, RowDomain::Events>(
        [&]<typename Descriptor>(const Descriptor& column) {
            if (column.getStorage(trace).empty()) {
                return;
            }
            const auto getCell = [column, elements = column.getStorage(trace),
                                  strings = trace.strings](std::uint32_t id) -> Value {
                const auto element = getElementOr(elements, id, column.absentValue);
                if (column.isAbsent(element)) {
                    return {};
                }
                return column.reference == ReferenceKind::String ? Value(strings[static_cast<StringId>(element)])
                                                                 : makeStoredCell(element);
            };
            views.push_back({column, Descriptor::domain, getCell});
        });
    return views;
}

} // namespace orrery
