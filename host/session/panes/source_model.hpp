#pragma once

#include "session/job_runner.hpp"
#include "session/panes/source_listing.hpp"

#include <memory>

namespace orrery {

class Session;

/// The source of the selected node, label or table row, with its costs in the session's scope. A job reads the file.
class SourceModel {
public:
    explicit SourceModel(Session& session) : session_(session) {}

    /// A model that is not visible starts no job.
    void sync(bool isVisible);
    /// Searches `directory` before those of --source-dir.
    void addSourceDirectory(std::string directory);
    /// Highlights the nodes of the line in `row` of the listing, or clears such a highlight if the line has no cost.
    void highlightRow(std::size_t row);

    [[nodiscard]] const SourceListing& getListing() const { return listing_; }
    /// Incremented whenever the listing is replaced.
    [[nodiscard]] std::uint64_t getVersion() const { return version_; }
    /// Incremented when the view should scroll to the target row. A reload of the same file does not increment it.
    [[nodiscard]] std::uint64_t getScrollGeneration() const { return scrollGeneration_; }

private:
    [[nodiscard]] SourceRequest makeRequest() const;
    void setListing(SourceListing listing);

    Session& session_;
    std::vector<std::string> addedDirectories_;
    /// The scope and the request of the last job. The scope is null if the listing is outdated.
    std::shared_ptr<const Scope> scope_;
    SourceRequest request_;
    SourceListing listing_;
    /// The request and the trace that `listing_` was built from.
    SourceRequest listedRequest_;
    std::weak_ptr<const Trace> listedTrace_;
    std::uint64_t version_ = 0;
    std::uint64_t scrollGeneration_ = 0;
    Job job_;
};

} // namespace orrery
