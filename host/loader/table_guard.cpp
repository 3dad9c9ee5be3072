#include "loader/table_guard.hpp"

#include "loader/plugin_call.hpp"

#include <orrery/model/trace.hpp>

namespace orrery {
namespace {

bool isValidCell(const Trace& trace, TableColumn::Role role, const Value& cell) {
    if (role == TableColumn::Role::SourceFile) {
        return cell.type() == Value::Type::Text;
    }
    if (role == TableColumn::Role::SourceLine) {
        return cell.type() == Value::Type::Integer && cell.integer() > 0 &&
               cell.integer() <= std::numeric_limits<std::uint32_t>::max();
    }
    if (cell.type() != Value::Type::Integer) {
        return true;
    }
    const auto id = static_cast<std::uint32_t>(cell.integer());
    switch (role) {
    case TableColumn::Role::Node: return id < trace.tree.size();
    case TableColumn::Role::Group: return id < trace.groups.size();
    case TableColumn::Role::Lane: return id < trace.lanes.size();
    case TableColumn::Role::Event: {
        const EventId event = EventId::fromBits(id);
        return event.row() < (event.isInstant() ? trace.instants.size() : trace.tree.size()) &&
               event.source() != EventId::Source::None;
    }
    default: return true;
    }
}

} // namespace

ExtraTable guardTable(ExtraTable table, std::shared_ptr<const Trace> trace) {
    table.make = [make = std::move(table.make), pluginName = "the table " + table.name,
                  trace = std::move(trace)](const Progress& progress) {
        Table result = callPlugin(pluginName, [&] { return make(progress); });
        result.cell = [cell = std::move(result.cell), columns = result.columns, pluginName, trace](std::size_t row,
                                                                                                   std::size_t column) {
            Value value = callPlugin(pluginName, [&] { return cell(row, column); });
            return isValidCell(*trace, columns[column].role, value) ? std::move(value) : Value();
        };
        return result;
    };
    return table;
}

} // namespace orrery
