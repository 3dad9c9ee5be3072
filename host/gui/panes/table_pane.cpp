#include "gui/panes/table_pane.hpp"

#include "gui/widgets/link_bar.hpp"

#include <orrery/base/text.hpp>

#include <wx/choice.h>
#include <wx/sizer.h>
#include <wx/srchctrl.h>

#include <algorithm>

namespace orrery {
namespace {

using ItemStyle = LinkBar::Item::ItemStyle;

constexpr int minFilterFieldWidth = 115;
constexpr int maxFilterFieldWidth = 220;
constexpr int tableChoiceWidth = 150;
constexpr int filterFieldMargin = 4;

} // namespace

TablePane::TablePane(wxWindow* parent, const PaneContext& context, TableModel::Kind kind)
    : PaneView(parent, context), model_(std::make_shared<TableModel>(context.session, kind)),
      tableChoice_(new wxChoice(this, wxID_ANY, wxDefaultPosition, {tableChoiceWidth, wxDefaultCoord})),
      tabBar_(new LinkBar(this, context.palette, LinkBar::Appearance::Content)),
      filterField_(new wxSearchCtrl(this, wxID_ANY)), listView_(addListView(model_)),
      noticeBar_(new LinkBar(this, context.palette, LinkBar::Appearance::Notice)) {
    filterField_->SetName(kind == TableModel::Kind::Statistics ? "statistics.filter" : "tables.filter");
    filterField_->SetDescriptiveText("Filter");
    filterField_->Bind(wxEVT_TEXT, [this](wxCommandEvent&) { model_->setFilter(fromWx(filterField_->GetValue())); });
    filterField_->Bind(wxEVT_CHAR_HOOK, &TablePane::handleFilterKey, this);
    tableChoice_->Bind(wxEVT_CHOICE, [this](const wxCommandEvent& event) {
        model_->selectTable(model_->getTables().at(static_cast<std::size_t>(event.GetSelection())).name);
    });
    Bind(wxEVT_SIZE, [this](wxSizeEvent& event) {
        filterField_->SetMinSize(
            {std::clamp(event.GetSize().x / 5, minFilterFieldWidth, maxFilterFieldWidth), wxDefaultCoord});
        syncTabs();
        event.Skip();
    });

    auto* const header = new wxBoxSizer(wxHORIZONTAL);
    header->Add(tableChoice_, wxSizerFlags().CenterVertical().Border(wxLEFT, filterFieldMargin));
    header->Add(tabBar_, wxSizerFlags(1).CenterVertical());
    header->Add(filterField_, wxSizerFlags().CenterVertical().Border(wxRIGHT, filterFieldMargin));
    SetSizer(new wxBoxSizer(wxVERTICAL));
    GetSizer()->Add(header, wxSizerFlags().Expand());
    GetSizer()->Add(noticeBar_, wxSizerFlags().Expand());
    GetSizer()->Add(listView_, wxSizerFlags(1).Expand());
}

void TablePane::handleFilterKey(wxKeyEvent& event) {
    const int key = event.GetKeyCode();
    if (key == WXK_ESCAPE) {
        filterField_->Clear();
    }
    if (key == WXK_ESCAPE || key == WXK_RETURN || key == WXK_NUMPAD_ENTER || key == WXK_DOWN) {
        listView_->SetFocus();
    } else {
        event.Skip();
    }
}

void TablePane::sync(bool isVisible) {
    SetBackgroundColour(toWx(getContext().palette.theme->background));
    syncListViews(isVisible);
    syncTabs();
    const std::string notice = model_->formatScopeNotice();
    noticeBar_->setItems({{notice}});
    if (noticeBar_->Show(!notice.empty())) {
        Layout();
    }
}

void TablePane::syncTabs() {
    std::vector<LinkBar::Item> items;
    items.reserve(model_->getTables().size() + 1);
    wxArrayString titles;
    int currentIndex = wxNOT_FOUND;
    for (const TableEntry& table : model_->getTables()) {
        const bool isCurrent = table.name == model_->getCurrentTableName();
        currentIndex = isCurrent ? static_cast<int>(items.size()) : currentIndex;
        items.push_back({.text = escapeControlCharacters(table.title),
                         .style = isCurrent ? ItemStyle::Selected : ItemStyle::Muted,
                         .action = [this, name = table.name] { model_->selectTable(name); },
                         .id = "table." + table.name});
        titles.push_back(toWx(items.back().text));
    }
    if (titles != tableChoice_->GetStrings()) {
        tableChoice_->Set(titles);
    }
    if (currentIndex != tableChoice_->GetSelection()) {
        tableChoice_->SetSelection(currentIndex);
    }

    int availableWidth = GetClientSize().x - filterField_->GetMinWidth() - filterFieldMargin;
    const bool needsChoice = tabBar_->measureItems(items) > availableWidth;
    if (needsChoice) {
        items.clear();
        availableWidth -= tableChoiceWidth + filterFieldMargin;
    }
    items.push_back({.text = model_->formatRowCount(), .style = ItemStyle::Muted, .startsRightGroup = true});
    if (tabBar_->measureItems(items) > availableWidth) {
        items.pop_back();
    }
    tabBar_->setItems(std::move(items));
    if (tableChoice_->Show(needsChoice)) {
        Layout();
    }
}

} // namespace orrery
