#include "sample_nodes.hpp"

#include "sample_slices.hpp"

#include <orrery/build/remapping.hpp>
#include <orrery/build/reshaper.hpp>
#include <orrery/build/stack_builder.hpp>
#include <orrery/model/event_queries.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::string_view sourceFileName = "file";
constexpr std::string_view sourceLineName = "line";
constexpr std::string_view sampleGroupingLabel = "(samples)";

/// Maps each lane to the first synthetic node on it.
KeyMap indexThreadNodes(TraceBuilder& builder) {
    KeyMap threadNodes;
    const Buffer<std::uint8_t>& flags = builder.getColumnBuffers().get<&Nodes::flags>();
    for (NodeId node = 0; node < builder.nodeCount(); ++node) {
        if ((flags[node] & NodeFlag::synthetic) != 0 && builder.laneOf(node) != noLane) {
            threadNodes.insert(builder.laneOf(node), node);
        }
    }
    return threadNodes;
}

class SampleAggregator {
public:
    SampleAggregator(TraceBuilder& builder, SampleSet samples, const Column<bool>& hasOwnNode)
        : builder_(builder), hasOwnNode_(hasOwnNode),
          result_{.samples = std::move(samples), .firstNode = builder.nodeCount()} {}

    SampleNodes aggregate() && {
        SampleSet& samples = result_.samples;
        const KeyMap threadNodes = indexThreadNodes(builder_);
        Buffer<NodeId> nodeByCallSite;
        if (std::ranges::all_of(samples.lane, [&](LaneId lane) { return threadNodes.find(lane) == noNode; })) {
            for (CallSiteId site = 0; site < samples.callSites.size(); ++site) {
                const CallSiteId parent = samples.callSites[site].parent;
                nodeByCallSite.push_back(getOrAddChild(parent == noCallSite ? noNode : nodeByCallSite[parent], site));
            }
        }
        auto nodes = Buffer<NodeId>::uninitialized(samples.size());
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            const CallSiteId site = samples.callSite[sample];
            nodes[sample] = nodeByCallSite.empty() ? getOrAddStack(threadNodes.find(samples.lane[sample]), site)
                                                   : nodeByCallSite[site];
            builder_.addValue(nodes[sample], samples.weight[sample]);
        }
        samples.node = std::move(nodes);
        return std::move(result_);
    }

private:
    /// Returns the node of `site` under `threadNode`, which may be noNode.
    NodeId getOrAddStack(NodeId threadNode, CallSiteId site) {
        for (; site != noCallSite && nodesByThreadAndSite_.find(makePairKey(threadNode, site)) == noNode;
             site = result_.samples.callSites[site].parent) {
            missingSites_.push_back(site);
        }
        NodeId node = site == noCallSite ? threadNode : nodesByThreadAndSite_.find(makePairKey(threadNode, site));
        for (; !missingSites_.empty(); missingSites_.pop_back()) {
            node = getOrAddChild(node, missingSites_.back());
            builder_.setLane(node, builder_.laneOf(threadNode));
            nodesByThreadAndSite_.insert(makePairKey(threadNode, missingSites_.back()), node);
        }
        return node;
    }

    NodeId getOrAddChild(NodeId parent, CallSiteId site) {
        const FrameId frameId = result_.samples.callSites[site].frame;
        const StackFrame& frame = result_.samples.frames[frameId];
        const std::uint8_t flags = frame.isSynthetic ? NodeFlag::synthetic : 0;
        const NodeId newNode = builder_.nodeCount();
        const NodeId node = hasOwnNode_.valueOr(site, false) ? builder_.addNode(parent, frame.label, flags)
                                                             : stacks_.child(parent, frame.label, flags);
        if (node == newNode) {
            result_.nodeFrames.push_back(frameId);
            addSourceAttributes(node, frameId);
        }
        return node;
    }

    void addSourceAttributes(NodeId node, FrameId frameId) {
        const StackFrame& frame = result_.samples.frames[frameId];
        if (frame.file != 0) {
            builder_.addAttribute({EventId::startOf(node), fileKey_, frame.file});
        }
        if (frame.functionLine != 0) {
            StringId& text = lineTextByFrame_[frameId];
            text = text != 0 ? text : builder_.intern(std::to_string(frame.functionLine));
            builder_.addAttribute({EventId::startOf(node), lineKey_, text, true});
        }
    }

    TraceBuilder& builder_;
    const Column<bool>& hasOwnNode_;
    SampleNodes result_;
    StackBuilder stacks_{builder_};
    KeyMap nodesByThreadAndSite_;
    Buffer<CallSiteId> missingSites_;
    StringId fileKey_ = builder_.intern(sourceFileName);
    StringId lineKey_ = builder_.intern(sourceLineName);
    Buffer<StringId> lineTextByFrame_ = Buffer<StringId>(result_.samples.frames.size(), 0);
};

/// The call sites of a SampleSet, merged by label and without the synthetic frames.
struct FunctionStacks {
    explicit FunctionStacks(const SampleSet& samples) {
        KeyMap stackIds;
        for (const auto [parentSite, frameId] : samples.callSites) {
            const StackFrame& frame = samples.frames[frameId];
            const std::uint32_t parent = parentSite == noCallSite ? noNode : stackByCallSite[parentSite];
            stackByCallSite.push_back(frame.isSynthetic ? parent
                                                        : stackIds.getOrAssignId(makePairKey(frame.label, parent)));
            if (stackIds.size() > parents.size()) {
                parents.push_back(parent);
                frames.push_back(frameId);
            }
        }
    }

