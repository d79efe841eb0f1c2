# Turns tab-separated tables into C. data/gpus.tsv becomes `GpusRow`, with one string for each
# column, and `GPUS`, a list of those rows. Usage: cmake -DDATA=dir -DOUT=dir -P tables.cmake
#
# The text is handled as one string throughout: CMake lists would mangle ";" and "[".
cmake_minimum_required(VERSION 3.16)

set(header "/* Generated from data/. */\n#pragma once\n\n#include <stddef.h>\n")
set(source "/* Generated from data/. */\n#include \"tables.h\"\n")
file(GLOB tables "${DATA}/*.tsv")
foreach(table IN LISTS tables)
  get_filename_component(name "${table}" NAME_WE)
  string(TOUPPER "${name}" constant)
  string(SUBSTRING "${constant}" 0 1 initial)
  string(SUBSTRING "${name}" 1 -1 rest)
  set(type "${initial}${rest}")

  file(READ "${table}" text)
  string(FIND "${text}" "\n" header_end)
  string(SUBSTRING "${text}" 0 ${header_end} columns)
  string(SUBSTRING "${text}" ${header_end} -1 rows)
  string(REPLACE "\t" ", *" columns "${columns}")
  string(REGEX REPLACE "\n+$" "" rows "${rows}")
  string(REPLACE "\\" "\\\\" rows "${rows}")
  string(REPLACE "\"" "\\\"" rows "${rows}")
  string(REPLACE "?" "\\?" rows "${rows}")
  string(REPLACE "\t" "\", \"" rows "${rows}")
  string(REPLACE "\n" "\"},\n    {\"" rows "${rows}")
  string(SUBSTRING "${rows}" 4 -1 rows)

  string(APPEND header
    "\ntypedef struct { const char *${columns}; } ${type}Row;\n"
    "typedef struct { const ${type}Row *items; size_t count; } ${type}Table;\n"
    "extern const ${type}Table ${constant};\n")
  string(APPEND source
    "\nstatic const ${type}Row ${name}[] = {\n${rows}\"},\n};\n"
    "const ${type}Table ${constant} = {${name}, sizeof ${name} / sizeof *${name}};\n")
endforeach()
file(WRITE "${OUT}/tables.h" "${header}")
file(WRITE "${OUT}/tables.c" "${source}")
