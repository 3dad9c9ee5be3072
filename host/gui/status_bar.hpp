#pragma once

#include "gui/widgets/link_bar.hpp"
#include "session/commands/commands.hpp"

#include <chrono>
#include <vector>

namespace orrery {

/// The bar at the bottom of the window: a job's progress, the last message, the selected range or the trace's notes,
/// followed by the pane toggles.
class StatusBar {
public:
    StatusBar(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
              const std::vector<Command>& commands);

    void sync();
    [[nodiscard]] LinkBar& getLinkBar() { return *linkBar_; }

private:
    [[nodiscard]] std::vector<LinkBar::Item> makeRangeItems() const;
    [[nodiscard]] std::vector<LinkBar::Item> makeTraceItems() const;
    void appendPaneToggles(std::vector<LinkBar::Item>& items) const;

    Session& session_;
    WindowServices& services_;
    const std::vector<Command>& commands_;
    LinkBar* linkBar_;
    std::chrono::steady_clock::time_point jobStartTime_ = std::chrono::steady_clock::time_point::max();
};

} // namespace orrery
