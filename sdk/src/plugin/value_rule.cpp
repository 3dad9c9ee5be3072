#include <orrery/plugin/value_rule.hpp>

#include <orrery/build/remapping.hpp>
#include <orrery/input/numbers.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

constexpr double missingValue = std::numeric_limits<double>::quiet_NaN();
/// How far the sum of integer children may exceed an inclusive parent, as a fraction of the largest value.
constexpr double maxIntegerAllowance = 0.1;

/// Overwrites the totals that the builder sums from self values, which cannot restore a total that
/// is less than the sum of its rounded children. `totals` is NaN for the nodes of other formats.
void restoreStatedTotals(TraceBuilder& builder, Column<double> totals) {
    builder.amend([totals = std::move(totals)](Trace& trace, std::span<const NodeId> newIds) {
        Buffer<double> values = scatterNodes(newIds, [&](NodeId node) {
            return std::isnan(totals.valueOr(node, missingValue)) ? trace.nodes.value[newIds[node]] : totals[node];
        });
        if (trace.hasFlag(0, NodeFlag::synthetic)) {
            values[0] = 0;
            for (const NodeId child : trace.tree.getChildren(0)) {
                values[0] += values[child];
            }
        }
        trace.nodes.value = std::move(values);
    });
}

/// Returns whether a single child exceeds its parent by more than any rounding, which proves self values. Most inputs
/// with self values have such a child, and this is several times cheaper than summing subtrees.
bool hasChildAboveParent(const TraceBuilder& builder, std::span<const ValueCollector::Entry> entries) {
    Buffer<float> values(builder.nodeCount(), std::numeric_limits<float>::quiet_NaN());
    double maxValue = 0;
    for (const ValueCollector::Entry& entry : entries) {
        if (entry.value < 0 || entry.roundingError != 0 || !std::isnan(values[entry.node])) {
            return false;
        }
        values[entry.node] = static_cast<float>(entry.value);
        maxValue = std::max(maxValue, entry.value);
    }
    return std::ranges::any_of(entries, [&](const ValueCollector::Entry& entry) {
        const NodeId parent = builder.parentOf(entry.node);
        return parent != noNode && entry.value - values[parent] > 2 * maxIntegerAllowance * maxValue;
    });
}

} // namespace

/// Sums one input's values bottom-up, in time proportional to its nodes and their ancestors.
class ValueCollector::SubtreeSums {
public:
    explicit SubtreeSums(const TraceBuilder& builder) : builder_(builder) {}

    /// Returns nullopt if no parent has both a value and children with values.
    std::optional<ValueRule> inferRule(std::span<const Entry> entries) {
        const double maxAllowance = load(entries);
        std::optional<ValueRule> rule;
        visitBottomUp([&](NodeId /*node*/, State& state) {
            if (std::isnan(state.value)) {
                state.error = state.childError;
                return state.childSum;
            }
            if (state.childSum > 0 && rule != ValueRule::Own) {
                // Strictly less than the sum of the errors, as rounding preserves order.
                const double allowance = std::min((0.99 * state.error) + state.childError, maxAllowance);
                const bool isInclusive = state.childSum - state.value <= allowance + (state.childSum * floatError);
                rule = isInclusive ? ValueRule::Total : ValueRule::Own;
            }
            return state.value;
        });
        return rule;
    }

    /// Calls `visit(node, value, childSum, total)` for each node; `value` is NaN for an ancestor without one.
    template <typename Visit> void forEachTotal(std::span<const Entry> entries, ValueRule rule, Visit visit) {
        load(entries);
        visitBottomUp([&](NodeId node, const State& state) {
            double total = state.childSum;
            if (!std::isnan(state.value)) {
                total = rule == ValueRule::Total ? state.value : state.value + state.childSum;
            }
            visit(node, state.value, state.childSum, total);
            return total;
        });
    }

    /// Returns the number of distinct nodes in the last `entries`.
    [[nodiscard]] std::size_t getValuedNodeCount() const { return valuedNodeCount_; }

private:
    /// Relative error of sums that the writer computed in single precision.
    static constexpr double floatError = 1e-6;

    struct State {
        double value = missingValue;
        double childSum = 0;
        float error = 0;
        float childError = 0;
        std::uint32_t pendingChildCount = 0;
        bool isLoaded = false;
    };

    /// Returns the maximum rounding allowance of one parent.
    double load(std::span<const Entry> entries) {
        states_.resize(builder_.nodeCount());
        double maxValue = 0;
        bool hasOnlyIntegers = true;
        for (const Entry& entry : entries) {
            maxValue = std::max(maxValue, entry.value);
            hasOnlyIntegers = hasOnlyIntegers && entry.roundingError == 0;
        }
        // Small integers are usually exact counts: 8 over 4 + 5 is a self value, 100 over 34 + 33 + 34 a total.
        const auto integerError = static_cast<float>(std::min(0.5, 0.02 * maxValue));
        valuedNodeCount_ = 0;
        for (const Entry& entry : entries) {
            State& state = states_[entry.node];
            valuedNodeCount_ += std::isnan(state.value) ? 1 : 0;
            state.value = std::isnan(state.value) ? entry.value : state.value + entry.value;
            state.error += entry.roundingError == 0 ? integerError : entry.roundingError;
            for (NodeId node = entry.node; node != noNode && !states_[node].isLoaded;) {
                states_[node].isLoaded = true;
                loadedNodes_.push_back(node);
                node = builder_.parentOf(node);
                if (node != noNode) {
                    ++states_[node].pendingChildCount;
                }
            }
        }
        return hasOnlyIntegers ? maxIntegerAllowance * maxValue : std::numeric_limits<double>::infinity();
    }

