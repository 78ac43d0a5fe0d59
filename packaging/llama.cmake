# llama-cpp-python forces on llama.cpp's `common` library, which it never loads and which holds an HTTP
# client. An ordinary variable hides the cached one.
set(LLAMA_BUILD_COMMON OFF)

# GCC 12 takes the AMX tile configuration for eight bytes long, and drops the stores to the rest. The model
# then dies of an illegal instruction on every processor that has AMX.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-dse;-fno-tree-dse>")
