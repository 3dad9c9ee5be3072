#pragma once

#include <orrery/model/trace.hpp>

#include <functional>
#include <string>
#include <vector>

namespace orrery {

/// A property by which nodes and events can be colored or labeled.
struct Field {
    std::string name{};
    ExtraColumn::Scale scale = ExtraColumn::Scale::Category;
    std::string unit{};
    /// For a node, pass EventId::startOf(node). Returns null if there is no value.
    std::function<Value(EventId)> getValue;
    /// All categories, if they have an inherent order.
    std::vector<std::string> categoryOrder{};
    bool isLogarithmic = false;
    /// Subtracted in the legend, so that times are relative to the start of the trace.
    double origin = 0;
    /// Whether a node's value is never below its parent's, as with depth and start time.
    bool increasesWithDepth = false;
    /// Optional: returns equal keys for nodes of one category, faster than `getValue`.
    std::function<std::uint64_t(NodeId)> getCategoryKey{};

    [[nodiscard]] bool isNumeric() const {
        return scale == ExtraColumn::Scale::Sequential || scale == ExtraColumn::Scale::Diverging;
    }
    /// Returns `number` with its unit, relative to `origin`; on a diverging scale, with its sign.
    [[nodiscard]] std::string formatNumber(double number) const;
};

/// Returns the names of the fields of every trace, in addition to its columns and attributes.
std::vector<std::string> listBuiltInFieldNames();

/// Returns whether `trace` has data for the built-in field, extra column or attribute called `name`.
bool hasField(const Trace& trace, const std::string& name);

/// Returns the built-in field, extra column or attribute called `name`, for the subtree of `root`. The result
/// references `trace`. Throws Error, listing the valid names, if there is none.
Field resolveField(const Trace& trace, NodeId root, const std::string& name);

/// Returns the node column of totals that has `role`, or null.
const ExtraColumn* findTotalColumn(const Trace& trace, ExtraColumn::Role role);

/// Returns escaped text such as "+1.5 MiB", "-3 ms" or "±0 B".
std::string formatChange(double change, std::string_view unit);

std::string getAnimationTimeUnit(const Trace& trace);

/// Returns the top-level ancestor of `group`, or `group` if it has no parent.
GroupId findRootGroup(const Trace& trace, GroupId group);

} // namespace orrery
