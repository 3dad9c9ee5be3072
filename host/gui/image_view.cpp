#include "gui/image_view.hpp"

#include "session/session.hpp"
#include "view/panels.hpp"

#include <wx/scrolbar.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

constexpr double overlayMargin = 10;
constexpr double activeFrameWidth = 3;
constexpr int fullQualityDelayMs = 180;

int roundToInt(double pixels) {
    return static_cast<int>(std::lround(std::min<double>(pixels, std::numeric_limits<int>::max())));
}

void blitRaster(const WidgetPainter& painter, Raster& raster, Point position, double scale) {
    const Surface surface(cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(raster.pixels.data()),
                                                              CAIRO_FORMAT_RGB24, raster.width, raster.height,
                                                              raster.width * 4));
    cairo_surface_set_device_scale(surface.get(), scale, scale);
    cairo_set_source_surface(painter.getContext(), surface.get(), position.x, position.y);
    cairo_paint(painter.getContext());
    cairo_set_source_rgb(painter.getContext(), 0, 0, 0);
}

void drawMarkOutline(const WidgetPainter& painter, const Scene& scene, const Mark& mark, Color color, double width) {
    if (mark.band.empty() || mark.radius > 0) {
        painter.addCircle(mark.position, mark.radius + 4);
    } else {
        painter.addBand(scene[mark.band.inner], scene[mark.band.outer]);
    }
    painter.stroke(color, width);
}

/// Returns false for the selected node, which the draw list already marks.
bool isMarkSelected(const Mark& mark, const Selection& selection) {
    switch (mark.kind) {
    case Mark::Kind::Event: return mark.event != noEvent && mark.event == selection.event;
    case Mark::Kind::Lane: return mark.lane != noLane && mark.lane == selection.lane;
    case Mark::Kind::Group: return std::ranges::count(selection.groups, mark.group) > 0;
    default: return false;
    }
}

} // namespace

ImageView::ImageView(wxWindow* parent, const Palette& palette, Session& session, std::size_t viewIndex,
                     std::function<void(const MenuContext&)> showMenu)
    : Widget(parent, palette, true), session_(session), viewIndex_(viewIndex), showMenu_(std::move(showMenu)),
      controller_(session, viewIndex),
      scrollBar_(new wxScrollBar(this, wxID_ANY, wxDefaultPosition, wxDefaultSize, wxSB_VERTICAL)), idleTimer_(this) {
    Bind(wxEVT_TIMER, [this](wxTimerEvent&) { Refresh(); });
    SetMinSize({120, 120});
    Bind(wxEVT_SIZE, [this](wxSizeEvent&) { session_.notifyChanged(); });
    Bind(wxEVT_MOUSEWHEEL, &ImageView::handleWheel, this);
    Bind(wxEVT_KEY_DOWN, [this](wxKeyEvent& event) { event.Skip(!HandleAsNavigationKey(event)); });
    for (const auto& type : {wxEVT_SET_FOCUS, wxEVT_KILL_FOCUS}) {
        Bind(type, [this](wxFocusEvent& event) {
            Refresh();
            event.Skip();
        });
    }
    scrollBar_->Hide();
    scrollBar_->SetCanFocus(false);
    for (const auto& type : {wxEVT_SCROLL_THUMBTRACK, wxEVT_SCROLL_CHANGED}) {
        scrollBar_->Bind(type, &ImageView::handleScroll, this);
    }
}

bool ImageView::hasViewport() const {
    return viewIndex_ < session_.getViewCount();
}

bool ImageView::isUpToDate() const {
    return hasViewport() && session_.getViewport(viewIndex_).getVersion() == renderedVersion_ &&
           scale_ == GetContentScaleFactor();
}

Rect ImageView::getImageArea() const {
    Rect area = getBounds();
    area.right -= scrollBar_->IsShown() ? scrollBar_->GetBestSize().x : 0;
    return area;
}

bool ImageView::isActivePanel() const {
    const LivePipeline& pipeline = session_.getPipeline();
    return hasViewport() && countPanels(pipeline.getDocument()->config.view) > 1 &&
           pipeline.getActiveViewIndex() == viewIndex_;
}

void ImageView::resizeViewport() {
    if (hasViewport()) {
        session_.getViewport(viewIndex_).resize({roundToInt(getImageArea().right), GetClientSize().y});
    }
}

std::optional<ScrollRange> ImageView::getScrollRange() const {
    return hasViewport() ? session_.getViewport(viewIndex_).getScrollRange() : std::nullopt;
}

void ImageView::syncScrollBar() {
    if (scrollBar_->Show(getScrollRange().has_value())) {
        resizeViewport();
    }
    if (const std::optional<ScrollRange> range = getScrollRange()) {
        const int pageHeight = roundToInt(range->pageHeight);
        scrollBar_->SetSize(roundToInt(getImageArea().right), 0, scrollBar_->GetBestSize().x, GetClientSize().y);
        scrollBar_->SetScrollbar(roundToInt(range->offset), pageHeight, roundToInt(range->contentHeight), pageHeight);
    }
}

