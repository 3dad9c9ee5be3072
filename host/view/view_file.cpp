#include "view/view_file.hpp"

#include "system/directories.hpp"
#include "view/panels.hpp"
#include "view/settings.hpp"
#include "view/style.hpp"
#include "view/yaml.hpp"

#include <orrery/base/names.hpp>

#include <unistd.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::int64_t viewVersion = 1;
constexpr std::string_view viewFileExtension = ".yaml";

/// Returns the user's and the bundled view files in `subdirectory` of the configuration directories.
std::vector<NamedView> listViewFiles(const std::string& subdirectory) {
    std::vector<NamedView> views;
    const auto addViewFiles = [&](const std::string& configDirectory, bool isUserDefined) {
        const std::string directory = configDirectory + '/' + subdirectory;
        for (const std::string& path : listFiles(directory, viewFileExtension)) {
            const std::string name =
                path.substr(directory.size() + 1, path.size() - directory.size() - 1 - viewFileExtension.size());
            if (std::ranges::find(views, name, &NamedView::name) == views.end()) {
                views.push_back({name, path, isUserDefined});
            }
        }
    };
    if (const std::string userDirectory = getUserConfigDirectory(); !userDirectory.empty()) {
        addViewFiles(userDirectory, true);
    }
    addViewFiles(getSharedDataDirectory() + "/config", false);
    std::ranges::sort(views, {}, &NamedView::name);
    return views;
}

/// Returns the name node of `layout: polar` or `layout: {use: polar}`, or null.
const YamlNode* findStageName(const YamlNode& stageNode) {
    return stageNode.kind == YamlNode::Kind::Scalar ? &stageNode : stageNode.find("use");
}

class ViewReader {
public:
    ViewReader(const PluginRegistry& registry, const YamlNode& root, const std::string& path)
        : registry_(registry), root_(root), path_(path) {}

    [[nodiscard]] View readView() const {
        validateTopLevel({"version", "title", "source", "transforms", "layout", "style", "reports", "panels"});
        View view = readSections();
        view.panels = readPanels();
        return view;
    }

    [[nodiscard]] SelectionView readSelectionView(const std::string& name) const {
        validateTopLevel({"version", "title", "shortcut", "transforms", "layout", "style"});
        return {name, readOptionalText("shortcut"), readSections()};
    }

    [[nodiscard]] View readDefaultView() const {
        validateTopLevel({"version", "layout", "style"});
        const YamlNode* const layout = findStageName(getSection("layout"));
        const bool isLoaded = layout != nullptr && findStage(registry_.layouts, layout->text) != nullptr;
        return {.layout = isLoaded ? readStage(getSection("layout"), registry_.layouts, "layout") : StageConfig(),
                .style = readStyle()};
    }

private:
    [[nodiscard]] View readSections() const {
        return {.title = readOptionalText("title"),
                .source = readStage(getSection("source"), registry_.formats, "format"),
                .transforms = readStages(getSection("transforms"), registry_.transforms, "transform"),
                .layout = readStage(getSection("layout"), registry_.layouts, "layout"),
                .style = readStyle(),
                .reports = readStages(getSection("reports"), registry_.reports, "report")};
    }

    [[nodiscard]] std::vector<Panel> readPanels() const {
        const YamlNode& list = getSection("panels");
        if (list.kind == YamlNode::Kind::Null) {
            return {};
        }
        if (list.kind != YamlNode::Kind::List || list.items.empty() || list.items.size() > maxPanelCount) {
            throwParseError(list, "expected a list of 1 to " + std::to_string(maxPanelCount) +
                                      " panels, each on a line such as `- {layout: NAME}`");
        }
        std::vector<Panel> panels;
        panels.reserve(list.items.size());
        for (const YamlNode& item : list.items) {
            if (item.kind != YamlNode::Kind::Map) {
                throwParseError(item, "expected a panel with keys and values, as in {title: TEXT, layout: NAME}");
            }
            const ViewReader reader(registry_, item, path_);
            reader.validateKeys({"title", "transforms", "layout", "style"});
            const View sections = reader.readSections();
            panels.push_back({sections.title, sections.transforms, sections.layout, sections.style});
        }
        return panels;
    }

    [[nodiscard]] std::string readOptionalText(std::string_view key) const {
        return getSection(key).kind == YamlNode::Kind::Null ? "" : readScalar(getSection(key));
    }

    [[noreturn]] void throwParseError(const YamlNode& node, const std::string& cause) const {
        throw Error(node.getLocation(path_), cause);
    }

