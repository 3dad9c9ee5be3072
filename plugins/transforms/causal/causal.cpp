#include <orrery/base/text.hpp>
#include <orrery/model/detail_units.hpp>
#include <orrery/order/happened_before.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>

namespace orrery {
namespace {

class Causal final : public Transform {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"causal", "Corrects clock skew: delays each event whose timestamp precedes its cause"};
    }

    [[nodiscard]] std::vector<MenuEntry> menuEntries() const override {
        return {{.target = MenuEntry::Target::Canvas,
                 .title = "Correct clock skew",
                 .requirement = MenuEntry::Requirement::Messages}};
    }

    [[nodiscard]] Trace apply(const Trace& trace, const Settings& /*settings*/,
                              const Progress& progress) const override {
        requireEvents(trace);
        HappenedBefore graph(trace, progress);
        const Buffer<Time> times = graph.computeCausalTimes(trace.at);
        std::uint64_t movedCount = 0;
        double maxDelay = 0;
        double totalDelay = 0;
        for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
            const double delay = computeElapsed(trace.at[graph.getEvent(vertex)], times[vertex]);
            if (delay > 0 && graph.isVisible(vertex)) {
                graph.setFlags(vertex, graph.getFlags(vertex) | EventFlag::moved);
                ++movedCount;
                maxDelay = std::max(maxDelay, delay);
                totalDelay += delay;
            }
        }

        Trace result = trace;
        setAnimationTimes(result, graph.scatterByEvent<Time>([&](Vertex vertex) { return times[vertex]; }));
        assignValue(result.details, "causal",
                    Value::Map{{"moved", movedCount},
                               {"largest_delay", maxDelay},
                               {"total_delay", totalDelay},
                               {detailUnitsKey,
                                Value::Map{{"largest_delay", trace.timeUnit}, {"total_delay", trace.timeUnit}}}});
        if (movedCount > 0) {
            graph.storeFlags(result);
            result.notes.push_back({Note::Level::Warning, "Moved " + formatCount(movedCount, "event") +
                                                              " later, by up to " +
                                                              formatQuantity(maxDelay, trace.timeUnit) +
                                                              ", so that none comes before its cause."});
        }
        return result;
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Causal);
