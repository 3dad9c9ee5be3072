#include "node_contents.hpp"
#include "tree_edges.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/model/implied_times.hpp>
#include <orrery/order/event_order.hpp>
#include <orrery/order/happened_before.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns each vertex's predecessor on its sequential lane, or noVertex. Empty if no lane is sequential.
Buffer<Vertex> computeLanePredecessors(const Trace& trace, const EventIndex& index) {
    if (std::ranges::all_of(trace.lanes, &Lane::concurrent)) {
        return {};
    }
    Buffer<Vertex> previous(index.size(), noVertex);
    Buffer<Vertex> lastVertices(trace.lanes.size(), noVertex);
    for (const EventId event : listEventsInLaneOrder(trace, SortedLanes::Sequential)) {
        if (const LaneId lane = trace.getEventLane(event); isSequential(trace, lane)) {
            const Vertex vertex = index.getVertex(event);
            previous[vertex] = std::exchange(lastVertices[lane], vertex);
        }
    }
    return previous;
}

Digraph buildCausalGraph(const Trace& trace, const EventIndex& index, CausalityMode mode, const Components* cycles) {
    Buffer<Vertex> lanePredecessors;
    Buffer<CausalEdge> treeEdges;
    parallelInvoke({[&] { lanePredecessors = computeLanePredecessors(trace, index); },
                    [&] { treeEdges = collectTreeEdges(trace, index, mode, cycles); }});
    return Digraph(index.size(), [&](auto put) {
        for (Vertex vertex = 0; vertex < lanePredecessors.size(); ++vertex) {
            if (lanePredecessors[vertex] != noVertex) {
                put(vertex, lanePredecessors[vertex]);
            }
        }
        for (const CausalEdge edge : treeEdges) {
            put(edge.effect, edge.cause);
        }
        index.forEachMessage(trace, [&](Vertex from, Vertex to) { put(to, from); });
    });
}

/// Returns one cycle: each vertex precedes the next, and the last precedes the first.
std::vector<Vertex> findCycle(const Digraph& graph, const Components& components) {
    const auto getComponent = [&](Vertex vertex) { return components.componentIds[vertex]; };
    Vertex vertex = *std::ranges::adjacent_find(components.order, {}, getComponent);
    Buffer<bool> isVisited(graph.size(), false);
    std::vector<Vertex> path;
    for (; !isVisited[vertex]; vertex = *std::ranges::find(graph[vertex], getComponent(vertex), getComponent)) {
        isVisited[vertex] = true;
        path.push_back(vertex);
    }
    path.erase(path.begin(), std::ranges::find(path, vertex));
    std::ranges::reverse(path);
    return path;
}

[[noreturn]] void throwCycleError(const Trace& trace, const EventIndex& index, const std::vector<Vertex>& cycle) {
    constexpr std::size_t maxListedEventCount = 8;
    const auto getLaneAt = [&](std::size_t position) {
        return trace.getEventLane(index.getEvent(cycle[position % cycle.size()]));
    };
    std::vector<Vertex> laneChanges;
    for (std::size_t position = 0; position < cycle.size(); ++position) {
        if (getLaneAt(position) != getLaneAt(position + 1) ||
            getLaneAt(position) != getLaneAt(position + cycle.size() - 1)) {
            laneChanges.push_back(cycle[position]);
        }
    }
    const std::vector<Vertex>& listed =
        laneChanges.empty() || cycle.size() <= maxListedEventCount ? cycle : laneChanges;
    std::string text;
    for (std::size_t position = 0; position < std::min(listed.size(), maxListedEventCount); ++position) {
        text += describeEvent(trace, index.getEvent(listed[position])) + " -> ";
    }
    text += listed.size() > maxListedEventCount ? "... -> " : "";
    throw Error("a causal cycle, in which each event happened before the next: " + text +
                describeEvent(trace, index.getEvent(listed.front())) +
                ". Correct the ids that pair these sends and receives, or their times on one lane; if a lane runs "
                "independent work, declare it concurrent");
}

