#include "session/commands/layout_actions.hpp"

#include "session/session.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>

namespace orrery {
namespace {

/// Returns nullopt if the user cancels.
std::optional<std::string> promptForSetting(const Session& session, WindowServices& services, const StageConfig& layout,
                                            const LayoutAction& action) {
    const std::vector<Parameter>& parameters = session.getRegistry().getLayout(layout.name).info.parameters;
    const auto parameter = std::ranges::find(parameters, action.promptedParameter, &Parameter::name);
    return services.promptForText(escapeControlCharacters(action.title),
                                  parameter == parameters.end() ? "" : escapeControlCharacters(parameter->help),
                                  lookupValue(layout.settings, action.promptedParameter).display());
}

void runLayoutAction(Session& session, WindowServices& services, std::size_t viewIndex, const StageConfig& layout,
                     LayoutAction action) {
    if (!action.promptedParameter.empty()) {
        const std::optional<std::string> text = promptForSetting(session, services, layout, action);
        if (!text) {
            return;
        }
        assignValue(action.settings, action.promptedParameter, *text);
    }
    // The document can change while a menu or the prompt is open.
    if (viewIndex < session.getViewCount() && session.getView(viewIndex).resolvedView.layout.name == layout.name) {
        session.getPipeline().editLayoutSettings(action.settings, viewIndex);
    }
}

} // namespace

std::vector<Command> buildLayoutActionCommands(Session& session, WindowServices& services, std::size_t viewIndex,
                                               std::optional<Point> position) {
    std::vector<Command> commands;
    if (viewIndex >= session.getViewCount()) {
        return commands;
    }
    const Viewport& viewport = session.getViewport(viewIndex);
    for (const LayoutAction& action : viewport.getArrangement().listActions(viewport.getFrameParams(), position)) {
        commands.push_back({.id = "layout-action." + action.id,
                            .title = escapeControlCharacters(action.title),
                            .run = std::bind_front(runLayoutAction, std::ref(session), std::ref(services), viewIndex,
                                                   session.getView(viewIndex).resolvedView.layout, action),
                            .startsSection = commands.empty()});
    }
    return commands;
}

} // namespace orrery
