#pragma once

#include "export/image_request.hpp"
#include "paint/canvas.hpp"
#include "paint/raster.hpp"

#include <span>
#include <vector>

namespace orrery {

/// Paints panels into one image, side by side or stacked, with a divider between neighbors.
class PanelPainter {
public:
    /// The other methods take panels with the same composers and sizes as `panels`.
    explicit PanelPainter(std::span<const ImagePanel> panels);

    [[nodiscard]] Size getImageSize() const { return imageSize_; }
    void paintRaster(std::span<const ImagePanel> panels, Raster& raster) const;
    void paintCanvas(std::span<const ImagePanel> panels, const Canvas& canvas) const;

private:
    /// Paints the dividers over the first row or column of each panel but the first.
    void paintDividers(const Theme& theme, const Canvas& canvas) const;

    bool isStacked_;
    Size imageSize_;
    /// The top left corner of each panel.
    std::vector<Point> origins_;
};

} // namespace orrery
