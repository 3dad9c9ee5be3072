#include "gui/panes/source_pane.hpp"

#include "gui/panes/source_syntax.hpp"
#include "gui/widgets/link_bar.hpp"
#include "session/commands/commands.hpp"

#include <orrery/base/text.hpp>

#include <fmt/core.h>
#include <wx/sizer.h>
#include <wx/stattext.h>
#include <wx/stc/stc.h>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

using ItemStyle = LinkBar::Item::ItemStyle;

constexpr int costMargin = 0;
constexpr int lineNumberMargin = 1;
constexpr int targetMargin = 2;
constexpr int targetMarginWidth = 16;
/// The markers from 0 up to this count tint a line; the next one points at the target line.
constexpr int heatLevelCount = 6;
constexpr int targetMarker = heatLevelCount;
constexpr double maxHeatOpacity = 0.32;
/// No lexer of source_syntax.cpp uses this style.
constexpr int costStyle = 120;
constexpr std::string_view waitingTitle = "waiting";
constexpr int sourceTabWidth = 4;
constexpr std::size_t maxSourceTitleLength = 400;

wxFont getSourceFont(const wxWindow& window) {
    // The editor supports only whole point sizes.
    return wxFontInfo(window.GetFont().GetPointSize()).Family(wxFONTFAMILY_TELETYPE);
}

} // namespace

SourcePane::SourcePane(wxWindow* parent, const PaneContext& context)
    : PaneView(parent, context), model_(context.session),
      noticeBar_(new LinkBar(this, context.palette, LinkBar::Appearance::Notice)),
      marginHeader_(new wxStaticText(this, wxID_ANY, {})),
      titleBar_(new LinkBar(this, context.palette, LinkBar::Appearance::Content)),
      editor_(new wxStyledTextCtrl(this, wxID_ANY, wxDefaultPosition, wxDefaultSize, wxBORDER_NONE)) {
    marginHeader_->SetFont(getSourceFont(*this));
    enableTabNavigation(*editor_);
    editor_->SetMinSize({1, 1});
    editor_->SetReadOnly(true);
    editor_->SetUndoCollection(false);
    editor_->SetTabWidth(sourceTabWidth);
    editor_->SetScrollWidth(1);
    editor_->SetScrollWidthTracking(true);
    editor_->SetMarginType(costMargin, wxSTC_MARGIN_TEXT);
    editor_->SetMarginType(lineNumberMargin, wxSTC_MARGIN_NUMBER);
    editor_->SetMarginMask(lineNumberMargin, 0);
    editor_->SetMarginMask(targetMargin, 1 << targetMarker);
    editor_->SetMarginWidth(targetMargin, targetMarginWidth);
    for (const int margin : {costMargin, lineNumberMargin, targetMargin}) {
        // Otherwise a click in it selects the text of the line.
        editor_->SetMarginSensitive(margin, true);
    }
    editor_->Bind(wxEVT_LEFT_UP, [this](wxMouseEvent& event) {
        if (editor_->GetSelectionEmpty()) {
            model_.highlightRow(editor_->LineFromPosition(editor_->PositionFromPoint(event.GetPosition())));
        }
        event.Skip();
    });
    editor_->Bind(wxEVT_KEY_DOWN, [this](wxKeyEvent& event) {
        event.GetKeyCode() == WXK_RETURN ? model_.highlightRow(editor_->GetCurrentLine()) : event.Skip();
    });

    auto* const header = new wxBoxSizer(wxHORIZONTAL);
    header->Add(marginHeader_, wxSizerFlags().CenterVertical());
    header->Add(titleBar_, wxSizerFlags(1));
    SetSizer(new wxBoxSizer(wxVERTICAL));
    GetSizer()->Add(noticeBar_, wxSizerFlags().Expand());
    GetSizer()->Add(header, wxSizerFlags().Expand());
    GetSizer()->Add(editor_, wxSizerFlags(1).Expand());
    noticeBar_->Hide();
}

void SourcePane::sync(bool isVisible) {
    model_.sync(isVisible);
    const bool isNewTheme = std::exchange(theme_, getContext().palette.theme) != getContext().palette.theme;
    if (std::exchange(shownVersion_, model_.getVersion()) == model_.getVersion() && !isNewTheme) {
        return;
    }
    applyStyles();
    showText();
    showCosts();
    showHeader();
    if (std::exchange(shownScrollGeneration_, model_.getScrollGeneration()) != model_.getScrollGeneration()) {
        scrollToTargetRow();
    }
}

