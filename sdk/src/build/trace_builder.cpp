#include "trace_builder_impl.hpp"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

void mergeUnit(std::string& currentUnit, std::string_view unit, const std::string& quantity) {
    if (!currentUnit.empty() && !unit.empty() && currentUnit != unit) {
        throw Error("cannot merge the inputs: one has " + quantity + " in " + currentUnit + " and another in " +
                    std::string(unit));
    }
    if (!unit.empty()) {
        currentUnit = unit;
    }
}

} // namespace

TraceBuilder::TraceBuilder() : impl_(std::make_unique<Impl>()) {}

TraceBuilder::~TraceBuilder() = default;

void TraceBuilder::setName(std::string name) {
    impl_->trace.name = std::move(name);
}

void TraceBuilder::addOtherFile(std::string path) {
    impl_->trace.otherFiles.push_back(std::move(path));
}

void TraceBuilder::setTimeUnit(std::string_view unit) {
    mergeUnit(impl_->trace.timeUnit, unit, "times");
}

void TraceBuilder::setValues(ValueRule rule, std::string_view unit) {
    mergeUnit(impl_->trace.valueUnit, unit, "values");
    if (impl_->valueRule.value_or(rule) != rule) {
        throw Error("cannot merge the inputs: their values differ in kind (self, total, duration or count)");
    }
    impl_->valueRule = rule;
}

void TraceBuilder::setSiblingOrder(SiblingOrder order) {
    impl_->siblingOrder = order;
}

void TraceBuilder::setSiblingKeys(Buffer<std::int64_t> keys) {
    impl_->siblingKeys = std::move(keys);
}

LaneId TraceBuilder::addLane(std::string name, bool concurrent) {
    impl_->trace.lanes.push_back({std::move(name), concurrent});
    return static_cast<LaneId>(impl_->trace.lanes.size() - 1);
}

LaneId TraceBuilder::laneNamed(std::string_view name, bool concurrent) {
    const auto [entry, isNew] = impl_->lanesByName.try_emplace(intern(name));
    if (isNew) {
        entry->second = addLane(std::string(name), concurrent);
    }
    return entry->second;
}

LaneId TraceBuilder::addContainerLane(std::string name, std::string systemId, LaneId parent) {
    impl_->trace.lanes.push_back(
        {.name = std::move(name), .kind = LaneKind::Container, .parent = parent, .systemId = std::move(systemId)});
    return static_cast<LaneId>(impl_->trace.lanes.size() - 1);
}

Lane& TraceBuilder::lane(LaneId id) {
    return impl_->trace.lanes.at(id);
}

CounterId TraceBuilder::getOrAddCounter(std::string_view name, LaneId lane, std::string_view unit) {
    const CounterId counter = impl_->counterIds.getOrAssignId(makePairKey(lane, intern(name)));
    if (counter == impl_->counters.size()) {
        impl_->counters.push_back({{.name = std::string(name), .lane = lane}});
    }
    if (std::string& counterUnit = impl_->counters[counter].counter.unit; counterUnit.empty()) {
        counterUnit = unit;
    }
    return counter;
}

void TraceBuilder::addCounterSample(CounterId counter, Time time, double value) {
    if (time == never || !std::isfinite(value)) {
        addProblem("invalid_counter_sample", {});
        return;
    }
    CounterBuffer& buffer = impl_->counters.at(counter);
    buffer.times.push_back(time);
    buffer.values.push_back(value);
}

SampleBuilder& TraceBuilder::getSampleBuilder() {
    if (impl_->sampleBuilder == nullptr) {
        impl_->sampleBuilder = std::make_unique<SampleBuilder>(*this);
    }
    return *impl_->sampleBuilder;
}

void TraceBuilder::addValue(NodeId node, double value) {
    const bool hasValue = node < values_.size() && !std::isnan(values_[node]);
    values_.put(node, hasValue ? values_[node] + value : value, std::numeric_limits<double>::quiet_NaN());
}

GroupId TraceBuilder::groupNamed(std::string_view name, GroupId parent) {
    std::vector<Group>& groups = impl_->trace.groups;
    const auto [entry, isNew] = impl_->groupsByName.try_emplace(std::uint64_t{parent} << 32U | intern(name),
                                                                static_cast<GroupId>(groups.size()));
    if (isNew) {
        groups.push_back({std::string(name), parent});
    }
    return entry->second;
}

void TraceBuilder::addAttribute(NodeId node, std::string_view key, std::string_view text) {
    addAttribute({.owner = EventId::startOf(node), .key = intern(key), .value = intern(text)});
}

void TraceBuilder::addProblem(std::string_view name, const Place& location, std::uint64_t count) {
    std::vector<Problem>& problems = impl_->trace.problems;
    if (count == 0) {
        return;
    }
    const auto [entry, isNew] = impl_->problemIndexes.try_emplace(std::string(name), problems.size());
    if (isNew) {
        problems.push_back({std::string(name), 0, location});
    }
    problems[entry->second].count += count;
}

void TraceBuilder::addNote(Note::Level level, std::string text) {
    impl_->trace.notes.push_back({level, std::move(text)});
}

void TraceBuilder::setDetail(std::string_view key, Value value) {
    Value::Map& details = impl_->trace.details;
    const auto [entry, isNew] = impl_->detailIndexes.try_emplace(std::string(key), details.size());
    if (isNew) {
        details.emplace_back(key, Value());
    }
    details[entry->second].second = std::move(value);
}

void TraceBuilder::addColumn(ExtraColumn column) {
    impl_->trace.columns.push_back(std::move(column));
}

void TraceBuilder::addTable(ExtraTable table) {
    impl_->trace.tables.push_back(std::move(table));
}

void TraceBuilder::amend(Amendment amendment) {
    impl_->amendments.push_back(std::move(amendment));
}

void TraceBuilder::throwRowLimitError(const char* rowKind) {
    throw Error("the input has more " + std::string(rowKind) + " than the limit of " + std::to_string(maxRows - 1));
}

} // namespace orrery
