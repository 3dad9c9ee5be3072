#include "session/panes/note_references.hpp"

#include "session/panes/table_content.hpp"

#include <algorithm>

namespace orrery {

NoteReferences findNoteReferences(const std::vector<TableEntry>& entries, const std::shared_ptr<const Trace>& trace,
                                  const std::string& tableName, const Progress& progress) {
    using Role = TableColumn::Role;
    const auto entry = std::ranges::find(entries, tableName, &TableEntry::name);
    if (entry == entries.end()) {
        return {};
    }
    const auto scope = std::make_shared<const Scope>();
    const TableContent content(trace, *entry, scope, progress);
    NoteReferences references{.trace = trace, .tables = {{entry->name, entry->title}}};
    if (content.getRowCount() == 0) {
        return references;
    }
    const auto getCell = [&](Role role) {
        const std::optional<std::size_t> column = content.findColumnByRole(role);
        return column ? content.getCell(0, *column) : Value();
    };
    if (const Value node = getCell(Role::Node); node.type() == Value::Type::Integer) {
        references.node = static_cast<NodeId>(node.integer());
    }
    references.location = content.findSourceLocation(0);
    references.variableName = getCell(Role::Variable).text();
    for (const TableEntry& other : entries) {
        if (!references.variableName.empty() && other.source == TableEntry::Source::Trace && other.name != tableName &&
            TableContent(trace, other, scope, progress).findColumnByRole(Role::Variable)) {
            references.tables.push_back({other.name, other.title});
        }
    }
    return references;
}

} // namespace orrery
