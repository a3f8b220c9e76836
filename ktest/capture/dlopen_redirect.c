/* ktest capture preloads this module with libclBLAS. The preloaded library satisfies DT_NEEDED entries, but
 * dlopen would still load a second copy if it is given a path or another name.
 *
 * LD_AUDIT could redirect both, but glibc then sizes static TLS before it loads the program's libraries, and
 * programs linked with LeakSanitizer or ThreadSanitizer fail to start. */
#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>

static int is_clblas_library(const char* path) {
    /* The last pattern matches the names that auditwheel gives to a bundled library. */
    static const char* const patterns[] = {"libclBLAS.so", "libclBLAS.so.2*", "libclBLAS-python.so.2*",
                                           "libclBLAS-????????.so.2*"};
    const char* slash = strrchr(path, '/');
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (fnmatch(patterns[i], slash ? slash + 1 : path, 0) == 0) return 1;
    }
    return 0;
}

typedef void* (*DlopenFunction)(const char*, int);

void* dlopen(const char* file, int mode) {
    const DlopenFunction next_dlopen = __extension__(DlopenFunction) dlsym(RTLD_NEXT, "dlopen");
    /* This must compile to a tail call: glibc takes DT_RUNPATH and $ORIGIN from the return address's object.
     */
    return next_dlopen(file && is_clblas_library(file) ? LIBRARY_SONAME : file, mode);
}
