#pragma once

#include "list_queries.hpp"
#include "samples.hpp"
#include "session/commands/commands.hpp"
#include "session/session.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

#include <algorithm>

namespace orrery::test {

/// A session with its commands, and fake window services: file dialogs return `dialogPaths`, and clipboard and file
/// manager calls are recorded.
class SessionFixture final : public WindowServices {
public:
    explicit SessionFixture(std::shared_ptr<const PluginRegistry> registry = getSharedRegistry())
        : session(std::move(registry)) {}

    TempDirectory directory;
    Session session;
    std::vector<Command> commands = buildCommands(session, *this);
    std::vector<std::string> dialogPaths;
    std::optional<std::string> dialogText;
    std::string clipboardText;
    std::string revealedPath;

    void runAction(WindowAction /*action*/) override {}
    std::vector<std::string> promptForPaths(FileDialogKind /*kind*/, const std::string& /*title*/) override {
        return dialogPaths;
    }
    std::optional<std::string> promptForText(const std::string& /*title*/, const std::string& /*help*/,
                                             const std::string& /*initialText*/) override {
        return dialogText;
    }
    void copyText(const std::string& text) override { clipboardText = text; }
    void showInFileManager(const std::string& path) override { revealedPath = path; }
    [[nodiscard]] bool isPaneVisible(Pane /*pane*/) const override { return false; }
    void setPaneVisible(Pane /*pane*/, bool /*isVisible*/) override {}
    void movePane(Pane /*pane*/, PaneLocation /*location*/) override {}

    /// Runs until all jobs and animations, except playback, have finished. Keeps `model` synchronized.
    void waitUntilIdle(ListModel* model = nullptr) {
        do {
            session.getJobRunner().dispatchCompletions(
                std::chrono::milliseconds(session.getJobRunner().hasPendingJobs() ? 100 : 0));
            if (!session.getReplay().getPlayback().isPlaying()) {
                session.advanceTime(1);
            }
            if (model != nullptr) {
                model->sync();
            }
        } while (session.getJobRunner().hasPendingJobs());
    }
    void openPath(const std::string& path, View view = {}) {
        session.getPipeline().open({path}, std::move(view));
        waitUntilIdle();
        REQUIRE(session.getPipeline().getError().empty());
    }
    void openContent(const std::string& name, std::string_view content, View view = {}) {
        openPath(directory.write(name, content), std::move(view));
    }
    void runCommand(std::string_view id) { runEnabledCommand(getCommand(commands, id)); }
    /// Returns the context menu of the selection.
    std::vector<Command> buildContextMenu() {
        return buildContextCommands(session, *this, {session.getSelectionModel().getSelection()});
    }
    void chooseFromMenu(std::string_view id) { runEnabledCommand(getCommand(buildContextMenu(), id)); }

    [[nodiscard]] std::string getSelectedLabel(std::size_t viewIndex = 0) {
        const NodeId node = session.getSelectionModel().getSelectedNode(viewIndex);
        return node == noNode ? "" : std::string(session.getView(viewIndex).getTrace().getLabel(node));
    }
    Point getNodePosition(NodeId node, std::size_t viewIndex = 0) {
        const Scene& scene = session.getViewport(viewIndex).getDrawList().scene;
        return scene.marks.at(scene.findMark(node)).position;
    }

private:
    void runEnabledCommand(const Command& command) {
        REQUIRE(command.isEnabled());
        command.run();
        waitUntilIdle();
    }
};

} // namespace orrery::test
