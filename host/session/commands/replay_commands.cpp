#include "session/commands/menu_builder.hpp"
#include "session/replay/replay_index.hpp"
#include "session/session.hpp"

namespace orrery {
namespace {

bool isPlayingIn(const Playback& playback, Direction direction) {
    return playback.isPlaying() && playback.getDirection() == direction;
}

void toggleForwardPlayback(Playback& playback) {
    playback.isPlaying() ? playback.pause() : playback.play(Direction::Forward);
}

void toggleBackwardPlayback(Playback& playback) {
    isPlayingIn(playback, Direction::Backward) ? playback.pause() : playback.play(Direction::Backward);
}

void addBreakpointCommands(MenuBuilder& builder, BreakpointRunner& runner) {
    const auto addRunCommand = [&](Command command, Breakpoint breakpoint, Direction direction) {
        command.run = [&runner, breakpoint, direction] { runner.runTo(breakpoint, direction); };
        command.enabled = [&runner, breakpoint] { return runner.canRunTo(breakpoint); };
        builder.addCommand(std::move(command));
    };
    const auto addRunCommands = [&](Breakpoint breakpoint, const std::string& noun, const std::string& key) {
        addRunCommand({.id = "replay.next-" + noun, .title = "Run to next " + noun, .shortcut = key}, breakpoint,
                      Direction::Forward);
        addRunCommand({.id = "replay.previous-" + noun, .title = "Run to previous " + noun, .shortcut = "Shift+" + key},
                      breakpoint, Direction::Backward);
    };
    builder.startSection();
    addRunCommands(Breakpoint::Suspension, "suspension", "U");
    addRunCommands(Breakpoint::Error, "error", "E");
    addRunCommands(Breakpoint::Match, "match", "F4");
    addRunCommand({.id = "replay.binding", .title = "Run to binding of selected variable", .shortcut = "V"},
                  Breakpoint::Binding, Direction::Forward);
}

} // namespace

void addReplayMenu(MenuBuilder& builder, Session& session) {
    ReplayController& replay = session.getReplay();
    const auto canPlay = [&] { return replay.getPlayback().canPlay(); };
    const auto canStep = [&replay, canPlay] { return canPlay() && replay.getReplayIndex() != nullptr; };
    const auto hasGroups = [&replay, canStep] { return canStep() && !replay.getReplayIndex()->groupEndTimes.empty(); };
    const auto makeAction = [&](const std::function<void(Playback&)>& update) {
        return [&replay, update] { replay.updatePlayback(update); };
    };
    const auto makeStepAction = [&](Column<Time> ReplayIndex::* stepTimes, Direction direction) {
        return makeAction([&replay, stepTimes, direction](Playback& playback) {
            playback.step((replay.getReplayIndex()->*stepTimes).span(), direction);
        });
    };
    const auto makeSpeedAction = [&](double factor) {
        return makeAction([factor](Playback& playback) { playback.setSpeed(playback.getSpeed() * factor); });
    };
    builder.startMenu("Replay");
    builder.addCommand({.id = "replay.start",
                        .title = "Go to start",
                        .shortcut = "Home",
                        .icon = "start",
                        .run = makeAction([](Playback& playback) { playback.seek(playback.getSpan().first); }),
                        .enabled = canPlay});
    builder.addCommand({.id = "replay.step-back",
                        .title = "Previous event",
                        .shortcut = ",",
                        .icon = "step-back",
                        .run = makeStepAction(&ReplayIndex::eventTimes, Direction::Backward),
                        .enabled = canStep});
    builder.addCommand({.id = "replay.play-backward",
                        .title = "Play backward",
                        .shortcut = "Shift+Space",
                        .icon = "rewind",
                        .checkedIcon = "pause",
                        .run = makeAction(toggleBackwardPlayback),
                        .enabled = canPlay,
                        .checked = [&] { return isPlayingIn(replay.getPlayback(), Direction::Backward); }});
    builder.addCommand({.id = "replay.play",
                        .title = "Play or pause",
                        .shortcut = "Space",
                        .icon = "play",
                        .checkedIcon = "pause",
                        .run = makeAction(toggleForwardPlayback),
                        .enabled = canPlay,
                        .checked = [&] { return isPlayingIn(replay.getPlayback(), Direction::Forward); }});
    builder.addCommand({.id = "replay.step-forward",
                        .title = "Next event",
                        .shortcut = ".",
                        .icon = "step",
                        .run = makeStepAction(&ReplayIndex::eventTimes, Direction::Forward),
                        .enabled = canStep});
    builder.addCommand({.id = "replay.end",
                        .title = "Go to end",
                        .shortcut = "End",
                        .icon = "end",
                        .run = makeAction([](Playback& playback) { playback.seek(playback.getSpan().last); }),
                        .enabled = canPlay});
    builder.startSection();
    builder.addCommand({.id = "replay.previous-group",
                        .title = "Previous group",
                        .shortcut = "[",
                        .run = makeStepAction(&ReplayIndex::groupEndTimes, Direction::Backward),
                        .enabled = hasGroups});
    builder.addCommand({.id = "replay.next-group",
                        .title = "Next group",
                        .shortcut = "]",
                        .run = makeStepAction(&ReplayIndex::groupEndTimes, Direction::Forward),
                        .enabled = hasGroups});
    addBreakpointCommands(builder, session.getBreakpointRunner());
    builder.startSection();
    builder.addCommand({.id = "replay.slower",
                        .title = "Slower",
                        .shortcut = "-",
                        .icon = "slower",
                        .run = makeSpeedAction(0.5),
                        .enabled = canPlay});
    builder.addCommand({.id = "replay.faster",
                        .title = "Faster",
                        .shortcut = "+",
                        .icon = "faster",
                        .run = makeSpeedAction(2),
                        .enabled = canPlay});
}

} // namespace orrery
