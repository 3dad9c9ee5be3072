#include "session/document/document.hpp"

#include "compose/panel_layout.hpp"
#include "pipeline/node_mapping.hpp"
#include "pipeline/pipeline.hpp"
#include "view/defaults.hpp"
#include "view/field.hpp"
#include "view/panels.hpp"
#include "view/style.hpp"
#include "view/view_edits.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/build/flame_chart.hpp>
#include <orrery/model/label_path.hpp>

#include <algorithm>

namespace orrery {
namespace {

struct StageResults {
    StageOutputs outputs;
    StagePlan plan;
};

/// Returns the stages of `view` that do not depend on its layout.
StageResults getStagesBeforeFlameChart(const DocumentView& view) {
    StageResults results{view.stageOutputs, view.stagePlan};
    if (std::exchange(results.plan.hasFlameChart, false)) {
        results.outputs.pop_back();
    }
    return results;
}

bool isSecondRun(const DocumentConfig& config, std::size_t viewIndex) {
    return viewIndex == 1 && !config.secondInputs.empty();
}

const std::vector<std::string>& getViewInputs(const DocumentConfig& config, std::size_t viewIndex) {
    return isSecondRun(config, viewIndex) ? config.secondInputs : config.inputs;
}

class DocumentBuilder {
public:
    DocumentBuilder(const PluginRegistry& registry, const DocumentConfig& config, const Document* previous,
                    const Progress& progress)
        : registry_(registry), config_(config), previous_(previous), progress_(progress), document_{config, {}} {}

    Document build(NodeId root) && {
        const std::vector<View> panels = expandTitledPanels(config_.view);
        for (std::size_t index = 0; index < panels.size(); ++index) {
            addView(panels[index], index, root);
        }
        if (panels.size() == 1 && !config_.secondInputs.empty()) {
            View view = document_.views.front().resolvedView;
            view.title.clear();
            addView(std::move(view), 1, root);
        }
        const std::vector<FrameComposer> composers = collectComposers(document_.views);
        document_.areViewsStacked = arePanelsStacked(composers);
        document_.replayClock = ReplayClock(composers, !config_.secondInputs.empty());
        return std::move(document_);
    }

private:
    /// A node of the last of `outputs`.
    struct RootNode {
        StageOutputs outputs{};
        NodeId node = 0;
    };

    /// A view whose results may be reused.
    struct CachedView {
        const DocumentView* view;
        /// If false, only the trace as loaded is valid.
        bool hasSameScope;
    };

    void addView(View view, std::size_t viewIndex, NodeId root) {
        const std::vector<CachedView> cachedViews = listCachedViews(viewIndex);
        StageResults stages = runStages(view, viewIndex, cachedViews);
        if (invalidatesLayout(viewIndex, *stages.outputs.back())) {
            document_.config.layoutHistory.recordLayout(std::exchange(view.layout, {}));
            updatePanel(document_.config.view, viewIndex, [](View& panel) { panel.layout = {}; });
        }
        for (const std::string& key : listInvalidatedStyleKeys(viewIndex, view, *stages.outputs.back())) {
            const auto eraseSetting = [&](View& panel) {
                std::erase_if(panel.style, [&](const auto& setting) { return setting.first == key; });
            };
            eraseSetting(view);
            updatePanel(document_.config.view, viewIndex, eraseSetting);
        }
        const RootNode rootNode =
            viewIndex == 0 ? resolveFirstRoot(stages, root)
                           : RootNode{document_.views.front().stageOutputs, document_.views.front().composer.getRoot()};
        document_.views.push_back(buildView(std::move(stages), std::move(view), cachedViews, rootNode));
    }

    /// See buildDocument() for `root`.
    [[nodiscard]] RootNode resolveFirstRoot(const StageResults& stages, NodeId root) const {
        if (previous_ == nullptr && root != 0) {
            const std::shared_ptr<const Trace>& transformed = stages.outputs[stages.plan.transformCount];
            validateNodeId("--root", root, {0, transformed->tree.size()});
            return {{stages.outputs.front(), transformed}, root};
        }
        return previous_ != nullptr && hasSameInputs() ? RootNode{previous_->views.front().stageOutputs, root}
                                                       : RootNode();
    }

    [[nodiscard]] bool hasSameInputs() const {
        return previous_ != nullptr && previous_->config.inputs == config_.inputs;
    }

