#pragma once

#include "session/commands/commands.hpp"
#include "session/job_runner.hpp"
#include "session/panes/note_references.hpp"

#include <memory>
#include <set>
#include <string>
#include <vector>

namespace orrery {

/// The notes that the banner shows until they are dismissed: the warnings of the loaded trace, and each note of the
/// active view's trace that has a table or a suggestion.
class BannerModel {
public:
    BannerModel(Session& session, WindowServices& services) : session_(session), services_(services) {}

    /// Updates the notes from the session. A job finds the references of the first one that has a table.
    void sync();
    /// Returns unescaped text, or "" if the banner has no note.
    [[nodiscard]] std::string formatText() const;
    /// Returns the links that follow the text; the last one dismisses it.
    [[nodiscard]] std::vector<Command> buildLinks();

private:
    void appendReferenceLinks(std::vector<Command>& links);
    void appendSuggestionLinks(std::vector<Command>& links);
    void selectReferencedNode();
    void dismissNotes();

    Session& session_;
    WindowServices& services_;
    std::weak_ptr<const Trace> loadedTrace_;
    std::weak_ptr<const Trace> displayedTrace_;
    std::vector<Note> notes_;
    /// The texts of the notes that the user has dismissed since the trace was loaded.
    std::set<std::string> dismissedTexts_;
    NoteReferences references_;
    Job job_;
};

} // namespace orrery
