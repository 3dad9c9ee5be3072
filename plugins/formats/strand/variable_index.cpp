#include "variable_index.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/input/numbers.hpp>

#include <algorithm>
#include <unordered_map>

namespace orrery::strand {
namespace {

/// Computes the time from which a term contains one variable, with a memoized depth-first search.
class ContainmentTimes {
public:
    ContainmentTimes(const CallTable& calls, Term variable)
        : calls_(calls), cellTimes_(calls.store.getCellCount(), unvisited),
          variableTimes_(calls.store.getVariableCount(), unvisited) {
        variableTimes_[variable.getIndex()] = 0;
    }

    /// Returns `never` if `root` never contains the variable.
    Time computeTime(Term root) {
        for (stack_.push_back({root}); !stack_.empty();) {
            const auto [term, isExpanded] = stack_.back();
            stack_.pop_back();
            if (isExpanded) {
                finishTerm(term);
            } else if ((term.isVariable() || term.isCompound()) && getEntry(term) == unvisited) {
                // This also ends the search in a cyclic term.
                getEntry(term) = absent;
                stack_.push_back({term, true});
                forEachChild(term, [this](Term child) { stack_.push_back({child}); });
            }
        }
        return getTime(root) == absent ? never : getTime(root);
    }

private:
    static constexpr std::uint32_t unvisited = std::numeric_limits<std::uint32_t>::max();
    static constexpr std::uint32_t absent = unvisited - 1;

    struct StackEntry {
        Term term;
        bool isExpanded = false;
    };

    std::uint32_t& getEntry(Term term) { return (term.isVariable() ? variableTimes_ : cellTimes_)[term.getIndex()]; }
    std::uint32_t getTime(Term term) { return term.isVariable() || term.isCompound() ? getEntry(term) : absent; }

    template <typename Visit> void forEachChild(Term term, Visit visit) const {
        if (term.isCompound()) {
            std::ranges::for_each(calls_.store.getSubterms(term), visit);
        } else if (const Term value = calls_.history.getValueAt(term, never); value.exists()) {
            visit(value);
        }
    }

    void finishTerm(Term term) {
        std::uint32_t time = absent;
        forEachChild(term, [&](Term child) { time = std::min(time, getTime(child)); });
        const auto assignment =
            term.isVariable() && time != absent ? calls_.history.findAssignment(term) : std::nullopt;
        getEntry(term) = assignment ? std::max(time, static_cast<std::uint32_t>(assignment->time)) : time;
    }

    const CallTable& calls_;
    Buffer<std::uint32_t> cellTimes_;
    Buffer<std::uint32_t> variableTimes_;
    Buffer<StackEntry> stack_;
};

class RunVariableIndex : public VariableIndex {
public:
    RunVariableIndex(std::shared_ptr<const CallTable> calls, Column<CallId> callByNode, const Trace& trace)
        : calls_(std::move(calls)), store_(calls_->store), callByNode_(std::move(callByNode)),
          startTimes_(trace.time.starts), endTimes_(trace.time.ends) {}

    /// Breadth-first, so that the limits omit only deeply nested variables.
    [[nodiscard]] std::vector<std::string> listVariables(NodeId node) const override {
        constexpr std::size_t maxNameCount = 24;
        constexpr std::size_t maxTermCount = 256;
        const CallId call = callByNode_.valueOr(node, noCall);
        const std::span arguments = call == noCall ? std::span<const Term>() : calls_->getArguments(call);
        std::vector<Term> terms(arguments.begin(), arguments.end());
        std::vector<std::string> names;
        for (std::size_t index = 0; index < std::min(terms.size(), maxTermCount) && names.size() < maxNameCount;
             ++index) {
            const Term term = terms[index];
            if (term.isCompound()) {
                const std::span subterms = store_.getSubterms(term);
                std::ranges::copy(subterms.first(std::min(subterms.size(), maxTermCount)), std::back_inserter(terms));
            } else if (term.isVariable() && term.exists() &&
                       std::ranges::count(names, store_.formatVariableName(term)) == 0) {
                names.push_back(store_.formatVariableName(term));
                terms.push_back(calls_->history.getValueAt(term, endTimes_[node]));
            }
        }
        return names;
    }

