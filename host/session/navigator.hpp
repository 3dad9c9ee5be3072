#pragma once

#include "session/document/document.hpp"
#include "session/history.hpp"
#include "session/replay/playback.hpp"
#include "session/selection/selection.hpp"
#include "session/viewport.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

class LivePipeline;
class ScopeModel;
class SelectionModel;

/// Moves the cameras and the root, and keeps their history. With two runs side by side, both views move together.
class Navigator {
public:
    /// `viewports` has one element per view of the pipeline's document. `onChanged` is called when a camera has moved.
    Navigator(LivePipeline& pipeline, const std::vector<std::unique_ptr<Viewport>>& viewports,
              SelectionModel& selectionModel, ScopeModel& scopeModel, std::function<void()> onChanged);

    /// `pointer` is nullopt when the mouse is outside the view.
    void setPointer(std::size_t viewIndex, std::optional<Point> pointer);
    [[nodiscard]] std::size_t getHoveredViewIndex() const {
        return hoveredViewIndex_ < viewports_.size() ? hoveredViewIndex_ : 0;
    }
    /// Returns the anchor for keyboard zoom: the pointer, else the selection, else the center.
    [[nodiscard]] Point computeZoomAnchor() const;
    /// Returns what a click at `point` selects.
    [[nodiscard]] Selection hitTest(std::size_t viewIndex, Point point) const;
    /// Handles a double click: sets the root to a subtree, and zooms in on any other mark.
    void activateMarkAt(std::size_t viewIndex, Point point);

    void zoom(std::size_t viewIndex, Point pointer, double factor);
    void pan(std::size_t viewIndex, Point from, Point to);
    /// A negative `pixels` scrolls up.
    void scrollDown(std::size_t viewIndex, double pixels);
    /// Pans to the content at `point` of the minimap, keeping the zoom if possible.
    void panToOverviewPoint(std::size_t viewIndex, Point point);
    void resetZoom();
    /// `root` is a node of the first view.
    void setRoot(NodeId root);

    /// Zooms to the selected node, else to the selected range. Changes the root or the layout settings that hide it.
    void zoomToSelection();
    /// Zooms to the selected node if it is not visible.
    void keepSelectionVisible();
    /// Both select, and zoom to the node: the first if it is not visible, the second also if it is folded.
    void selectAndKeepVisible(Selection selection, bool extendsSelection = false);
    void selectAndReveal(Selection selection);
    /// Selects the node that is next to the selected one on the screen; see findAdjacentNode().
    void moveSelection(Point direction);
    /// Zooms to the selected range, in each layout that shows time.
    void zoomToRange();
    /// Selects `range`, which is in the lane ids of the first view, and zooms to it.
    void selectAndRevealRange(const Scope& range);

    /// Calls LivePipeline::showSelection(). Back and Undo then return to the current view, root, cameras and selection.
    void openSelectionView(const View& selectionView, const Scope& scope);

    [[nodiscard]] bool canNavigate(Direction direction) const;
    /// Restores the previous or next root, cameras and selection.
    void navigate(Direction direction);
    void clearHistory() { history_.clear(); }
    /// For the owner. `previous` is null unless it is the same run.
    void handleDocumentReplaced(const Document* previous);

private:
    struct NavigationState {
        NodeId root = 0;
        std::string layoutNames;
        std::vector<Camera> cameras;
        Selection selection;
        std::optional<Scope> range{};
    };

    /// The state before openSelectionView(). Its ids are valid again once the document has the same view and scope.
    struct ReturnPoint {
        View view;
        ScopeRequest scope;
        NavigationState state;

        [[nodiscard]] bool matchesConfig(const DocumentConfig& config) const {
            return view == config.view && scope == config.scope;
        }
    };

    [[nodiscard]] NodeId getRoot() const;
    [[nodiscard]] NavigationState captureState() const;
    void restoreState(const NavigationState& state);
    /// Starts the edit of the layout settings that reveals the selection. Returns false if none is needed.
    bool applyRevealAction();
    /// Zooms to the selected node unless `isShown` holds for it in the view of the selection.
    void revealSelection(bool (Viewport::*isShown)(NodeId));
    void forEachLinkedView(std::size_t viewIndex, const std::function<void(std::size_t)>& visit);

    LivePipeline& pipeline_;
    const std::vector<std::unique_ptr<Viewport>>& viewports_;
    SelectionModel& selectionModel_;
    ScopeModel& scopeModel_;
    std::function<void()> onChanged_;

    History<NavigationState> history_;
    std::vector<ReturnPoint> returnPoints_;
    std::size_t hoveredViewIndex_ = 0;
    std::optional<Point> pointer_;
};

} // namespace orrery
