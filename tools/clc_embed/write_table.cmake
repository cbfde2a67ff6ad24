# Writes to OUTPUT a C table of the files under ROOT that LISTING names.
cmake_minimum_required(VERSION 3.18)

file(READ ${LISTING} names)
string(STRIP "${names}" names)
set(arrays "")
set(entries "")
set(count 0)
foreach(name IN LISTS names)
    file(READ ${ROOT}/${name} text)
    # Users compile this text with their own, so the short names of the lane vocabulary get our prefix.
    string(REGEX REPLACE "([^A-Za-z0-9_])(v[ium]?_|vfloat|vint|vmask)" "\\1lw_\\2" text "${text}")
    # Bytes, because C promises string literals of only 4095 characters.
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
    string(APPEND arrays "static const unsigned char text_${count}[] = {\n${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", (const char *)text_${count}},\n")
    math(EXPR count "${count} + 1")
endforeach()

file(WRITE ${OUTPUT} "#include \"clc_files.h\"
_Static_assert(${count} <= LW_CLC_FILE_LIMIT, \"raise LW_CLC_FILE_LIMIT\");
${arrays}const lw_clc_file lw_clc_files[] = {\n${entries}    {0, 0}};\n")
