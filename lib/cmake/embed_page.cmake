# Writes OUTPUT, a C++ file that holds FOLDER/page.html with its style sheet and scripts inside it.
file(READ ${FOLDER}/page.html page)
string(REGEX MATCHALL "<link rel=\"stylesheet\"[^>]*>|<script src=[^>]*></script>" tags "${page}")
foreach(tag IN LISTS tags)
    string(REGEX MATCH "[a-z]+\\.(css|js)" name "${tag}")
    file(READ ${FOLDER}/${name} content)
    set(element script)
    if(name MATCHES "css$")
        set(element style)
    endif()
    string(REPLACE "${tag}" "<${element}>\n${content}</${element}>" page "${page}")
endforeach()
file(WRITE ${OUTPUT} "#include \"draw/page.h\"

std::string_view shapekit::draw::page_template() { return R\"page(${page})page\"; }
")
