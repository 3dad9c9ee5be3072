#include "dataflow.hpp"

#include "limits.hpp"
#include "printer.hpp"

#include <fmt/core.h>

namespace orrery::strand {

void Dataflow::suggestName(Term unbound, Term term, Term baseName) {
    std::uint32_t ignored = 0;
    if (baseName.exists() && canRename(unbound) && resolveWithoutDependency(term, ignored) == unbound) {
        store_.renameVariable(unbound, baseName);
    }
}

void Dataflow::assign(Term target, Term value) {
    std::uint32_t depth = depth_ + 1;
    Term variable = resolveWithoutDependency(target, depth);
    value = resolveWithoutDependency(value, depth);
    if (!variable.isVariable()) {
        throwAlreadyBound(target, variable, value);
    }
    variable = findAliasRoot(variable, depth);
    Binding& binding = bindings_[variable.getIndex()];
    if (binding.assignedValue.exists()) {
        throwAlreadyBound(target, binding.assignedValue, value);
    }
    if (value.isVariable()) {
        if (findAliasRoot(value, depth) == variable) {
            return;
        }
        suggestName(value, value, store_.getBaseName(variable));
    }
    binding.assignedValue = value;
    binding.depth = depth;
    pendingAssignments_.push_back({variable, sender_});
    history_.recordAssignment(variable, value);
}

/// A variable is only bound to one that is still unbound, so the last link of a chain is the most recent: it is the
/// binding that completed the value.
Term Dataflow::compressPath(Term bound) {
    chain_.clear();
    Term end = bound;
    for (; end.isVariable() && store_.getValue(end).exists(); end = store_.getValue(end)) {
        chain_.push_back(end);
    }
    for (std::size_t index = chain_.size() - 1; index-- > 0;) {
        Binding& binding = bindings_[chain_[index].getIndex()];
        const Binding& nextBinding = bindings_[chain_[index + 1].getIndex()];
        binding.link = nextBinding.link;
        binding.depth = std::max(binding.depth, nextBinding.depth);
        store_.setValue(chain_[index], end);
    }
    return end;
}

/// Resolves a term that the attempt forwards without reading its value; updates only `depth`.
Term Dataflow::resolveWithoutDependency(Term term, std::uint32_t& depth) {
    if (!term.isVariable() || !store_.getValue(term).exists()) {
        return term;
    }
    const Term value = dereference(term);
    depth = std::max(depth, bindings_[term.getIndex()].depth);
    return value;
}

/// Returns the end of the alias chain created by this tick's assignments, with path halving.
Term Dataflow::findAliasRoot(Term variable, std::uint32_t& depth) {
    const auto isAlias = [](const Binding& binding) {
        return binding.assignedValue.exists() && binding.assignedValue.isVariable();
    };
    while (isAlias(bindings_[variable.getIndex()])) {
        Binding& binding = bindings_[variable.getIndex()];
        if (const Binding& next = bindings_[binding.assignedValue.getIndex()]; isAlias(next)) {
            binding.depth = std::max(binding.depth, next.depth);
            binding.assignedValue = next.assignedValue;
        }
        depth = std::max(depth, binding.depth);
        variable = binding.assignedValue;
    }
    return variable;
}

void Dataflow::throwAlreadyBound(Term target, Term oldValue, Term value) const {
    throw RuntimeError(fmt::format("cannot assign {} to {}, which is already bound to {}", formatTerm(store_, value),
                                   target.isVariable() ? store_.formatVariableName(target) : "its target",
                                   formatTerm(store_, oldValue)));
}

std::uint32_t Dataflow::reverseWaiterList(std::uint32_t first) {
    std::uint32_t last = 0;
    while (first != 0) {
        last = std::exchange(first, std::exchange(waiters_[first].next, last));
    }
    return last;
}

} // namespace orrery::strand
