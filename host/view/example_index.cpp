#include "view/example_index.hpp"

#include "view/yaml.hpp"

namespace orrery {

std::vector<Example> readExampleIndex(const std::string& directory) {
    const std::string indexPath = directory + "/index.yaml";
    const YamlNode root = readYaml(indexPath);
    std::vector<Example> examples;
    examples.reserve(root.items.size());
    for (const YamlNode& item : root.items) {
        const YamlNode* const file = item.find("file");
        const YamlNode* const description = item.find("description");
        if (file == nullptr || description == nullptr) {
            throw Error(item.getLocation(indexPath), "expected the keys file and description, and optionally view");
        }
        const YamlNode* const view = item.find("view");
        examples.push_back({directory + '/' + file->text, description->text, view == nullptr ? "" : view->text});
    }
    return examples;
}

} // namespace orrery