    /// Calls `computeTotal(node, state)` for each loaded node after its children, and resets its state.
    template <typename ComputeTotal> void visitBottomUp(ComputeTotal computeTotal) {
        for (NodeId node : loadedNodes_) {
            while (node != noNode && states_[node].isLoaded && states_[node].pendingChildCount == 0) {
                State state = std::exchange(states_[node], {});
                const double total = computeTotal(node, state);
                node = builder_.parentOf(node);
                if (node != noNode) {
                    states_[node].childSum += total;
                    states_[node].childError += state.error;
                    --states_[node].pendingChildCount;
                }
            }
        }
        loadedNodes_.clear();
    }

    const TraceBuilder& builder_;
    Buffer<State> states_;
    Buffer<NodeId> loadedNodes_;
    std::size_t valuedNodeCount_ = 0;
};

Parameter makeValuesParameter() {
    return Parameter::choice(
        "values", {"auto", "own", "total"},
        "Whether a parent's value is a self value (own) or includes its children (total). auto means total "
        "for each input in which no parent is less than the sum of its children, allowing for rounding.");
}

double getRoundingError(std::string_view literal, char decimalMark) {
    const auto* const exponentMark =
        std::ranges::find_if(literal, [](char character) { return character == 'e' || character == 'E'; });
    const std::string_view mantissa(literal.begin(), exponentMark);
    const std::size_t markIndex = mantissa.find(decimalMark);
    if (markIndex == std::string_view::npos && exponentMark == literal.end()) {
        return 0;
    }
    const std::size_t decimalCount = markIndex == std::string_view::npos ? 0 : mantissa.size() - markIndex - 1;
    const double exponent =
        exponentMark == literal.end() ? 0 : parseReal({exponentMark + 1, literal.end()}).value_or(0);
    return 0.5 * std::pow(10, std::min(exponent - static_cast<double>(decimalCount), 30.0));
}

std::span<const ValueCollector::Entry> ValueCollector::getEntries(const InputRange& input) const {
    return {entries_.data() + input.begin, input.end - input.begin};
}

void ValueCollector::finish(std::string_view unit) {
    if (entries_.empty()) {
        return;
    }
    // Every input becomes self values, so that it can be merged with any other input or format.
    builder_.setValues(ValueRule::Own, unit);
    SubtreeSums sums(builder_);
    const std::string& choice = settings_.text("values");
    if (choice == "auto") {
        inferRules(sums);
    } else {
        inputs_ = {{0, entries_.size(), choice == "total" ? ValueRule::Total : ValueRule::Own}};
    }
    const auto totalCount = std::ranges::count(inputs_, ValueRule::Total, &InputRange::knownRule);
    const auto selfCount = std::ranges::count(inputs_, ValueRule::Own, &InputRange::knownRule);
    std::string note = "Children's values are added to their parent's; source.values=total does not.";
    if (totalCount == 0) {
        builder_.setDetail("values", "own");
        for (const Entry& entry : entries_) {
            builder_.addValue(entry.node, entry.value);
        }
    } else {
        builder_.setDetail("values", selfCount == 0 ? "total" : "mixed");
        note = selfCount == 0 ? "Values are taken to include the children's; source.values=own adds them instead."
                              : "Values include the children's in " + std::to_string(totalCount) + " of " +
                                    std::to_string(inputs_.size()) + " inputs; source.values sets one rule for all.";
        addSelfValues(sums);
    }
    if (choice == "auto" && totalCount + selfCount > 0) {
        builder_.addNote(Note::Level::Info, std::move(note));
    }
    entries_ = {};
}

void ValueCollector::inferRules(SubtreeSums& sums) {
    std::size_t valuedNodeCount = 0;
    for (InputRange& input : inputs_) {
        if (!input.knownRule && inputs_.size() == 1 && hasChildAboveParent(builder_, entries_)) {
            input.knownRule = ValueRule::Own;
        } else if (!input.knownRule) {
            input.knownRule = sums.inferRule(getEntries(input));
            valuedNodeCount += sums.getValuedNodeCount();
        }
    }
    // One inclusive table that is split into files: no node is repeated, and the union is consistent.
    if (inputs_.size() > 1 && std::ranges::count(inputs_, ValueRule::Own, &InputRange::knownRule) == 0 &&
        sums.inferRule(entries_) == ValueRule::Total && sums.getValuedNodeCount() == valuedNodeCount) {
        inputs_ = {{0, entries_.size(), ValueRule::Total}};
    }
}

void ValueCollector::addSelfValues(SubtreeSums& sums) {
    Buffer<double> totals(builder_.nodeCount(), missingValue);
    bool isExact = true;
    for (const InputRange& input : inputs_) {
        const ValueRule rule = input.knownRule.value_or(ValueRule::Own);
        sums.forEachTotal(getEntries(input), rule, [&](NodeId node, double value, double childSum, double total) {
            totals[node] = std::isnan(totals[node]) ? total : totals[node] + total;
            if (std::isnan(value)) {
                return;
            }
            const double self = rule == ValueRule::Total ? value - childSum : value;
            // A rounding shortfall is not a negative value of the input.
            builder_.addValue(node, value < 0 ? self : std::max(self, 0.0));
            isExact = isExact && (value < 0 || self >= 0) && self == std::trunc(self);
        });
    }
    if (!isExact) {
        restoreStatedTotals(builder_, std::move(totals));
    }
}

} // namespace orrery
