#pragma once

#include <orrery/table/scope.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

class LivePipeline;
struct Document;

/// The selected range of time and lanes, and the scope of the tables: that range under the current root.
class ScopeModel {
public:
    ScopeModel(const LivePipeline& pipeline, std::function<void()> onChanged);

    /// Returns the selected range in the lane ids of the view `viewIndex`, or null. Its root is 0.
    [[nodiscard]] std::shared_ptr<const Scope> getRange(std::size_t viewIndex = 0) const;
    /// Returns text such as "1.2 s to 1.3 s (100 ms), 3 lanes"; empty without a range.
    [[nodiscard]] std::string formatRange() const;
    /// Returns the scope of the first view's trace; never null. The pointer changes exactly when the scope or the trace
    /// does.
    [[nodiscard]] const std::shared_ptr<const Scope>& getScope() const { return scope_; }

    /// Returns false if the view `viewIndex` has no recorded times, or shows a second run, which has its own clock.
    [[nodiscard]] bool canSelectRange(std::size_t viewIndex) const;
    /// `range` is in the lane ids of the view `viewIndex`; nullopt clears the range.
    void selectRange(const std::optional<Scope>& range, std::size_t viewIndex = 0);
    /// Like selectRange(), but limits the rate at which getScope() changes, since each change restarts the table jobs.
    void selectRangeThrottled(const Scope& range, std::size_t viewIndex);

    /// `seconds` is wall-clock time.
    void advanceTime(double seconds);
    /// Returns whether advanceTime() has pending work.
    [[nodiscard]] bool isThrottling() const { return secondsUntilUpdate_ > 0; }

    /// Maps the range from `previous`, which is null unless it is the same run. Does not call `onChanged`.
    void handleDocumentReplaced(const Document* previous);

private:
    /// `range` is in the lane ids of `source`.
    void setRange(const Scope& range, const Trace& source);
    /// Returns whether the scope has changed.
    bool updateScope();

    const LivePipeline& pipeline_;
    std::function<void()> onChanged_;

    /// One per view, or none.
    std::vector<std::shared_ptr<const Scope>> ranges_;
    std::shared_ptr<const Scope> scope_ = std::make_shared<const Scope>();
    std::weak_ptr<const Trace> scopeTrace_;
    double secondsUntilUpdate_ = 0;
};

} // namespace orrery
