#include "arithmetic.hpp"

#include "limits.hpp"
#include "parser.hpp"
#include "printer.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace orrery::strand {
namespace {

/// Indexed by Operation.
constexpr std::array<std::string_view, 26> operationNames{
    "",   "+",     "-", "*",   "/",       "min",  "max",  "\\\\", "/\\", "\\/", "><",   "<<",  ">>",
    "\\", "isqrt", "-", "abs", "integer", "real", "sqrt", "sin",  "cos", "tan", "atan", "exp", "log"};
static_assert(operationNames.size() == static_cast<std::size_t>(Operation::Log) + 1);

std::string_view getOperationName(Operation operation) {
    return operationNames.at(static_cast<std::size_t>(operation));
}

bool isBinary(Operation operation) {
    return operation < Operation::Complement;
}

void checkOverflow(bool overflows, Operation operation) {
    if (overflows) {
        throw RuntimeError(fmt::format("integer overflow in '{}'", getOperationName(operation)));
    }
}

template <typename Number> Number requireNonZero(Number number) {
    if (number == 0) {
        throw RuntimeError("division by zero");
    }
    return number;
}

std::int64_t shiftBits(Operation operation, std::int64_t value, std::int64_t bitCount) {
    if (bitCount < 0) {
        throw RuntimeError(fmt::format("'{}' with a negative shift count", getOperationName(operation)));
    }
    const std::int64_t clampedBitCount = std::min<std::int64_t>(bitCount, 63);
    if (operation == Operation::ShiftRight) {
        return value >> clampedBitCount;
    }
    checkOverflow(value != 0 && (bitCount > 63 || (value << clampedBitCount) >> clampedBitCount != value), operation);
    return value << clampedBitCount;
}

std::int64_t computeIntegerSqrt(std::int64_t value) {
    if (value < 0) {
        throw RuntimeError("'isqrt' of a negative number");
    }
    // The conversion to double may round a large value up or down.
    auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(value))) + 1;
    while (root * root > static_cast<std::uint64_t>(value)) {
        --root;
    }
    return static_cast<std::int64_t>(root);
}

/// For a unary operation, `left` and `right` are the same operand, here and below.
std::int64_t applyToIntegers(Operation operation, std::int64_t left, std::int64_t right) {
    constexpr std::int64_t minInteger = std::numeric_limits<std::int64_t>::min();
    std::int64_t result = 0;
    switch (operation) {
    case Operation::Add: checkOverflow(__builtin_add_overflow(left, right, &result), operation); return result;
    case Operation::Subtract: checkOverflow(__builtin_sub_overflow(left, right, &result), operation); return result;
    case Operation::Multiply: checkOverflow(__builtin_mul_overflow(left, right, &result), operation); return result;
    case Operation::Divide:
        checkOverflow(left == minInteger && right == -1, operation);
        return left / requireNonZero(right);
    case Operation::Remainder: return right == -1 ? 0 : left % requireNonZero(right);
    case Operation::Min: return std::min(left, right);
    case Operation::Max: return std::max(left, right);
    case Operation::And: return left & right;
    case Operation::Or: return left | right;
    case Operation::Xor: return left ^ right;
    case Operation::ShiftLeft:
    case Operation::ShiftRight: return shiftBits(operation, left, right);
    case Operation::Complement: return ~left;
    case Operation::Isqrt: return computeIntegerSqrt(left);
    case Operation::Negate: checkOverflow(left == minInteger, operation); return -left;
    case Operation::Abs: checkOverflow(left == minInteger, operation); return std::abs(left);
    default: return left;
    }
}

double applyToReals(Operation operation, double left, double right) {
    switch (operation) {
    case Operation::Add: return left + right;
    case Operation::Subtract: return left - right;
    case Operation::Multiply: return left * right;
    case Operation::Divide: return left / requireNonZero(right);
    case Operation::Min: return std::min(left, right);
    case Operation::Max: return std::max(left, right);
    case Operation::Negate: return -left;
    case Operation::Abs: return std::abs(left);
    case Operation::ToReal: return left;
    case Operation::Sqrt: return std::sqrt(left);
    case Operation::Sin: return std::sin(left);
    case Operation::Cos: return std::cos(left);
    case Operation::Tan: return std::tan(left);
    case Operation::Atan: return std::atan(left);
    case Operation::Exp: return std::exp(left);
    case Operation::Log: return std::log(left);
    default: throw RuntimeError(fmt::format("'{}' takes only integers", getOperationName(operation)));
    }
}

