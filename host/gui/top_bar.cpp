#include "gui/top_bar.hpp"

#include "gui/command_controls.hpp"
#include "gui/widgets/link_bar.hpp"
#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <wx/choice.h>
#include <wx/sizer.h>
#include <wx/srchctrl.h>

namespace orrery {
namespace {

using HighlightMode = Highlight::Mode;
using ItemStyle = LinkBar::Item::ItemStyle;

constexpr int toolMargin = 4;

} // namespace

TopBar::TopBar(wxWindow* parent, const Palette& palette, Session& session, const std::vector<Command>& commands,
               const std::function<void()>& releaseFocus)
    : wxPanel(parent), session_(session), commands_(commands), layoutChoice_(new wxChoice(this, wxID_ANY)),
      searchField_(new wxSearchCtrl(this, wxID_ANY, {}, wxDefaultPosition, {230, wxDefaultCoord})),
      searchStatusBar_(new LinkBar(this, palette)) {
    for (const LoadedStage<orrery::Layout>& layout : session.getRegistry().layouts) {
        layoutChoice_->Append(toWx(layout.info.name));
    }
    layoutChoice_->SetToolTip("Layout  (1 to 9)");
    layoutChoice_->Bind(wxEVT_CHOICE, [this, releaseFocus](const wxCommandEvent& event) {
        session_.getPipeline().switchLayout(fromWx(event.GetString()));
        releaseFocus();
    });

    searchField_->SetDescriptiveText(toWx(formatCommandHint(getCommand(commands, "search.find"))));
    searchField_->Bind(wxEVT_TEXT, [this](wxCommandEvent&) { applySearch(); });
    searchField_->Bind(wxEVT_CHAR_HOOK, [this, releaseFocus](wxKeyEvent& event) {
        if (event.GetKeyCode() == WXK_RETURN || event.GetKeyCode() == WXK_NUMPAD_ENTER) {
            session_.getSearchModel().selectNextMatch(event.ShiftDown() ? Direction::Backward : Direction::Forward);
        } else if (event.GetKeyCode() == WXK_ESCAPE) {
            releaseFocus();
        } else {
            event.Skip();
        }
    });

    toolbars_ = {new CommandBar(this, palette, commands,
                                {"file.open", "file.open-directory", "file.reload", "", "go.back", "go.forward",
                                 "go.root-to-parent", "", "view.zoom-to-selection", "view.reset-zoom", ""}),
                 new CommandBar(this, palette, commands, {"layout.split", "view.all-messages", "view.logical-time"}),
                 new CommandBar(this, palette, commands, {"view.dark-theme"})};
    const wxSizerFlags flags = wxSizerFlags().CentreVertical().Border(wxALL, toolMargin);
    auto* const row = new wxBoxSizer(wxHORIZONTAL);
    row->Add(toolbars_[0], flags);
    row->Add(layoutChoice_, flags);
    row->Add(toolbars_[1], flags);
    row->Add(searchStatusBar_, wxSizerFlags(1).CentreVertical());
    row->Add(searchField_, flags);
    row->Add(toolbars_[2], flags);
    SetSizer(row);
}

void TopBar::focusSearch() {
    searchField_->SetFocus();
    searchField_->SelectAll();
}

void TopBar::applySearch() {
    session_.getSearchModel().setHighlight({searchMode_, fromWx(searchField_->GetValue())});
}

void TopBar::sync() {
    for (CommandBar* const bar : toolbars_) {
        bar->sync();
    }
    layoutChoice_->Enable(session_.isOpen());
    searchField_->Enable(session_.isOpen());
    if (session_.isOpen() && !session_.getActiveJobStatus()) {
        if (const int layoutIndex =
                layoutChoice_->FindString(toWx(session_.getActiveView().resolvedView.layout.name), true);
            layoutIndex != layoutChoice_->GetSelection()) {
            layoutChoice_->SetSelection(layoutIndex);
        }
    }
    syncSearch();
}

void TopBar::syncSearch() {
    const SearchModel& searchModel = session_.getSearchModel();
    const Highlight& highlight = searchModel.getHighlight();
    const bool isTextSearch = highlight.mode == HighlightMode::Text || highlight.mode == HighlightMode::Regex;
    if (const std::string text = isTextSearch ? highlight.text : ""; text != fromWx(searchField_->GetValue())) {
        searchField_->ChangeValue(toWx(text));
    }
    std::vector<LinkBar::Item> items;
    if (const std::string summary = truncateText(searchModel.formatMatchSummary(), 60); !summary.empty()) {
        const std::string prefix = isTextSearch ? "" : truncateText(highlight.text, 24) + ":  ";
        const std::string total = searchModel.formatMatchTotal();
        items.push_back({prefix + summary + (total.empty() ? "" : "  ·  " + total), ItemStyle::Muted});
    }
    if (!searchModel.getMatches().empty()) {
        items.push_back(makeCommandLink(getCommand(commands_, "search.previous"), "‹", ItemStyle::Plain));
        items.push_back(makeCommandLink(getCommand(commands_, "search.next"), "›", ItemStyle::Plain));
    }
    if (session_.isOpen()) {
        const bool isRegex = searchMode_ == HighlightMode::Regex;
        const auto toggleRegex = [this] {
            searchMode_ = searchMode_ == HighlightMode::Regex ? HighlightMode::Text : HighlightMode::Regex;
            applySearch();
        };
        items.push_back({.text = "regex",
                         .style = isRegex ? ItemStyle::Selected : ItemStyle::Muted,
                         .action = toggleRegex,
                         .id = "search.regex"});
        items.front().startsRightGroup = true;
    }
    searchStatusBar_->setItems(std::move(items));
}

} // namespace orrery
