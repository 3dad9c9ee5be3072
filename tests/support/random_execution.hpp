#pragma once

#include <orrery/model/trace.hpp>
#include <orrery/table/scope.hpp>

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

// Small random executions whose relations are computed by brute force, as a test oracle.
namespace orrery::test {

/// A set of event or group indexes of an Execution.
using IndexSet = std::bitset<64>;
/// Element i is the set of successors of index i.
using AdjacencyMatrix = std::vector<IndexSet>;

AdjacencyMatrix computeTransitiveClosure(AdjacencyMatrix matrix);

struct Execution {
    Trace trace;
    /// The event with the id "e7" has index 7.
    std::vector<EventId> events;
    AdjacencyMatrix happenedBefore;
    std::vector<std::pair<std::size_t, std::size_t>> messages;
    /// Indexed by GroupId; includes the members of descendant groups.
    std::vector<IndexSet> members;

    /// Returns the "partially precedes" relation among the child groups of `parents`, considering only
    /// `includedEvents`.
    [[nodiscard]] AdjacencyMatrix computePartialPrecedence(const std::vector<GroupId>& parents,
                                                           IndexSet includedEvents) const;
    /// Returns the event pairs that must be ordered because their sibling groups are strictly ordered in
    /// `partialPrecedence`.
    [[nodiscard]] AdjacencyMatrix computeSeparatedPairs(const AdjacencyMatrix& partialPrecedence) const;
};

struct ExecutionOptions {
    /// Generates tasks that spawn, return and may outlive their parents, instead of sequential lanes with skewed
    /// clocks.
    bool isConcurrent = false;
    bool hasNestedGroups = false;
};

Execution generateRandomExecution(std::uint32_t seed, ExecutionOptions options);

/// Returns, by event index, the id of each event in `trace`, which is derived from `execution`; noEvent if it was
/// removed.
std::vector<EventId> locateEvents(const Execution& execution, const Trace& trace);

/// Describes the first pair of visible events in `matrix` that `trace.at` does not order. Returns "" if there is none.
std::string findOrderViolation(const Execution& execution, const Trace& trace, const AdjacencyMatrix& matrix);

/// Returns one string per row of `table`: the cells of `columns`, joined by spaces. Groups and nodes appear by name.
std::vector<std::string> formatTableRows(const Trace& trace, const std::string& table,
                                         const std::vector<std::string>& columns, const Value::Map& settings = {},
                                         const Scope& scope = {});

/// Returns the event whose id is `id`; throws if there is none.
EventId findEventById(const Trace& trace, const std::string& id);

/// Returns the text of all notes, one per line.
std::string joinNotes(const Trace& trace);

const Value& getTransformDetail(const Trace& trace, const std::string& transform, const std::string& key);

} // namespace orrery::test
