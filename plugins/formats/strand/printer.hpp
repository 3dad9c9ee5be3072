#pragma once

#include "term.hpp"

#include <cstddef>
#include <functional>
#include <string>

namespace orrery::strand {

/// Dereferences a term with other bindings than the store's.
using TermResolver = std::function<Term(Term)>;

struct PrintOptions {
    /// Printing stops once the text is longer than this.
    std::size_t maxBytes = 0;
    bool quoteStrings = true;
    /// If false, every unbound variable prints as "_".
    bool namesVariables = false;
    /// Optional.
    TermResolver resolve{};
};

/// Appends the printed form of `term` to `out`. Returns false if `options.maxBytes` was exceeded.
bool printTerm(std::string& out, const TermStore& store, Term term, const PrintOptions& options);

/// Like truncateText(), but does not cut inside a number or the name of a variable. If `text` starts with one that is
/// longer than `maxLength`, the result is longer too.
std::string truncateTermText(std::string_view text, std::size_t maxLength);

/// Returns the printed form of `term` on one line, with the names of its variables, truncated to `maxLength`.
std::string formatTerm(const TermStore& store, Term term, std::size_t maxLength = 40, const TermResolver& resolve = {});

/// Throws the RuntimeError "`term` is not `expected`".
[[noreturn]] void throwTypeError(const TermStore& store, Term term, std::string_view expected);

} // namespace orrery::strand
