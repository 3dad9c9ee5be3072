#pragma once

#include <orrery/scene/geometry.hpp>

#include <cmath>
#include <vector>

namespace orrery {

inline constexpr double textHalfHeight = 4.5;

inline Point makeUnitVector(double angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// Tracks which cells of the plot area are occupied.
class OccupancyGrid {
public:
    explicit OccupancyGrid(const Rect& area)
        : area_(area), columnCount_(static_cast<std::size_t>(area.getWidth() / cellSize) + 1),
          occupied_(columnCount_ * (static_cast<std::size_t>(area.getHeight() / cellSize) + 1)) {}

    [[nodiscard]] bool isOccupied(Point point) const {
        return !area_.contains(point) || occupied_[getCellIndex(point)];
    }

    void occupy(Point point) {
        if (area_.contains(point)) {
            occupied_[getCellIndex(point)] = true;
        }
    }

    /// Occupies the cells of a line of text, with `padding` at both ends. Returns false, occupying none, unless all are
    /// free and within the plot area.
    bool tryReserve(Point start, double angle, double width, double padding) {
        const Point direction = makeUnitVector(angle);
        const Point normal{-direction.y, direction.x};
        const double paddedWidth = width + (2 * padding);
        const int stepCount = 1 + static_cast<int>(paddedWidth / (cellSize * 0.7));
        pendingCells_.clear();
        for (int step = 0; step <= stepCount; ++step) {
            for (const double side : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
                const Point point =
                    start + direction * ((paddedWidth * step / stepCount) - padding) + normal * (side * textHalfHeight);
                if (isOccupied(point)) {
                    return false;
                }
                pendingCells_.push_back(getCellIndex(point));
            }
        }
        for (const std::size_t cell : pendingCells_) {
            occupied_[cell] = true;
        }
        return true;
    }

private:
    static constexpr double cellSize = 3;

    [[nodiscard]] std::size_t getCellIndex(Point point) const {
        return (static_cast<std::size_t>((point.y - area_.top) / cellSize) * columnCount_) +
               static_cast<std::size_t>((point.x - area_.left) / cellSize);
    }

    Rect area_;
    std::size_t columnCount_;
    std::vector<bool> occupied_;
    std::vector<std::size_t> pendingCells_;
};

} // namespace orrery
