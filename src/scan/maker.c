#include "scan/maker.h"

#include "base/text.h"

void maker_note_call(Scan *scan, Bytes text)
{
    scan->calls_nvrtc |= bytes_has_text(text, 0, "vrtcCompileProgram");
    scan->loads_modules |=
        bytes_has_text(text, 0, "uModuleLoad") || bytes_has_text(text, 0, "uLibraryLoad");
}

/* Whatever writes PTX has its directives among its strings. */
static bool writes_ptx(const Scan *scan, bool *found, Error *error)
{
    Source constants = source_slice(scan->source, scan->constants.offset, scan->constants.size);
    uint64_t at;
    if (!source_find(constants, ".target ", &at, error))
        return false;
    *found |= at < constants.size;
    return true;
}

/* Either half alone says nothing: a table of all the driver's calls comes with every static
 * runtime and with FFmpeg, and a writer of PTX with every LLVM. */
bool maker_settle(Scan *scan, Error *error)
{
    if (scan_has_kernels(scan) || scan->library.is_nvidias)
        return true;
    EACH (const String, name, scan->linkage.needed) {
        scan->calls_nvrtc |= str_glob_any("libnvrtc* nvrtc64_*", *name);
        scan->loads_modules |= str_glob_any("libcuda.so* nvcuda.dll", *name);
    }
    scan->makes_kernels = scan->calls_nvrtc;
    return !scan->loads_modules || writes_ptx(scan, &scan->makes_kernels, error);
}
