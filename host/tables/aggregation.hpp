#pragma once

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/build/keys.hpp>
#include <orrery/model/tree.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

// The building blocks of the tables that group and sum rows.
namespace orrery {

/// Returns `computeChunk(chunk)` for consecutive chunks of `ids`, in order. The chunks run in parallel. They depend
/// only on `ids`, so that rounding is the same for any thread count.
template <typename ComputeChunk> auto mapChunks(NodeRange ids, const Progress& progress, ComputeChunk computeChunk) {
    constexpr std::size_t minChunkSize = 1U << 14U;
    constexpr std::size_t maxChunkCount = 32;
    const std::size_t chunkCount = std::clamp<std::size_t>(ids.size() / minChunkSize, 1, maxChunkCount);
    const auto getChunkStart = [&](std::size_t chunk) {
        return static_cast<NodeId>(ids.first + ids.size() * chunk / chunkCount);
    };
    std::vector<decltype(computeChunk(ids))> results(chunkCount);
    parallelFor(chunkCount, 1, [&](std::size_t first, std::size_t last) {
        for (std::size_t chunk = first; chunk < last; ++chunk) {
            progress.check();
            results[chunk] = computeChunk(NodeRange{getChunkStart(chunk), getChunkStart(chunk + 1)});
        }
    });
    return results;
}

/// One `Row` for each distinct key, in order of first use.
template <typename Row> class KeyedRows {
public:
    struct Entry {
        std::uint64_t key = 0;
        Row row{};
    };

    /// Returns the index of the entry for `key`, adding one if `key` is new.
    std::uint32_t getOrAddIndex(std::uint64_t key) {
        // Consecutive nodes are nearly always on one lane.
        if (entries_.empty() || entries_[lastIndex_].key != key) {
            lastIndex_ = lookUpOrAddIndex(key);
        }
        return lastIndex_;
    }
    /// Returns the row for `key`, adding one if `key` is new. The reference is valid until the next addition.
    Row& getOrAddRow(std::uint64_t key) { return entries_[getOrAddIndex(key)].row; }

    [[nodiscard]] std::vector<Entry>& getEntries() { return entries_; }
    [[nodiscard]] const std::vector<Entry>& getEntries() const { return entries_; }

private:
    std::uint32_t lookUpOrAddIndex(std::uint64_t key) {
        const std::uint32_t index = indexes_.getOrAssignId(key);
        if (index == entries_.size()) {
            entries_.push_back({key});
        }
        return index;
    }

    KeyMap indexes_;
    std::uint32_t lastIndex_ = 0;
    std::vector<Entry> entries_;
};

/// Finds the outermost of some subtrees that are visited in pre-order, so that a recursive call counts once.
class OutermostFilter {
public:
    /// Records `subtree`, and returns whether it is outside all that were recorded before.
    bool recordSubtree(NodeRange subtree) {
        return subtree.first >= std::exchange(coveredUntil_, std::max(coveredUntil_, subtree.last));
    }

private:
    NodeId coveredUntil_ = 0;
};

/// The value of a sum that has no recorded term.
inline constexpr double unrecorded = std::numeric_limits<double>::quiet_NaN();

/// Adds `term` to `sum`, either of which may be `unrecorded`.
inline void addRecorded(double& sum, double term) {
    if (!std::isnan(term)) {
        sum = std::isnan(sum) ? term : sum + term;
    }
}

} // namespace orrery
