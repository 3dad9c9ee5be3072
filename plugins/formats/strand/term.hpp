#pragma once

#include <orrery/base/buffer.hpp>
#include <orrery/model/strings.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace orrery::strand {

/// A tagged 32-bit word: a type, and either a small integer or an index into a TermStore.
class Term {
public:
    enum class Type : std::uint8_t { Variable, SmallInteger, LargeInteger, Real, String, Nil, List, Tuple };

    /// The null term, which is also the value of an unbound variable.
    constexpr Term() = default;
    constexpr Term(Type type, std::uint32_t index) : bits_(index << 3U | static_cast<std::uint32_t>(type)) {}
    static constexpr Term makeNil() { return {Type::Nil, 0}; }
    static constexpr Term fromBits(std::uint32_t bits) { return {static_cast<Type>(bits & 7U), bits >> 3U}; }

    [[nodiscard]] constexpr Type getType() const { return static_cast<Type>(bits_ & 7U); }
    [[nodiscard]] constexpr std::uint32_t getIndex() const { return bits_ >> 3U; }
    [[nodiscard]] constexpr std::uint32_t getBits() const { return bits_; }

    [[nodiscard]] constexpr bool exists() const { return bits_ != 0; }
    [[nodiscard]] constexpr bool isVariable() const { return getType() == Type::Variable; }
    [[nodiscard]] constexpr bool isInteger() const {
        return getType() == Type::SmallInteger || getType() == Type::LargeInteger;
    }
    [[nodiscard]] constexpr bool isReal() const { return getType() == Type::Real; }
    [[nodiscard]] constexpr bool isNumber() const { return isInteger() || isReal(); }
    [[nodiscard]] constexpr bool isString() const { return getType() == Type::String; }
    [[nodiscard]] constexpr bool isNil() const { return getType() == Type::Nil; }
    [[nodiscard]] constexpr bool isList() const { return getType() == Type::List; }
    [[nodiscard]] constexpr bool isTuple() const { return getType() == Type::Tuple; }
    [[nodiscard]] constexpr bool isCompound() const { return isList() || isTuple(); }

    constexpr auto operator<=>(const Term&) const = default;

private:
    std::uint32_t bits_ = 0;
};

/// How a tuple was written: {f,x} or f(x). It affects only printing.
enum class Notation : std::uint8_t { Braces, Structure };

/// Owns all terms of a run. Creating a term throws LimitExceeded at a size limit, and invalidates previously returned
/// spans and views.
class TermStore {
public:
    TermStore();

    /// `baseName` is the string that names the variable in its rule, or the null term.
    Term makeVariable(Term baseName);
    Term makeInteger(std::int64_t value);
    Term makeReal(double value);
    Term makeString(std::string_view text);
    Term makeCons(Term head, Term tail);
    Term makeList(std::span<const Term> elements, Term tail);
    Term makeTuple(std::span<const Term> elements, Notation notation);
    /// Returns the list of the code points of `text`, which must be valid UTF-8, ending in `tail`.
    Term makeCodeList(std::string_view text, Term tail);

    [[nodiscard]] std::int64_t getInteger(Term term) const {
        return term.getType() == Term::Type::SmallInteger ? static_cast<std::int32_t>(term.getBits()) >> 3
                                                          : static_cast<std::int64_t>(getBoxedBits(term));
    }
    [[nodiscard]] double getReal(Term term) const;
    [[nodiscard]] std::string_view getString(Term term) const { return strings_[term.getIndex()]; }
    [[nodiscard]] Term getHead(Term list) const { return cells_[list.getIndex()]; }
    [[nodiscard]] Term getTail(Term list) const { return cells_[list.getIndex() + 1]; }
    [[nodiscard]] std::span<const Term> getElements(Term tuple) const {
        return {&cells_[tuple.getIndex()] + 1, cells_[tuple.getIndex()].getBits() >> 1U};
    }
    /// Returns a tuple's elements, or a list cell's head and tail.
    [[nodiscard]] std::span<const Term> getSubterms(Term compound) const {
        return compound.isList() ? std::span<const Term>(&cells_[compound.getIndex()], 2) : getElements(compound);
    }
    [[nodiscard]] Notation getNotation(Term tuple) const {
        return static_cast<Notation>(cells_[tuple.getIndex()].getBits() & 1U);
    }

    /// Returns what `variable` is bound to, which may be another variable or the null term.
    [[nodiscard]] const Term& getValue(Term variable) const { return values_[variable.getIndex()]; }
    void setValue(Term variable, Term value) { values_[variable.getIndex()] = value; }
    /// Dereferences `term`: returns the value or the unbound variable at the end of its binding chain.
    [[nodiscard]] Term resolve(Term term) const {
        while (term.isVariable() && getValue(term).exists()) {
            term = getValue(term);
        }
        return term;
    }
    /// Applies path compression to all binding chains, so that every later resolve() takes one step.
    void compressPaths();

    [[nodiscard]] Term getBaseName(Term variable) const { return names_[variable.getIndex()].baseName; }
    /// Returns "_" for an anonymous variable.
    [[nodiscard]] std::string_view getBaseNameText(Term variable) const {
        return getBaseName(variable).exists() ? getString(getBaseName(variable)) : "_";
    }
    /// Returns the number of `variable` among those with its base name, from 1.
    [[nodiscard]] std::uint32_t getOrdinal(Term variable) const { return names_[variable.getIndex()].ordinal; }
    void renameVariable(Term variable, Term baseName) { names_[variable.getIndex()] = allocateName(baseName); }
    /// Returns the unique name of `variable`: "X" for the first with that base name, then "X#2"; "_#1" if it has none.
    [[nodiscard]] std::string formatVariableName(Term variable) const;

    /// Returns an exclusive upper bound of the indexes of variables.
    [[nodiscard]] std::size_t getVariableCount() const { return values_.size(); }
    /// Returns an exclusive upper bound of the indexes of lists, tuples and boxed numbers.
    [[nodiscard]] std::size_t getCellCount() const { return cells_.size(); }
    /// Frees the terms created since getCellCount() returned `count`.
    void truncateCells(std::size_t count) { cells_.resize(count); }

private:
    struct VariableName {
        Term baseName{};
        std::uint32_t ordinal = 0;
    };

    VariableName allocateName(Term baseName);
    [[nodiscard]] Term getNextTerm(Term::Type type, std::size_t cellCount) const;
    Term makeBoxedNumber(Term::Type type, std::uint64_t bits);
    [[nodiscard]] std::uint64_t getBoxedBits(Term term) const {
        return std::uint64_t{getHead(term).getBits()} << 32U | getTail(term).getBits();
    }

    Buffer<Term> cells_;
    Buffer<Term> values_;
    Buffer<VariableName> names_;
    /// Indexed by the string id of a base name.
    Buffer<std::uint32_t> lastOrdinals_;
    StringPool strings_;
    std::size_t stringBytes_ = 0;
};

} // namespace orrery::strand
