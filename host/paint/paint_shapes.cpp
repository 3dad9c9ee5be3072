#include "paint/line_rasterizer.hpp"
#include "paint/painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace orrery {
namespace {

/// More than half the widest line, dot or arrowhead.
constexpr double cullMargin = 8;
constexpr double maxSliverWidth = 8;
/// More adjacent slivers would show seams.
constexpr std::size_t maxAdjacentSlivers = 3;

double getLinkWidth(const Mark& mark, const MarkStyle& markStyle) {
    if (markStyle.isHighlighted) {
        return 2.4;
    }
    if (mark.radius >= 3.5) {
        return 1.5;
    }
    return mark.radius >= 2 ? 1.1 : 0.75;
}

/// Returns the first `fraction` of `path`, by length.
std::vector<Point> truncatePath(std::span<const Point> path, double fraction) {
    double remainingLength = 0;
    for (std::size_t end = 1; end < path.size(); ++end) {
        remainingLength += fraction * getLength(path[end] - path[end - 1]);
    }
    std::vector<Point> prefix{path.front()};
    for (std::size_t end = 1; end < path.size() && remainingLength > 1e-6; ++end) {
        if (const double segmentLength = getLength(path[end] - path[end - 1]); segmentLength > 0) {
            prefix.push_back(
                interpolatePoint(path[end - 1], path[end], std::min(1.0, remainingLength / segmentLength)));
            remainingLength -= segmentLength;
        }
    }
    return prefix;
}

class ShapePainter {
public:
    ShapePainter(const Canvas& canvas, const DrawList& drawList, const Rect& strip)
        : canvas_(canvas), drawList_(drawList), scene_(drawList.scene), theme_(*drawList.theme),
          cullRect_(strip.inflate(cullMargin)) {
        if (LineRasterizer::supportsCanvas(canvas)) {
            lineRasterizer_.emplace(canvas);
        }
    }

    void paintGuides(Guide::Kind kind, Color color, double width, double opacity = 1) const {
        for (const Guide& guide : scene_.guides) {
            if (guide.kind == kind) {
                strokePath(scene_[guide.path], color, width, opacity);
            }
        }
    }

    void fillGuides(Guide::Kind kind, Color color, double opacity = 1) const {
        for (const Guide& guide : scene_.guides) {
            if (guide.kind == kind && intersectsStrip(scene_[guide.path])) {
                canvas_.addPolyline(scene_[guide.path]);
                canvas_.fill(color, opacity);
            }
        }
    }

    /// The outline keeps a selection visible that is narrower than a pixel.
    void paintSelections() const {
        fillGuides(Guide::Kind::Selection, theme_.accent, 0.16);
        for (const Guide& guide : scene_.guides) {
            if (guide.kind == Guide::Kind::Selection) {
                canvas_.addPolyline(scene_[guide.path]);
                cairo_close_path(canvas_.getContext());
                canvas_.stroke(theme_.accent, 1);
            }
        }
    }

    void paintBands() const {
        std::vector<Band> shape;
        Color fill;
        bool followsShape = false;
        for (MarkId mark = 0; mark < scene_.marks.size(); ++mark) {
            const Band& band = scene_.marks[mark].band;
            const MarkStyle& markStyle = drawList_.markStyles[mark];
            if (band.empty()) {
                continue;
            }
            const bool isDrawn = markStyle.isVisible && intersectsStrip(scene_[band.inner], scene_[band.outer]);
            if (isDrawn && (!followsShape || !band.joinsPrevious || markStyle.fill != fill)) {
                fillShape(shape, fill);
                fill = markStyle.fill;
            }
            if (isDrawn) {
                shape.push_back(band);
            }
            followsShape = isDrawn;
        }
        fillShape(shape, fill);
    }

