#include "gui/panes/source_syntax.hpp"

#include "gui/widgets/widget.hpp"

#include <wx/stc/stc.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace orrery {
namespace {

/// A Scintilla lexer, and its style numbers for each kind of token.
struct Lexer {
    int id;
    std::vector<int> commentStyles;
    std::vector<int> stringStyles;
    std::vector<int> numberStyles;
    std::vector<int> keywordStyles;
};

struct Language {
    /// Each is enclosed in spaces.
    std::string_view extensions;
    Lexer lexer;
    const char* keywords;
};

std::vector<Language> listLanguages() {
    const Lexer cLexer{wxSTC_LEX_CPP,
                       {wxSTC_C_COMMENT, wxSTC_C_COMMENTLINE, wxSTC_C_COMMENTDOC, wxSTC_C_COMMENTLINEDOC},
                       {wxSTC_C_STRING, wxSTC_C_CHARACTER, wxSTC_C_STRINGRAW, wxSTC_C_REGEX},
                       {wxSTC_C_NUMBER},
                       {wxSTC_C_WORD, wxSTC_C_PREPROCESSOR}};
    return {
        {" .c .cc .cpp .cxx .cu .h .hh .hpp .hxx .m .mm ", cLexer,
         "auto bool break case catch char class const constexpr continue default delete do double else enum extern "
         "false float for goto if inline int long namespace new nullptr operator private protected public return short "
         "signed sizeof static struct switch template this throw true try typedef typename union unsigned using "
         "virtual void volatile while"},
        {" .js .cjs .mjs .jsx .ts .tsx ", cLexer,
         "async await break case catch class const continue default delete do else export extends false finally for "
         "from function if import in instanceof interface let new null of return static super switch this throw true "
         "try typeof undefined var void while yield"},
        {" .java .kt .scala .cs ", cLexer,
         "abstract boolean break byte case catch char class continue default do double else enum extends false final "
         "finally float for fun if implements import int interface long new null package private protected public "
         "return static super switch this throw throws true try val var void while"},
        {" .go ", cLexer,
         "break case chan const continue default defer else false for func go goto if import interface map nil package "
         "range return select struct switch true type var"},
        {" .rs ",
         {wxSTC_LEX_RUST,
          {wxSTC_RUST_COMMENTBLOCK, wxSTC_RUST_COMMENTLINE, wxSTC_RUST_COMMENTBLOCKDOC, wxSTC_RUST_COMMENTLINEDOC},
          {wxSTC_RUST_STRING, wxSTC_RUST_STRINGR, wxSTC_RUST_CHARACTER},
          {wxSTC_RUST_NUMBER},
          {wxSTC_RUST_WORD, wxSTC_RUST_MACRO}},
         "as async await break const continue dyn else enum false fn for if impl in let loop match mod move mut pub "
         "ref return self static struct trait true type unsafe use where while"},
        {" .py .pyi ",
         {wxSTC_LEX_PYTHON,
          {wxSTC_P_COMMENTLINE, wxSTC_P_COMMENTBLOCK},
          {wxSTC_P_STRING, wxSTC_P_CHARACTER, wxSTC_P_TRIPLE, wxSTC_P_TRIPLEDOUBLE},
          {wxSTC_P_NUMBER},
          {wxSTC_P_WORD, wxSTC_P_DECORATOR}},
         "False None True and as assert async await break class continue def del elif else except finally for from "
         "global if import in is lambda nonlocal not or pass raise return try while with yield"},
        {" .rb ",
         {wxSTC_LEX_RUBY,
          {wxSTC_RB_COMMENTLINE},
          {wxSTC_RB_STRING, wxSTC_RB_CHARACTER},
          {wxSTC_RB_NUMBER},
          {wxSTC_RB_WORD}},
         "and begin break case class def do else elsif end ensure false for if in module next nil not or rescue return "
         "self then true unless until when while yield"}};
}

} // namespace

void applySourceSyntax(wxStyledTextCtrl& editor, std::string_view path, const Palette& palette) {
    const std::string extension = ' ' + std::filesystem::path(path).extension().string() + ' ';
    const std::vector<Language> languages = listLanguages();
    const auto language = std::ranges::find_if(languages, [&](const Language& candidate) {
        return candidate.extensions.find(extension) != std::string::npos;
    });
    if (language == languages.end()) {
        editor.SetLexer(wxSTC_LEX_NULL);
        return;
    }
    editor.SetLexer(language->lexer.id);
    editor.SetKeyWords(0, language->keywords);
    // The lexer cannot know which macros were defined, so it must not dim conditional code.
    editor.SetProperty("lexer.cpp.track.preprocessor", "0");
    const Theme& theme = *palette.theme;
    const auto setColor = [&](const std::vector<int>& styles, Color color) {
        for (const int style : styles) {
            editor.StyleSetForeground(style, toWx(color));
        }
    };
    const auto getCategoryColor = [&](std::size_t index) {
        return mixColors(theme.categories[index % theme.categories.size()], theme.text, 0.3);
    };
    setColor(language->lexer.commentStyles, theme.mutedText);
    setColor(language->lexer.keywordStyles, palette.accent);
    setColor(language->lexer.numberStyles, getCategoryColor(1));
    setColor(language->lexer.stringStyles, getCategoryColor(2));
}

} // namespace orrery
