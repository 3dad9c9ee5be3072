#include "duplicate_slices.hpp"

#include "event.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/remapping.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/model/event_queries.hpp>

#include <algorithm>
#include <compare>
#include <numeric>
#include <tuple>

namespace orrery::chrome {
namespace {

struct Duplicate {
    NodeId node;
    NodeId original;
};

bool haveSameInterval(const Trace& trace, NodeId left, NodeId right) {
    return trace.time.starts[left] == trace.time.starts[right] && trace.time.ends[left] == trace.time.ends[right];
}

/// Returns whether `node` lasts over 2 us. Shorter distinct calls can get equal times by rounding to microseconds.
bool isLongSlice(const Trace& trace, NodeId node) {
    return !trace.hasFlag(node, NodeFlag::synthetic | NodeFlag::sampled) &&
           computeElapsed(trace.time.starts[node], trace.time.ends[node]) > 2 * nanosecondsPerMicrosecond;
}

/// Orders slices by name, category and arguments.
class ContentOrder {
public:
    explicit ContentOrder(const Trace& trace) : trace_(trace), category_(trace.findColumn("category")) {}

    bool operator()(NodeId left, NodeId right) const {
        if (trace_.nodes.label[left] != trace_.nodes.label[right]) {
            return trace_.nodes.label[left] < trace_.nodes.label[right];
        }
        if (category_ != nullptr) {
            if (const auto order = category_->value(left).text() <=> category_->value(right).text();
                std::is_neq(order)) {
                return std::is_lt(order);
            }
        }
        const auto getContent = [](const Attribute& entry) { return std::tuple(entry.key, entry.value, entry.isJson); };
        return std::ranges::lexicographical_compare(trace_.getAttributes(EventId::startOf(left)),
                                                    trace_.getAttributes(EventId::startOf(right)), {}, getContent,
                                                    getContent);
    }

private:
    const Trace& trace_;
    const ExtraColumn* category_;
};

/// Slices of one thread with equal times are adjacent in pre-order: nested if they have a duration, else siblings.
/// Returns the duplicates among the slices for which `isCandidate(NodeId)` holds.
template <typename Predicate> std::vector<Duplicate> findDuplicates(const Trace& trace, Predicate isCandidate) {
    const auto continuesRun = [&](NodeId node) {
        const bool isInstantaneous = trace.time.starts[node] == trace.time.ends[node];
        return haveSameInterval(trace, node - 1, node) && !trace.hasFlag(node - 1, NodeFlag::synthetic) &&
               !trace.hasFlag(node, NodeFlag::synthetic | NodeFlag::impliedStart) &&
               (trace.tree.parent(node) == node - 1 ||
                (isInstantaneous && trace.tree.parent(node) == trace.tree.parent(node - 1) &&
                 isSequential(trace, trace.nodes.lane[node])));
    };
    const ContentOrder contentOrder(trace);
    std::vector<Duplicate> duplicates;
    std::vector<NodeId> run;
    for (NodeId first = 0, end = 1; first < trace.tree.size(); first = end++) {
        while (end < trace.tree.size() && continuesRun(end)) {
            ++end;
        }
        if (end - first == 1 || !isCandidate(first)) {
            continue;
        }
        run.resize(end - first);
        std::iota(run.begin(), run.end(), first);
        std::ranges::stable_sort(run, contentOrder);
        NodeId original = run.front();
        for (const NodeId node : std::span(run).subspan(1)) {
            if (contentOrder(original, node)) {
                original = node;
            } else {
                duplicates.push_back({node, original});
            }
        }
    }
    return duplicates;
}

std::vector<Duplicate> selectDuplicates(const Trace& trace) {
    std::vector<Duplicate> duplicates = findDuplicates(trace, [&](NodeId node) { return isLongSlice(trace, node); });
    if (duplicates.empty()) {
        return duplicates;
    }
    std::size_t longSliceCount = 0;
    Buffer<bool> isRecursive(trace.strings.size(), false);
    for (NodeId node = 1; node < trace.tree.size(); ++node) {
        longSliceCount += isLongSlice(trace, node) ? 1 : 0;
        const NodeId parent = trace.tree.parent(node);
        if (trace.nodes.label[parent] == trace.nodes.label[node] && !haveSameInterval(trace, parent, node)) {
            isRecursive[trace.nodes.label[node]] = true;
        }
    }
    if (2 * duplicates.size() > longSliceCount - duplicates.size()) {
        return findDuplicates(trace, [](NodeId /*node*/) { return true; });
    }
    std::erase_if(duplicates,
                  [&](const Duplicate& duplicate) { return isRecursive[trace.nodes.label[duplicate.node]]; });
    return duplicates;
}

/// Moves the instants and messages of duplicates to `originals`, so that the Reshaper finds no event to hide.
void detachEvents(Trace& trace, const Buffer<NodeId>& originals) {
    Buffer<std::uint8_t> flags = trace.nodes.flags.copy();
    for (NodeId node = 0; node < originals.size(); ++node) {
        if (originals[node] != node) {
            flags[node] |= NodeFlag::impliedStart | NodeFlag::impliedEnd;
        }
    }
    trace.nodes.flags = std::move(flags);

    Buffer<NodeId> instantNodes;
    for (const NodeId node : trace.instants.node) {
        instantNodes.push_back(node == noNode ? noNode : originals[node]);
    }
    trace.instants.node = std::move(instantNodes);

    Buffer<Message> messages;
    for (const Message& message : trace.messages) {
        messages.push_back({remapEvent(message.from, originals), remapEvent(message.to, originals)});
    }
    std::ranges::sort(messages);
    messages.resize(messages.size() - std::ranges::unique(messages).size());
    trace.messages = std::move(messages);
}

} // namespace

void removeDuplicateSlices(Trace& trace) {
    const std::vector<Duplicate> duplicates = trace.hasNodeTimes() ? selectDuplicates(trace) : std::vector<Duplicate>();
    if (duplicates.empty()) {
        return;
    }
    auto originals = Buffer<NodeId>::uninitialized(trace.tree.size());
    std::iota(originals.begin(), originals.end(), 0);
    for (const auto [node, original] : duplicates) {
        originals[node] = original;
    }
    detachEvents(trace, originals);

    Reshaper reshaper(trace);
    for (NodeId node = 0; node < trace.tree.size(); ++node) {
        const NodeId parent = node == 0 ? noNode : reshaper.getRepresentative(trace.tree.parent(node));
        if (originals[node] == node) {
            reshaper.keepNode(node, parent);
        } else {
            reshaper.removeNode(node, parent);
        }
    }
    Trace result = reshaper.finish(TotalsMode::Recompute, {});
    // The result is the loaded trace, not a view of another.
    result.nodes.origin = {};
    result.problems.push_back({"duplicate_record", duplicates.size(), {}});
    trace = std::move(result);
}

} // namespace orrery::chrome
