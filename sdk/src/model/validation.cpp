#include <orrery/model/validation.hpp>

#include <orrery/base/parallel.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/model/samples.hpp>
#include <orrery/model/schema.hpp>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

[[noreturn]] void throwInvalidTrace(const std::string& defect) {
    throw Error("invalid trace: " + defect);
}

template <typename Descriptor> class ColumnValidator {
public:
    ColumnValidator(const Trace& trace, const Descriptor& column) : trace_(trace), column_(column) {}

    void validate() const {
        const auto& storage = column_.getStorage(trace_);
        if constexpr (Descriptor::isRecordField) {
            checkElements(storage, column_.member);
        } else if constexpr (Descriptor::domain == RowDomain::Events) {
            // A node without times has no events, but may have their optional data.
            const NodeId nodeCount = trace_.hasNodeTimes() || column_.isOptional ? trace_.tree.size() : 0;
            checkColumn(storage.instants, trace_.instants.size());
            checkColumn(storage.starts, nodeCount);
            checkColumn(storage.ends, nodeCount);
        } else {
            checkColumn(storage, Descriptor::domain == RowDomain::Nodes ? trace_.tree.size() : trace_.instants.size());
        }
    }

private:
    using Element = typename Descriptor::Element;

    [[noreturn]] void throwDefect(const std::string& defect) const {
        constexpr std::array domainNames{"nodes", "instants", "events", "messages", "members", "attributes"};
        throwInvalidTrace(std::string("column ") + domainNames[static_cast<std::size_t>(Descriptor::domain)] + '.' +
                          std::string(column_.name) + " has " + defect);
    }

    void checkColumn(const Column<Element>& elements, std::size_t rowCount) const {
        const bool mayBeShort = column_.isOptional && (elements.empty() || Descriptor::domain == RowDomain::Events);
        if (elements.size() > rowCount || (elements.size() < rowCount && !mayBeShort)) {
            throwDefect(std::to_string(elements.size()) + " rows instead of " + std::to_string(rowCount));
        }
        checkElements(elements, std::identity());
    }

    template <typename Row, typename Projection>
    void checkElements([[maybe_unused]] const Column<Row>& rows, [[maybe_unused]] Projection projection) const {
        [[maybe_unused]] const auto requireAll = [&](const std::string& defect, auto isValid) {
            parallelFor(rows.size(), 1U << 18U, [&](std::size_t first, std::size_t last) {
                if (!std::ranges::all_of(rows.begin() + first, rows.begin() + last, isValid, projection)) {
                    throwDefect(defect);
                }
            });
        };
        if constexpr (std::same_as<Element, EventId>) {
            requireAll("an event id that is out of range", [&](EventId event) {
                return event.source() != EventId::Source::None &&
                       event.row() < (event.isInstant() ? trace_.instants.size() : trace_.tree.size());
            });
        } else if constexpr (std::same_as<Element, EventKind>) {
            requireAll("an unknown event kind", [](EventKind kind) { return kind <= EventKind::Receive; });
        } else if constexpr (std::same_as<Element, double>) {
            // A layout weight sums magnitudes, so it can overflow although every value is finite.
            if (!column_.describes(&Nodes::layoutWeight)) {
                requireAll("a value that is not finite",
                           [&](double value) { return std::isfinite(value) || column_.isAbsent(value); });
            }
        } else if constexpr (std::same_as<Element, std::uint32_t>) {
            if (column_.reference != ReferenceKind::None) {
                // noNode and noLane wrap to 0 when incremented.
                const std::uint32_t offset = column_.absentValue == noNode ? 1 : 0;
                requireAll("an id that is not less than " + std::to_string(countTargets()),
                           [offset, limit = countTargets() + offset](std::uint32_t id) { return id + offset < limit; });
            }
        }
    }

    [[nodiscard]] std::size_t countTargets() const {
        switch (column_.reference) {
        case ReferenceKind::Node: return trace_.tree.size();
        case ReferenceKind::Lane: return trace_.lanes.size();
        case ReferenceKind::Group: return trace_.groups.size();
        default: return trace_.strings.size();
        }
    }

    const Trace& trace_;
    const Descriptor& column_;
};

void requireValid(bool condition, std::string_view defect) {
    if (!condition) {
        throwInvalidTrace(std::string(defect));
    }
}

/// For ids whose absent value is the maximum, like noNode.
bool isIdOrAbsent(std::uint32_t id, std::size_t count) {
    return id < count || id == noNode;
}

