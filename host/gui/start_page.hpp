#pragma once

#include "gui/widgets/widget.hpp"
#include "session/commands/commands.hpp"

#include <functional>
#include <vector>

namespace orrery {

class LivePipeline;

/// The page shown while nothing is open: the open commands, recent inputs and the examples.
class StartPage final : public Widget {
public:
    /// `pipeline` and `commands` must outlive the page.
    StartPage(wxWindow* parent, const Palette& palette, LivePipeline& pipeline, const std::vector<Command>& commands);

    void setRecentInputs(const std::vector<std::string>& paths);
    /// Returns where the first entry with `id` was last drawn.
    [[nodiscard]] std::optional<Rect> findItemArea(const std::string& id) const;

private:
    struct Entry {
        /// A command id, or the name of a file.
        std::string id;
        std::string title;
        std::string description;
        std::function<void()> action;
        std::optional<Rect> area{};
    };

    void addExamples();
    void draw(const WidgetPainter& painter) override;
    void onClick(Point position, bool hasModifier) override;
    /// Returns the y coordinate of the section's bottom edge.
    double drawSection(const WidgetPainter& painter, const char* title, std::vector<Entry>& entries,
                       Rect available) const;
    void drawLogo(const WidgetPainter& painter, Point center) const;

    LivePipeline& pipeline_;
    std::vector<Entry> commandEntries_;
    std::vector<Entry> recentEntries_;
    std::vector<Entry> exampleEntries_;
};

} // namespace orrery
