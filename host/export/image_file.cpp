#include "export/image_file.hpp"

#include "export/panel_painter.hpp"
#include "export/png.hpp"
#include "export/replay_gif.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <strings.h>

#include <array>

namespace orrery {
namespace {

Raster renderRaster(std::span<const ImagePanel> panels) {
    Raster raster;
    PanelPainter(panels).paintRaster(panels, raster);
    return raster;
}

void writeVectorImage(std::span<const ImagePanel> panels, ImageFormat format, ByteSink& sink) {
    const auto writeBytes = [](void* closure, const unsigned char* bytes, unsigned size) {
        return static_cast<ByteSink*>(closure)->write(bytes, size) ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
    };
    const PanelPainter painter(panels);
    const auto [width, height] = painter.getImageSize();
    const Surface surface(format == ImageFormat::Svg
                              ? cairo_svg_surface_create_for_stream(writeBytes, &sink, width, height)
                              : cairo_pdf_surface_create_for_stream(writeBytes, &sink, width, height));
    if (format == ImageFormat::Svg) {
        cairo_svg_surface_set_document_unit(surface.get(), CAIRO_SVG_UNIT_PX);
    }
    const Canvas canvas(surface);
    painter.paintCanvas(panels, canvas);
    const cairo_status_t drawStatus = cairo_status(canvas.getContext());
    cairo_surface_finish(surface.get());
    sink.rethrowIfFailed();
    checkCairoStatus(drawStatus);
    checkCairoStatus(cairo_surface_status(surface.get()));
}

} // namespace

std::optional<ImageFormat> detectImageFormat(std::string_view path) {
    constexpr std::array formats{std::pair(".png", ImageFormat::Png), std::pair(".svg", ImageFormat::Svg),
                                 std::pair(".pdf", ImageFormat::Pdf), std::pair(".gif", ImageFormat::Gif)};
    const std::string extension(path.substr(path.size() - std::min<std::size_t>(path.size(), 4)));
    for (const auto& [formatExtension, format] : formats) {
        if (strcasecmp(extension.c_str(), formatExtension) == 0) {
            return format;
        }
    }
    return std::nullopt;
}

void writeImage(ImageRequest request, ImageFormat format, const std::function<void(std::string_view)>& writeBytes,
                const Progress& progress) {
    for (auto& [composer, state] : request.panels) {
        if (!state.bundles) {
            state.bundles = composer.bundleMessages(state, progress);
        }
        if (format != ImageFormat::Gif) {
            state.foldSampleBudget = exportFoldSampleBudget;
        }
    }
    ByteSink sink(writeBytes);
    switch (format) {
    case ImageFormat::Png: writePng(renderRaster(request.panels), sink); break;
    case ImageFormat::Gif: writeReplayGif(request, sink, progress); break;
    default: writeVectorImage(request.panels, format, sink);
    }
    sink.rethrowIfFailed();
}

} // namespace orrery