bool areFinite(const Column<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void validateLanes(const Trace& trace) {
    for (const Lane& lane : trace.lanes) {
        requireValid(lane.kind <= LaneKind::Samples, "a lane has an unknown kind");
        requireValid(isIdOrAbsent(lane.parent, trace.lanes.size()), "a lane has a parent that is out of range");
    }
    requireValid(listLanesInPreOrder(trace.lanes).size() == trace.lanes.size(), "the lanes have a parent cycle");
}

void validateCounter(const Trace& trace, const Counter& counter) {
    const std::string prefix = "counter " + counter.name + " has ";
    requireValid(isIdOrAbsent(counter.lane, trace.lanes.size()), prefix + "a lane that is out of range");
    requireValid(!counter.times.empty(), prefix + "no samples");
    requireValid(counter.times.size() == counter.values.size(), prefix + "different numbers of times and values");
    requireValid(std::ranges::is_sorted(counter.times), prefix + "times that are not ascending");
    requireValid(areFinite(counter.values), prefix + "a value that is not finite");
}

void validateStacks(const Trace& trace, const SampleSet& samples) {
    for (const StackFrame& frame : samples.frames) {
        requireValid(std::max({frame.label, frame.file, frame.module}) < trace.strings.size(),
                     "a stack frame has a string id that is out of range");
    }
    for (CallSiteId site = 0; site < samples.callSites.size(); ++site) {
        requireValid(isIdOrAbsent(samples.callSites[site].parent, site), "a call site does not follow its parent");
        requireValid(samples.callSites[site].frame < samples.frames.size(),
                     "a call site has a frame that is out of range");
    }
    requireValid(std::ranges::is_sorted(samples.lineFractions, {}, &LineFraction::callSite),
                 "the line fractions are not sorted by call site");
    for (const LineFraction& line : samples.lineFractions) {
        requireValid(line.callSite < samples.callSites.size() && line.fraction >= 0 && line.fraction <= 1,
                     "a line fraction has a call site or a fraction that is out of range");
    }
}

void validateSamples(const Trace& trace, const SampleSet& samples) {
    validateStacks(trace, samples);
    const std::size_t count = samples.size();
    const auto isEmptyOrFull = [&](const auto& column) { return column.empty() || column.size() == count; };
    requireValid(count > 0, "the sample set is empty instead of null");
    requireValid(samples.weight.size() == count && samples.node.size() == count && isEmptyOrFull(samples.totalNode) &&
                     isEmptyOrFull(samples.time) && samples.endTime.size() == samples.time.size() &&
                     isEmptyOrFull(samples.lane),
                 "the columns of the samples differ in length");
    requireValid(areFinite(samples.weight), "a sample has a weight that is not finite");
    const auto getSortKey = [&](std::size_t sample) {
        return std::pair(samples.lane.valueOr(sample, noLane), samples.time[sample]);
    };
    for (std::size_t sample = 0; sample < count; ++sample) {
        requireValid(samples.callSite[sample] < samples.callSites.size() &&
                         isIdOrAbsent(samples.node[sample], trace.tree.size()) &&
                         isIdOrAbsent(samples.getTotalNode(sample), trace.tree.size()) &&
                         isIdOrAbsent(samples.lane.valueOr(sample, noLane), trace.lanes.size()),
                     "a sample has a call site, node or lane that is out of range");
        if (!samples.time.empty()) {
            requireValid(samples.time[sample] <= samples.endTime[sample], "a sample ends before its time");
            requireValid(sample == 0 || getSortKey(sample - 1) <= getSortKey(sample),
                         "the samples are not sorted by lane and time");
        }
    }
}

} // namespace

void validateTrace(const Trace& trace) {
    forEachColumn([&](const auto& column) { ColumnValidator(trace, column).validate(); });
    validateLanes(trace);
    for (const Counter& counter : trace.counters) {
        validateCounter(trace, counter);
    }
    if (trace.samples != nullptr) {
        validateSamples(trace, *trace.samples);
    }
    for (GroupId group = 0; group < trace.groups.size(); ++group) {
        if (trace.groups[group].parent + 1U > group) {
            throwInvalidTrace("group " + std::to_string(group) + " does not follow its parent");
        }
    }
    for (const ExtraColumn& column : trace.columns) {
        if (column.value == nullptr) {
            throwInvalidTrace("column " + column.name + " has no value function");
        }
    }
    for (const ExtraTable& table : trace.tables) {
        if (table.make == nullptr) {
            throwInvalidTrace("table " + table.name + " has no make function");
        }
    }
}

} // namespace orrery
