#pragma once

#include "gui/panes/pane_view.hpp"
#include "session/panes/source_model.hpp"

class wxStaticText;
class wxStyledTextCtrl;

namespace orrery {

class LinkBar;

/// The listing of a SourceModel in a read-only editor, with the costs in a margin and as a tint. A click on
/// a line, or Enter, highlights its nodes.
class SourcePane final : public PaneView {
public:
    SourcePane(wxWindow* parent, const PaneContext& context);

    void sync(bool isVisible) override;
    [[nodiscard]] wxStyledTextCtrl& getEditor() { return *editor_; }

private:
    void applyStyles();
    /// Keeps the scroll position.
    void showText();
    void showCosts();
    void showHeader();
    void scrollToTargetRow();
    void promptForSourceDirectory();

    SourceModel model_;
    LinkBar* noticeBar_;
    /// The titles of the cost margin.
    wxStaticText* marginHeader_;
    LinkBar* titleBar_;
    wxStyledTextCtrl* editor_;

    // The state that the editor shows.
    const Theme* theme_ = nullptr;
    std::uint64_t shownVersion_ = 0;
    std::uint64_t shownScrollGeneration_ = 0;
    std::string shownText_;
};

} // namespace orrery
