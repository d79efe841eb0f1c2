#include "diagnose/library.h"

#include "base/text.h"

#include <string.h>

/* Windows' names once had the minor release too: cudart64_92.dll, cudart64_110.dll. */
#define LOWEST_WITH_MINOR 50

/* These two are numbered by CUDA's major; cuDNN and cuFFT have numbers of their own. */
static int cuda_major_of(const char *library)
{
    if (str_glob_any("libcudart.so.* libcublas*.so.*", library))
        return str_number(strstr(library, ".so.") + strlen(".so."));
    if (!str_glob_any("cudart64_*.dll cublas*64_*.dll", library))
        return 0;
    int number = str_number(strstr(library, "64_") + strlen("64_"));
    return number >= LOWEST_WITH_MINOR ? number / 10 : number;
}

void diagnose_library(Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    const char *library = diagnosis->symptom->word;
    Finding finding = diagnosis_plain_finding(diagnosis);
    finding.topic = ABOUT_MISSING_LIBRARY;
    finding.lack.library = library;
    finding.claim = claim_of(arena_printf(
        arena, "%s needs %s, which is not installed or not on the library path",
        diagnosis->owner->is_named ? diagnosis_subject(diagnosis, diagnosis->owner) : "the program",
        library));
    int major = cuda_major_of(library);
    SeenToolkit present = facts_toolkit(diagnosis->facts, "torch nvcc");
    if (major && version_known(present.version) && present.version.major != major) {
        PUSH(arena, finding.notes,
             arena_printf(arena, "It was built for CUDA %d, and your %s is for CUDA %u.", major,
                          present.of, present.version.major));
        diagnosis_quote(diagnosis, &finding, present.quote);
    } else {
        diagnosis_ask(diagnosis, &finding);
    }
    diagnosis_add(diagnosis, finding, NULL);
}
