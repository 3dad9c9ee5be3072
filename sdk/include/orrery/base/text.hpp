#pragma once

#include <orrery/base/value.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

/// Returns `text` as single-line valid UTF-8 that is safe for a terminal or an image: control characters and invalid
/// bytes are escaped, as in "\x1b".
std::string escapeControlCharacters(std::string_view text);

/// Returns escapeControlCharacters() of at most `maxLength` characters of `text`; truncated text ends in an ellipsis.
std::string truncateText(std::string_view text, std::size_t maxLength);

/// Appends `text` to `out` as a JSON string. Invalid UTF-8 becomes U+FFFD.
void appendJsonString(std::string& out, std::string_view text);
/// Appends `text` to `out` as a JSON string that round-trips byte for byte, even if it is invalid UTF-8.
void appendExactJsonString(std::string& out, std::string_view text);
/// Appends `value` to `out` as compact JSON. Integral reals have no fraction; non-finite ones become null.
void appendJson(std::string& out, const Value& value);

/// Returns `count` with thousands separators: "65,672".
std::string formatCount(std::uint64_t count);
/// Returns "1 node" or "65,672 nodes" for the singular `noun` "node".
std::string formatCount(std::uint64_t count, std::string_view noun);
/// Returns `amount` in human-readable form: "1.5 GiB" for bytes, "12.3 ms" for time units, else "1,200 samples".
std::string formatQuantity(double amount, std::string_view unit);
/// Like formatQuantity(), with enough digits to distinguish amounts that differ by `resolution`: "41.4127 s".
std::string formatQuantity(double amount, std::string_view unit, double resolution);
/// Returns `fraction` as a percentage without an exponent: "12.5%", "0.03%" or "<0.01%".
std::string formatPercentage(double fraction);
/// Returns the number of seconds in one `unit`, or 0 if `unit` is not a unit of physical time.
double getSecondsPerUnit(std::string_view unit);
/// Returns the number of bytes in one `unit` ("bytes", "KiB", "MiB", ...), or 0 for any other unit.
double getBytesPerUnit(std::string_view unit);

} // namespace orrery
