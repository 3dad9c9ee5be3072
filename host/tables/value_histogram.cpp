#include "tables/value_histogram.hpp"

#include "tables/scoped_nodes.hpp"

#include <ranges>

namespace orrery {
namespace {

/// Returns empty bins: that of the total 0, then one for each step up to the largest double.
std::vector<HistogramBin> createAllBins() {
    constexpr int minExponent = -18;
    std::vector<HistogramBin> bins(1);
    for (int exponent = minExponent; !std::isinf(bins.back().upperBound); ++exponent) {
        for (const double factor : {1.0, 2.0, 5.0}) {
            // Dividing by an exact power of ten gives the double that is nearest to the decimal bound.
            const double power = std::pow(10.0, std::abs(exponent));
            bins.push_back({bins.back().upperBound, exponent < 0 ? factor / power : factor * power});
        }
    }
    return bins;
}

} // namespace

std::vector<HistogramBin> computeValueHistogram(const Trace& trace, const Scope& scope, StringId label,
                                                const Progress& progress) {
    constexpr NodeId nodesPerCheck = 1U << 20U;
    const ScopedNodes nodes(trace, scope);
    std::vector<HistogramBin> bins = createAllBins();
    for (NodeId node = nodes.getSubtree().first; node < nodes.getSubtree().last; ++node) {
        if (node % nodesPerCheck == 0) {
            progress.check();
        }
        if (trace.nodes.label[node] == label && nodes.contains(node)) {
            const double total = nodes.getTotalValue(node);
            HistogramBin& bin = total > 0 ? *std::ranges::upper_bound(bins.begin(), bins.end() - 1, total, {},
                                                                      &HistogramBin::upperBound)
                                          : bins.front();
            if (bin.nodeCount++ == 0 || total > nodes.getTotalValue(bin.largestNode)) {
                bin.largestNode = node;
            }
        }
    }
    const auto hasNodes = [](const HistogramBin& bin) { return bin.nodeCount > 0; };
    bins.erase(std::ranges::find_if(bins | std::views::reverse, hasNodes).base(), bins.end());
    if (!bins.empty()) {
        const auto firstPositive = std::find_if(bins.begin() + 1, bins.end(), hasNodes);
        bins.erase(bins.begin() + (hasNodes(bins.front()) ? 1 : 0), firstPositive);
    }
    return bins;
}

} // namespace orrery
