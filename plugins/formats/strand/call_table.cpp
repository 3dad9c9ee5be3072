#include "call_table.hpp"

#include "limits.hpp"

#include <orrery/base/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orrery::strand {
namespace {

constexpr std::size_t maxCallLength = 80;

} // namespace

CallId CallTable::add(GoalId goal, std::span<const Term> terms) {
    if (terms_.size() > maxCellCount) {
        throw LimitExceeded(formatCount(maxCellCount) + " arguments in all processes");
    }
    entries_.push_back({goal, static_cast<std::uint32_t>(terms_.size())});
    for (const Term term : terms) {
        terms_.push_back(term);
    }
    return size() - 1;
}

std::string CallTable::formatCall(CallId call, Time time) const {
    std::string line = formatCall(call, time, maxCallLength);
    if (line.size() > maxCallLength) {
        // One long argument must not hide the others.
        const std::size_t argumentCount = std::max<std::size_t>(getArguments(call).size(), 1);
        line = formatCall(call, time, std::max<std::size_t>(12, (maxCallLength - 16) / argumentCount));
    }
    return truncateTermText(line, maxCallLength);
}

std::string CallTable::formatCall(CallId call, Time time, std::size_t maxArgumentLength) const {
    const Goal& goal = getGoal(call);
    std::vector<std::string> arguments;
    for (const Term argument : getArguments(call)) {
        arguments.push_back(formatTermAt(argument, time, maxArgumentLength));
    }
    if (goal.kernel == Kernel::Is) {
        return arguments[0] + " is " + formatInfix(goal.expression, std::span(arguments).subspan(1), maxCallLength);
    }
    if (goal.kernel == Kernel::Assign && arguments.size() == 2) {
        return arguments[0] + " := " + arguments[1];
    }
    const std::string name = program.formatName(goal);
    return arguments.empty() ? name : fmt::format("{}({})", name, fmt::join(arguments, ","));
}

std::string CallTable::formatTermAt(Term term, Time time, std::size_t maxLength) const {
    return formatTerm(store, term, maxLength, [&](Term subterm) { return history.resolveAt(subterm, time); });
}

} // namespace orrery::strand
