#include "paint/line_rasterizer.hpp"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

std::uint32_t packPixel(Color color) {
    return std::uint32_t{color.red} << 16U | std::uint32_t{color.green} << 8U | color.blue;
}

/// Returns the color of `pixel` with 16 bits for each channel, so that one multiplication blends all three.
std::uint64_t spreadChannels(std::uint64_t pixel) {
    return (pixel & 0xff00ff) | (pixel & 0xff00) << 24U;
}

/// `source` is from spreadChannels(), and `alpha` is from 0 to 256.
std::uint32_t blendPixel(std::uint32_t pixel, std::uint64_t source, std::uint64_t alpha) {
    const std::uint64_t destination = spreadChannels(pixel);
    const std::uint64_t blended = (destination << 8U) + ((source - destination) * alpha);
    return (pixel & 0xff000000) | static_cast<std::uint32_t>((blended >> 8U & 0xff00ff) | (blended >> 32U & 0xff00));
}

/// Pixels in fixed point, which keeps conversions from floating point out of the inner loops.
using Fixed = std::int64_t;
constexpr int fractionBits = 24;
constexpr Fixed onePixel = Fixed{1} << fractionBits;

Fixed toFixed(double pixels) {
    // Beyond any image, and small enough that a sum over its width cannot overflow.
    constexpr double limit = 1e6;
    return static_cast<Fixed>((std::abs(pixels) < limit ? pixels : std::copysign(limit, pixels)) * onePixel);
}

} // namespace

bool LineRasterizer::supportsCanvas(const Canvas& canvas) {
    return canvas.isFast() && cairo_surface_get_type(cairo_get_target(canvas.getContext())) == CAIRO_SURFACE_TYPE_IMAGE;
}

LineRasterizer::LineRasterizer(const Canvas& canvas) {
    cairo_surface_t* const image = cairo_get_target(canvas.getContext());
    pixels_ = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image));
    cairo_matrix_t matrix;
    cairo_get_matrix(canvas.getContext(), &matrix);
    scale_ = matrix.xx;
    translation_ = {matrix.x0, matrix.y0};
    Rect clip;
    cairo_clip_extents(canvas.getContext(), &clip.left, &clip.top, &clip.right, &clip.bottom);
    const Point first = toDevicePixels({clip.left, clip.top});
    const Point last = toDevicePixels({clip.right, clip.bottom});
    const auto makeAxis = [](double minimum, double maximum, double size, std::ptrdiff_t stride) {
        return Axis{std::max(0.0, std::round(minimum)), std::min(size, std::round(maximum)), stride};
    };
    xAxis_ = makeAxis(first.x, last.x, cairo_image_surface_get_width(image), 1);
    yAxis_ =
        makeAxis(first.y, last.y, cairo_image_surface_get_height(image), cairo_image_surface_get_stride(image) / 4);
}

void LineRasterizer::drawPolyline(std::span<const Point> path, Color color, double width, double opacity) const {
    const Stroke stroke{packPixel(color), opacity, width * scale_, width * scale_};
    for (std::size_t end = 1; end < path.size(); ++end) {
        drawSegment(toDevicePixels(path[end - 1]), toDevicePixels(path[end]), stroke);
    }
}

void LineRasterizer::drawWedge(Point from, double fromWidth, Point to, double toWidth, Color color) const {
    drawSegment(toDevicePixels(from), toDevicePixels(to), {packPixel(color), 1, fromWidth * scale_, toWidth * scale_});
}

void LineRasterizer::drawSegment(Point from, Point to, const Stroke& stroke) const {
    const double width = std::max(stroke.fromWidth, stroke.toWidth);
    if (std::max(from.y, to.y) + width < yAxis_.min || std::min(from.y, to.y) - width > yAxis_.max) {
        return;
    }
    if (std::abs(to.x - from.x) >= std::abs(to.y - from.y)) {
        rasterizeSegment(xAxis_, yAxis_, from, to, stroke);
    } else {
        rasterizeSegment(yAxis_, xAxis_, {from.y, from.x}, {to.y, to.x}, stroke);
    }
}

void LineRasterizer::rasterizeSegment(Axis majorAxis, Axis minorAxis, Point from, Point to,
                                      const Stroke& stroke) const {
    // Covers each pixel whose center the segment passes, so that adjacent segments share none.
    double first = std::max(majorAxis.min, std::ceil(std::min(from.x, to.x) - 0.5));
    double last = std::min(majorAxis.max, std::ceil(std::max(from.x, to.x) - 0.5));
    if (first >= last) {
        return;
    }
    const double slope = (to.y - from.y) / (to.x - from.x);
    const double halfWidthScale = std::sqrt(1 + (slope * slope)) / 2;
    if (std::abs(slope) > 1e-6) {
        // Skips the steps at which the segment is outside the clip.
        const double margin = std::max(stroke.fromWidth, stroke.toWidth) + 1;
        const double minCrossing = from.x + ((minorAxis.min - margin - from.y) / slope);
        const double maxCrossing = from.x + ((minorAxis.max + margin - from.y) / slope);
        first = std::clamp(std::min(minCrossing, maxCrossing), first, last);
        last = std::clamp(std::max(minCrossing, maxCrossing), first, last);
    }
    const auto firstStep = static_cast<std::ptrdiff_t>(first);
    const double offset = static_cast<double>(firstStep) + 0.5 - from.x;
    const double halfWidthSlope = halfWidthScale * (stroke.toWidth - stroke.fromWidth) / (to.x - from.x);
    Fixed middle = toFixed(from.y + (slope * offset));
    Fixed halfWidth = toFixed((halfWidthScale * stroke.fromWidth) + (halfWidthSlope * offset));
    const Fixed middleStep = toFixed(slope);
    const Fixed halfWidthStep = toFixed(halfWidthSlope);
    const Fixed clipTop = toFixed(minorAxis.min);
    const Fixed clipBottom = toFixed(minorAxis.max);
    const std::uint64_t source = spreadChannels(stroke.pixel);
    const auto opacity = static_cast<Fixed>(256 * stroke.opacity);

    for (auto step = firstStep, lastStep = static_cast<std::ptrdiff_t>(last); step < lastStep; ++step) {
        const Fixed bottom = std::min(middle + halfWidth, clipBottom);
        for (Fixed top = std::max(middle - halfWidth, clipTop); top < bottom;) {
            const Fixed pixelBottom = std::min((top | (onePixel - 1)) + 1, bottom);
            std::uint32_t& pixel = pixels_[(step * majorAxis.stride) + ((top >> fractionBits) * minorAxis.stride)];
            pixel = blendPixel(pixel, source, (pixelBottom - top) * opacity >> fractionBits);
            top = pixelBottom;
        }
        middle += middleStep;
        halfWidth += halfWidthStep;
    }
}

} // namespace orrery
