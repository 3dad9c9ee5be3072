#pragma once

#include "compose/theme.hpp"

#include <orrery/base/error.hpp>
#include <orrery/scene/geometry.hpp>

#include <cairo.h>

#include <memory>
#include <ranges>
#include <span>
#include <string>

namespace orrery {

struct SurfaceDeleter {
    void operator()(cairo_surface_t* surface) const { cairo_surface_destroy(surface); }
};
using Surface = std::unique_ptr<cairo_surface_t, SurfaceDeleter>;

/// Throws Error unless `status` is CAIRO_STATUS_SUCCESS.
inline void checkCairoStatus(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) {
        throw Error(std::string("image rendering failed: cairo reported: ") + cairo_status_to_string(status));
    }
}

/// Wraps a cairo context with the scene's geometry types.
class Canvas {
public:
    explicit Canvas(const Surface& surface) : context_(cairo_create(surface.get()), cairo_destroy) {
        cairo_set_line_join(getContext(), CAIRO_LINE_JOIN_BEVEL);
    }
    /// Shares ownership of an existing `context`.
    explicit Canvas(cairo_t* context) : context_(cairo_reference(context), cairo_destroy) {}

    [[nodiscard]] cairo_t* getContext() const { return context_.get(); }

    /// Returns whether the canvas is set up for RenderQuality::Fast.
    [[nodiscard]] bool isFast() const { return cairo_get_antialias(getContext()) == CAIRO_ANTIALIAS_FAST; }

    void setColor(Color color, double opacity = 1) const {
        cairo_set_source_rgba(getContext(), color.red / 255.0, color.green / 255.0, color.blue / 255.0, opacity);
    }
    void lineTo(Point point) const { cairo_line_to(getContext(), point.x, point.y); }
    void addPolyline(std::span<const Point> points) const {
        cairo_new_sub_path(getContext());
        for (const Point point : points) {
            lineTo(point);
        }
    }
    void addPolygon(std::initializer_list<Point> corners) const {
        addPolyline(corners);
        cairo_close_path(getContext());
    }
    /// Adds the outline of the area between two polylines with the same direction.
    void addBand(std::span<const Point> inner, std::span<const Point> outer) const {
        addPolyline(inner);
        // A closed ring has no ends to join.
        if (outer.size() > 2 && getLength(outer.front() - outer.back()) < 0.01) {
            addPolyline(outer);
            return;
        }
        for (const Point point : std::views::reverse(outer)) {
            lineTo(point);
        }
        cairo_close_path(getContext());
    }
    void addRect(const Rect& rect) const {
        cairo_rectangle(getContext(), rect.left, rect.top, rect.getWidth(), rect.getHeight());
    }
    void addCircle(Point center, double radius) const {
        cairo_new_sub_path(getContext());
        cairo_arc(getContext(), center.x, center.y, radius, 0, 6.283185307179586);
        cairo_close_path(getContext());
    }
    void fill(Color color, double opacity = 1) const {
        setColor(color, opacity);
        cairo_fill(getContext());
    }
    void stroke(Color color, double width, double opacity = 1) const {
        setColor(color, opacity);
        cairo_set_line_width(getContext(), width);
        cairo_stroke(getContext());
    }

private:
    std::unique_ptr<cairo_t, void (*)(cairo_t*)> context_;
};

} // namespace orrery
