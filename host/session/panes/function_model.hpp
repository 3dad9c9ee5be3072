#pragma once

#include "session/job_runner.hpp"
#include "session/panes/list_model.hpp"

#include <memory>

namespace orrery {

class Session;
struct Scope;
struct Trace;

/// The callers or the callees of a function. Activating a row selects its label.
class CallListModel final : public VectorListModel {
public:
    /// `title` is the heading of the first column.
    CallListModel(Session& session, std::string title);

    /// Replaces the rows, and scrolls to the top.
    void showCalls(std::vector<Row> rows, std::string placeholder);
    MenuContext selectRowForMenu(std::size_t index, std::size_t column) override;
    void activateRow(std::size_t index) override;

private:
    Session& session_;
};

/// The statistics, callers, callees and durations of the selected label in the session's scope, computed by a job.
class FunctionModel {
public:
    /// All text is printable.
    struct Bin {
        std::string lowerBound;
        /// The bin's range and its node count.
        std::string description;
        std::uint32_t nodeCount = 0;
        NodeId largestNode = noNode;

        bool operator==(const Bin&) const = default;
    };

    explicit FunctionModel(Session& session);

    /// A model that is not visible starts no job.
    void sync(bool isVisible);

    /// Returns the printable label; empty if none is selected.
    [[nodiscard]] const std::string& getTitle() const { return title_; }
    /// Returns printable text such as "12 nodes · self 3 ms · total 5 ms".
    [[nodiscard]] const std::string& getSummary() const { return summary_; }
    [[nodiscard]] const std::shared_ptr<CallListModel>& getCallers() const { return callers_; }
    [[nodiscard]] const std::shared_ptr<CallListModel>& getCallees() const { return callees_; }
    /// Returns the histogram of the durations; empty if nodes have no times.
    [[nodiscard]] const std::vector<Bin>& getBins() const { return bins_; }
    /// Selects and reveals the longest node of the bin `index`, if it has one.
    void selectBin(std::size_t index);

private:
    struct Content {
        std::string title{};
        std::string summary{};
        std::vector<Row> callers{};
        std::vector<Row> callees{};
        std::vector<Bin> bins{};
    };

    static Content computeContent(const Trace& trace, const Scope& scope, const std::string& label,
                                  const Progress& progress);
    void setContent(Content content);

    Session& session_;
    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<const Scope> scope_;
    std::optional<std::string> label_;
    std::string title_;
    std::string summary_;
    std::shared_ptr<CallListModel> callers_;
    std::shared_ptr<CallListModel> callees_;
    std::vector<Bin> bins_;
    Job job_;
};

} // namespace orrery
