#include "view/subject_values.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/model/lane_queries.hpp>
#include <orrery/order/relation.hpp>

#include <algorithm>

namespace orrery {
namespace {

class SubjectValueCollector {
public:
    SubjectValueCollector(const Trace& trace, std::size_t maxCount, const Progress& progress)
        : trace_(trace), maxCount_(maxCount), progress_(progress) {}

    void addLanes() {
        for (const LaneId lane : listLanesInPreOrder(trace_.lanes)) {
            if (trace_.lanes[lane].kind != LaneKind::Samples) {
                addName(trace_.lanes[lane].name);
            }
        }
    }

    void addGroups() {
        GroupId group = 0;
        for (; group < trace_.groups.size() && !isFull(); ++group) {
            addName(formatGroupPath(trace_, group));
        }
        values_.omittedCount += trace_.groups.size() - group;
    }

    void addColumns() {
        for (const ExtraColumn& column : trace_.columns) {
            addName(column.name);
        }
    }

    void addLabels() {
        Buffer<std::uint32_t> counts(trace_.strings.size(), 0);
        for (NodeId node = 0; node < trace_.tree.size(); ++node) {
            counts[trace_.nodes.label[node]] += trace_.hasFlag(node, NodeFlag::synthetic) ? 0 : 1;
        }
        for (const StringId label : trace_.instants.label) {
            ++counts[label];
        }
        addMostFrequentStrings(counts);
    }

    void addAttributeKeys() {
        Buffer<std::uint32_t> counts(trace_.strings.size(), 0);
        for (const Attribute& attribute : trace_.attributes) {
            ++counts[attribute.key];
        }
        addMostFrequentStrings(counts);
    }

    SubjectValues takeValues() { return std::move(values_); }

private:
    [[nodiscard]] bool isFull() const { return values_.names.size() == maxCount_; }

    void addName(std::string_view name) {
        if (isFull()) {
            ++values_.omittedCount;
        } else if (!name.empty() && std::ranges::count(values_.names, name) == 0) {
            values_.names.emplace_back(name);
        }
    }

    /// `counts` is indexed by StringId.
    void addMostFrequentStrings(const Buffer<std::uint32_t>& counts) {
        progress_.check();
        std::vector<StringId> ids;
        for (StringId id = 1; id < counts.size(); ++id) {
            if (counts[id] > 0) {
                ids.push_back(id);
            }
        }
        const std::size_t keptCount = std::min(ids.size(), maxCount_ - values_.names.size());
        std::ranges::nth_element(ids, ids.begin() + static_cast<std::ptrdiff_t>(keptCount), {},
                                 [&](StringId id) { return std::pair(-std::int64_t{counts[id]}, id); });
        values_.omittedCount += ids.size() - keptCount;
        ids.resize(keptCount);
        std::ranges::sort(ids, {}, [&](StringId id) { return trace_.strings[id]; });
        for (const StringId id : ids) {
            addName(trace_.strings[id]);
        }
    }

    const Trace& trace_;
    std::size_t maxCount_;
    const Progress& progress_;
    SubjectValues values_;
};

} // namespace

SubjectValues listSubjectValues(const Trace& trace, Parameter::Subject subject, std::size_t maxCount,
                                const Progress& progress) {
    SubjectValueCollector collector(trace, maxCount, progress);
    switch (subject) {
    case Parameter::Subject::None: break;
    case Parameter::Subject::Lane: collector.addLanes(); break;
    case Parameter::Subject::Label: collector.addLabels(); break;
    case Parameter::Subject::Group: collector.addGroups(); break;
    case Parameter::Subject::Field: collector.addColumns(); [[fallthrough]];
    case Parameter::Subject::Attribute: collector.addAttributeKeys(); break;
    }
    return collector.takeValues();
}

} // namespace orrery
