#include "export/panel_painter.hpp"

#include "compose/panel_layout.hpp"
#include "paint/painter.hpp"

#include <algorithm>

namespace orrery {
namespace {

/// The result references the pixels of `raster`.
Surface createRasterSurface(Raster& raster) {
    return Surface(cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(raster.pixels.data()),
                                                       CAIRO_FORMAT_RGB24, raster.width, raster.height,
                                                       raster.width * 4));
}

} // namespace

PanelPainter::PanelPainter(std::span<const ImagePanel> panels)
    : isStacked_(arePanelsStacked(collectComposers(panels))) {
    origins_.reserve(panels.size());
    for (const ImagePanel& panel : panels) {
        const int left = isStacked_ ? 0 : imageSize_.width;
        const int top = isStacked_ ? imageSize_.height : 0;
        origins_.push_back({static_cast<double>(left), static_cast<double>(top)});
        imageSize_ = {std::max(imageSize_.width, left + panel.state.size.width),
                      std::max(imageSize_.height, top + panel.state.size.height)};
    }
}

void PanelPainter::paintRaster(std::span<const ImagePanel> panels, Raster& raster) const {
    if (panels.size() == 1) {
        rasterizeForExport(panels.front().composer.composeFrame(panels.front().state), raster);
        return;
    }
    raster.width = imageSize_.width;
    raster.height = imageSize_.height;
    raster.pixels.resize(static_cast<std::size_t>(raster.width) * raster.height);
    const Surface surface = createRasterSurface(raster);
    const Canvas canvas(surface);
    for (std::size_t index = 0; index < panels.size(); ++index) {
        Raster panelRaster;
        rasterizeForExport(panels[index].composer.composeFrame(panels[index].state), panelRaster);
        const Surface panelSurface = createRasterSurface(panelRaster);
        cairo_set_source_surface(canvas.getContext(), panelSurface.get(), origins_[index].x, origins_[index].y);
        cairo_paint(canvas.getContext());
        cairo_surface_finish(panelSurface.get());
    }
    paintDividers(panels.front().composer.getTheme(), canvas);
    cairo_surface_flush(surface.get());
    checkCairoStatus(cairo_status(canvas.getContext()));
}

void PanelPainter::paintCanvas(std::span<const ImagePanel> panels, const Canvas& canvas) const {
    for (std::size_t index = 0; index < panels.size(); ++index) {
        const DrawList drawList = panels[index].composer.composeFrame(panels[index].state);
        const Rect bounds{0, 0, static_cast<double>(drawList.size.width), static_cast<double>(drawList.size.height)};
        cairo_save(canvas.getContext());
        cairo_translate(canvas.getContext(), origins_[index].x, origins_[index].y);
        canvas.addRect(bounds);
        cairo_clip(canvas.getContext());
        paintShapes(canvas, drawList, bounds);
        paintTextLayer(canvas, drawList);
        cairo_restore(canvas.getContext());
    }
    paintDividers(panels.front().composer.getTheme(), canvas);
}

void PanelPainter::paintDividers(const Theme& theme, const Canvas& canvas) const {
    for (const Point origin : std::span(origins_).subspan(1)) {
        canvas.addRect({origin.x, origin.y, isStacked_ ? imageSize_.width : origin.x + 1,
                        isStacked_ ? origin.y + 1 : imageSize_.height});
        canvas.fill(theme.neutral);
    }
}

} // namespace orrery
