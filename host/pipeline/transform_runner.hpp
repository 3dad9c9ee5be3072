#pragma once

#include "loader/plugin_registry.hpp"
#include "pipeline/scope_request.hpp"
#include "view/view.hpp"

#include <orrery/table/restriction.hpp>

#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// The output of the last transform.
struct ScopedTrace {
    Trace trace;
    /// What remains to be applied to `trace`: the whole trace if a transform needed the scope first.
    Scope scope{};
    /// The result of formatScope(), wherever the scope is applied.
    std::string scopeDescription{};
};

/// Applies the transforms of a view, and a scope as late as possible, so that node ids stay those of the whole trace.
/// That is before the first transform that drops times or lanes, or takes a second input. The values of a sampled
/// profile depend on the scope, so there it precedes every transform that names no node.
class TransformRunner {
public:
    struct AppliedScope {
        ResolvedScope resolved;
        /// The number of transforms that preceded the scope.
        std::size_t transformIndex = 0;
    };

    /// `context` is passed to restrictToScope().
    TransformRunner(const PluginRegistry& registry, View view, ScopeRequest request = {},
                    ScopeContext context = ScopeContext::Keep);

    /// `trace` is the result of the transforms before `index`.
    Trace applyTransform(const Trace& trace, std::size_t index, const Progress& progress);
    /// `trace` is the result of all transforms.
    ScopedTrace finish(Trace trace);
    /// Calls applyTransform() for each transform from `firstIndex` on, then finish().
    ScopedTrace run(Trace trace, const Progress& progress, std::size_t firstIndex = 0);
    /// Returns the result of run() for each element of expandPanels(). The shared transforms run once.
    std::vector<ScopedTrace> runPanels(Trace trace, const Progress& progress);

    [[nodiscard]] const std::optional<AppliedScope>& getAppliedScope() const { return appliedScope_; }
    /// For a caller that resumes from a cached output, to which an earlier runner applied `appliedScope`.
    void setAppliedScope(AppliedScope appliedScope) { appliedScope_ = std::move(appliedScope); }

private:
    [[nodiscard]] bool isScopePending() const { return !appliedScope_ && !request_.isEmpty(); }
    /// Records that the scope applies after `transformIndex` transforms, and adds a note to `trace`.
    Scope resolvePendingScope(Trace& trace, std::size_t transformIndex);
    [[nodiscard]] Trace callTransform(const Trace& trace, std::size_t index, const Progress& progress) const;
    [[nodiscard]] Trace transformSecondaryInput(const Trace& trace, std::vector<StageConfig> transforms,
                                                const Progress& progress) const;

    const PluginRegistry& registry_;
    View view_;
    ScopeRequest request_;
    ScopeContext context_;
    std::optional<AppliedScope> appliedScope_;
};

} // namespace orrery
