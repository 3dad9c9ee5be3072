#include "records.hpp"

#include <orrery/base/text.hpp>
#include <orrery/input/numbers.hpp>
#include <orrery/input/tokenize.hpp>

#include <algorithm>

namespace orrery::paje {
namespace {

struct KnownEvent {
    std::string_view name;
    Action action;
    /// Separated by spaces.
    std::string_view requiredFields;
};

constexpr auto knownEvents = std::to_array<KnownEvent>({
    {"PajeDefineContainerType", Action::DefineType, "Name"},
    {"PajeDefineEventType", Action::DefineType, "Name"},
    {"PajeDefineVariableType", Action::DefineType, "Name"},
    {"PajeDefineLinkType", Action::DefineType, "Name"},
    {"PajeDefineStateType", Action::DefineStateType, "Name Type"},
    {"PajeDefineEntityValue", Action::DefineValue, "Name Type"},
    {"PajeCreateContainer", Action::CreateContainer, "Name Type Container"},
    {"PajeDestroyContainer", Action::DestroyContainer, "Time Name"},
    {"PajeSetState", Action::SetState, "Time Type Container Value"},
    {"PajePushState", Action::PushState, "Time Type Container Value"},
    {"PajePopState", Action::PopState, "Time Type Container"},
    {"PajeResetState", Action::ResetState, "Time Type Container"},
    {"PajeNewEvent", Action::NewEvent, "Time Type Container Value"},
    {"PajeStartLink", Action::StartLink, "Time Type Key StartContainer"},
    {"PajeEndLink", Action::EndLink, "Time Type Key EndContainer"},
    {"PajeSetVariable", Action::SetVariable, ""},
    {"PajeAddVariable", Action::AddVariable, ""},
    {"PajeSubVariable", Action::SubVariable, ""},
    {"PajeTraceFile", Action::IncludeFile, ""},
});

constexpr auto fieldNames = std::to_array<std::pair<std::string_view, Field>>({
    {"Time", Field::Time},
    {"Alias", Field::Alias},
    {"Name", Field::Name},
    {"Type", Field::Type},
    {"ContainerType", Field::Type},
    {"EntityType", Field::Type},
    {"Container", Field::Container},
    {"Value", Field::Value},
    {"Key", Field::Key},
    {"StartContainer", Field::LinkEnd},
    {"SourceContainer", Field::LinkEnd},
    {"EndContainer", Field::LinkEnd},
    {"DestContainer", Field::LinkEnd},
    {"Filename", Field::Filename},
    {"FileName", Field::Filename},
});

/// Returns the Field called `name` as an index, or Field::Count for a non-standard name.
std::size_t findFieldIndex(std::string_view name) {
    const auto* const known = std::ranges::find(fieldNames, name, &std::pair<std::string_view, Field>::first);
    return static_cast<std::size_t>(known == fieldNames.end() ? Field::Count : known->second);
}

} // namespace

SplitResult splitWords(std::string_view text, bool stopsAtComment, Buffer<std::string_view>& words) {
    SplitResult result;
    while (!result.hasComment && !(text = trimLeadingBlanks(text)).empty()) {
        if (text.starts_with('"')) {
            text.remove_prefix(1);
            result.hasOpenQuote = text.find('"') == std::string_view::npos;
            words.push_back(takeUntil(text, '"'));
            continue;
        }
        const std::string_view word = takeWord(text);
        const std::size_t commentStart = stopsAtComment ? word.find('#') : std::string_view::npos;
        result.hasComment = commentStart != std::string_view::npos;
        if (commentStart != 0) {
            words.push_back(word.substr(0, commentStart));
        }
    }
    return result;
}

Batch::Batch(const LineBlock& block, int decimals) {
    const bool mayHaveComments = block.text.find('#') != std::string_view::npos;
    words.reserve(block.text.size() / 4);
    block.forEachLine([&](const Line& line) {
        std::string_view rest = trimBlanks(line.text);
        if (rest.empty() || rest.starts_with('#')) {
            return;
        }
        const bool isHeader = rest.starts_with('%');
        rest.remove_prefix(isHeader ? 1 : 0);
        const std::size_t firstField = words.size() + 1;
        const auto [hasOpenQuote, hasComment] = splitWords(rest, mayHaveComments, words);
        const Time time = firstField < words.size() ? parseScaled(words[firstField], decimals).value_or(never) : never;
        if (hasComment) {
            words.push_back(rest);
        }
        rows.push_back({words.size(), line.number, time, isHeader, hasOpenQuote, hasComment, line.unterminated});
    });
}

void Header::addLine(std::span<const std::string_view> words, const Place& location) {
    if (words.empty()) {
        return;
    }
    if (words[0] == "EventDef") {
        if (isOpen_ || words.size() < 3) {
            throw Error(location,
                        isOpen_ ? "%EndEventDef is missing before this line" : "%EventDef needs a name and a number");
        }
        const auto* const knownEvent = std::ranges::find(knownEvents, words[1], &KnownEvent::name);
        Definition definition{std::string(words[1]),
                              knownEvent == knownEvents.end() ? Action::Unknown : knownEvent->action};
        definition.fieldIndexes.fill(Definition::noIndex);
        const auto nextIndex = static_cast<std::uint32_t>(definitions_.size());
        if (indexes_.insert(numbers_.internKey(words[2]), nextIndex) != nextIndex) {
            throw Error(location, "the event number " + truncateText(words[2], 40) + " is defined twice");
        }
        definitions_.push_back(std::move(definition));
        isOpen_ = true;
    } else if (!isOpen_) {
        throw Error(location, "this line is outside any %EventDef");
    } else if (words[0] == "EndEventDef") {
        checkFields(location);
        isOpen_ = false;
    } else {
        addField(words[0]);
    }
}

void Header::addField(std::string_view name) {
    Definition& definition = definitions_.back();
    const std::size_t field = findFieldIndex(name);
    // On a state or an event, a file name is an ordinary attribute, such as a source file.
    const bool isAttribute = field == static_cast<std::size_t>(Field::Filename) &&
                             definition.action != Action::CreateContainer && definition.action != Action::IncludeFile;
    if (field < definition.fieldIndexes.size() && !isAttribute) {
        definition.fieldIndexes[field] = definition.fieldCount;
    } else {
        definition.extraFields.emplace_back(definition.fieldCount, name);
    }
    ++definition.fieldCount;
}

void Header::checkFields(const Place& location) const {
    const Definition& definition = definitions_.back();
    const auto* const knownEvent = std::ranges::find(knownEvents, definition.name, &KnownEvent::name);
    for (std::string_view requiredFields = knownEvent == knownEvents.end() ? "" : knownEvent->requiredFields;
         !requiredFields.empty();) {
        const std::string_view name = takeWord(requiredFields);
        if (definition.fieldIndexes.at(findFieldIndex(name)) == Definition::noIndex) {
            throw Error(location, definition.name + " needs the field " + std::string(name));
        }
    }
}

const Definition* Header::findDefinition(std::string_view number) {
    const std::uint32_t index = indexes_.find(numbers_.internKey(number));
    const std::size_t completeCount = definitions_.size() - (isOpen_ ? 1 : 0);
    return index < completeCount ? &definitions_[index] : nullptr;
}

} // namespace orrery::paje
