#include "call_tree.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery::v8 {

CallTree::CallTree(std::span<const ProfileNode> nodes, SiblingPolicy siblingPolicy, TraceBuilder& builder,
                   const LocationTable& locations)
    : nodes_(nodes), builder_(builder), samples_(builder.getSampleBuilder()), locations_(locations),
      callSites_(nodes.size(), noCallSite) {
    for (NodeIndex index = 0; index < nodes.size(); ++index) {
        const ProfileNode& node = nodes[index];
        if (node.id && indexById_.insert(static_cast<std::uint64_t>(*node.id), index) != index) {
            repeatedIds_.add(node.location);
        }
        parents_.push_back(node.enclosingNode);
    }
    linkParents();
    addCallSites(siblingPolicy);
}

/// Of several parents, the first in the input applies.
void CallTree::linkParents() {
    for (NodeIndex index = 0; index < nodes_.size(); ++index) {
        const ProfileNode& node = nodes_[index];
        for (const std::int64_t childId : node.childIds) {
            if (const NodeIndex child = findNode(childId); child == noNodeIndex) {
                missingNodes_.add(node.location);
            } else if (parents_[child] == noNodeIndex) {
                parents_[child] = index;
            }
        }
        if (node.parentId && parents_[index] == noNodeIndex) {
            parents_[index] = findNode(*node.parentId);
            if (parents_[index] == noNodeIndex) {
                missingParents_.add(node.location);
            }
        }
    }
}

void CallTree::addCallSites(SiblingPolicy siblingPolicy) {
    Buffer<bool> isVisited(nodes_.size(), false);
    Buffer<NodeIndex> path;
    for (NodeIndex index = 0; index < nodes_.size(); ++index) {
        NodeIndex ancestor = index;
        for (; ancestor != noNodeIndex && !isVisited[ancestor]; ancestor = parents_[ancestor]) {
            isVisited[ancestor] = true;
            path.push_back(ancestor);
        }
        // A visited node without a call site is on `path`.
        if (ancestor != noNodeIndex && callSites_[ancestor] == noCallSite) {
            parents_[path.back()] = noNodeIndex;
            parentCycles_.add(nodes_[path.back()].location);
        }
        for (; !path.empty(); path.pop_back()) {
            const CallSiteId parent = getParentCallSite(path.back());
            const FrameId frame = getOrAddFrame(path.back(), 0);
            callSites_[path.back()] = siblingPolicy == SiblingPolicy::Merge ? samples_.getOrAddCallSite(parent, frame)
                                                                            : samples_.addCallSite(parent, frame);
            addLineHits(path.back());
        }
    }
}

CallSiteId CallTree::getParentCallSite(NodeIndex index) const {
    return parents_[index] == noNodeIndex ? noCallSite : callSites_[parents_[index]];
}

FrameId CallTree::getOrAddFrame(NodeIndex index, std::uint32_t line) {
    const ProfileNode& node = nodes_[index];
    return samples_.getOrAddFrame({node.function, node.file, node.module, node.functionLine, line, node.isSynthetic});
}

void CallTree::addLineHits(NodeIndex index) {
    const ProfileNode& node = nodes_[index];
    double lineHitCount = 0;
    for (const LineHits& hits : node.lineHits) {
        lineHitCount += hits.hitCount;
    }
    for (const auto [line, hitCount] : node.lineHits) {
        samples_.addLineHits(callSites_[index], line, hitCount, std::max(lineHitCount, node.hitCount));
    }
}

void CallTree::addSample(std::int64_t id, std::uint32_t line, double weight, Time time, LaneId lane,
                         PackedLocation location) {
    const NodeIndex index = findNode(id);
    if (index == noNodeIndex) {
        missingNodes_.add(location);
        ++skippedSampleCount_;
        samples_.addIdleSample(time, lane);
        return;
    }
    const std::uint64_t lineKey = makePairKey(line, index);
    CallSiteId callSite = line == 0 ? callSites_[index] : lineCallSites_.find(lineKey);
    if (callSite == noCallSite) {
        callSite = samples_.getOrAddCallSite(getParentCallSite(index), getOrAddFrame(index, line));
        lineCallSites_.insert(lineKey, callSite);
    }
    samples_.addSample(callSite, weight, time, lane);
}

std::uint64_t CallTree::finish() const {
    repeatedIds_.report("repeated_id", locations_, builder_);
    missingParents_.report("missing_parent", locations_, builder_);
    parentCycles_.report("parent_cycle", locations_, builder_);
    missingNodes_.report("missing_node", locations_, builder_);
    return skippedSampleCount_;
}

void reportSkippedSamples(std::uint64_t sampleCount, TraceBuilder& builder) {
    if (sampleCount > 0) {
        builder.addNote(Note::Level::Warning, "Skipped " + formatCount(sampleCount, "sample") +
                                                  " with an unknown node id: totals are too small.");
    }
}

} // namespace orrery::v8
