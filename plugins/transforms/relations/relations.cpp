#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/input/pattern.hpp>
#include <orrery/order/group_order.hpp>
#include <orrery/order/relation.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>
#include <orrery/table/columns.hpp>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

constexpr std::size_t maxRelatedGroups = 1000;
constexpr TableColumn::Role groupRole = TableColumn::Role::Group;

/// Whether each of `groups` partially precedes each other one, computed for 64 source groups per pass.
class ReachabilityMatrix {
public:
    ReachabilityMatrix(const Digraph& graph, const std::vector<Vertex>& groups, const Progress& progress)
        : wordsPerRow_((groups.size() + 63) / 64), reachedBy_(groups.size() * wordsPerRow_, 0) {
        const Components components = findStronglyConnectedComponents(graph, progress);
        for (std::size_t word = 0; word < wordsPerRow_; ++word) {
            progress.report("Relating groups", word, wordsPerRow_);
            Buffer<std::uint64_t> masks(components.count, 0);
            for (std::size_t from = word * 64; from < std::min(groups.size(), word * 64 + 64); ++from) {
                masks[components.componentIds[groups[from]]] |= std::uint64_t{1} << (from % 64);
            }
            for (const Vertex vertex : components.order) {
                for (const Vertex cause : graph[vertex]) {
                    masks[components.componentIds[vertex]] |= masks[components.componentIds[cause]];
                }
            }
            for (std::size_t to = 0; to < groups.size(); ++to) {
                reachedBy_[to * wordsPerRow_ + word] = masks[components.componentIds[groups[to]]];
            }
        }
    }

    bool operator()(std::size_t from, std::size_t to) const {
        return (reachedBy_[to * wordsPerRow_ + from / 64] >> (from % 64) & 1U) != 0;
    }

private:
    std::size_t wordsPerRow_;
    Buffer<std::uint64_t> reachedBy_;
};

struct RelatedPair {
    GroupId a;
    GroupId b;
    Relation relation;
};

/// Identifies the groups that can be related in one pass: those of one level, except that the children of an
/// overlapping parent must not be chained through the children of other parents.
using Batch = std::pair<std::uint32_t, GroupId>;

Batch getBatch(const Trace& trace, const GroupOrder& order, GroupId group) {
    const GroupId parent = trace.groups[group].parent;
    return {order[group].level, parent != noGroup && order[parent].hasOverlap ? parent : noGroup};
}

void computeBatchRelations(const Trace& trace, const HappenedBefore& graph, const GroupOrder& order,
                           const std::vector<GroupId>& groups, const Progress& progress, Buffer<RelatedPair>& pairs) {
    const Batch batch = getBatch(trace, order, groups.front());
    Buffer<GroupMember> members;
    for (const GroupMember member : order.getMembers(batch.first)) {
        if (getBatch(trace, order, member.group) == batch) {
            members.push_back(member);
        }
    }
    std::vector<Vertex> vertices = groups;
    std::ranges::for_each(vertices, [&](Vertex& vertex) { vertex += graph.size(); });
    const ReachabilityMatrix reaches(buildGroupGraph(graph, trace.groups.size(), members), vertices, progress);
    for (std::size_t a = 0; a < groups.size(); ++a) {
        for (std::size_t b = a + 1; b < groups.size(); ++b) {
            if (trace.groups[groups[a]].parent != trace.groups[groups[b]].parent) {
                continue;
            }
            if (reaches(a, b) == reaches(b, a)) {
                pairs.push_back({groups[a], groups[b], reaches(a, b) ? Relation::Overlaps : Relation::Parallels});
            } else {
                pairs.push_back({groups[reaches(a, b) ? a : b], groups[reaches(a, b) ? b : a], Relation::Precedes});
            }
        }
    }
}

std::vector<GroupId> findMatchingGroups(const Trace& trace, const std::string& pattern) {
    Matcher matcher{Pattern(pattern)};
    std::vector<GroupId> groups;
    for (GroupId group = 0; group < trace.groups.size(); ++group) {
        if (matcher.find(formatGroupPath(trace, group))) {
            groups.push_back(group);
        }
    }
    if (groups.size() > maxRelatedGroups) {
        throw Error(formatCount(groups.size()) + " groups make too many pairs; the limit is " +
                    formatCount(maxRelatedGroups) + " groups. Set the filter relations.groups to a regex that " +
                    "selects fewer groups, or read the table 'groups', which has the round of each");
    }
    return groups;
}

