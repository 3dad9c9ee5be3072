#pragma once

#include "session/commands/commands.hpp"
#include "session/selection/highlight.hpp"

#include <wx/panel.h>

#include <functional>
#include <vector>

class wxChoice;
class wxSearchCtrl;

namespace orrery {

class CommandBar;
class LinkBar;
struct Palette;

/// The toolbars, the layout selector and the search field.
class TopBar final : public wxPanel {
public:
    /// `releaseFocus` returns the keyboard focus to the image view.
    TopBar(wxWindow* parent, const Palette& palette, Session& session, const std::vector<Command>& commands,
           const std::function<void()>& releaseFocus);

    void sync();
    void focusSearch();
    /// Returns the bar with the match count and the regex toggle.

private:
    void applySearch();
    void syncSearch();

    Session& session_;
    const std::vector<Command>& commands_;
    std::vector<CommandBar*> toolbars_;
    wxChoice* layoutChoice_;
    wxSearchCtrl* searchField_;
    LinkBar* searchStatusBar_;
    Highlight::Mode searchMode_ = Highlight::Mode::Text;
};

} // namespace orrery
