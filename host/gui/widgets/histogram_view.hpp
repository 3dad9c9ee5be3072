#pragma once

#include "gui/widgets/widget.hpp"
#include "session/panes/function_model.hpp"

namespace orrery {

/// The histogram of a function's durations. A click on a bin selects its longest node.
class HistogramView final : public Widget {
public:
    /// `model` outlives the view.
    HistogramView(wxWindow* parent, const Palette& palette, FunctionModel& model);

    void sync();

private:
    void draw(const WidgetPainter& painter) override;
    void onClick(Point position, bool hasModifier) override;
    /// Returns the clickable area of the bin `index`, which spans the height of the plot.
    [[nodiscard]] Rect getBinArea(std::size_t index) const;
    [[nodiscard]] std::optional<std::size_t> findBinAt(std::optional<Point> position) const;

    FunctionModel& model_;
    std::vector<FunctionModel::Bin> bins_;
};

} // namespace orrery
