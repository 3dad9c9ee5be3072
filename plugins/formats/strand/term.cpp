#include "term.hpp"

#include "limits.hpp"

#include <orrery/base/text.hpp>
#include <orrery/base/utf8.hpp>

#include <bit>

namespace orrery::strand {

void StepCounter::checkLimit() {
    constexpr std::uint64_t checkInterval = 1U << 18U;
    progress_.check();
    if (stepCount_ > maxStepCount_) {
        throw LimitExceeded(formatCount(maxStepCount_) + " visits of terms");
    }
    nextCheck_ = stepCount_ + checkInterval;
}

void StepCounter::throwTermTooLarge() {
    throw RuntimeError("a term is cyclic, or larger than the limit of " + formatCount(maxSubtermCount, "part"));
}

// Variable 0 is reserved, since its bits represent the null term.
TermStore::TermStore() : values_(1), names_(1) {}

Term TermStore::makeVariable(Term baseName) {
    if (values_.size() > maxVariableCount) {
        throw LimitExceeded(formatCount(maxVariableCount, "variable"));
    }
    values_.push_back({});
    names_.push_back(allocateName(baseName));
    return {Term::Type::Variable, static_cast<std::uint32_t>(values_.size() - 1)};
}

TermStore::VariableName TermStore::allocateName(Term baseName) {
    if (baseName.getIndex() >= lastOrdinals_.size()) {
        lastOrdinals_.resize(baseName.getIndex() + 1);
    }
    return {baseName, ++lastOrdinals_[baseName.getIndex()]};
}

std::string TermStore::formatVariableName(Term variable) const {
    std::string name(getBaseNameText(variable));
    if (getOrdinal(variable) > 1 || !getBaseName(variable).exists()) {
        name += '#' + std::to_string(getOrdinal(variable));
    }
    return name;
}

Term TermStore::getNextTerm(Term::Type type, std::size_t cellCount) const {
    if (cells_.size() + cellCount > maxCellCount) {
        throw LimitExceeded(formatCount(maxCellCount) + " parts in all terms");
    }
    return {type, static_cast<std::uint32_t>(cells_.size())};
}

Term TermStore::makeBoxedNumber(Term::Type type, std::uint64_t bits) {
    const Term cell = makeCons(Term::fromBits(static_cast<std::uint32_t>(bits >> 32U)),
                               Term::fromBits(static_cast<std::uint32_t>(bits)));
    return {type, cell.getIndex()};
}

Term TermStore::makeInteger(std::int64_t value) {
    constexpr std::int64_t smallIntegerLimit = 1 << 28;
    if (value >= -smallIntegerLimit && value < smallIntegerLimit) {
        return {Term::Type::SmallInteger, static_cast<std::uint32_t>(value)};
    }
    return makeBoxedNumber(Term::Type::LargeInteger, static_cast<std::uint64_t>(value));
}

Term TermStore::makeReal(double value) {
    return makeBoxedNumber(Term::Type::Real, std::bit_cast<std::uint64_t>(value));
}

double TermStore::getReal(Term term) const {
    return std::bit_cast<double>(getBoxedBits(term));
}

Term TermStore::makeString(std::string_view text) {
    const std::size_t previousCount = strings_.size();
    const StringId id = strings_.intern(text);
    stringBytes_ += strings_.size() > previousCount ? text.size() : 0;
    if (stringBytes_ > maxStringBytes) {
        throw LimitExceeded(formatQuantity(maxStringBytes, "bytes") + " of strings");
    }
    return {Term::Type::String, id};
}

Term TermStore::makeCons(Term head, Term tail) {
    const Term term = getNextTerm(Term::Type::List, 2);
    cells_.push_back(head);
    cells_.push_back(tail);
    return term;
}

Term TermStore::makeList(std::span<const Term> elements, Term tail) {
    for (std::size_t index = elements.size(); index-- > 0;) {
        tail = makeCons(elements[index], tail);
    }
    return tail;
}

Term TermStore::makeTuple(std::span<const Term> elements, Notation notation) {
    const Term term = getNextTerm(Term::Type::Tuple, elements.size() + 1);
    const auto length = static_cast<std::uint32_t>(elements.size());
    cells_.push_back(Term::fromBits(length << 1U | static_cast<std::uint32_t>(notation)));
    cells_.append(elements);
    return term;
}

Term TermStore::makeCodeList(std::string_view text, Term tail) {
    Buffer<Term> characters;
    while (!text.empty()) {
        characters.push_back(makeInteger(consumeCharacter(text).codePoint));
    }
    return makeList(characters, tail);
}

void TermStore::compressPaths() {
    for (Term& value : values_) {
        const Term end = value.exists() ? resolve(value) : value;
        for (Term link = std::exchange(value, end); link != end;) {
            link = std::exchange(values_[link.getIndex()], end);
        }
    }
}

} // namespace orrery::strand
