# Converts each of PAGES, which are Markdown files relative to SOURCE, to an HTML file at the same path in OUTPUT.
# Usage: cmake -DCMARK=... -DSOURCE=... -DOUTPUT=... -DPAGES=... -P RenderManual.cmake
cmake_minimum_required(VERSION 3.25)
file(READ ${SOURCE}/packaging/manual.html.in template)

foreach(page IN LISTS PAGES)
    execute_process(COMMAND ${CMARK} --extension table ${SOURCE}/${page} OUTPUT_VARIABLE body COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE "(<a href=\"[^\":]*)\\.md([\"#])" "\\1.html\\2" body "${body}")
    string(REPLACE "<a href=\"LICENSE\"" "<a href=\"copyright\"" body "${body}")

    # Links refer to headings by GitHub's anchors, which cmark-gfm does not write. A semicolon would split the list.
    string(REPLACE ";" "<semicolon>" body "${body}")
    string(REGEX MATCHALL "<h[1-6]>[^\n]*" headings "${body}")
    foreach(heading IN LISTS headings)
        string(TOLOWER "${heading}" anchor)
        string(REGEX REPLACE "<[^>]*>|&[a-z]+|[^a-z0-9 _-]" "" anchor "${anchor}")
        string(REPLACE " " "-" anchor "${anchor}")
        string(REPLACE "${heading}" "<a id=\"${anchor}\"></a>${heading}" body "${body}")
    endforeach()
    string(REPLACE "<semicolon>" ";" body "${body}")

    cmake_path(REPLACE_EXTENSION page .html OUTPUT_VARIABLE outputPage)
    cmake_path(GET outputPage PARENT_PATH directory)
    file(RELATIVE_PATH contentsPage ${OUTPUT}/${directory} ${OUTPUT}/README.html)
    string(CONFIGURE "${template}" html @ONLY)
    file(WRITE ${OUTPUT}/${outputPage} "${html}")
endforeach()