    /// Returns whether a change of the panel's transforms gave `trace`, which its unchanged layout cannot show.
    [[nodiscard]] bool invalidatesLayout(std::size_t panelIndex, const Trace& trace) const {
        if (!hasSameInputs() ||
            panelIndex >= std::min(countPanels(config_.view), countPanels(previous_->config.view))) {
            return false;
        }
        const View panel = expandPanels(config_.view)[panelIndex];
        const View previousPanel = expandPanels(previous_->config.view)[panelIndex];
        return !panel.layout.name.empty() && panel.layout == previousPanel.layout &&
               panel.transforms != previousPanel.transforms && !canBuildFlameChart(trace) &&
               !registry_.getLayout(panel.layout.name).stage->canShow(trace);
    }

    /// Returns the unchanged style settings of `view` that name a field which a change of the transforms has removed.
    [[nodiscard]] std::vector<std::string> listInvalidatedStyleKeys(std::size_t panelIndex, const View& view,
                                                                    const Trace& trace) const {
        std::vector<std::string> keys;
        if (!hasSameInputs() || panelIndex >= std::min(countPanels(config_.view), previous_->views.size()) ||
            view.transforms == previous_->views[panelIndex].resolvedView.transforms) {
            return keys;
        }
        const DocumentView& previousView = previous_->views[panelIndex];
        for (const Parameter& parameter : getStyleParameters()) {
            const Value& field = lookupValue(view.style, parameter.name);
            if (parameter.subject == Parameter::Subject::Field && !field.isNull() &&
                field == lookupValue(previousView.resolvedView.style, parameter.name) &&
                hasField(previousView.getTrace(), field.text()) && !hasField(trace, field.text())) {
                keys.push_back(parameter.name);
            }
        }
        return keys;
    }

    /// Returns the previous and the new views that have the loaded trace of the view `viewIndex`, its predecessor
    /// first.
    [[nodiscard]] std::vector<CachedView> listCachedViews(std::size_t viewIndex) const {
        std::vector<CachedView> cachedViews;
        for (const Document* const document : {previous_, &document_}) {
            if (document == nullptr || document->config.reloadGeneration != config_.reloadGeneration ||
                document->config.view.source != config_.view.source) {
                continue;
            }
            for (std::size_t index = 0; index < document->views.size(); ++index) {
                if (isSecondRun(document->config, index) == isSecondRun(config_, viewIndex) &&
                    getViewInputs(document->config, index) == getViewInputs(config_, viewIndex)) {
                    cachedViews.insert(index == viewIndex ? cachedViews.begin() : cachedViews.end(),
                                       {&document->views[index], document->config.scope == config_.scope});
                }
            }
        }
        return cachedViews;
    }

    [[nodiscard]] StageResults runStages(const View& view, std::size_t viewIndex,
                                         const std::vector<CachedView>& cachedViews) const {
        const DocumentView* cachedView = nullptr;
        StageOutputs outputs;
        for (const auto [candidate, hasSameScope] : cachedViews) {
            const std::vector<StageConfig>& cachedTransforms = candidate->resolvedView.transforms;
            if (hasSameScope && cachedTransforms == view.transforms) {
                return getStagesBeforeFlameChart(*candidate);
            }
            const auto equalCount =
                std::ranges::mismatch(view.transforms, cachedTransforms).in1 - view.transforms.begin();
            if (const auto outputCount = 1 + (hasSameScope ? equalCount : 0); outputCount > std::ssize(outputs)) {
                cachedView = candidate;
                outputs.assign(candidate->stageOutputs.begin(), candidate->stageOutputs.begin() + outputCount);
            }
        }
        const std::vector<std::string>& inputs = getViewInputs(config_, viewIndex);
        if (outputs.empty()) {
            outputs.push_back(std::make_shared<const Trace>(readInputs(registry_, inputs, view.source, progress_)));
        }
        ScopeRequest request = config_.scope;
        if (isSecondRun(config_, viewIndex)) {
            if (const auto& firstScope = document_.views.front().stagePlan.appliedScope) {
                request = adaptScopeRequest(request, firstScope->resolved, *outputs.front());
            }
        }
        TransformRunner runner(registry_, view, request);
        if (const auto scope = cachedView == nullptr ? std::nullopt : cachedView->stagePlan.appliedScope;
            scope && scope->transformIndex + 1 < outputs.size()) {
            runner.setAppliedScope(*scope);
        }
        try {
            appendRemainingOutputs(runner, view, outputs);
        } catch (const Error& error) {
            throw Error({config_.secondInputs.empty() ? "" : inputs.front()}, error.what());
        }
        return {std::move(outputs), {view.transforms.size(), runner.getAppliedScope()}};
    }

