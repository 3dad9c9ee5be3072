#include "sample_reader.hpp"

#include "named_columns.hpp"

#include <orrery/build/remapping.hpp>
#include <orrery/build/sample_remapping.hpp>

namespace orrery::events {
namespace {

/// Returns 0 if `line` is missing.
std::uint32_t parseSourceLine(const JsonEvent& jsonEvent, const Json& line) {
    const std::int64_t number = jsonEvent.parseInt64(line);
    if (number < 0 || number > std::numeric_limits<std::uint32_t>::max()) {
        jsonEvent.throwParseError(line, "a line number");
    }
    return static_cast<std::uint32_t>(number);
}

std::uint32_t parseNumberedReference(const JsonEvent& jsonEvent, const Json& number, const KeyMap& ids) {
    const std::uint32_t id = ids.find(parseRow(jsonEvent, number, number.text()));
    if (id == KeyMap::notFound) {
        jsonEvent.throwParseError(number, "a number that an earlier line declares");
    }
    return id;
}

NodeId parseSampleNode(const JsonEvent& jsonEvent, const Json& id, IdScope& scope, NodeId defaultNode) {
    if (!id.exists()) {
        return defaultNode;
    }
    const NodeId node = scope.nodes.find(parseName(jsonEvent, id));
    if (node == noNode) {
        jsonEvent.throwParseError(id, "a node that an earlier line declares");
    }
    return node;
}

void restoreSamples(Trace& trace, std::span<const NodeId> newIds, SampleSet samples) {
    if (trace.samples != nullptr) {
        trace.samples = nullptr;
        trace.notes.push_back({Note::Level::Warning, "The sample times and source lines of a saved log cannot be "
                                                     "merged with those of another format, so both are omitted."});
        return;
    }
    samples.node = remapIdColumn(samples.node, newIds);
    samples.totalNode = remapIdColumn(samples.totalNode, newIds);
    trace.samples = std::make_shared<const SampleSet>(sortSamples(std::move(samples)));
}

} // namespace

bool SampleReader::readDeclaration(const JsonEvent& jsonEvent, IdScope& scope) {
    const std::string_view declarationKind = (*jsonEvent.value)["orrery"].text();
    if (declarationKind == "sample") {
        readSample(jsonEvent, scope);
    } else if (declarationKind == "stack") {
        readCallSite(jsonEvent, scope);
    } else if (declarationKind == "frame") {
        readFrame(jsonEvent, scope);
    } else {
        return false;
    }
    return true;
}

void SampleReader::readFrame(const JsonEvent& jsonEvent, IdScope& scope) {
    requireKeys(jsonEvent, {"number"});
    const Json& line = *jsonEvent.value;
    const auto internMember = [&](std::string_view key) { return builder_.intern(parseName(jsonEvent, line[key])); };
    const StackFrame frame{internMember("label"),
                           internMember("file"),
                           internMember("module"),
                           parseSourceLine(jsonEvent, line["function_line"]),
                           parseSourceLine(jsonEvent, line["line"]),
                           parseBoolean(jsonEvent, line["synthetic"])};
    scope.frames.insert(parseRow(jsonEvent, line["number"], line["number"].text()),
                        static_cast<FrameId>(frames_.size()));
    frames_.push_back(frame);
}

void SampleReader::readCallSite(const JsonEvent& jsonEvent, IdScope& scope) {
    requireKeys(jsonEvent, {"number", "frame"});
    const Json& line = *jsonEvent.value;
    const auto id = static_cast<CallSiteId>(callSites_.size());
    const CallSite site{line["parent"].exists() ? parseNumberedReference(jsonEvent, line["parent"], scope.callSites)
                                                : noCallSite,
                        parseNumberedReference(jsonEvent, line["frame"], scope.frames)};
    std::vector<LineFraction> fractions;
    for (const Json& entry : line["lines"]) {
        const double fraction = jsonEvent.parseDouble(entry["fraction"]);
        if (fraction < 0 || fraction > 1) {
            jsonEvent.throwParseError(entry["fraction"], "a number from 0 to 1");
        }
        fractions.push_back({id, parseSourceLine(jsonEvent, entry["line"]), fraction});
    }
    scope.callSites.insert(parseRow(jsonEvent, line["number"], line["number"].text()), id);
    callSites_.push_back(site);
    lineFractions_.append(fractions);
}

void SampleReader::readSample(const JsonEvent& jsonEvent, IdScope& scope) {
    requireKeys(jsonEvent, {"stack", "weight"});
    const Json& line = *jsonEvent.value;
    const CallSiteId site = parseNumberedReference(jsonEvent, line["stack"], scope.callSites);
    const double weight = jsonEvent.parseDouble(line["weight"]);
    const NodeId node = parseSampleNode(jsonEvent, line["node"], scope, noNode);
    const NodeId totalNode = parseSampleNode(jsonEvent, line["total_node"], scope, node);
    const LaneId lane = line["lane"].exists() ? parseLane(jsonEvent, line["lane"], builder_, scope) : noLane;
    const Time time = jsonEvent.parseTime(line["time"]);
    const Time endTime = jsonEvent.parseTime(line["end"]);
    if (time != never) {
        times_.push_back(time);
        endTimes_.push_back(endTime == never ? time : std::max(time, endTime));
        timeScaler_.includeTime({time});
        timeScaler_.includeTime({endTimes_.back()});
    }
    sampleCallSites_.push_back(site);
    weights_.push_back(weight);
    nodes_.push_back(node);
    totalNodes_.push_back(totalNode);
    lanes_.push_back(lane);
}

void SampleReader::finish() {
    if (weights_.empty()) {
        return;
    }
    SampleSet samples;
    if (times_.size() == weights_.size()) {
        for (Buffer<Time>* column : {&times_, &endTimes_}) {
            std::ranges::transform(*column, column->begin(),
                                   [&](Time time) { return timeScaler_.rescaleTime({time}); });
        }
        samples.time = std::move(times_);
        samples.endTime = std::move(endTimes_);
    }
    if (!std::ranges::equal(totalNodes_, nodes_)) {
        samples.totalNode = std::move(totalNodes_);
    }
    if (std::ranges::any_of(lanes_, [](LaneId lane) { return lane != noLane; })) {
        samples.lane = std::move(lanes_);
    }
    samples.frames = std::move(frames_);
    samples.callSites = std::move(callSites_);
    samples.lineFractions = std::move(lineFractions_);
    samples.callSite = std::move(sampleCallSites_);
    samples.weight = std::move(weights_);
    samples.node = std::move(nodes_);
    builder_.amend([samples](Trace& trace, std::span<const NodeId> newIds) { restoreSamples(trace, newIds, samples); });
}

} // namespace orrery::events
