#include "session/panes/outline_model.hpp"

#include "session/session.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/tree_index.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::uint32_t maxExpandedLevels = 500;
constexpr std::size_t outlineSelfColumn = 1;
constexpr std::size_t outlineTotalColumn = 2;

} // namespace

OutlineModel::OutlineModel(Session& session) : session_(session) {
    setPlaceholder("There is no tree to show.");
}

void OutlineModel::sync() {
    const std::uint64_t composerVersion = session_.isOpen() ? session_.getViewport().getComposerVersion() : 0;
    if (std::exchange(composerVersion_, composerVersion) != composerVersion || session_.getTrace() != trace_) {
        composer_ = session_.isOpen() ? std::optional(session_.getView().composer) : std::nullopt;
        if (session_.getTrace() != trace_ || (composer_ && composer_->getRoot() != root_)) {
            resetTree();
        }
        markChanged();
    }
    if (!trace_ || isHidden()) {
        return;
    }
    if (const Time time = session_.getReplay().getViewTime(0);
        std::exchange(time_, time) != time && !session_.getView().composer.usesLabelsAsNames()) {
        markChanged();
    }
    if (std::exchange(scope_, session_.getScope()) != session_.getScope()) {
        updateValues();
    }
    if (const NodeId node = session_.getSelectionModel().getSelectedNode();
        std::exchange(selectedNode_, node) != node) {
        if (node != noNode && trace_->tree.getSubtree(root_).contains(node)) {
            expandAncestors(node);
        }
        rebuildRows();
    }
}

void OutlineModel::resetTree() {
    const bool isNewTrace = std::exchange(trace_, session_.getTrace()) != session_.getTrace();
    if (isNewTrace) {
        // Slices are listed in order of time.
        sortOrder_ =
            trace_ && trace_->hasNodeTimes() ? std::nullopt : std::optional(SortOrder{outlineTotalColumn, true});
    }
    topNode_ = root_ = composer_ ? composer_->getRoot() : 0;
    clippingJob_.cancel();
    scope_ = nullptr;
    clippedTrace_ = nullptr;
    selectedNode_ = noNode;
    expandedNodes_ = {{root_, {}}};
    setColumns({{"node" + (trace_ ? formatCompactUnitSuffix(trace_->valueUnit) : "")},
                {"self", true},
                {"total", true},
                {"percent", true}});
    markReset();
    rebuildRows();
}

void OutlineModel::updateValues() {
    clippingJob_.cancel();
    if (!scope_->hasTimeRange() && scope_->lanes.empty()) {
        clippedTrace_ = trace_;
        resortRows();
        return;
    }
    clippingJob_ = session_.getJobRunner().submit(
        [trace = trace_, scope = scope_](const Progress&) {
            return std::make_shared<const Trace>(clipValues(*trace, *scope));
        },
        [this](std::shared_ptr<const Trace> clippedTrace) {
            session_.getJobRunner().releaseAsync(std::exchange(clippedTrace_, std::move(clippedTrace)));
            resortRows();
            session_.notifyChanged();
        },
        session_.makeErrorHandler());
}

void OutlineModel::expandAncestors(NodeId node) {
    const Tree& tree = trace_->tree;
    const std::uint32_t depth = tree.getIndex().getDepth(node);
    if (!tree.getSubtree(topNode_).contains(node) || depth - tree.getIndex().getDepth(topNode_) > maxExpandedLevels) {
        const bool isTooDeep = depth - tree.getIndex().getDepth(root_) > maxExpandedLevels;
        topNode_ = isTooDeep ? tree.getIndex().findAncestor(node, depth - (maxExpandedLevels / 2)) : root_;
    }
    while (node != topNode_) {
        node = tree.parent(node);
        expandedNodes_.try_emplace(node);
    }
}

std::int64_t OutlineModel::getSortKey(NodeId node) const {
    if (!sortOrder_) {
        return 0;
    }
    const double value =
        sortOrder_->column == outlineSelfColumn ? clippedTrace_->getSelfValue(node) : clippedTrace_->nodes.value[node];
    return makeDescendingKey(sortOrder_->isDescending ? value : -value);
}

std::span<const NodeId> OutlineModel::getOrSortChildren(NodeId node) {
    const TreeIndex& treeIndex = trace_->tree.getIndex();
    const std::span<const NodeId> children =
        treeIndex.getLevelNodes(treeIndex.getDepth(node) + 1, trace_->tree.getSubtree(node));
    if (!sortOrder_ || children.size() < 2) {
        return children;
    }
    std::vector<NodeId>& sortedChildren = expandedNodes_.at(node);
    if (sortedChildren.empty()) {
        sortedChildren.reserve(children.size());
        for (const std::uint32_t index :
             sortIndexes(children.size(), [&](std::uint32_t child) { return getSortKey(children[child]); })) {
            sortedChildren.push_back(children[index]);
        }
    }
    return sortedChildren;
}

