#include <orrery/base/text.hpp>

#include <orrery/base/truncation.hpp>
#include <orrery/base/utf8.hpp>

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace orrery {
namespace {

/// Returns whether `codePoint` is invalid, is a control code, breaks a line or overrides the text direction.
bool isControl(std::int32_t codePoint) {
    if (codePoint <= '~') {
        return codePoint < ' ';
    }
    if ((U_GET_GC_MASK(codePoint) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0) {
        return true;
    }
    // The directional marks act like letters, so they cannot reverse the text that follows.
    const UCharDirection direction = u_charDirection(codePoint);
    return direction != U_LEFT_TO_RIGHT && direction != U_RIGHT_TO_LEFT && direction != U_RIGHT_TO_LEFT_ARABIC &&
           u_hasBinaryProperty(codePoint, UCHAR_BIDI_CONTROL) != 0;
}

void appendEscapedCharacter(std::string& out, const Utf8Character& character) {
    if (character.codePoint == '\n') {
        out += "\\n";
    } else if (character.codePoint == '\t') {
        out += "\\t";
    } else if (isControl(character.codePoint) || U_IS_UNICODE_NONCHAR(character.codePoint)) {
        // cairo fails to write a noncharacter to a PDF.
        for (const char byte : character.bytes) {
            out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    } else {
        out += character.bytes;
    }
}

void appendJsonCharacter(std::string& out, const Utf8Character& character) {
    if (character.codePoint < 0) {
        out += "\xef\xbf\xbd";
    } else if (character.codePoint == '"' || character.codePoint == '\\') {
        out += '\\';
        out += character.bytes;
    } else if (character.codePoint == '\n') {
        out += "\\n";
    } else if (isControl(character.codePoint)) {
        out += fmt::format("\\u{:04x}", character.codePoint);
    } else {
        out += character.bytes;
    }
}

void appendExactJsonCharacter(std::string& out, const Utf8Character& character) {
    if (character.codePoint >= 0) {
        appendJsonCharacter(out, character);
        return;
    }
    for (const char byte : character.bytes) {
        out += fmt::format("\\udc{:02x}", static_cast<unsigned char>(byte));
    }
}

void appendQuoted(std::string& out, std::string_view text,
                  void (*appendCharacter)(std::string&, const Utf8Character&)) {
    const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    out += '"';
    while (!text.empty()) {
        const auto plainLength = static_cast<std::size_t>(std::ranges::find_if_not(text, isPlain) - text.begin());
        out += text.substr(0, plainLength);
        text.remove_prefix(plainLength);
        if (!text.empty()) {
            appendCharacter(out, consumeCharacter(text));
        }
    }
    out += '"';
}

void appendJsonInteger(std::string& out, std::int64_t number) {
    const fmt::format_int digits(number);
    out.append(digits.data(), digits.size());
}

void appendJsonReal(std::string& out, double number) {
    if (!std::isfinite(number)) {
        out += "null";
    } else if (number == std::trunc(number) && std::abs(number) < 9e18) {
        appendJsonInteger(out, static_cast<std::int64_t>(number));
    } else {
        out += fmt::format("{}", number);
    }
}

template <typename Items, typename AppendItem>
void appendJoined(std::string& out, std::string_view brackets, const Items& items, AppendItem appendItem) {
    out += brackets.front();
    std::string_view separator;
    for (const auto& item : items) {
        out += std::exchange(separator, ",");
        appendItem(item);
    }
    out += brackets.back();
}

/// Formats `amount` with thousands separators and `decimalCount` decimals.
std::string formatDecimal(double amount, int decimalCount) {
    std::string text = fmt::format("{:.{}f}", amount, decimalCount);
    const std::size_t signLength = amount < 0 ? 1 : 0;
    for (std::size_t position = std::min(text.find('.'), text.size()); position > signLength + 3;) {
        position -= 3;
        text.insert(position, 1, ',');
    }
    return text;
}

/// Formats `amount` with three significant digits, but never rounds the integer part. Only a huge one has an exponent.
std::string formatAmount(double amount) {
    const double magnitude = std::abs(amount);
    if (magnitude >= 99.95 && magnitude < 1e18) {
        return formatDecimal(std::round(amount), 0);
    }
    if (magnitude > 0 && magnitude < 1e-9) {
        return amount > 0 ? "<0.000000001" : ">-0.000000001";
    }
    if (magnitude > 0 && magnitude < 1e-4) {
        std::string text = formatDecimal(amount, 2 - static_cast<int>(std::floor(std::log10(magnitude))));
        return text.erase(text.find_last_not_of('0') + 1);
    }
    return fmt::format("{:.3g}", amount);
}

struct UnitScale {
    std::string_view unit;
    double factor;
};

constexpr std::array byteScales{UnitScale{"B", 1},        UnitScale{"KiB", 0x1p10}, UnitScale{"MiB", 0x1p20},
                                UnitScale{"GiB", 0x1p30}, UnitScale{"TiB", 0x1p40}, UnitScale{"PiB", 0x1p50}};
constexpr std::array timeScales{UnitScale{"ns", 1e-9},   UnitScale{"µs", 1e-6}, UnitScale{"ms", 1e-3},
                                UnitScale{"s", 1},       UnitScale{"min", 60},  UnitScale{"h", 3600},
                                UnitScale{"days", 86400}};

/// Returns whether three significant digits of `amount` cannot show a difference of `resolution`.
bool needsMoreDigits(double amount, double resolution) {
    return resolution > 0 && std::isfinite(amount) && resolution * 100 < std::abs(amount);
}

/// Like formatAmount(), with more decimals if a difference of `resolution` needs them. 0 means no such requirement.
std::string formatAmount(double amount, double resolution) {
    if (!needsMoreDigits(amount, resolution)) {
        return formatAmount(amount);
    }
    // A double has 15 significant digits. The tolerance keeps a rounded 0.001 at three decimals.
    const double decimalCount = std::ceil(-std::log10(std::max(resolution, std::abs(amount) * 1e-14)) - 1e-6);
    return decimalCount > 0 ? formatDecimal(amount, static_cast<int>(decimalCount)) : formatAmount(amount);
}

std::string formatScaled(double amount, double resolution, std::span<const UnitScale> scales) {
    UnitScale best = scales.front();
    for (const UnitScale& scale : scales) {
        if (std::abs(amount) >= scale.factor * 0.9995) {
            best = scale;
        }
    }
    return fmt::format("{} {}", formatAmount(amount / best.factor, resolution / best.factor), best.unit);
}

std::string formatSeconds(double seconds, double resolution) {
    // The decimals of a minute or an hour cannot be read as seconds.
    constexpr std::size_t decimalScaleCount = 4;
    const bool staysInSeconds = resolution < 60 && needsMoreDigits(seconds, resolution);
    return seconds == 0 ? "0 s"
                        : formatScaled(seconds, resolution,
                                       {timeScales.data(), staysInSeconds ? decimalScaleCount : timeScales.size()});
}

} // namespace

std::string escapeControlCharacters(std::string_view text) {
    return truncateText(text, std::string::npos);
}

std::string truncateText(std::string_view text, std::size_t maxLength) {
    std::string out;
    std::string_view rest = text;
    for (std::size_t count = 1; !rest.empty(); ++count) {
        const std::size_t offset = text.size() - rest.size();
        const Utf8Character character = consumeCharacter(rest);
        if (count >= maxLength && !rest.empty()) {
            // The characters of a number are not escaped, so they have the same length in `out`.
            out.resize(out.size() - (offset - findTruncationOffsetBefore(text, offset)));
            return out + "…";
        }
        appendEscapedCharacter(out, character);
    }
    return out;
}

void appendJsonString(std::string& out, std::string_view text) {
    appendQuoted(out, text, appendJsonCharacter);
}

void appendExactJsonString(std::string& out, std::string_view text) {
    appendQuoted(out, text, appendExactJsonCharacter);
}

void appendJson(std::string& out, const Value& value) {
    switch (value.type()) {
    case Value::Type::Null: out += "null"; break;
    case Value::Type::Flag: out += value.flag() ? "true" : "false"; break;
    case Value::Type::Integer: appendJsonInteger(out, value.integer()); break;
    case Value::Type::Real: appendJsonReal(out, value.real()); break;
    case Value::Type::Text: appendJsonString(out, value.text()); break;
    case Value::Type::List:
        appendJoined(out, "[]", value.list(), [&](const Value& item) { appendJson(out, item); });
        break;
    case Value::Type::Map:
        appendJoined(out, "{}", value.map(), [&](const Value::Map::value_type& entry) {
            appendJsonString(out, entry.first);
            out += ':';
            appendJson(out, entry.second);
        });
        break;
    }
}

std::string formatCount(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::uint64_t count, std::string_view noun) {
    const std::string_view pluralSuffix = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : pluralSuffix);
}

std::string formatQuantity(double amount, std::string_view unit) {
    return formatQuantity(amount, unit, 0);
}

std::string formatQuantity(double amount, std::string_view unit, double resolution) {
    if (const double bytes = getBytesPerUnit(unit); bytes != 0) {
        return formatScaled(amount * bytes, resolution * bytes, byteScales);
    }
    if (const double seconds = getSecondsPerUnit(unit); seconds != 0) {
        return formatSeconds(amount * seconds, resolution * seconds);
    }
    if (unit == "%" && resolution == 0) {
        return formatPercentage(amount / 100);
    }
    if (amount == 1 && unit.ends_with('s')) {
        unit.remove_suffix(unit.ends_with("sses") ? 2 : 1);
    }
    const std::string number = formatAmount(amount, resolution);
    return unit.empty() ? number : fmt::format("{} {}", number, unit);
}

std::string formatPercentage(double fraction) {
    const double percent = 100 * fraction;
    if (percent != 0 && std::abs(percent) < 0.01) {
        return percent > 0 ? "<0.01%" : ">-0.01%";
    }
    // Within 1e-9, the difference from the whole is rounding error.
    if (percent >= 99.95 && percent < 100 - 1e-9) {
        return ">99.9%";
    }
    return (percent != 0 && std::abs(percent) < 1 ? fmt::format("{:.2f}", percent) : formatAmount(percent)) + "%";
}

double getBytesPerUnit(std::string_view unit) {
    const auto* const scale =
        std::ranges::find(byteScales, unit == "bytes" ? byteScales.front().unit : unit, &UnitScale::unit);
    return scale == byteScales.end() ? 0 : scale->factor;
}

double getSecondsPerUnit(std::string_view unit) {
    const auto* const scale = std::ranges::find(timeScales, unit == "us" ? "µs" : unit, &UnitScale::unit);
    return scale == timeScales.end() ? 0 : scale->factor;
}

} // namespace orrery
