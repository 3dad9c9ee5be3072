#pragma once

#include "session/commands/commands.hpp"

#include <string>
#include <utility>
#include <vector>

// The parts of buildCommands().
namespace orrery {

/// Collects commands, assigning each to the current menu and section.
class MenuBuilder {
public:
    /// `menu` is a path, as in Command::menu. Starting it again appends a new section to it.
    void startMenu(std::string menu) {
        menu_ = std::move(menu);
        startSection();
    }
    void startSection() { startsSection_ = true; }
    void addCommand(Command command) {
        command.menu = menu_;
        command.startsSection = std::exchange(startsSection_, false);
        commands_.push_back(std::move(command));
    }
    [[nodiscard]] std::vector<Command> takeCommands() { return std::move(commands_); }

private:
    std::string menu_;
    bool startsSection_ = false;
    std::vector<Command> commands_;
};

void addViewMenu(MenuBuilder& builder, Session& session);
void addTransformMenu(MenuBuilder& builder, Session& session, WindowServices& services);
void addLayoutMenu(MenuBuilder& builder, Session& session, WindowServices& services);
void addSelectionMenu(MenuBuilder& builder, Session& session);
void addSplitCommands(MenuBuilder& builder, Session& session);
void addReplayMenu(MenuBuilder& builder, Session& session);

} // namespace orrery
