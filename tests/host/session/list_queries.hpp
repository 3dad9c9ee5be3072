#pragma once

#include "session/panes/list_model.hpp"
#include "support/catch.hpp"

#include <algorithm>

// Helpers for list models, shared by the session tests and the GUI tests.
namespace orrery::test {

/// Returns one line per row of `model`, with '|' before each cell.
inline std::string formatRows(const ListModel& model) {
    std::string text;
    for (std::size_t index = 0; index < model.size(); ++index) {
        for (const std::string& cell : model.getRow(index).cells) {
            text += '|' + cell;
        }
        text += '\n';
    }
    return text;
}

/// Returns the index of the first row whose first cell is `text`.
inline std::size_t findRowIndex(const ListModel& model, std::string_view text) {
    std::size_t index = 0;
    while (index < model.size() && model.getRow(index).cells.front() != text) {
        ++index;
    }
    REQUIRE(index < model.size());
    return index;
}

inline std::size_t findColumnIndex(const ListModel& model, const std::string& title) {
    const auto column = std::ranges::find(model.getColumns(), title, &ListModel::Column::title);
    REQUIRE(column != model.getColumns().end());
    return static_cast<std::size_t>(column - model.getColumns().begin());
}

/// Has ten million rows, each of which shows its index.
class HugeListModel final : public ListModel {
public:
    HugeListModel() { setColumns({{"index", true}}); }
    [[nodiscard]] std::size_t size() const override { return 10'000'000; }
    [[nodiscard]] Row getRow(std::size_t index) const override { return {.cells = {std::to_string(index)}}; }
    void selectRow(std::size_t /*index*/, std::size_t /*column*/, bool /*extendsSelection*/) override {}
};

} // namespace orrery::test
