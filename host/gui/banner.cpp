#include "gui/banner.hpp"

#include "gui/command_controls.hpp"
#include "session/session.hpp"
#include "system/text_lines.hpp"

#include <orrery/base/text.hpp>

namespace orrery {
namespace {

/// Escapes and truncates each line of `message`, preserving the line breaks.
std::string formatBannerMessage(const std::string& message) {
    constexpr std::size_t maxLineLength = 1000;
    std::string text;
    for (const std::string_view line : splitLines(message)) {
        text += (text.empty() ? "" : "\n") + truncateText(line, maxLineLength);
    }
    return text;
}

} // namespace

Banner::Banner(wxWindow* parent, const Palette& palette, Session& session, WindowServices& services,
               const std::vector<Command>& commands)
    : session_(session), services_(services), commands_(commands),
      linkBar_(new LinkBar(parent, palette, LinkBar::Appearance::Error)), model_(session, services) {}

void Banner::sync() {
    model_.sync();
    const bool hasError = !session_.getPipeline().getError().empty();
    std::vector<LinkBar::Item> items = hasError ? makeErrorItems() : makeNoteItems();
    if (items.size() > 1) {
        items[1].startsRightGroup = true;
    }
    linkBar_->setAppearance(hasError ? LinkBar::Appearance::Error : LinkBar::Appearance::Notice);
    if (linkBar_->Show(!items.empty())) {
        linkBar_->GetParent()->Layout();
    }
    linkBar_->setItems(std::move(items));
}

std::vector<LinkBar::Item> Banner::makeErrorItems() const {
    constexpr auto linkStyle = LinkBar::Item::ItemStyle::Link;
    LivePipeline& pipeline = session_.getPipeline();
    const bool hasUnappliedConfig =
        !session_.isOpen() || pipeline.getConfig().view != pipeline.getDocument()->config.view;
    std::vector<LinkBar::Item> items{{formatBannerMessage(pipeline.getError())}};
    if (hasUnappliedConfig && !pipeline.getConfig().inputs.empty() && !services_.isPaneVisible(Pane::Pipeline)) {
        items.push_back(
            makeCommandLink(getCommand(commands_, makePaneCommandId(Pane::Pipeline)), "Settings", linkStyle));
    }
    if (!pipeline.getFailedInputs().empty()) {
        const bool hasView = !pipeline.getViewFile().empty();
        const auto reopen = [this, &pipeline, hasView] {
            pipeline.openFailedInputs();
            services_.setPaneVisible(Pane::Pipeline, !hasView || services_.isPaneVisible(Pane::Pipeline));
        };
        items.push_back(
            makeActionLink("banner.reopen", hasView ? "Open without the view" : "Change format settings", reopen));
    }
    if (hasUnappliedConfig && pipeline.canUndo()) {
        items.push_back(makeCommandLink(getCommand(commands_, "edit.undo"), "Undo", linkStyle));
    }
    items.push_back(makeActionLink("banner.dismiss", "Dismiss", [&pipeline] { pipeline.setError({}); }));
    return items;
}

std::vector<LinkBar::Item> Banner::makeNoteItems() {
    const std::string text = model_.formatText();
    if (text.empty()) {
        return {};
    }
    std::vector<LinkBar::Item> items{{formatBannerMessage(text)}};
    for (Command& link : model_.buildLinks()) {
        items.push_back(makeActionLink(std::move(link.id), std::move(link.title), std::move(link.run)));
    }
    return items;
}

} // namespace orrery
