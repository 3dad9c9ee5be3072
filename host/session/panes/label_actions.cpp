#include "session/panes/label_actions.hpp"

#include "session/session.hpp"
#include "tables/value_histogram.hpp"

namespace orrery {

void selectAndHighlightLabel(Session& session, const std::string& label) {
    session.getSelectionModel().selectLabel(label);
    session.getSearchModel().setHighlight({Highlight::Mode::Label, label});
}

Job revealLargestNode(Session& session, const std::string& label) {
    return session.getJobRunner().submit(
        [trace = session.getTrace(), scope = session.getScope(), label](const Progress& progress) {
            const std::optional<StringId> labelId = trace->strings.find(label);
            const std::vector<HistogramBin> bins =
                labelId ? computeValueHistogram(*trace, *scope, *labelId, progress) : std::vector<HistogramBin>();
            return bins.empty() ? noNode : bins.back().largestNode;
        },
        [&session, trace = session.getTrace()](NodeId node) {
            if (node != noNode && trace == session.getTrace()) {
                session.getNavigator().selectAndReveal({.node = node});
            }
        },
        session.makeErrorHandler());
}

} // namespace orrery
