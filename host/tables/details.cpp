#include "tables/details.hpp"

#include "system/text_lines.hpp"

#include <orrery/base/text.hpp>
#include <orrery/model/detail_units.hpp>

#include <cmath>

namespace orrery {
namespace {

std::string formatScalar(const Value& value, std::string_view unit = {}) {
    return value.isNumber() && std::abs(value.real()) < 1e15 ? formatQuantity(value.real(), unit) : value.display();
}

} // namespace

std::vector<std::string> formatDetailLines(const Value& detail) {
    std::vector<std::string> lines;
    const Value::Map& units = lookupValue(detail.map(), detailUnitsKey).map();
    for (const auto& [key, value] : detail.map()) {
        if (units.empty() || key != detailUnitsKey) {
            lines.push_back(key + " = " + formatScalar(value, lookupValue(units, key).text()));
        }
    }
    for (const Value& item : detail.list()) {
        lines.push_back(formatScalar(item));
    }
    if (detail.type() != Value::Type::Map && detail.type() != Value::Type::List) {
        const std::string text = formatScalar(detail);
        for (const std::string_view line : splitLines(text)) {
            lines.emplace_back(line);
        }
    }
    return lines;
}

} // namespace orrery
