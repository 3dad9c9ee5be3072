#include <orrery/input/attribute_values.hpp>

#include <orrery/input/numbers.hpp>

#include <algorithm>

namespace orrery {

Value findAttributeValue(const Trace& trace, EventId owner, StringId key) {
    const std::span<const Attribute> attributes = trace.getAttributes(owner);
    const auto attribute = std::ranges::find(attributes, key, &Attribute::key);
    if (attribute == attributes.end()) {
        return {};
    }
    const std::string_view text = trace.strings[attribute->value];
    const std::optional<double> number = attribute->isJson ? parseReal(text) : std::nullopt;
    return number ? Value(*number) : Value(text);
}

} // namespace orrery