void ImageView::sync() {
    resizeViewport();
    syncScrollBar();
    const bool isActivationChanged = std::exchange(isMarkedActive_, isActivePanel()) != isActivePanel();
    if (isActivationChanged && isMarkedActive_ && dynamic_cast<ImageView*>(FindFocus()) != nullptr) {
        SetFocus();
    }
    if (isActivationChanged || !isUpToDate() || selection_ != session_.getSelectionModel().getSelection()) {
        Refresh();
    }
}

std::optional<Rect> ImageView::getMinimapArea() const {
    const Rect bounds = getImageArea();
    if (!hasViewport() || session_.getViewport(viewIndex_).getCamera() == Camera() ||
        bounds.getWidth() < 2 * overviewSize.width || bounds.getHeight() < 2 * overviewSize.height) {
        return {};
    }
    const Viewport& viewport = session_.getViewport(viewIndex_);
    if (scrollBar_->IsShown() && viewport.getCamera().zoom == Camera().zoom) {
        return {};
    }
    const Point corner{bounds.right - overlayMargin - overviewSize.width,
                       viewport.getPlotArea().bottom - overviewSize.height};
    return Rect{corner.x, std::floor(corner.y), corner.x + overviewSize.width,
                std::floor(corner.y) + overviewSize.height};
}

void ImageView::draw(const WidgetPainter& painter) {
    tooltipLines_.clear();
    if (!hasViewport()) {
        drawLoadingStatus(painter);
        return;
    }
    resizeViewport();
    Viewport& viewport = session_.getViewport(viewIndex_);
    const DrawList& drawList = viewport.getDrawList();
    updateRaster(drawList);
    blitRaster(painter, raster_, {}, scale_);
    selection_ = session_.getSelectionModel().getSelection();
    drawSelection(painter, drawList);

    const std::optional<Point> position = getPointer();
    const std::optional<Rect> minimap = getMinimapArea();
    const bool isHovering = position && hoveredComposerVersion_ == viewport.getComposerVersion() && !isDragging() &&
                            !(minimap && minimap->contains(*position));
    if (isHovering) {
        const MarkId mark = findMarkAt(drawList, *position);
        if (mark != noMark && drawList.scene.marks[mark].kind != Mark::Kind::Counter) {
            drawMarkOutline(painter, drawList.scene, drawList.scene.marks[mark], drawList.theme->text, 1);
        }
        tooltipLines_ = viewport.getComposer().describePoint(viewport.getRenderState(), drawList, *position);
    }
    if (isMarkedActive_ || HasFocus()) {
        const double width = isMarkedActive_ ? activeFrameWidth : 1;
        painter.addRoundedBox(getBounds().inflate(-width / 2), 0);
        painter.stroke(getPalette().accent, width);
    }
    if (minimap) {
        drawMinimap(painter, *minimap, drawList);
    }
    if (position && !tooltipLines_.empty()) {
        drawTooltip(painter, *position);
    }
}

void ImageView::updateRaster(const DrawList& drawList) {
    if (!isUpToDate()) {
        minimapVersion_ = scale_ == GetContentScaleFactor() ? minimapVersion_ : 0;
        scale_ = GetContentScaleFactor();
        renderedVersion_ = session_.getViewport(viewIndex_).getVersion();
        orrery::rasterize(drawList, scale_, raster_, quality_ = RenderQuality::Fast);
        idleTimer_.StartOnce(fullQualityDelayMs);
    } else if (quality_ == RenderQuality::Fast && !idleTimer_.IsRunning()) {
        orrery::rasterize(drawList, scale_, raster_, quality_ = RenderQuality::High);
    }
}

void ImageView::drawLoadingStatus(const WidgetPainter& painter) const {
    const Rect bounds = getBounds();
    painter.fillBox(bounds, getTheme().background);
    if (const std::optional<JobStatus> status = session_.getActiveJobStatus()) {
        painter.drawText(status->formatText(), bounds,
                         {.color = getTheme().mutedText, .fontScale = 1.3, .align = TextStyle::Align::Center});
    }
}

void ImageView::drawSelection(const WidgetPainter& painter, const DrawList& drawList) const {
    const bool hasSameIds =
        &session_.getView(viewIndex_).getTrace() == &session_.getView(selection_.viewIndex).getTrace();
    const Selection selection =
        hasSameIds ? selection_ : Selection{.event = session_.getSelectionModel().getSelectedEvent(viewIndex_)};
    for (const Mark& mark : drawList.scene.marks) {
        if (isMarkSelected(mark, selection)) {
            drawMarkOutline(painter, drawList.scene, mark, drawList.theme->selection,
                            mark.kind == Mark::Kind::Event ? 2 : 1.2);
        }
    }
}

