#include <orrery/base/text.hpp>
#include <orrery/input/numbers.hpp>
#include <orrery/input/time_parser.hpp>
#include <orrery/model/trace.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Converts `number` from `fromUnit` to an integer in `toUnit`. Returns nullopt if it is invalid or out of range.
std::optional<Time> convertTimeUnit(std::string_view number, std::string_view fromUnit, std::string_view toUnit) {
    if (fromUnit.empty() || fromUnit == toUnit || std::string(fromUnit) + 's' == toUnit) {
        return parseScaled(number, 0);
    }
    if (getSecondsPerUnit(fromUnit) == 0 || getSecondsPerUnit(toUnit) == 0) {
        return std::nullopt;
    }
    // Powers of ten are applied to the digits, since a double cannot represent nanoseconds since 1970.
    const double ratio = getSecondsPerUnit(fromUnit) / getSecondsPerUnit(toUnit);
    const double decimals = std::round(std::log10(ratio));
    if (std::abs(std::log10(ratio) - decimals) < 1e-9) {
        return parseScaled(number, static_cast<int>(decimals));
    }
    const double time = parseReal(number).value_or(HUGE_VAL) * ratio;
    return std::abs(time) < 9e18 ? std::optional<Time>(std::llround(time)) : std::nullopt;
}

} // namespace

Time parseTimeArgument(std::string_view text, const Trace& trace) {
    return parseTimeArgument(text, trace.logicalTime ? "steps" : trace.timeUnit,
                             computeVisibleTimeSpan(trace, trace.at).first);
}

Time parseTimeArgument(std::string_view text, const std::string& unit, Time origin) {
    const std::size_t digitsEnd = text.find_last_of("0123456789") + 1;
    const std::string_view suffix = text.substr(std::min(text.find_first_not_of(' ', digitsEnd), text.size()));
    const std::optional<Time> time = convertTimeUnit(text.substr(0, digitsEnd), suffix, unit);
    Time result = 0;
    if (!time || __builtin_add_overflow(*time, text.starts_with('+') ? origin : 0, &result)) {
        const std::string suffixHint =
            getSecondsPerUnit(unit) == 0 ? "" : ", or a number with the suffix ns, us, ms, s, min or h";
        throw Error('\'' + truncateText(text, 40) + "' is not a valid time; expected a number" +
                    (unit.empty() ? "" : " of " + unit) + suffixHint);
    }
    return result;
}

} // namespace orrery
