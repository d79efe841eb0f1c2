#include "os/demangle.h"

#include "base/text.h"
#include "os/system.h"

typedef char *Demangler(const char *name, char *buffer, size_t *length, int *status);

void demangle_all(Arena *arena, Strings names)
{
    /* Loaded on demand: linking it would slow every start for the sake of one option. */
    Error ignored;
    SharedLibrary *library = names.count > 0 ? library_open("libstdc++.so.6", &ignored) : NULL;
    if (!library)
        return;
    Demangler *demangle = (Demangler *)library_function(library, "__cxa_demangle");
    EACH (String, name, names) {
        /* Any other name could be taken for a type: a kernel called "f" is not "float". */
        if (!demangle || !str_starts(*name, "_Z"))
            continue;
        int status = 0;
        char *readable = demangle(*name, NULL, NULL, &status);
        if (readable)
            *name = arena_copy(arena, readable);
        free(readable);
    }
    library_close(library);
}