template <typename Real> Real convertTo(const Number& number) {
    return number.isReal ? number.real : static_cast<Real>(number.integer);
}

Number applyOperation(Operation operation, const Number& left, const Number& right) {
    if (!left.isReal && !right.isReal && operation < Operation::ToReal) {
        return {.integer = applyToIntegers(operation, left.integer, right.integer)};
    }
    if (operation == Operation::ToInteger) {
        checkOverflow(left.real < -0x1p63 || left.real >= 0x1p63, operation);
        return {.integer = static_cast<std::int64_t>(left.real)};
    }
    const double result = applyToReals(operation, convertTo<double>(left), convertTo<double>(right));
    if (!std::isfinite(result)) {
        throw RuntimeError(fmt::format("the result of '{}' is not a finite number", getOperationName(operation)));
    }
    return {.isReal = true, .real = result};
}

/// A formatted subexpression, with the precedence of its outermost operator.
struct InfixText {
    static constexpr int maxPrecedence = 100;

    std::string text;
    int precedence = maxPrecedence;

    /// Returns `text`, parenthesized if `precedence` < `minPrecedence` or if its sign would merge with the preceding
    /// operator.
    [[nodiscard]] std::string formatAsOperand(int minPrecedence, bool isAfterOperator) const {
        const bool isSigned = text.starts_with('-') || text.starts_with('\\');
        return precedence < minPrecedence || (isAfterOperator && isSigned) ? '(' + text + ')' : text;
    }
};

InfixText formatOperation(Operation operation, const InfixText& left, const InfixText& right) {
    const std::string name(getOperationName(operation));
    if (isLowercaseLetter(name.front())) {
        return {name + '(' + (isBinary(operation) ? left.text + ',' : "") + right.text + ')'};
    }
    if (!isBinary(operation)) {
        return {name + right.formatAsOperand(InfixText::maxPrecedence, true)};
    }
    const int precedence = getPrecedence(name);
    return {left.formatAsOperand(precedence, false) + name + right.formatAsOperand(precedence + 1, true), precedence};
}

} // namespace

std::optional<Operation> findOperation(std::string_view name, std::size_t arity) {
    for (std::size_t index = 1; index < operationNames.size(); ++index) {
        const auto operation = static_cast<Operation>(index);
        if (getOperationName(operation) == name && arity == (isBinary(operation) ? 2 : 1)) {
            return operation;
        }
    }
    return std::nullopt;
}

std::string formatInfix(const Expression& expression, std::span<const std::string> operands, std::size_t maxLength) {
    std::vector<InfixText> stack;
    auto operand = operands.begin();
    for (const Operation operation : expression) {
        if (operation == Operation::Operand) {
            stack.push_back({*operand++});
            continue;
        }
        const InfixText right = stack.back();
        stack.resize(stack.size() - (isBinary(operation) ? 1 : 0));
        stack.back() = formatOperation(operation, stack.back(), right);
        stack.back().text = truncateTermText(stack.back().text, maxLength);
    }
    return stack.back().text;
}

Number Number::fromTerm(const TermStore& store, Term term) {
    if (term.isInteger()) {
        return {.integer = store.getInteger(term)};
    }
    if (!term.isReal()) {
        throwTypeError(store, term, "a number");
    }
    return {.isReal = true, .real = store.getReal(term)};
}

std::partial_ordering compare(const Number& left, const Number& right) {
    if (!left.isReal && !right.isReal) {
        return left.integer <=> right.integer;
    }
    return convertTo<long double>(left) <=> convertTo<long double>(right);
}

std::span<const Number> ExpressionEvaluator::evaluate(const Expression& expressions, std::span<const Term> operands,
                                                      const TermStore& store) {
    stack_.clear();
    auto operand = operands.begin();
    for (const Operation operation : expressions) {
        if (operation == Operation::Operand) {
            stack_.push_back(Number::fromTerm(store, store.resolve(*operand++)));
            continue;
        }
        const Number& right = stack_.back();
        if (isBinary(operation)) {
            stack_.pop_back();
        }
        stack_.back() = applyOperation(operation, stack_.back(), right);
    }
    return stack_;
}

} // namespace orrery::strand
