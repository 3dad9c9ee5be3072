#include "session/image_controller.hpp"

#include "session/session.hpp"

#include <cmath>

namespace orrery {
namespace {

constexpr double zoomPerNotch = 1.3;
constexpr double pixelsPerNotch = 60;

} // namespace

ImageController::ImageController(Session& session, std::size_t viewIndex) : session_(session), viewIndex_(viewIndex) {}

bool ImageController::isOnRuler(Point position) const {
    const Viewport& viewport = session_.getViewport(viewIndex_);
    return session_.getScopeModel().canSelectRange(viewIndex_) &&
           viewport.getArrangement().isOnRuler(viewport.getFrameParams(), position);
}

void ImageController::handlePress(Point position, bool hasModifier) {
    session_.getPipeline().setActiveViewIndex(viewIndex_);
    rangeAnchor_.reset();
    if (hasModifier ? session_.getScopeModel().canSelectRange(viewIndex_) : isOnRuler(position)) {
        rangeAnchor_ = position;
    }
}

void ImageController::handleDrag(Point from, Point to) {
    const Viewport& viewport = session_.getViewport(viewIndex_);
    const std::optional<Scope> range =
        rangeAnchor_ ? viewport.getArrangement().selectScope(viewport.getFrameParams(), *rangeAnchor_, to)
                     : std::nullopt;
    if (!range) {
        session_.getNavigator().pan(viewIndex_, from, to);
        return;
    }
    // Commands prefer a selected node to the range, so the newer selection must replace it.
    if (SelectionModel& selectionModel = session_.getSelectionModel(); !selectionModel.getSelection().empty()) {
        selectionModel.select({});
    }
    session_.getScopeModel().selectRangeThrottled(*range, viewIndex_);
}

bool ImageController::clickLayoutControl(Point position) {
    if (isOnRuler(position)) {
        session_.getScopeModel().selectRange({});
        return true;
    }
    const std::optional<LayoutAction> action = session_.getViewport(viewIndex_).findClickAction(position);
    if (action) {
        session_.getPipeline().editLayoutSettings(action->settings, viewIndex_);
    }
    return action.has_value();
}

void ImageController::handleClick(Point position, bool hasModifier) {
    if (!clickLayoutControl(position)) {
        session_.getSelectionModel().select(session_.getNavigator().hitTest(viewIndex_, position), hasModifier);
    }
}

void ImageController::handleDoubleClick(Point position) {
    if (!clickLayoutControl(position)) {
        session_.getNavigator().activateMarkAt(viewIndex_, position);
    }
}

MenuContext ImageController::handleRightClick(Point position) {
    session_.getPipeline().setActiveViewIndex(viewIndex_);
    session_.getSelectionModel().select(session_.getNavigator().hitTest(viewIndex_, position));
    return {.selection = session_.getSelectionModel().getSelection(), .position = position};
}

void ImageController::handleWheel(Point position, double notchCount, WheelMode mode) {
    Navigator& navigator = session_.getNavigator();
    if (mode == WheelMode::PanHorizontally) {
        navigator.pan(viewIndex_, position, position - Point{notchCount * pixelsPerNotch, 0});
    } else if (mode == WheelMode::Default && session_.getViewport(viewIndex_).getScrollRange()) {
        navigator.scrollDown(viewIndex_, -notchCount * pixelsPerNotch);
    } else {
        navigator.zoom(viewIndex_, position, std::pow(zoomPerNotch, notchCount));
    }
}

} // namespace orrery
