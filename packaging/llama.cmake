# llama-cpp-python forces on llama.cpp's `common` library, which it never loads and which holds an HTTP
# client. An ordinary variable hides the cached one.
set(LLAMA_BUILD_COMMON OFF)