void ImageView::drawMinimap(const WidgetPainter& painter, const Rect& area, const DrawList& drawList) {
    Viewport& viewport = session_.getViewport(viewIndex_);
    if (minimapVersion_ != viewport.getComposerVersion()) {
        minimapVersion_ = viewport.getComposerVersion();
        orrery::rasterize(viewport.getOverview(), scale_, minimap_, RenderQuality::High);
    }
    cairo_save(painter.getContext());
    painter.addRoundedBox(area, 6);
    cairo_clip(painter.getContext());
    blitRaster(painter, minimap_, {area.left, area.top}, scale_);
    if (const std::optional<Rect> region = viewport.computeOverviewRegion()) {
        const Rect box =
            Rect{area.left + region->left, area.top + region->top, area.left + region->right, area.top + region->bottom}
                .inflate(3);
        painter.fillBox(box, getPalette().accent, 2, 0.15);
        painter.addRoundedBox(box, 2);
        painter.stroke(drawList.theme->selection, 1.5);
    }
    cairo_restore(painter.getContext());
    painter.addRoundedBox(area.inflate(0.5), 6);
    painter.stroke(getPalette().border, 1);
}

void ImageView::drawTooltip(const WidgetPainter& painter, Point position) const {
    constexpr double offset = 16;
    const Rect bounds = getImageArea();
    const double lineStep = getLineHeight() - 4;
    const auto getLineStyle = [&](std::size_t line) {
        return TextStyle{.color = line == 0 ? getTheme().text : getTheme().mutedText, .bold = line == 0};
    };
    Point size{0, (lineStep * static_cast<double>(tooltipLines_.size())) + overlayMargin};
    for (std::size_t line = 0; line < tooltipLines_.size(); ++line) {
        size.x =
            std::max(size.x, painter.measureText(tooltipLines_[line], getLineStyle(line)).x + (2 * overlayMargin) + 1);
    }
    size.x = std::min({size.x, 520.0, bounds.getWidth() - 4});
    const double left = std::max(2.0, std::min(position.x + offset, bounds.right - size.x - 2));
    const double top = position.y + offset + size.y < bounds.bottom ? position.y + offset
                                                                    : std::max(2.0, position.y - offset - size.y);
    const Rect tooltipBox{left, top, left + size.x, top + size.y};
    painter.fillBox({tooltipBox.left - 1, tooltipBox.top, tooltipBox.right + 2, tooltipBox.bottom + 3}, {}, 8, 0.12);
    painter.fillBox(tooltipBox, getPalette().border, 6);
    painter.fillBox(tooltipBox.inflate(-1), getPalette().isDark ? getPalette().chrome : getTheme().background, 5);
    for (std::size_t line = 0; line < tooltipLines_.size(); ++line) {
        const double y = top + (overlayMargin / 2) + (lineStep * static_cast<double>(line));
        painter.drawText(tooltipLines_[line], {left + overlayMargin, y, tooltipBox.right - overlayMargin, y + lineStep},
                         getLineStyle(line));
    }
}

void ImageView::onPress(Point position, bool hasModifier) {
    if (hasViewport()) {
        controller_.handlePress(position, hasModifier);
    }
}

void ImageView::onDrag(Point from, Point to) {
    if (hasViewport()) {
        controller_.handleDrag(from, to);
    }
}

void ImageView::onClick(Point position, bool hasModifier) {
    if (const std::optional<Rect> minimap = getMinimapArea(); minimap && minimap->contains(position)) {
        session_.getNavigator().panToOverviewPoint(viewIndex_, position - Point{minimap->left, minimap->top});
    } else if (hasViewport()) {
        controller_.handleClick(position, hasModifier);
    }
}

void ImageView::onDoubleClick(Point position) {
    if (const std::optional<Rect> minimap = getMinimapArea();
        hasViewport() && !(minimap && minimap->contains(position))) {
        controller_.handleDoubleClick(position);
    }
}

void ImageView::onRightClick(Point position) {
    if (hasViewport()) {
        showMenu_(controller_.handleRightClick(position));
    }
}

void ImageView::handleWheel(const wxMouseEvent& event) {
    using WheelMode = ImageController::WheelMode;
    if (!hasViewport()) {
        return;
    }
    const Point position{static_cast<double>(event.GetX()), static_cast<double>(event.GetY())};
    const double notchCount = 1.0 * event.GetWheelRotation() / event.GetWheelDelta();
    if (event.GetWheelAxis() == wxMOUSE_WHEEL_HORIZONTAL) {
        controller_.handleWheel(position, notchCount, WheelMode::PanHorizontally);
    } else if (event.ShiftDown()) {
        controller_.handleWheel(position, -notchCount, WheelMode::PanHorizontally);
    } else {
        controller_.handleWheel(position, notchCount, event.ControlDown() ? WheelMode::Zoom : WheelMode::Default);
    }
}

void ImageView::handleScroll(const wxScrollEvent& event) {
    if (const std::optional<ScrollRange> range = getScrollRange()) {
        session_.getNavigator().scrollDown(viewIndex_, event.GetPosition() - range->offset);
    }
}

void ImageView::onPointerMove() {
    const std::optional<Point> position = getPointer();
    hoveredComposerVersion_ = hasViewport() ? session_.getViewport(viewIndex_).getComposerVersion() : 0;
    session_.getNavigator().setPointer(viewIndex_, position);
    if (!isDragging()) {
        const bool isOnRuler = hasViewport() && position && controller_.isOnRuler(*position);
        SetCursor(isOnRuler ? wxCursor(wxCURSOR_IBEAM) : wxNullCursor);
    }
    Refresh();
}

} // namespace orrery
