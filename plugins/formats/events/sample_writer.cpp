#include "sample_writer.hpp"

#include <algorithm>

namespace orrery::events {

void writeCounterSample(JsonLineWriter& json, const LogKeys& keys, const Counter& counter, std::uint32_t row) {
    beginDeclaration(json, "counter").writeKey("name").writeString(counter.name);
    keys.writeLaneMember(json, counter.lane);
    json.writeKey("time").writeInteger(counter.times[row]).writeKey("value").writeReal(counter.values[row]);
    if (row == 0) {
        json.writeNonEmptyString("unit", counter.unit);
    }
    json.endLine();
}

void writeStackFrame(JsonLineWriter& json, const Trace& trace, FrameId id) {
    const StackFrame& frame = trace.samples->frames[id];
    beginDeclaration(json, "frame").writeKey("number").writeInteger(id);
    json.writeNonEmptyString("label", trace.strings[frame.label])
        .writeNonEmptyString("file", trace.strings[frame.file])
        .writeNonEmptyString("module", trace.strings[frame.module])
        .writeNonDefaultInteger("function_line", frame.functionLine, 0)
        .writeNonDefaultInteger("line", frame.line, 0);
    if (frame.isSynthetic) {
        json.writeKey("synthetic").writeValue(true);
    }
    json.endLine();
}

void writeCallSite(JsonLineWriter& json, const SampleSet& samples, CallSiteId id) {
    const CallSite site = samples.callSites[id];
    beginDeclaration(json, "stack").writeKey("number").writeInteger(id);
    json.writeNonDefaultInteger("parent", site.parent, noCallSite).writeKey("frame").writeInteger(site.frame);
    json.writeNonEmptyContainer("lines", "[]", [&] {
        for (const LineFraction& line :
             std::ranges::equal_range(samples.lineFractions, id, {}, &LineFraction::callSite)) {
            json.openBracket().writeKey("line").writeInteger(line.line);
            json.writeKey("fraction").writeReal(line.fraction).closeBracket();
        }
    });
    json.endLine();
}

void writeStackSample(JsonLineWriter& json, const LogKeys& keys, const SampleSet& samples, std::uint32_t row) {
    beginDeclaration(json, "sample").writeKey("stack").writeInteger(samples.callSite[row]);
    json.writeNonDefaultInteger("node", samples.node[row], noNode)
        .writeNonDefaultInteger("total_node", samples.getTotalNode(row), samples.node[row])
        .writeKey("weight")
        .writeReal(samples.weight[row]);
    keys.writeLaneMember(json, samples.lane.valueOr(row, noLane));
    if (!samples.time.empty()) {
        json.writeKey("time").writeInteger(samples.time[row]).writeKey("end").writeInteger(samples.endTime[row]);
    }
    json.endLine();
}

} // namespace orrery::events