    /// Invokes `check` and adds the location of `node` to any Error.
    template <typename Check>
    [[nodiscard]] auto withErrorLocation(const YamlNode& node, const Check& check) const -> decltype(check()) {
        try {
            return check();
        } catch (const Error& error) {
            throwParseError(node, error.what());
        }
    }

    [[nodiscard]] const YamlNode& getSection(std::string_view key) const {
        static const YamlNode nullNode;
        const YamlNode* const found = root_.find(key);
        return found != nullptr ? *found : nullNode;
    }

    [[nodiscard]] const std::string& readScalar(const YamlNode& node) const {
        if (node.kind != YamlNode::Kind::Scalar) {
            throwParseError(node, "expected one name, number or text; put it in quotes if it starts with [, { or #");
        }
        return node.text;
    }

    void validateKeys(const std::vector<std::string>& allowedKeys) const {
        for (const YamlNode& key : root_.keys) {
            if (std::ranges::find(allowedKeys, key.text) == allowedKeys.end()) {
                throwParseError(key, formatUnknownName("key", key.text, allowedKeys));
            }
        }
    }

    void validateTopLevel(const std::vector<std::string>& allowedKeys) const {
        // The version is checked first, because a newer view may have unknown keys.
        const YamlNode* const version = root_.find("version");
        if (version != nullptr) {
            const Parameter versionParameter =
                Parameter::integer("version", 1, 1, std::numeric_limits<std::int64_t>::max(), "");
            if (withErrorLocation(*version, [&] {
                    return parseParameterValue(versionParameter, version->text);
                }).integer() > viewVersion) {
                throwParseError(*version, "this view has version " + version->text +
                                              ", which is newer than this Orrery's " + std::to_string(viewVersion));
            }
        }
        validateKeys(allowedKeys);
        if (version == nullptr) {
            throwParseError(root_, "a view starts with the line `version: 1`");
        }
    }

    [[nodiscard]] Value readValue(const YamlNode& key, const YamlNode& node) const {
        if (node.kind == YamlNode::Kind::Null) {
            throwParseError(key, quoteText(key.text) + " has no value; put text such as null or #1 in quotes");
        }
        if (node.kind != YamlNode::Kind::List) {
            return readScalar(node);
        }
        Value::List items;
        for (const YamlNode& item : node.items) {
            items.emplace_back(readScalar(item));
        }
        return items;
    }

    /// Unless `isStageSelected`, `parameters` are those of all candidate stages, and the values remain text.
    [[nodiscard]] Value::Map readSettings(const YamlNode& map, const std::vector<Parameter>& parameters,
                                          const std::string& ownerName, bool isStageSelected) const {
        Value::Map result;
        for (std::size_t index = 0; index < map.keys.size(); ++index) {
            const YamlNode& key = map.keys[index];
            if (key.text == "use" && &map != root_.find("style")) {
                continue;
            }
            const Parameter parameter =
                withErrorLocation(key, [&] { return getParameter(parameters, key.text, ownerName); });
            const Value rawValue = readValue(key, map.items[index]);
            result.emplace_back(key.text, withErrorLocation(map.items[index], [&] {
                                    validateAgainstCandidates(parameters, key.text, rawValue, ownerName);
                                    return isStageSelected ? validateValue(parameter, rawValue) : rawValue;
                                }));
        }
        return result;
    }

    template <typename Kind>
    [[nodiscard]] StageConfig readStage(const YamlNode& node, const std::vector<LoadedStage<Kind>>& loadedStages,
                                        const std::string& kind) const {
        if (node.kind == YamlNode::Kind::List) {
            throwParseError(node, "expected one " + kind + ", as in {use: NAME}, and not a list");
        }
        const YamlNode* const name = findStageName(node);
        if (name == nullptr) {
            std::vector<Parameter> candidates = collectParameters(loadedStages);
            candidates.push_back(Parameter::text("use", "", "declared so that it is suggested for a misspelled key"));
            return {"", readSettings(node, candidates, "the " + kind, false)};
        }
        const LoadedStage<Kind>* const loaded = findStage(loadedStages, readScalar(*name));
        if (loaded == nullptr) {
            throwParseError(*name, formatUnknownName(kind, name->text, collectNames(loadedStages)));
        }
        return {name->text, readSettings(node, loaded->info.parameters, "the " + kind + ' ' + name->text, true)};
    }

    template <typename Kind>
    [[nodiscard]] std::vector<StageConfig> readStages(const YamlNode& list,
                                                      const std::vector<LoadedStage<Kind>>& loadedStages,
                                                      const std::string& kind) const {
        if (list.kind != YamlNode::Kind::List && list.kind != YamlNode::Kind::Null) {
            throwParseError(list, "expected a list of " + kind + "s, each on a line such as `- {use: NAME}`");
        }
        std::vector<StageConfig> configs;
        for (const YamlNode& item : list.items) {
            if (findStageName(item) == nullptr) {
                throwParseError(item.keys.empty() ? item : item.keys.front(),
                                "this " + kind + " needs the key 'use', with one of " +
                                    formatChoices(collectNames(loadedStages)));
            }
            configs.push_back(readStage(item, loadedStages, kind));
        }
        return configs;
    }