    [[nodiscard]] std::vector<VariableUse> listUses(std::string_view name, const Progress& progress) const override {
        const Term variable = findVariable(name);
        if (!variable.exists()) {
            return {};
        }
        Buffer<NodeId> nodeByCall(calls_->size());
        for (NodeId node = 0; node < callByNode_.size(); ++node) {
            if (callByNode_[node] != noCall) {
                nodeByCall[callByNode_[node]] = node;
            }
        }
        std::vector<VariableUse> uses;
        const auto addUse = [&](VariableUse::Kind kind, VariableHistory::Event event) {
            uses.push_back({kind, nodeByCall[event.call], event.time});
        };
        addUse(VariableUse::Kind::Created, calls_->history.findCreation(variable));
        const std::optional<VariableHistory::Event> assignment = calls_->history.findAssignment(variable);
        if (assignment) {
            addUse(VariableUse::Kind::Bound, *assignment);
        }
        addReceivers(variable, assignment ? assignment->time : never, uses, progress);
        for (const VariableHistory::Event wait : calls_->history.listWaits(variable)) {
            addUse(VariableUse::Kind::Awaited, wait);
        }
        std::ranges::stable_sort(uses, {}, &VariableUse::time);
        return uses;
    }

    [[nodiscard]] std::string formatValue(std::string_view name, Time time) const override {
        constexpr std::size_t maxValueLength = 200;
        const Term variable = findVariable(name);
        const bool isBound = variable.exists() && calls_->history.resolveAt(variable, time) != variable;
        return isBound ? calls_->formatTermAt(variable, time, maxValueLength) : "";
    }

private:
    /// For each base name, the variables indexed by ordinal.
    using NameIndex = std::unordered_map<std::string_view, std::vector<Term>>;

    [[nodiscard]] NameIndex buildNameIndex() const {
        NameIndex nameIndex;
        for (std::uint32_t index = 1; index < store_.getVariableCount(); ++index) {
            const Term variable(Term::Type::Variable, index);
            std::vector<Term>& variables = nameIndex[store_.getBaseNameText(variable)];
            const std::size_t ordinal = store_.getOrdinal(variable);
            variables.resize(std::max(variables.size(), ordinal + 1));
            variables[ordinal] = variable;
        }
        return nameIndex;
    }

    /// Returns the null term if no variable has `name`.
    [[nodiscard]] Term findVariable(std::string_view name) const {
        const std::size_t separator = name.find('#');
        const std::int64_t ordinal =
            separator == std::string_view::npos ? 1 : parseInteger(name.substr(separator + 1)).value_or(0);
        const auto found = nameIndex_->find(name.substr(0, separator));
        if (found == nameIndex_->end() || ordinal < 1 || ordinal >= std::ssize(found->second)) {
            return {};
        }
        const Term variable = found->second[static_cast<std::size_t>(ordinal)];
        return variable.exists() && store_.formatVariableName(variable) == name ? variable : Term();
    }

    /// Adds the processes that have `variable` as an argument, or inside one before its `bindingTime`.
    void addReceivers(Term variable, Time bindingTime, std::vector<VariableUse>& uses, const Progress& progress) const {
        constexpr NodeId nodesPerCheck = 1U << 14U;
        ContainmentTimes containmentTimes(*calls_, variable);
        for (NodeId node = 0; node < callByNode_.size(); ++node) {
            if (node % nodesPerCheck == 0) {
                progress.check();
            }
            if (callByNode_[node] == noCall) {
                continue;
            }
            const std::span arguments = calls_->getArguments(callByNode_[node]);
            Time time = never;
            for (const Term argument : arguments) {
                time = std::min(time, std::max(containmentTimes.computeTime(argument), startTimes_[node]));
            }
            if (time <= endTimes_[node] && (time < bindingTime || std::ranges::count(arguments, variable) > 0)) {
                uses.push_back({VariableUse::Kind::Passed, node, time});
            }
        }
    }

    std::shared_ptr<const CallTable> calls_;
    const TermStore& store_;
    Column<CallId> callByNode_;
    Column<Time> startTimes_;
    Column<Time> endTimes_;
    Lazy<NameIndex> nameIndex_{[this] { return buildNameIndex(); }};
};

} // namespace

std::shared_ptr<const VariableIndex> makeVariableIndex(std::shared_ptr<const CallTable> calls,
                                                       Column<CallId> callByNode, const Trace& trace) {
    return std::make_shared<const RunVariableIndex>(std::move(calls), std::move(callByNode), trace);
}

} // namespace orrery::strand
