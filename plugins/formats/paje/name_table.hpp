#pragma once

#include <orrery/build/keys.hpp>

namespace orrery::paje {

inline constexpr std::uint32_t notFound = KeyMap::notFound;

/// Maps aliases and names, both interned in the builder, to indexes. An alias takes precedence.
class NameTable {
public:
    void add(StringId alias, StringId name, std::uint32_t value) {
        byAlias_.put(alias, value, notFound);
        byName_.put(name, value, notFound);
    }
    [[nodiscard]] std::uint32_t find(StringId nameOrAlias) const {
        if (nameOrAlias < byAlias_.size() && byAlias_[nameOrAlias] != notFound) {
            return byAlias_[nameOrAlias];
        }
        return nameOrAlias < byName_.size() ? byName_[nameOrAlias] : notFound;
    }

private:
    Buffer<std::uint32_t> byAlias_;
    Buffer<std::uint32_t> byName_;
};

} // namespace orrery::paje