/// Calls `visit(EventId)` for each implied start and end.
template <typename Visit> void forEachImplied(const Trace& trace, Visit visit) {
    for (NodeId node = 0; node < trace.time.starts.size(); ++node) {
        if (trace.hasFlag(node, NodeFlag::impliedStart)) {
            visit(EventId::startOf(node));
        }
        if (trace.hasFlag(node, NodeFlag::impliedEnd)) {
            visit(EventId::endOf(node));
        }
    }
}

} // namespace

EventIndex::EventIndex(const Trace& trace) {
    const Vertex instantCount = trace.instants.size();
    const auto nodeCount = static_cast<Vertex>(trace.time.starts.size());
    sourceOffsets_ = {0, instantCount, instantCount + nodeCount, instantCount + 2 * nodeCount};
}

HappenedBefore::HappenedBefore(const Trace& trace, const Progress& progress, CausalityMode mode)
    : EventIndex(trace), flags_(gatherByVertex(trace.eventFlags)) {
    progress.report("Ordering events", 0);
    forEachImplied(trace, [&](EventId implied) { flags_[getVertex(implied)] = EventFlag::hidden; });
    predecessors_ = buildCausalGraph(trace, *this, mode, nullptr);
    Components components = findStronglyConnectedComponents(predecessors_, progress);
    if (!components.isAcyclic()) {
        predecessors_ = buildCausalGraph(trace, *this, mode, &components);
        components = findStronglyConnectedComponents(predecessors_, progress);
    }
    if (!components.isAcyclic()) {
        throwCycleError(trace, *this, findCycle(predecessors_, components));
    }
    topologicalOrder_ = std::move(components.order);
}

Buffer<Time> HappenedBefore::computeCausalTimes(const PerEvent<Time>& times) const {
    Buffer<Time> causalTimes = gatherByVertex(times);
    for (const Vertex vertex : topologicalOrder_) {
        for (const Vertex cause : predecessors_[vertex]) {
            causalTimes[vertex] = std::max(causalTimes[vertex], causalTimes[cause]);
        }
    }
    return causalTimes;
}

void HappenedBefore::storeFlags(Trace& trace) const {
    PerEventBuffer<std::uint8_t> flags = scatterByEvent<std::uint8_t>([&](Vertex vertex) { return flags_[vertex]; });
    forEachImplied(trace, [&](EventId implied) { flags[implied] = 0; });
    trace.eventFlags = std::move(flags).finish();
}

void setAnimationTimes(Trace& trace, PerEventBuffer<Time> times) {
    forEachImplied(trace, [&](EventId implied) {
        // A sampled frame has no events to infer its times from, and no position in logical time.
        const bool keepsTime = !trace.logicalTime && trace.hasFlag(implied.row(), NodeFlag::sampled);
        times[implied] = keepsTime ? trace.at[implied] : never;
    });
    Buffer<std::uint8_t> flags = trace.nodes.flags.copy();
    fillImpliedTimes(trace.tree, times, flags);
    trace.at = std::move(times).finish();
}

Buffer<NodeId> computeOpenNodes(const Trace& trace, const HappenedBefore& graph) {
    Buffer<NodeId> openNodes(graph.size(), noNode);
    // One linked stack per lane. A node that ends below the top is popped when it reaches the top.
    Buffer<NodeId> stackTops(trace.lanes.size(), noNode);
    Buffer<NodeId> nextInStack(trace.tree.size(), noNode);
    Buffer<bool> hasEnded(trace.tree.size(), false);
    for (const Vertex vertex : graph.getTopologicalOrder()) {
        const EventId event = graph.getEvent(vertex);
        const LaneId lane = trace.getEventLane(event);
        if (!isSequential(trace, lane) || isImplied(trace, event)) {
            continue;
        }
        if (event.source() == EventId::Source::Start) {
            nextInStack[event.row()] = std::exchange(stackTops[lane], event.row());
        } else if (event.source() == EventId::Source::End) {
            hasEnded[event.row()] = true;
        }
        while (stackTops[lane] != noNode && hasEnded[stackTops[lane]]) {
            stackTops[lane] = nextInStack[stackTops[lane]];
        }
        openNodes[vertex] = stackTops[lane];
    }
    return openNodes;
}

} // namespace orrery
