#include "session/selection/source_location.hpp"

#include "view/column_roles.hpp"

namespace orrery {

std::optional<SourceLocation> makeSourceLocation(const Value& file, const Value& line) {
    if (file.text().empty()) {
        return {};
    }
    const bool isLineKnown = line.real() >= 1 && line.real() <= UINT32_MAX;
    return SourceLocation{file.text(), isLineKnown ? static_cast<std::uint32_t>(line.real()) : 0};
}

std::optional<SourceLocation> findNodeSourceLocation(const Trace& trace, NodeId node) {
    const auto getValue = [&](ExtraColumn::Role role) {
        const ExtraColumn* const column = findNodeColumn(trace, role);
        return column == nullptr ? Value() : column->value(node);
    };
    return makeSourceLocation(getValue(ExtraColumn::Role::SourceFile), getValue(ExtraColumn::Role::SourceLine));
}

} // namespace orrery
