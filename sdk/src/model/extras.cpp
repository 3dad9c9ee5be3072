#include <orrery/model/extras.hpp>

namespace orrery {

Table Table::of(std::vector<TableColumn> columns, std::vector<Value::List> rows) {
    const auto cells = std::make_shared<const std::vector<Value::List>>(std::move(rows));
    return {.columns = std::move(columns), .rows = cells->size(), .cell = [cells](std::size_t row, std::size_t column) {
                return cells->at(row).at(column);
            }};
}

} // namespace orrery
