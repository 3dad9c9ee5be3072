#include "session/panes/banner_model.hpp"

#include "pipeline/node_mapping.hpp"
#include "session/session.hpp"
#include "view/view_edits.hpp"

#include <orrery/base/text.hpp>

#include <algorithm>
#include <filesystem>

namespace orrery {
namespace {

constexpr std::size_t maxLinkNameLength = 32;
constexpr std::size_t maxSuggestionTitleLength = 60;

bool containsNote(const std::vector<Note>& notes, const Note& note) {
    return std::ranges::count(notes, note.text, &Note::text) > 0;
}

std::vector<Note> collectBannerNotes(const Trace& loaded, const Trace& displayed) {
    // A format counts each defect as a problem, and adds a warning only if it loses data.
    std::vector<Note> notes;
    std::ranges::copy_if(loaded.notes, std::back_inserter(notes),
                         [](const Note& note) { return note.level == Note::Level::Warning; });
    for (const Note& note : displayed.notes) {
        if ((!note.tableName.empty() || !note.suggestions.empty()) && !containsNote(notes, note)) {
            notes.push_back(note);
        }
    }
    return notes;
}

} // namespace

void BannerModel::sync() {
    const std::shared_ptr<const Trace> displayed =
        session_.isOpen() ? session_.getActiveView().stageOutputs.back() : nullptr;
    if (std::exchange(displayedTrace_, displayed).lock() == displayed && displayed) {
        return;
    }
    job_.cancel();
    references_ = {};
    notes_.clear();
    if (!displayed) {
        return;
    }
    const StageOutputs& stages = session_.getActiveView().stageOutputs;
    if (std::exchange(loadedTrace_, stages.front()).lock() != stages.front()) {
        dismissedTexts_.clear();
    }
    notes_ = collectBannerNotes(*stages.front(), *displayed);
    std::erase_if(notes_, [&](const Note& note) { return dismissedTexts_.contains(note.text); });
    const auto note = std::ranges::find_if(notes_, [](const Note& candidate) { return !candidate.tableName.empty(); });
    if (note == notes_.end()) {
        return;
    }
    // A later stage may have removed the row that the note describes.
    const auto stage =
        std::ranges::find_if(stages, [&](const auto& trace) { return containsNote(trace->notes, *note); });
    job_ = session_.getJobRunner().submit(
        [entries = TableRegistry(session_.getRegistry(), **stage).listApplicable(), trace = *stage,
         tableName = note->tableName](const Progress& progress) {
            return findNoteReferences(entries, trace, tableName, progress);
        },
        [this](NoteReferences references) {
            references_ = std::move(references);
            session_.notifyChanged();
        },
        session_.makeErrorHandler());
}

std::string BannerModel::formatText() const {
    std::string text;
    for (const Note& note : notes_) {
        text += (text.empty() ? "" : " ") + note.text;
    }
    return text;
}

std::vector<Command> BannerModel::buildLinks() {
    std::vector<Command> links;
    appendReferenceLinks(links);
    appendSuggestionLinks(links);
    if (links.empty() && !job_.isRunning()) {
        links.push_back({.id = "banner.details", .title = "Details", .run = [this] {
                             dismissNotes();
                             services_.setPaneVisible(Pane::Problems, true);
                         }});
    }
    links.push_back({.id = "banner.dismiss", .title = "Dismiss", .run = [this] { dismissNotes(); }});
    return links;
}

void BannerModel::appendReferenceLinks(std::vector<Command>& links) {
    const auto addLink = [&](std::string id, const std::string& verb, std::string_view name,
                             std::function<void()> run) {
        links.push_back(
            {.id = std::move(id), .title = verb + truncateText(name, maxLinkNameLength), .run = std::move(run)});
    };
    if (references_.node != noNode) {
        addLink("banner.node", "Select ", references_.trace->getLabel(references_.node), [this] {
            selectReferencedNode();
            services_.setPaneVisible(Pane::Inspector, true);
        });
    }
    if (references_.location) {
        const SourceLocation location = *references_.location;
        addLink("banner.source", "Open ", std::filesystem::path(location.file).filename().string(), [this, location] {
            selectReferencedNode();
            session_.getSelectionModel().selectSourceLocation(location);
            services_.setPaneVisible(Pane::Source, true);
        });
        links.back().title += location.formatLineSuffix();
    }
    if (const std::string name = references_.variableName; !name.empty()) {
        addLink("banner.variable", "Inspect ", name, [this, name] {
            session_.getSearchModel().setHighlight({Highlight::Mode::Variable, name});
            services_.setPaneVisible(Pane::Inspector, true);
        });
    }
    for (const NoteReferences::TableName& table : references_.tables) {
        addLink("banner.table." + table.name, "", table.title.empty() ? table.name : table.title,
                [this, name = table.name] { session_.showTable(name); });
    }
}

void BannerModel::appendSuggestionLinks(std::vector<Command>& links) {
    std::size_t suggestionCount = 0;
    for (const Note& note : notes_) {
        for (const SuggestedTransform& suggestion : note.suggestions) {
            const auto insertSuggestion = [this, suggestion](View& view) {
                insertTransforms(session_.getRegistry(), view, {{suggestion.name, suggestion.settings}});
            };
            if (findStage(session_.getRegistry().transforms, suggestion.name) != nullptr) {
                links.push_back(
                    {.id = "banner.suggestion." + std::to_string(++suggestionCount),
                     .title = truncateText(suggestion.title, maxSuggestionTitleLength),
                     .run = [this, insertSuggestion] { session_.getPipeline().editView(insertSuggestion); }});
            }
        }
    }
}

void BannerModel::selectReferencedNode() {
    const std::shared_ptr<const Trace> displayed = displayedTrace_.lock();
    if (references_.node != noNode && session_.isOpen() && session_.getActiveView().stageOutputs.back() == displayed) {
        session_.getNavigator().selectAndKeepVisible(
            {.node = findNodeByOrigin(*displayed, *references_.trace, references_.node),
             .viewIndex = session_.getPipeline().getActiveViewIndex()});
    }
}

void BannerModel::dismissNotes() {
    for (const Note& note : std::exchange(notes_, {})) {
        dismissedTexts_.insert(note.text);
    }
    session_.notifyChanged();
}

} // namespace orrery
