#pragma once

#include "gui/widgets/link_bar.hpp"
#include "session/commands/commands.hpp"
#include "session/panes/banner_model.hpp"

#include <vector>

namespace orrery {

/// The bar above the image that reports an error, or the notes of a BannerModel. It is hidden otherwise.
class Banner {
public:
    Banner(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
           const std::vector<Command>& commands);

    void sync();
    [[nodiscard]] LinkBar& getLinkBar() { return *linkBar_; }

private:
    [[nodiscard]] std::vector<LinkBar::Item> makeErrorItems() const;
    [[nodiscard]] std::vector<LinkBar::Item> makeNoteItems();

    Session& session_;
    WindowServices& services_;
    const std::vector<Command>& commands_;
    LinkBar* linkBar_;
    BannerModel model_;
};

} // namespace orrery