class RelationsReport final : public Report {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"relations",
                "Whether each group precedes, parallels or overlaps each of its siblings",
                {Parameter::text("groups", "",
                                 "Only the groups whose names match this regular expression; at most " +
                                     formatCount(maxRelatedGroups))}};
    }

    [[nodiscard]] bool appliesTo(const Trace& trace) const override { return trace.groups.size() > 1; }

    [[nodiscard]] Table make(const Trace& trace, const Settings& settings, const Progress& progress) const override {
        const std::vector<GroupId> requestedGroups = findMatchingGroups(trace, settings.text("groups"));
        const HappenedBefore graph(trace, progress);
        const GroupOrder order(trace, graph, progress);
        std::map<Batch, std::vector<GroupId>> batches;
        for (const GroupId group : requestedGroups) {
            if (order[group].step != noStep) {
                batches[getBatch(trace, order, group)].push_back(group);
            }
        }
        Buffer<RelatedPair> pairBuffer;
        for (const auto& [batch, groups] : batches) {
            if (groups.size() > 1) {
                computeBatchRelations(trace, graph, order, groups, progress, pairBuffer);
            }
        }
        const Column<RelatedPair> pairs = std::move(pairBuffer);
        return {{makeReferenceColumn("a", groupRole), makeReferenceColumn("b", groupRole),
                 makeColumn("relation", ColumnType::String)},
                pairs.size(),
                [pairs](std::size_t row, std::size_t column) -> Value {
                    if (column == 2) {
                        return getRelationName(pairs[row].relation);
                    }
                    return column == 0 ? pairs[row].a : pairs[row].b;
                }};
    }
};

struct GroupRow {
    GroupId group;
    GroupRank rank;
    std::uint32_t eventCount = 0;
    TimeSpan span{never, std::numeric_limits<Time>::min()};
};

/// Returns the rows sorted by step, then by strongly connected component, with each group followed by its children.
Buffer<GroupRow> buildGroupRows(const Trace& trace, const Progress& progress) {
    const HappenedBefore graph(trace, progress);
    const GroupOrder order(trace, graph, progress);
    Buffer<GroupRow> rows;
    std::vector<std::vector<std::uint32_t>> sortKeys;
    for (GroupId group = 0; group < trace.groups.size(); ++group) {
        const GroupId parent = trace.groups[group].parent;
        std::vector<std::uint32_t> sortKey = parent == noGroup ? std::vector<std::uint32_t>() : sortKeys[parent];
        sortKey.insert(sortKey.end(), {order[group].step, order[group].component, group});
        sortKeys.push_back(std::move(sortKey));
        rows.push_back({group, order[group]});
    }
    for (std::uint32_t level = 0; level < order.getLevelCount(); ++level) {
        for (const auto [vertex, group] : order.getMembers(level)) {
            const Time time = trace.at[graph.getEvent(vertex)];
            rows[group].span = {std::min(rows[group].span.first, time), std::max(rows[group].span.last, time)};
            ++rows[group].eventCount;
        }
    }
    rows.resize(rows.size() - std::ranges::remove(rows, 0U, &GroupRow::eventCount).size());
    std::ranges::sort(rows,
                      [&](const GroupRow& a, const GroupRow& b) { return sortKeys[a.group] < sortKeys[b.group]; });
    return rows;
}

Value getGroupCell(const GroupRow& row, std::size_t column) {
    switch (column) {
    case 0: return row.group;
    case 1: return row.rank.step;
    case 2: return row.rank.hasOverlap;
    case 3: return row.rank.hasOverlap ? Value(row.rank.component) : Value();
    case 4: return row.rank.level;
    case 5: return row.eventCount;
    case 6: return row.span.first;
    default: return row.span.last;
    }
}

class GroupsReport final : public Report {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"groups", "The groups by round (the column step), with those that overlap flagged"};
    }

    [[nodiscard]] bool appliesTo(const Trace& trace) const override { return !trace.groups.empty(); }

    [[nodiscard]] Table make(const Trace& trace, const Settings& /*settings*/,
                             const Progress& progress) const override {
        const Column<GroupRow> rows = buildGroupRows(trace, progress);
        const std::string unit = trace.logicalTime ? "" : trace.timeUnit;
        return {{makeReferenceColumn("group", groupRole), makeColumn("step", ColumnType::Integer),
                 makeColumn("overlaps", ColumnType::Boolean), makeReferenceColumn("tangle", groupRole),
                 makeColumn("level", ColumnType::Integer), makeColumn("events", ColumnType::Integer),
                 makeColumn("start", ColumnType::Timestamp, unit), makeColumn("end", ColumnType::Timestamp, unit)},
                rows.size(),
                [rows](std::size_t row, std::size_t column) { return getGroupCell(rows[row], column); }};
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::RelationsReport, orrery::GroupsReport);
