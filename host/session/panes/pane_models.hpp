#pragma once

#include "session/panes/list_model.hpp"

#include <orrery/base/value.hpp>

#include <memory>

// The list models of the smaller panes.
namespace orrery {

class Session;
struct Trace;

/// The nodes that are suspended at the replay time, each with what it waits for.
class SuspendedListModel final : public ListModel {
public:
    explicit SuspendedListModel(Session& session);

    void sync() override;
    [[nodiscard]] std::size_t size() const override { return rowCount_; }
    [[nodiscard]] Row getRow(std::size_t index) const override;
    void selectRow(std::size_t index, std::size_t column, bool extendsSelection) override;
    MenuContext selectRowForMenu(std::size_t index, std::size_t column) override;
    void activateRow(std::size_t index) override;

private:
    [[nodiscard]] NodeId findNodeAtRow(std::size_t index) const;

    Session& session_;
    /// Null until the replay is ready.
    std::shared_ptr<const Trace> trace_;
    Time time_ = never;
    std::size_t rowCount_ = 0;
};

/// The trace's notes, the problems that were repaired while loading it, and the plugins that failed to load.
class ProblemListModel final : public VectorListModel {
public:
    explicit ProblemListModel(Session& session);
    void sync() override;

private:
    void rebuildRows();

    Session& session_;
    std::shared_ptr<const Trace> trace_;
};

/// The meaning of the colors and badges of the first view.
class LegendModel final : public VectorListModel {
public:
    explicit LegendModel(Session& session);
    void sync() override;

private:
    Session& session_;
    std::weak_ptr<const Trace> trace_;
    Value::Map style_;
    NodeId root_ = noNode;
};

/// Returns the banner text for the problems of `trace`; empty if it has none.
std::string formatProblemSummary(const Trace& trace);

} // namespace orrery