    [[nodiscard]] Value::Map readStyle() const {
        const YamlNode& node = getSection("style");
        if (node.kind != YamlNode::Kind::Map && node.kind != YamlNode::Kind::Null) {
            throwParseError(node, "expected keys and values, as in {color: lane}");
        }
        return readSettings(node, getStyleParameters(), "the style", true);
    }

    const PluginRegistry& registry_;
    const YamlNode& root_;
    const std::string& path_;
};

void emitSettings(YAML::Emitter& out, const StageConfig& config) {
    out << YAML::BeginMap;
    if (!config.name.empty()) {
        out << "use" << config.name;
    }
    for (const auto& [name, value] : config.settings) {
        out << name;
        if (value.type() != Value::Type::List) {
            out << value.display();
            continue;
        }
        out << YAML::BeginSeq;
        for (const Value& item : value.list()) {
            out << item.display();
        }
        out << YAML::EndSeq;
    }
    out << YAML::EndMap;
}

void emitStage(YAML::Emitter& out, const char* key, const StageConfig& config) {
    if (config != StageConfig()) {
        emitSettings(out << key, config);
    }
}

void emitStages(YAML::Emitter& out, const char* key, const std::vector<StageConfig>& configs) {
    if (!configs.empty()) {
        out << key << YAML::BeginSeq;
        for (const StageConfig& config : configs) {
            emitSettings(out, config);
        }
        out << YAML::EndSeq;
    }
}

void emitTitle(YAML::Emitter& out, const std::string& title) {
    if (!title.empty()) {
        out << "title" << title;
    }
}

void emitPanels(YAML::Emitter& out, const std::vector<Panel>& panels) {
    if (panels.empty()) {
        return;
    }
    out << "panels" << YAML::BeginSeq;
    for (const Panel& panel : panels) {
        out << YAML::BeginMap;
        emitTitle(out, panel.title);
        emitStages(out, "transforms", panel.transforms);
        emitStage(out, "layout", panel.layout);
        emitStage(out, "style", {"", panel.style});
        out << YAML::EndMap;
    }
    out << YAML::EndSeq;
}

} // namespace

std::vector<NamedView> listViews() {
    return listViewFiles("views");
}

std::string resolveViewPath(const std::string& nameOrPath) {
    const std::vector<NamedView> views = listViews();
    if (const auto namedView = std::ranges::find(views, nameOrPath, &NamedView::name); namedView != views.end()) {
        return namedView->path;
    }
    if (nameOrPath != "-" && nameOrPath.find_first_of("./") == std::string::npos &&
        access(nameOrPath.c_str(), F_OK) != 0) {
        throw Error(formatUnknownName("view", nameOrPath, collectNames(views)));
    }
    return nameOrPath;
}

View loadView(const PluginRegistry& registry, const std::string& nameOrPath) {
    const std::string path = resolveViewPath(nameOrPath);
    return ViewReader(registry, readYaml(path), path).readView();
}

std::optional<View> loadDefaultView(const PluginRegistry& registry, const std::string& name) {
    const std::vector<NamedView> views = listViewFiles("defaults");
    const auto found = std::ranges::find(views, name, &NamedView::name);
    if (found == views.end()) {
        return std::nullopt;
    }
    return ViewReader(registry, readYaml(found->path), found->path).readDefaultView();
}

std::vector<SelectionView> listSelectionViews(const PluginRegistry& registry) {
    std::vector<SelectionView> views;
    for (const NamedView& file : listViewFiles("selection")) {
        try {
            views.push_back(ViewReader(registry, readYaml(file.path), file.path).readSelectionView(file.name));
        } catch (const Error&) {
            continue;
        }
    }
    return views;
}

std::string serializeView(const View& view) {
    YAML::Emitter out;
    out << YAML::BeginMap << "version" << viewVersion;
    emitTitle(out, view.title);
    emitStage(out, "source", view.source);
    emitStages(out, "transforms", view.transforms);
    emitStage(out, "layout", view.layout);
    emitStage(out, "style", {"", view.style});
    emitStages(out, "reports", view.reports);
    emitPanels(out, view.panels);
    out << YAML::EndMap;
    return std::string(out.c_str(), out.size()) + '\n';
}

} // namespace orrery
