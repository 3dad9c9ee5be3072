#pragma once

#include "compose/frame_composer.hpp"
#include "session/job_runner.hpp"
#include "session/panes/list_model.hpp"

#include <map>
#include <memory>
#include <span>

namespace orrery {

class Session;

/// The call tree as indented rows with their values in the session's scope, expanded down to the selection. Once a
/// node's children are sorted, the cost depends on the number of expanded nodes, not on the number of their children.
class OutlineModel final : public ListModel {
public:
    explicit OutlineModel(Session& session);

    void sync() override;
    [[nodiscard]] std::size_t size() const override { return rowCount_; }
    [[nodiscard]] Row getRow(std::size_t index) const override;
    /// Returns nullopt for the tree's own order, which sorting by the first column restores.
    [[nodiscard]] std::optional<SortOrder> getSortOrder() const override { return sortOrder_; }
    void selectRow(std::size_t index, std::size_t column, bool extendsSelection) override;
    MenuContext selectRowForMenu(std::size_t index, std::size_t column) override;
    void activateRow(std::size_t index) override;
    void toggleRow(std::size_t index) override;
    void sortByColumn(std::size_t column) override;

    [[nodiscard]] NodeId getNodeAtRow(std::size_t index) const;

private:
    /// Siblings on consecutive rows.
    struct SiblingRun {
        std::size_t firstRow;
        std::span<const NodeId> nodes;
    };

    void resetTree();
    void updateValues();
    void expandAncestors(NodeId node);
    /// Siblings are in ascending order of this key, then of their ids.
    [[nodiscard]] std::int64_t getSortKey(NodeId node) const;
    /// `node` must be expanded.
    std::span<const NodeId> getOrSortChildren(NodeId node);
    /// Returns the index of `node` in the sorted `siblings`, or their count if it is none of them.
    [[nodiscard]] std::size_t findSiblingIndex(std::span<const NodeId> siblings, NodeId node) const;
    void rebuildRows();
    void resortRows();

    Session& session_;
    std::shared_ptr<const Trace> trace_;
    std::optional<FrameComposer> composer_;
    std::uint64_t composerVersion_ = 0;
    /// The replay time, at which nodes are named.
    Time time_ = never;
    std::shared_ptr<const Scope> scope_;
    /// `trace_` with its values clipped to the scope.
    std::shared_ptr<const Trace> clippedTrace_;
    Job clippingJob_;
    NodeId root_ = 0;
    /// The node on the first row: the root, unless the selection is more than maxExpandedLevels below it.
    NodeId topNode_ = 0;
    NodeId selectedNode_ = noNode;
    std::optional<SortOrder> sortOrder_;
    /// For each expanded node, its sorted children; empty until they are needed.
    std::map<NodeId, std::vector<NodeId>> expandedNodes_;
    std::vector<SiblingRun> runs_;
    std::size_t rowCount_ = 0;
};

} // namespace orrery
