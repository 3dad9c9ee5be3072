#include "matcher.hpp"

namespace orrery::strand {
namespace {

bool hasType(Term term, GuardTest test) {
    switch (test) {
    case GuardTest::Integer: return term.isInteger();
    case GuardTest::Real: return term.isReal();
    case GuardTest::Number: return term.isNumber();
    case GuardTest::String: return term.isString();
    case GuardTest::List: return term.isList();
    case GuardTest::Tuple: return term.isTuple();
    default: return true;
    }
}

/// Numbers come first, then strings, lists and tuples.
int getTypeRank(Term term) {
    if (term.isNumber()) {
        return 0;
    }
    if (term.isString() || term.isNil()) {
        return 1;
    }
    return term.isList() ? 2 : 3;
}

} // namespace

const Rule* RuleMatcher::selectRule(std::uint32_t process, const Procedure& procedure,
                                    std::span<const Term> arguments) {
    process_ = process;
    bool waits = false;
    const Rule* const rule = searchRules(procedure, arguments, waits);
    if (rule == nullptr && !waits) {
        throw RuntimeError("no rule matches");
    }
    if (rule != nullptr && hasSavedProgress()) {
        savedComparisons_.erase(process);
    }
    return rule;
}

inline bool RuleMatcher::tryRule(const Rule& rule, std::span<const Term> arguments, bool& waits) {
    const MatchResult result = matchRule(rule, arguments, waits);
    if (result == MatchResult::Waits) {
        waits = true;
        nameAwaitedVariable();
    }
    return result == MatchResult::Succeeds;
}

const Rule* RuleMatcher::searchRules(const Procedure& procedure, std::span<const Term> arguments, bool& waits) {
    if (procedure.rules.size() > RuleIndex::maxLinearRuleCount) {
        return searchIndex(indexes_.try_emplace(&procedure, procedure, store_).first->second, arguments, waits);
    }
    for (const Rule& rule : procedure.rules) {
        if (tryRule(rule, arguments, waits)) {
            return &rule;
        }
    }
    return nullptr;
}

const Rule* RuleMatcher::searchIndex(const RuleIndex& index, std::span<const Term> arguments, bool& waits) {
    using Kind = RuleIndex::Node::Kind;
    for (pendingNodes_.assign(1, 0); !pendingNodes_.empty();) {
        const RuleIndex::Node& node = index.getNode(pendingNodes_.back());
        pendingNodes_.pop_back();
        if (node.kind == Kind::Leaf) {
            const auto found =
                std::ranges::find_if(node.rules, [&](const Rule* rule) { return tryRule(*rule, arguments, waits); });
            if (found != node.rules.end()) {
                return *found;
            }
        } else if (node.kind == Kind::Sequence) {
            pendingNodes_.insert(pendingNodes_.end(), node.children.rbegin(), node.children.rend());
        } else {
            // The switches above this one have shown that the common prefix matches.
            std::span<const Term> remaining = arguments;
            matchHead(*node.rules.front(), node.position, remaining);
            if (Term term = takeTerm(remaining); !dataflow_.readOrAwait(term)) {
                waits = true;
                nameAwaitedVariable();
            } else if (const auto found = node.cases.find(RuleIndex::computeKey(term, store_));
                       found != node.cases.end()) {
                pendingNodes_.push_back(found->second);
            }
        }
    }
    return nullptr;
}

void RuleMatcher::enterRule(const Rule& rule) {
    rule_ = &rule;
    slots_.clear();
}

std::span<const Term> RuleMatcher::buildTerms(const Code& code) {
    stack_.clear();
    for (const auto [kind, operand] : code) {
        if (kind == Instruction::Kind::Constant) {
            stack_.push_back(Term::fromBits(operand));
        } else if (kind == Instruction::Kind::LaterUse) {
            stack_.push_back(slots_[operand]);
        } else if (kind == Instruction::Kind::FirstUse) {
            slots_.push_back(dataflow_.makeVariable(rule_->slotNames[operand]));
            stack_.push_back(slots_.back());
        } else {
            const Term compound = makeCompound(store_, kind, std::span(stack_).last(operand));
            stack_.resize(stack_.size() - operand);
            stack_.push_back(compound);
        }
    }
    return stack_;
}

RuleMatcher::MatchResult RuleMatcher::toMatchResult(std::partial_ordering order, std::uint8_t acceptedOrders) {
    if (order == std::partial_ordering::unordered) {
        return MatchResult::Waits;
    }
    const std::uint8_t unequal = std::is_lt(order) ? Guard::less : Guard::greater;
    return toMatchResult((acceptedOrders & (std::is_eq(order) ? Guard::equal : unequal)) != 0);
}

Term RuleMatcher::takeTerm(std::span<const Term>& arguments) {
    if (stack_.empty()) {
        return std::exchange(arguments, arguments.subspan(1)).front();
    }
    const Term term = stack_.back();
    stack_.pop_back();
    return term;
}

RuleMatcher::MatchResult RuleMatcher::matchHead(const Rule& rule, std::size_t count, std::span<const Term>& arguments) {
    enterRule(rule);
    stack_.clear();
    for (const Instruction& pattern : std::span(rule.head).first(count)) {
        const Term term = takeTerm(arguments);
        if (pattern.kind == Instruction::Kind::FirstUse) {
            slots_.push_back(term);
        } else if (const MatchResult result = matchPattern(pattern, term); result != MatchResult::Succeeds) {
            return result;
        }
    }
    return MatchResult::Succeeds;
}

RuleMatcher::MatchResult RuleMatcher::matchRule(const Rule& rule, std::span<const Term> arguments,
                                                bool earlierRuleWaits) {
    if (const MatchResult result = matchHead(rule, rule.head.size(), arguments); result != MatchResult::Succeeds) {
        return result;
    }
    for (const Guard& guard : rule.guards) {
        const std::size_t cellCount = store_.getCellCount();
        const MatchResult result = evaluateGuard(guard, earlierRuleWaits);
        if (!hasSavedProgress()) {
            store_.truncateCells(cellCount);
        }
        if (result != MatchResult::Succeeds) {
            return result;
        }
    }
    return MatchResult::Succeeds;
}

/// Pushes the subterms of a matching list or tuple on the stack, the first on top.
RuleMatcher::MatchResult RuleMatcher::matchPattern(const Instruction& pattern, Term term) {
    if (pattern.kind == Instruction::Kind::LaterUse) {
        return toMatchResult(compareTerms({slots_[pattern.operand], term}, GuardTest::Equality, &pattern),
                             Guard::equal);
    }
    if (!dataflow_.readOrAwait(term)) {
        return MatchResult::Waits;
    }
    if (pattern.kind == Instruction::Kind::Constant) {
        const Term constant = Term::fromBits(pattern.operand);
        return toMatchResult(term == constant || std::is_eq(compareShallow(constant, term, GuardTest::Equality)));
    }
    const bool isSameKind = pattern.kind == Instruction::Kind::List ? term.isList() : term.isTuple();
    if (!isSameKind || store_.getSubterms(term).size() != pattern.operand) {
        return MatchResult::Fails;
    }
    for (std::size_t index = pattern.operand; index-- > 0;) {
        stack_.push_back(store_.getSubterms(term)[index]);
    }
    return MatchResult::Succeeds;
}

RuleMatcher::MatchResult RuleMatcher::evaluateGuard(const Guard& guard, bool earlierRuleWaits) {
    const std::span arguments = buildTerms(guard.arguments);
    switch (guard.test) {
    case GuardTest::Otherwise: return earlierRuleWaits ? MatchResult::Waits : MatchResult::Succeeds;
    case GuardTest::NumberOrder: return compareNumbers(guard, arguments);
    case GuardTest::Equality:
    case GuardTest::TermOrder:
        return toMatchResult(compareTerms({arguments[0], arguments[1]}, guard.test, &guard), guard.acceptedOrders);
    case GuardTest::Known:
    case GuardTest::Unknown:
        return toMatchResult(dataflow_.read(arguments[0]).isVariable() == (guard.test == GuardTest::Unknown));
    default: break;
    }
    Term term = arguments[0];
    return dataflow_.readOrAwait(term) ? toMatchResult(hasType(term, guard.test)) : MatchResult::Waits;
}

RuleMatcher::MatchResult RuleMatcher::compareNumbers(const Guard& guard, std::span<const Term> operands) {
    if (!dataflow_.readOrAwaitAll(operands)) {
        return MatchResult::Waits;
    }
    const std::span values = evaluator_.evaluate(guard.expressions, operands, store_);
    return toMatchResult(compare(values[0], values[1]), guard.acceptedOrders);
}

std::partial_ordering RuleMatcher::compareTerms(TermPair terms, GuardTest test, ComparisonSite site) {
    constexpr std::size_t saveThreshold = 32;
    if (hasSavedProgress() && savedComparisons_[process_].contains(site)) {
        return continueComparison(savedComparisons_[process_][site], test);
    }
    comparison_.pending.clear();
    comparison_.pending.push_back(terms);
    comparison_.visitedCount = 0;
    const std::partial_ordering order = continueComparison(comparison_, test);
    if (order == std::partial_ordering::unordered && comparison_.visitedCount > saveThreshold) {
        std::swap(savedComparisons_[process_][site], comparison_);
    }
    return order;
}

/// Leaves the pair that decides the order, or that must be waited for, on top of the stack.
std::partial_ordering RuleMatcher::continueComparison(Comparison& comparison, GuardTest test) {
    for (Buffer<TermPair>& pending = comparison.pending; !pending.empty();) {
        auto [left, right] = pending.back();
        if (left == right || dataflow_.read(left) == dataflow_.read(right)) {
            pending.pop_back();
            continue;
        }
        // Binding either of two variables may make them one, so the process waits for both.
        const bool isLeftBound = dataflow_.readOrAwait(left);
        if (!dataflow_.readOrAwait(right) || !isLeftBound) {
            return std::partial_ordering::unordered;
        }
        if (const std::partial_ordering order = compareShallow(left, right, test); std::is_neq(order)) {
            return order;
        }
        pending.pop_back();
        if (left.isCompound()) {
            const std::span subterms = store_.getSubterms(left);
            stepCounter_.addVisits(subterms.size(), comparison.visitedCount);
            for (std::size_t index = subterms.size(); index-- > 0;) {
                pending.push_back({subterms[index], store_.getSubterms(right)[index]});
            }
        }
    }
    return std::partial_ordering::equivalent;
}

/// Compares two terms with different bits, ignoring the subterms of a list or tuple.
std::partial_ordering RuleMatcher::compareShallow(Term left, Term right, GuardTest test) const {
    if (test == GuardTest::Equality && (left.getType() != right.getType() || left.isString())) {
        return left <=> right;
    }
    if (getTypeRank(left) != getTypeRank(right) || left.isList()) {
        return getTypeRank(left) <=> getTypeRank(right);
    }
    if (left.isNumber()) {
        return compare(Number::fromTerm(store_, left), Number::fromTerm(store_, right));
    }
    if (left.isTuple()) {
        return store_.getElements(left).size() <=> store_.getElements(right).size();
    }
    const auto getText = [&](Term term) { return term.isNil() ? "[]" : store_.getString(term); };
    return getText(left) <=> getText(right);
}

/// Gives an anonymous awaited variable the name that it has in the waiting rule.
void RuleMatcher::nameAwaitedVariable() {
    const Term awaited = dataflow_.getAwaitedVariables().back();
    for (std::size_t index = 0; dataflow_.canRename(awaited) && index < slots_.size(); ++index) {
        dataflow_.suggestName(awaited, slots_[index], rule_->slotNames[index]);
    }
}

} // namespace orrery::strand