void SourcePane::applyStyles() {
    const Palette& palette = getContext().palette;
    const wxColour background = toWx(theme_->background);
    SetBackgroundColour(background);
    marginHeader_->SetForegroundColour(toWx(theme_->mutedText));
    editor_->StyleSetFont(wxSTC_STYLE_DEFAULT, getSourceFont(*this));
    editor_->StyleSetForeground(wxSTC_STYLE_DEFAULT, toWx(theme_->text));
    editor_->StyleSetBackground(wxSTC_STYLE_DEFAULT, background);
    editor_->StyleClearAll();
    editor_->StyleSetForeground(wxSTC_STYLE_LINENUMBER, toWx(theme_->mutedText));
    editor_->StyleSetBackground(wxSTC_STYLE_LINENUMBER, toWx(palette.chrome));
    editor_->StyleSetBackground(costStyle, toWx(palette.chrome));
    editor_->SetCaretForeground(toWx(theme_->text));
    editor_->SetSelBackground(true, toWx(palette.selected));
    for (int level = 0; level < heatLevelCount; ++level) {
        const wxColour tint =
            toWx(mixColors(theme_->background, theme_->error, maxHeatOpacity * (level + 1) / heatLevelCount));
        editor_->MarkerDefine(level, wxSTC_MARK_BACKGROUND, tint, tint);
    }
    editor_->MarkerDefine(targetMarker, wxSTC_MARK_ARROW, toWx(palette.accent), toWx(palette.accent));
    applySourceSyntax(*editor_, model_.getListing().path, palette);
}

void SourcePane::showText() {
    const std::string& text = model_.getListing().text;
    if (text == shownText_) {
        return;
    }
    shownText_ = text;
    const int firstVisibleRow = editor_->GetFirstVisibleLine();
    const int caretRow = editor_->GetCurrentLine();
    const int horizontalOffset = editor_->GetXOffset();
    editor_->SetReadOnly(false);
    editor_->SetTextRaw(text.c_str());
    editor_->SetReadOnly(true);
    editor_->SetScrollWidth(1);
    editor_->GotoLine(caretRow);
    editor_->SetFirstVisibleLine(firstVisibleRow);
    editor_->SetXOffset(horizontalOffset);
}

void SourcePane::showCosts() {
    const SourceListing& listing = model_.getListing();
    std::size_t width = std::string_view("total").size();
    std::size_t waitingWidth = 0;
    for (const SourceListing::LineCost& cost : listing.costs) {
        width = std::max({width, cost.selfText.size(), cost.totalText.size()});
        waitingWidth = std::max(waitingWidth, cost.waitingText.size());
    }
    const auto formatMargin = [&](std::string_view selfText, std::string_view totalText, std::string_view waitingText) {
        const std::string waitingCell =
            waitingWidth == 0 ? "" : fmt::format(" {:>{}} ", waitingText, std::max(waitingWidth, waitingTitle.size()));
        return toWx(fmt::format(" {:>{}}  {:>{}} {}", selfText, std::max(width, listing.selfTitle.size()), totalText,
                                width, waitingCell));
    };
    editor_->MarginTextClearAll();
    editor_->MarkerDeleteAll(-1);
    for (const SourceListing::LineCost& cost : listing.costs) {
        const auto row = static_cast<int>(cost.row);
        editor_->MarginSetText(row, formatMargin(cost.selfText, cost.totalText, cost.waitingText));
        editor_->MarginSetStyle(row, costStyle);
        if (cost.heat > 0) {
            editor_->MarkerAdd(row, static_cast<int>(std::ceil(cost.heat * heatLevelCount)) - 1);
        }
    }
    if (listing.targetRow) {
        editor_->MarkerAdd(static_cast<int>(*listing.targetRow), targetMarker);
    }
    const wxString header = listing.costs.empty() ? wxString() : formatMargin(listing.selfTitle, "total", waitingTitle);
    marginHeader_->SetLabelText(header);
    editor_->SetMarginWidth(costMargin, editor_->TextWidth(costStyle, header));
    const wxString widestLineNumber = toWx(fmt::format("  {}", editor_->GetLineCount()));
    editor_->SetMarginWidth(lineNumberMargin,
                            listing.path.empty() ? 0 : editor_->TextWidth(wxSTC_STYLE_LINENUMBER, widestLineNumber));
}

void SourcePane::showHeader() {
    const SourceListing& listing = model_.getListing();
    const bool hasFile = !listing.location.file.empty();
    const std::string title =
        truncateText(listing.path.empty() ? listing.location.file : listing.path, maxSourceTitleLength) +
        listing.location.formatLineSuffix();
    titleBar_->setItems({{hasFile ? title : listing.message, hasFile ? ItemStyle::Plain : ItemStyle::Muted}});
    noticeBar_->setItems({{listing.message},
                          {.text = "Choose source directory…",
                           .style = ItemStyle::Link,
                           .action = [this] { promptForSourceDirectory(); },
                           .startsRightGroup = true,
                           .id = "source.choose-directory"}});
    noticeBar_->Show(hasFile && !listing.message.empty());
    Layout();
}

void SourcePane::scrollToTargetRow() {
    const auto row = static_cast<int>(model_.getListing().targetRow.value_or(0));
    editor_->GotoLine(row);
    editor_->SetFirstVisibleLine(std::max(0, row - (editor_->LinesOnScreen() / 2)));
}

void SourcePane::promptForSourceDirectory() {
    for (std::string& directory : getContext().services.promptForPaths(WindowServices::FileDialogKind::OpenDirectory,
                                                                       "Choose source directory")) {
        model_.addSourceDirectory(std::move(directory));
    }
}

} // namespace orrery
