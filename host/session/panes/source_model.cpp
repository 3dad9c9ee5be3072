#include "session/panes/source_model.hpp"

#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {

void SourceModel::sync(bool isVisible) {
    if (!isVisible || !session_.isOpen()) {
        job_.cancel();
        scope_ = nullptr;
        return;
    }
    const SourceRequest request = makeRequest();
    if (session_.getScope() == scope_ && request == request_) {
        return;
    }
    scope_ = session_.getScope();
    request_ = request;
    const DocumentConfig& config = session_.getPipeline().getDocument()->config;
    std::vector<std::string> directories = addedDirectories_;
    directories.insert(directories.end(), config.sourceDirectories.begin(), config.sourceDirectories.end());
    job_ = session_.getJobRunner().submit(
        [trace = session_.getTrace(), scope = scope_, request, inputs = config.inputs,
         directories](const Progress& progress) {
            return buildSourceListing(*trace, *scope, request, inputs, directories, progress);
        },
        [this](SourceListing listing) { setListing(std::move(listing)); },
        [this](const std::string& message) { setListing({.message = escapeControlCharacters(message)}); });
}

void SourceModel::addSourceDirectory(std::string directory) {
    addedDirectories_.insert(addedDirectories_.begin(), std::move(directory));
    scope_ = nullptr;
    session_.notifyChanged();
}

void SourceModel::highlightRow(std::size_t row) {
    SearchModel& searchModel = session_.getSearchModel();
    const auto cost = std::ranges::find(listing_.costs, row, &SourceListing::LineCost::row);
    // The nodes of a profile are whole functions, which no line within them identifies.
    if (cost != listing_.costs.end() && session_.isOpen() && !session_.getTrace()->samples) {
        searchModel.setHighlight(
            {Highlight::Mode::SourceLine, "line " + std::to_string(cost->line), {listing_.location.file, cost->line}});
    } else if (searchModel.getHighlight().mode == Highlight::Mode::SourceLine) {
        searchModel.setHighlight({});
    }
}

SourceRequest SourceModel::makeRequest() const {
    const SelectionModel& selectionModel = session_.getSelectionModel();
    SourceRequest request{selectionModel.getSelectedLabel(), selectionModel.getSelectedSourceLocation()};
    request.isLocationExact = request.location.has_value();
    const NodeId node = selectionModel.getSelectedNode();
    if (!request.location && node != noNode && request.label == session_.getTrace()->getLabel(node)) {
        request.location = findNodeSourceLocation(*session_.getTrace(), node);
        // Without samples, the line is the node's own, and not that of its function.
        request.isLocationExact = request.location && request.location->line != 0 && !session_.getTrace()->samples;
    }
    return request;
}

void SourceModel::setListing(SourceListing listing) {
    const bool isNewTrace = std::exchange(listedTrace_, session_.getTrace()).lock() != session_.getTrace();
    const bool isNewRequest = std::exchange(listedRequest_, request_) != request_;
    const bool isNewFile = listing.location.file != listing_.location.file || listing.path != listing_.path;
    if (isNewFile || (!isNewTrace && (isNewRequest || listing.location != listing_.location))) {
        ++scrollGeneration_;
    }
    listing_ = std::move(listing);
    ++version_;
    session_.notifyChanged();
}

} // namespace orrery