std::size_t OutlineModel::findSiblingIndex(std::span<const NodeId> siblings, NodeId node) const {
    if (node == noNode || trace_->tree.parent(node) != trace_->tree.parent(siblings.front())) {
        return siblings.size();
    }
    const auto getOrder = [this](NodeId sibling) { return std::pair(getSortKey(sibling), sibling); };
    const auto found = std::ranges::lower_bound(siblings, getOrder(node), {}, getOrder);
    return found != siblings.end() && *found == node ? static_cast<std::size_t>(found - siblings.begin())
                                                     : siblings.size();
}

void OutlineModel::rebuildRows() {
    runs_.clear();
    rowCount_ = 0;
    std::optional<std::size_t> selectedRow;
    std::vector<std::span<const NodeId>> pending;
    if (clippedTrace_ && !trace_->tree.empty()) {
        pending.emplace_back(&topNode_, 1);
    }
    while (!pending.empty()) {
        const std::span<const NodeId> siblings = pending.back();
        pending.pop_back();
        std::size_t expandedIndex = siblings.size();
        for (const auto& [node, children] : expandedNodes_) {
            expandedIndex = std::min(expandedIndex, findSiblingIndex(siblings, node));
        }
        const std::span<const NodeId> run = siblings.first(std::min(expandedIndex + 1, siblings.size()));
        if (const std::size_t index = findSiblingIndex(run, selectedNode_); index < run.size()) {
            selectedRow = rowCount_ + index;
        }
        runs_.push_back({rowCount_, run});
        rowCount_ += run.size();
        if (run.size() < siblings.size()) {
            pending.push_back(siblings.subspan(run.size()));
        }
        if (expandedIndex < siblings.size() && !trace_->tree.isLeaf(run.back())) {
            pending.push_back(getOrSortChildren(run.back()));
        }
    }
    setCurrentIndex(selectedRow);
    markChanged();
}

void OutlineModel::resortRows() {
    for (auto& [node, sortedChildren] : expandedNodes_) {
        sortedChildren.clear();
    }
    rebuildRows();
}

NodeId OutlineModel::getNodeAtRow(std::size_t index) const {
    const SiblingRun& run = *std::prev(std::ranges::upper_bound(runs_, index, {}, &SiblingRun::firstRow));
    return run.nodes[index - run.firstRow];
}

Row OutlineModel::getRow(std::size_t index) const {
    const Trace& trace = *clippedTrace_;
    const NodeId node = getNodeAtRow(index);
    const double totalValue = trace.nodes.value[node];
    const double rootValue = trace.nodes.value[root_];
    const double fraction = rootValue > 0 ? totalValue / rootValue : 0;
    const double selfValue = trace.getSelfValue(node);
    const bool isSortedBySelf = sortOrder_ && sortOrder_->column == outlineSelfColumn;
    Row row{.cells = {composer_ ? composer_->getNodeName(node, time_) : "",
                      formatCompactQuantity(selfValue, trace.valueUnit),
                      formatCompactQuantity(totalValue, trace.valueUnit), formatPercentage(fraction)},
            .style = trace.hasFlag(node, NodeFlag::error) ? Row::Style::Warning : Row::Style::Plain,
            .expander = expandedNodes_.contains(node) ? Row::Expander::Expanded : Row::Expander::Collapsed,
            .indent = trace.tree.getIndex().getDepth(node) - trace.tree.getIndex().getDepth(topNode_),
            .barFraction = isSortedBySelf && rootValue > 0 ? selfValue / rootValue : fraction};
    if (trace.tree.isLeaf(node)) {
        row.expander = Row::Expander::Leaf;
    }
    return row;
}

void OutlineModel::selectRow(std::size_t index, std::size_t /*column*/, bool /*extendsSelection*/) {
    session_.getNavigator().selectAndKeepVisible({.node = getNodeAtRow(index)});
    sync();
}

MenuContext OutlineModel::selectRowForMenu(std::size_t index, std::size_t column) {
    selectRow(index, column, false);
    return {session_.getSelectionModel().getSelection()};
}

void OutlineModel::activateRow(std::size_t index) {
    session_.getSelectionModel().select({.node = getNodeAtRow(index)});
    session_.getNavigator().zoomToSelection();
}

void OutlineModel::toggleRow(std::size_t index) {
    if (const NodeId node = getNodeAtRow(index); expandedNodes_.erase(node) == 0) {
        expandedNodes_.try_emplace(node);
    }
    rebuildRows();
}

void OutlineModel::sortByColumn(std::size_t column) {
    sortOrder_ = column == 0 ? std::nullopt : std::optional(getNextSortOrder(column));
    resortRows();
}

} // namespace orrery