    void paintLinks() const {
        forEachVisible([&](const Mark& mark, const MarkStyle& markStyle) {
            if (!mark.link.empty() && intersectsStrip(scene_[mark.link])) {
                strokePath(scene_[mark.link],
                           mixColors(markStyle.color, theme_.background, markStyle.isHighlighted ? 0 : 0.2),
                           getLinkWidth(mark, markStyle));
            }
        });
    }

    void paintDots() const {
        forEachVisible([&](const Mark& mark, const MarkStyle& markStyle) {
            if (mark.radius > 0 && cullRect_.inflate(mark.radius).contains(mark.position)) {
                canvas_.addCircle(mark.position, mark.radius);
                canvas_.fill(markStyle.color);
            }
        });
    }

    void paintArrows() const {
        for (const Arrow& arrow : scene_.arrows) {
            if (arrow.path.size >= 2 && intersectsStrip(scene_[arrow.path])) {
                paintArrow(arrow);
            }
        }
    }

private:
    template <typename Visit> void forEachVisible(Visit visit) const {
        for (MarkId mark = 0; mark < scene_.marks.size(); ++mark) {
            if (drawList_.markStyles[mark].isVisible) {
                visit(scene_.marks[mark], drawList_.markStyles[mark]);
            }
        }
    }

    /// Strips span the image width, so only y is tested.
    [[nodiscard]] bool intersectsStrip(std::span<const Point> path, std::span<const Point> secondPath = {}) const {
        bool isBelowTop = false;
        bool isAboveBottom = false;
        for (const std::span<const Point> points : {path, secondPath}) {
            for (const Point point : points) {
                isBelowTop = isBelowTop || point.y >= cullRect_.top;
                isAboveBottom = isAboveBottom || point.y <= cullRect_.bottom;
            }
        }
        return isBelowTop && isAboveBottom;
    }

    void strokePath(std::span<const Point> path, Color color, double width, double opacity = 1) const {
        if (lineRasterizer_) {
            lineRasterizer_->drawPolyline(path, color, width, opacity);
        } else {
            addVisibleSegments(path);
            canvas_.stroke(color, width, opacity);
        }
    }

    void addVisibleSegments(std::span<const Point> path) const {
        bool isDrawing = false;
        for (std::size_t end = 1; end < path.size(); ++end) {
            const bool isVisible = intersectsStrip(path.subspan(end - 1, 2));
            if (isVisible && !isDrawing) {
                cairo_move_to(canvas_.getContext(), path[end - 1].x, path[end - 1].y);
            }
            if (isVisible) {
                canvas_.lineTo(path[end]);
            }
            isDrawing = isVisible;
        }
    }

    /// A tree's folds are thousands of long, thin wedges, which RenderQuality::Fast draws as lines. Returns whether
    /// `bands` were painted.
    [[nodiscard]] bool tryPaintSlivers(std::span<const Band> bands, Color fill) const {
        const auto getEdgeLength = [&](Path edge) { return getLength(scene_[edge].back() - scene_[edge].front()); };
        const auto getMidpoint = [&](Path edge) {
            return interpolatePoint(scene_[edge].front(), scene_[edge].back(), 0.5);
        };
        const auto isSliver = [&](const Band& band) {
            const double width = std::max(getEdgeLength(band.inner), getEdgeLength(band.outer));
            return band.inner.size == 2 && band.outer.size == 2 && width < maxSliverWidth &&
                   getLength(getMidpoint(band.outer) - getMidpoint(band.inner)) > 4 * width;
        };
        if (!lineRasterizer_ || scene_.showsTime || !std::ranges::all_of(bands, isSliver)) {
            return false;
        }
        for (const Band& band : bands) {
            lineRasterizer_->drawWedge(getMidpoint(band.inner), getEdgeLength(band.inner), getMidpoint(band.outer),
                                       getEdgeLength(band.outer), fill);
        }
        return true;
    }

