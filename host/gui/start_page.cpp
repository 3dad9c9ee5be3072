#include "gui/start_page.hpp"

#include "session/document/live_pipeline.hpp"
#include "system/directories.hpp"
#include "view/example_index.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr double maxPageWidth = 1040;
constexpr double pageGutter = 40;
constexpr double entryPadding = 8;

std::string formatBaseName(const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    return escapeControlCharacters(name.empty() ? path : name);
}

} // namespace

StartPage::StartPage(wxWindow* parent, const Palette& palette, LivePipeline& pipeline,
                     const std::vector<Command>& commands)
    : Widget(parent, palette, true), pipeline_(pipeline) {
    for (const char* const id : {"file.open", "file.open-directory", "help.manual", "help.shortcuts"}) {
        const Command& command = getCommand(commands, id);
        commandEntries_.push_back({id, command.title, command.shortcut, command.run});
    }
    addExamples();
}

void StartPage::addExamples() {
    try {
        for (const Example& example : readExampleIndex(getSharedDataDirectory() + "/examples")) {
            const std::string name = formatBaseName(example.path);
            exampleEntries_.push_back({name, name, escapeControlCharacters(example.description),
                                       [this, example] { pipeline_.openWithView(example.path, example.viewName); }});
        }
    } catch (const Error& error) {
        exampleEntries_.push_back({"", "Not available", escapeControlCharacters(error.what()), [] {}});
    }
}

void StartPage::setRecentInputs(const std::vector<std::string>& paths) {
    recentEntries_.clear();
    for (const std::string& path : paths) {
        const std::string name = formatBaseName(path);
        recentEntries_.push_back({name, name, escapeControlCharacters(path.substr(0, path.rfind('/'))),
                                  [this, path] { pipeline_.open({path}); }});
    }
    Refresh();
}

std::optional<Rect> StartPage::findItemArea(const std::string& id) const {
    for (const auto* const entries : {&commandEntries_, &recentEntries_, &exampleEntries_}) {
        if (const auto found = std::ranges::find(*entries, id, &Entry::id); found != entries->end()) {
            return found->area;
        }
    }
    return {};
}

void StartPage::draw(const WidgetPainter& painter) {
    const Rect bounds = getBounds();
    painter.fillBox(bounds, getTheme().background);
    const double width = std::min(maxPageWidth, bounds.getWidth() - (2 * pageGutter));
    const double left = bounds.getCenter().x - (width / 2);
    const double top = std::max(pageGutter / 2, (bounds.getHeight() - 560) * 0.35);
    drawLogo(painter, {left + 42, top + 38});
    painter.drawText("Orrery", {left + 98, top, left + width, top + 48},
                     {.color = getTheme().text, .bold = true, .fontScale = 2.4});
    painter.drawText("Parallel runs, profiles and disks, each as one image. Drop a file or a directory here.",
                     {left + 99, top + 48, left + width, top + 72}, {.color = getTheme().mutedText, .fontScale = 1.1});

    const double dividerX = left + (width * 0.38);
    Rect available{left, top + 110, dividerX - (pageGutter / 2), bounds.bottom - entryPadding};
    drawSection(painter, "EXAMPLES", exampleEntries_,
                {dividerX + (pageGutter / 2), available.top, left + width, available.bottom});
    available.top = drawSection(painter, "START", commandEntries_, available) + getLineHeight();
    drawSection(painter, "RECENT", recentEntries_, available);
}

void StartPage::drawLogo(const WidgetPainter& painter, Point center) const {
    for (const double radius : {19.0, 32.0}) {
        painter.addCircle(center, radius);
        painter.stroke(getTheme().mutedText, 1.5, 0.7);
    }
    for (const auto& [offset, radius, category] :
         {std::tuple(Point{}, 9.0, 1), std::tuple(Point{22.6, -22.6}, 6.5, 0), std::tuple(Point{-16.5, 9.5}, 5.0, 2)}) {
        painter.addCircle(center + offset, radius);
        painter.fill(getTheme().categories.at(category % getTheme().categories.size()));
    }
}

double StartPage::drawSection(const WidgetPainter& painter, const char* title, std::vector<Entry>& entries,
                              Rect available) const {
    const double rowHeight = getLineHeight() + 4;
    if (!entries.empty()) {
        painter.drawText(title,
                         {available.left + entryPadding, available.top, available.right, available.top + rowHeight},
                         {.color = getTheme().mutedText, .bold = true, .fontScale = 0.82});
    }
    double titleWidth = 0;
    for (const Entry& entry : entries) {
        titleWidth = std::max(titleWidth, painter.measureText(entry.title, {}).x + (3 * entryPadding));
    }
    const double dividerX = available.left + std::min(titleWidth, available.getWidth() * 0.6);
    for (Entry& entry : entries) {
        available.top += rowHeight;
        const Rect area{available.left, available.top, available.right, available.top + rowHeight};
        entry.area.reset();
        if (area.bottom <= available.bottom) {
            entry.area = area;
            if (const std::optional<Point> position = getPointer(); position && area.contains(*position)) {
                painter.fillBox(area, getPalette().hovered, 5);
            }
            painter.drawText(entry.title, {area.left + entryPadding, area.top, dividerX, area.bottom},
                             {.color = getPalette().accent});
            painter.drawText(entry.description,
                             {dividerX + entryPadding, area.top, area.right - entryPadding, area.bottom},
                             {.color = getTheme().mutedText});
        }
    }
    return available.top + rowHeight;
}

void StartPage::onClick(Point position, bool /*hasModifier*/) {
    for (const auto* const entries : {&commandEntries_, &recentEntries_, &exampleEntries_}) {
        for (const Entry& entry : *entries) {
            if (entry.area && entry.area->contains(position)) {
                // The action may replace the entries.
                const std::function<void()> action = entry.action;
                action();
                return;
            }
        }
    }
}

} // namespace orrery