    void appendRemainingOutputs(TransformRunner& runner, const View& view, StageOutputs& outputs) const {
        for (std::size_t index = outputs.size() - 1; index < view.transforms.size(); ++index) {
            progress_.report("Applying " + view.transforms[index].name, 0);
            outputs.push_back(std::make_shared<const Trace>(runner.applyTransform(*outputs.back(), index, progress_)));
        }
        if (const ScopedTrace last = runner.finish(*outputs.back()); !last.scope.isWholeTrace()) {
            outputs.push_back(std::make_shared<const Trace>(restrictToScope(last.trace, last.scope, progress_)));
        }
    }

    /// Reuses a flame chart that was built from the same trace.
    void appendFlameChart(StageResults& stages, const std::vector<CachedView>& cachedViews) const {
        const auto source = std::ranges::find_if(cachedViews, [&](const CachedView& cached) {
            return cached.view->stagePlan.hasFlameChart &&
                   getStagesBeforeFlameChart(*cached.view).outputs.back() == stages.outputs.back();
        });
        stages.outputs.push_back(source != cachedViews.end() ? source->view->stageOutputs.back()
                                                             : std::make_shared<const Trace>(
                                                                   buildFlameChart(*stages.outputs.back(), progress_)));
        stages.plan.hasFlameChart = true;
    }

    /// Reuses the indexes of a view that has the same trace.
    [[nodiscard]] DocumentView buildView(StageResults stages, View view, const std::vector<CachedView>& cachedViews,
                                         const RootNode& rootNode) const {
        if (needsFlameChart(registry_, view.layout.name, *stages.outputs.back())) {
            appendFlameChart(stages, cachedViews);
        }
        auto [outputs, plan] = std::move(stages);
        const Trace& trace = *outputs.back();
        if (lookupValue(view.style, "theme").isNull()) {
            assignValue(view.style, "theme", config_.theme);
        }
        view = applyDefaults(registry_, std::move(view), trace);
        NodeId root = rootNode.node == 0 ? 0 : mapNodeBetweenViews(outputs, rootNode.outputs, rootNode.node);
        root = root == noNode ? 0 : root;
        const View titledView = appendToTitle(view, plan.appliedScope ? plan.appliedScope->resolved.description : "");
        const auto cached = std::ranges::find(cachedViews, &trace,
                                              [](const CachedView& candidate) { return &candidate.view->getTrace(); });
        if (cached == cachedViews.end()) {
            FrameComposer composer(registry_, trace, titledView, progress_, root);
            return {std::move(outputs), std::move(plan), std::move(view), std::move(composer)};
        }
        const DocumentView* const source = cached->view;
        const bool isUnchanged = source->resolvedView == view && source->composer.getRoot() == root;
        FrameComposer composer =
            isUnchanged ? source->composer : FrameComposer(registry_, source->composer, titledView, progress_, root);
        return {std::move(outputs), std::move(plan), std::move(view), std::move(composer), source->replayIndex};
    }

    const PluginRegistry& registry_;
    const DocumentConfig& config_;
    const Document* previous_;
    const Progress& progress_;
    Document document_;
};

} // namespace

bool DocumentView::canUseLayout(const Layout& layout) const {
    return stagePlan.hasFlameChart || canBuildFlameChart(getTrace()) || layout.canShow(getTrace());
}

Document buildDocument(const PluginRegistry& registry, const DocumentConfig& config, const Document* previous,
                       NodeId root, const Progress& progress) {
    Document document = DocumentBuilder(registry, config, previous, progress).build(root);
    // Composing one frame builds the lazy indexes, which would otherwise block the GUI thread.
    for (const DocumentView& documentView : document.views) {
        progress.check();
        std::ignore = documentView.composer.composeFrame({.size = {320, 240}});
    }
    return document;
}

Document prepareDocumentForReplay(Document document, const Progress& progress) {
    const DocumentView& first = document.views.front();
    for (DocumentView& documentView : document.views) {
        if (!documentView.replayIndex && documentView.stageOutputs.back() == first.stageOutputs.back()) {
            documentView.replayIndex = first.replayIndex;
        }
        if (!documentView.replayIndex) {
            progress.report("Preparing the replay", 0);
            documentView.composer.getStateIndex().buildReplayIndexes();
            documentView.replayIndex = std::make_shared<const ReplayIndex>(
                buildReplayIndex(documentView.getTrace(), documentView.composer.getStateIndex(), progress));
        }
    }
    return document;
}

NodeId mapNodeBetweenViews(const StageOutputs& to, const StageOutputs& from, NodeId node) {
    return (to.front() == from.front() ? findNodeByOrigin : findNodeByLabelPath)(*to.back(), *from.back(), node);
}

EventId mapEventBetweenViews(const StageOutputs& to, const StageOutputs& from, EventId event) {
    return to.front() == from.front() ? findEventByOrigin(*to.back(), *from.back(), event) : noEvent;
}

} // namespace orrery