    /// Fills adjacent `bands` as one polygon, and clears the vector.
    void fillShape(std::vector<Band>& bands, Color fill) const {
        if (bands.empty() || (bands.size() <= maxAdjacentSlivers && tryPaintSlivers(bands, fill))) {
            bands.clear();
            return;
        }
        for (const Band& band : bands) {
            for (const Point point : scene_[band.inner]) {
                canvas_.lineTo(point);
            }
        }
        for (; !bands.empty(); bands.pop_back()) {
            const std::span<const Point> outer = scene_[bands.back().outer];
            for (std::size_t point = outer.size(); point-- > 0;) {
                canvas_.lineTo(outer[point]);
            }
        }
        canvas_.fill(fill);
    }

    void paintArrow(const Arrow& arrow) const {
        const std::vector<Point> path = truncatePath(scene_[arrow.path], arrow.progress);
        if (path.size() < 2) {
            return;
        }
        const bool isEmphasized = arrow.kind == Arrow::Kind::Emphasized;
        const bool isPlain = arrow.kind == Arrow::Kind::Message;
        const Color accentColor = isEmphasized ? theme_.selection : theme_.error;
        const Color color = isPlain ? theme_.message : accentColor;
        // Opacity decreases with the arrow count, so that arrows never hide the marks.
        const double opacity =
            isPlain ? std::clamp(6 / std::sqrt(static_cast<double>(scene_.arrows.size())), 0.3, 0.85) : 0.9;
        const double width = isEmphasized ? 2 : std::min(3.5, 0.9 + (0.3 * std::log2(arrow.count)));

        const Point tip = path.back();
        const Point lastSegment = tip - path[path.size() - 2];
        const double headLength = std::min(4 + (1.5 * width), 0.6 * getLength(tip - path.front()));
        const Point headVector = lastSegment * (headLength / std::max(1e-9, getLength(lastSegment)));
        const Point side = Point{-headVector.y, headVector.x} * 0.4;
        if (arrow.kind == Arrow::Kind::Unreceived) {
            constexpr std::array dashes{3.0, 3.0};
            cairo_set_dash(canvas_.getContext(), dashes.data(), dashes.size(), 0);
            canvas_.addPolyline(path);
            canvas_.stroke(color, width, opacity);
            cairo_set_dash(canvas_.getContext(), nullptr, 0, 0);
        } else {
            strokePath(path, color, width, opacity);
        }
        canvas_.addPolygon({tip, tip - headVector + side, tip - headVector - side});
        canvas_.fill(color, std::min(1.0, opacity + 0.2));
    }

    const Canvas& canvas_;
    const DrawList& drawList_;
    const Scene& scene_;
    const Theme& theme_;
    Rect cullRect_;
    std::optional<LineRasterizer> lineRasterizer_;
};

} // namespace

void paintShapes(const Canvas& canvas, const DrawList& drawList, const Rect& strip) {
    const Theme& theme = *drawList.theme;
    canvas.setColor(theme.background);
    cairo_paint(canvas.getContext());

    cairo_save(canvas.getContext());
    canvas.addRect(drawList.plotArea);
    cairo_clip(canvas.getContext());
    const ShapePainter painter(canvas, drawList, strip);
    painter.fillGuides(Guide::Kind::Header, theme.header);
    if (drawList.scene.showsTime) {
        painter.paintGuides(Guide::Kind::Grid, theme.grid, 1);
        painter.paintBands();
    } else {
        // A tree's grid is painted over its folds, so that their depth can be read.
        painter.paintBands();
        painter.paintGuides(Guide::Kind::Grid, theme.text, 1, 0.1);
    }
    painter.paintLinks();
    painter.paintDots();
    painter.paintArrows();
    painter.paintGuides(Guide::Kind::Axis, theme.neutral, 1);
    painter.paintGuides(Guide::Kind::Notice, theme.accent, 2);
    painter.paintSelections();
    painter.paintGuides(Guide::Kind::Cursor, theme.selection, 1.5);
    cairo_restore(canvas.getContext());
}

} // namespace orrery