    Buffer<std::uint32_t> stackByCallSite;
    Buffer<std::uint32_t> parents;
    Buffer<FrameId> frames;
};

LaneId addSamplesLane(TraceBuilder& builder, LaneId threadLane) {
    const LaneId id = builder.addLane("samples");
    Lane& lane = builder.lane(id);
    lane.kind = LaneKind::Samples;
    lane.parent = threadLane;
    if (threadLane != noLane) {
        const Lane& thread = builder.lane(threadLane);
        lane.baseName = thread.baseName.empty() ? "" : thread.baseName + " / " + lane.name;
        lane.name = thread.name + " / " + lane.name;
    }
    return id;
}

/// Adds a Samples lane and a grouping node for each lane of `samples`. Maps that lane to the node.
KeyMap addSampleGroupings(TraceBuilder& builder, const SampleSet& samples) {
    const KeyMap threadNodes = indexThreadNodes(builder);
    KeyMap groupings;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        if (const LaneId lane = samples.lane.valueOr(sample, noLane); groupings.find(lane) == noNode) {
            const NodeId node = builder.addNode(threadNodes.find(lane), builder.intern(sampleGroupingLabel),
                                                NodeFlag::synthetic | NodeFlag::sampled);
            builder.setLane(node, addSamplesLane(builder, lane));
            builder.addValue(node, 0);
            groupings.insert(lane, node);
        }
    }
    return groupings;
}

/// Falls back to the executing line, for a profiler that does not record where functions are defined.
std::uint32_t getSourceLine(const StackFrame& frame) {
    return frame.functionLine != 0 ? frame.functionLine : frame.line;
}

} // namespace

SampleNodes addAggregatedTree(TraceBuilder& builder, SampleSet samples, const Column<bool>& hasOwnNode) {
    return SampleAggregator(builder, std::move(samples), hasOwnNode).aggregate();
}

SampleNodes addFlameCharts(TraceBuilder& builder, SampleSet samples, const Progress& progress) {
    const FunctionStacks stacks(samples);
    const auto [slices, innermostSlices] = computeSampleSlices(
        samples, remapIdColumn(samples.callSite, stacks.stackByCallSite).span(), stacks.parents, progress);
    const KeyMap groupings = addSampleGroupings(builder, samples);
    const NodeId firstNode = builder.nodeCount();
    Buffer<FrameId> nodeFrames;
    for (const SampleSlice& slice : slices) {
        const NodeId parent = slice.parent == noNode ? groupings.find(slice.lane) : firstNode + slice.parent;
        nodeFrames.push_back(stacks.frames[slice.stack]);
        const NodeId node = builder.addNode(parent, samples.frames[nodeFrames.back()].label,
                                            NodeFlag::sampled | NodeFlag::impliedStart | NodeFlag::impliedEnd);
        builder.setLane(node, builder.laneOf(parent));
        builder.setStart(node, slice.start);
        builder.setEnd(node, slice.end);
    }
    Buffer<NodeId> nodes;
    Buffer<double> weights;
    Buffer<LaneId> lanes;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const NodeId slice = innermostSlices[sample];
        nodes.push_back(slice == noNode ? groupings.find(samples.lane.valueOr(sample, noLane)) : firstNode + slice);
        weights.push_back(slice == noNode ? 0 : computeElapsed(samples.time[sample], samples.endTime[sample]));
        lanes.push_back(builder.laneOf(nodes.back()));
    }
    samples.node = std::move(nodes);
    samples.weight = std::move(weights);
    samples.lane = std::move(lanes);
    return {std::move(samples), std::move(nodeFrames), firstNode};
}

void SampleNodes::moveToTrace(Trace& trace, std::span<const NodeId> newIds) && {
    const Column<FrameId> frameByNode = scatterNodes(newIds, [&](NodeId node) {
        return node >= firstNode && node - firstNode < nodeFrames.size() ? nodeFrames[node - firstNode] : noNode;
    });
    const auto getFrame = [frameByNode, frames = samples.frames](NodeId node) {
        return frames.valueOr(frameByNode[node], {});
    };
    if (std::ranges::any_of(samples.frames, [](const StackFrame& frame) { return frame.file != 0; })) {
        const auto getFile = [getFrame, strings = trace.strings](NodeId node) {
            const StringId file = getFrame(node).file;
            return file == 0 ? Value() : Value(strings[file]);
        };
        setColumn(trace, {.name = std::string(sourceFileName),
                          .help = "The source file of the function.",
                          .scale = ExtraColumn::Scale::Category,
                          .value = getFile,
                          .type = ColumnType::String,
                          .role = ExtraColumn::Role::SourceFile});
    }
    if (std::ranges::any_of(samples.frames, [](const StackFrame& frame) { return getSourceLine(frame) != 0; })) {
        const auto getLine = [getFrame](NodeId node) {
            const std::uint32_t line = getSourceLine(getFrame(node));
            return line == 0 ? Value() : Value(line);
        };
        setColumn(trace, {.name = std::string(sourceLineName),
                          .help = "The line of the function in its source file.",
                          .value = getLine,
                          .type = ColumnType::Integer,
                          .role = ExtraColumn::Role::SourceLine});
    }
    if (samples.size() > 0) {
        samples.node = remapIdColumn(samples.node, newIds);
        trace.samples = std::make_shared<const SampleSet>(std::move(samples));
    }
}

} // namespace orrery
