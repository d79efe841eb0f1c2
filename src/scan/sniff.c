#include "scan/sniff.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/ar.h"
#include "formats/elf.h"
#include "formats/fatbin.h"
#include "formats/pe.h"
#include "formats/ptx.h"

#include <string.h>

#define HEADER_SIZE PACKING_HEADER_SIZE
#define LTO_IR_MAGIC "\xed\x43\x4e\x7f"
#define BITCODE_MAGIC "BC\xc0\xde"

static bool may_start_ptx(Bytes header)
{
    size_t at = bytes_has_text(header, 0, "\xef\xbb\xbf") ? 3 : 0;
    while (is_space(bytes_u8(header, at)))
        at++;
    return bytes_u8(header, at) == '/' || bytes_u8(header, at) == '.';
}

static Format binary_format(Bytes header)
{
    if ((packing_is_archive(header) || packing_seal(header)) && !elf_is_64_bit(header))
        return FORMAT_PACKED;
    if (packing_is_amd_code(header))
        return FORMAT_AMD;
    if (elf_is_64_bit(header))
        return elf_is_cubin(header) ? FORMAT_CUBIN : FORMAT_ELF;
    if (bytes_has_text(header, 0, FATBIN_MAGIC))
        return FORMAT_FATBIN;
    if (bytes_has_text(header, 0, AR_MAGIC))
        return FORMAT_ARCHIVE;
    if (pe_is_image(header))
        return FORMAT_PE;
    return coff_is_object(header) ? FORMAT_COFF : FORMAT_UNKNOWN;
}

bool sniff_format(Source source, Format *format, Error *error)
{
    uint8_t buffer[SNIFF_SIZE];
    Bytes header;
    if (!source_peek(source, 0, buffer, HEADER_SIZE, &header, error))
        return false;
    *format = binary_format(header);
    if (bytes_has_text(header, 0, "#!") && cargo_of_script(source).kind)
        *format = FORMAT_PACKED;
    if (*format != FORMAT_UNKNOWN || !may_start_ptx(header))
        return true;
    uint64_t first_word;
    if (!ptx_skip_comments(source, &first_word, error) ||
        !source_peek(source, first_word, buffer, sizeof buffer, &header, error))
        return false;
    PtxHeader ptx;
    if (ptx_parse_header(header, &ptx))
        *format = FORMAT_PTX;
    return true;
}

bool sniff_needs_more(Source start, const char *name)
{
    uint8_t buffer[HEADER_SIZE];
    Bytes header;
    uint64_t first_word;
    Error ignored;
    if (start.size != SNIFF_SIZE || is_source_or_data(name) ||
        !source_peek(start, 0, buffer, sizeof buffer, &header, &ignored))
        return false;
    return bytes_has_text(header, 0, "#!") ||
           (may_start_ptx(header) && ptx_skip_comments(start, &first_word, &ignored) &&
            first_word + HEADER_SIZE > SNIFF_SIZE);
}

Cargo sniff_seal(Source source, const char *name)
{
    uint8_t buffer[HEADER_SIZE];
    Bytes header;
    Error ignored;
    if (!source_peek(source, 0, buffer, sizeof buffer, &header, &ignored))
        return (Cargo){0};
    Seal seal = packing_seal(header);
    if (!seal && bytes_has_text(header, 0, "#!"))
        return cargo_of_script(source);
    /* Old Office documents and thumbnail caches have the same container. */
    if (seal == SEAL_MSI && !str_glob_any("*.msi *.MSI *.msp *.msm", name))
        seal = SEAL_NONE;
    return (Cargo){.seal = seal};
}

static bool ends_in_any(const char *name, const char *endings)
{
    const char *ending = strrchr(name, '.');
    const char *found = ending ? strstr(endings, ending) : NULL;
    while (found && found[strlen(ending)] != ' ')
        found = strstr(found + 1, ending);
    return found != NULL;
}

bool is_named_as_archive(const char *name)
{
    return ends_in_any(name, ".whl .conda .zip .tar .tgz .txz .tbz2 .deb .rpm .7z .jar .egg .nupkg "
                             ".pyz .pex .sif .sqsh .squashfs .AppImage .msi ") ||
           (strstr(name, ".tar.") && ends_in_any(name, ".gz .xz .zst .bz2 .lz4 .lz .lzma .Z "));
}

typedef struct {
    const char *complaint;
    bool is_innocent;     /* it can rightly bear a library's name */
    bool stands_for_code; /* which is elsewhere, or lost */
} Stranger;

static bool is_elf_for_other_machines(Bytes header)
{
    return header.size >= ELF_HEADER_SIZE && (bytes_has_text(header, 0, ELF_MAGIC "\1\1\1") ||
                                              bytes_has_text(header, 0, ELF_MAGIC "\1\2\1") ||
                                              bytes_has_text(header, 0, ELF_MAGIC "\2\2\1"));
}

static Stranger identify_stranger(Source source)
{
    uint8_t buffer[HEADER_SIZE];
    Bytes header;
    Error ignored;
    if (!source_peek(source, 0, buffer, sizeof buffer, &header, &ignored) || header.size == 0)
        return (Stranger){"the file is empty", false, false};
    if (is_elf_for_other_machines(header))
        return (Stranger){"a 32-bit or big-endian ELF file, which cuwhy does not read", true,
                          false};
    if (bytes_has_text(header, 0, "\177EL"))
        return (Stranger){"truncated or corrupt: its ELF header is damaged", false, true};
    if (bytes_has_text(header, 1, "\xfa\xed\xfe") || bytes_has_text(header, 0, "\xca\xfe\xba\xbe"))
        return (Stranger){"a macOS or Java binary, which cuwhy does not read", true, false};
    /* NVSHMEM ships some under the name of a fatbin. */
    if (bytes_has_text(header, 0, LTO_IR_MAGIC) || bytes_has_text(header, 0, BITCODE_MAGIC))
        return (Stranger){"LTO-IR or LLVM bitcode, which only a linker reads: check what is linked "
                          "from it",
                          true, false};
    if (bytes_has_text(header, 0, AR_THIN_MAGIC))
        return (Stranger){"a thin archive, which only names its objects: check those", false, true};
    if (bytes_has_text(header, 0, "version https://git-lfs"))
        return (Stranger){"a Git LFS pointer, not the file itself: run `git lfs pull`", false,
                          true};
    if (bytes_text_length(header) == header.size)
        return (Stranger){"a text file, not a program, library or whole PTX module", true, false};
    return (Stranger){"corrupt, or not a kind of file that cuwhy reads (ELF, Windows DLL or EXE, "
                      "static library, fatbin, cubin, PTX, wheel, conda package, zip, tar, image); "
                      "--deep searches it all the same",
                      false, false};
}

const char *sniff_complaint(Source source)
{
    return identify_stranger(source).complaint;
}

static bool is_blank_archive(Source source)
{
    uint8_t buffer[4];
    Bytes start;
    Error ignored;
    return is_empty_tar(source) ||
           (source_peek(source, 0, buffer, sizeof buffer, &start, &ignored) &&
            bytes_has_text(start, 0, "PK\5\6"));
}

bool sniff_is_damaged(Source source, const char *name)
{
    /* A text can stand in for a library, as a linker script does, but never for a package. */
    if (is_named_as_archive(name))
        return str_glob_any("*.whl *.conda", name) || !is_blank_archive(source);
    /* Other programs use these endings for files of their own. */
    if (ends_in_any(name, ".a .lib .o .obj .exe .ptx .run "))
        return identify_stranger(source).stands_for_code;
    const char *version = strstr(name, ".so.");
    bool promises = ends_in_any(name, ".so .dll .pyd .cubin .fatbin ") ||
                    (version && strspn(version + 3, ".0123456789") == strlen(version + 3));
    return promises && !identify_stranger(source).is_innocent;
}

bool is_source_or_data(const char *path)
{
    static const char *const endings[] = {
        ".py", ".pyc", ".h",   ".hpp", ".pyi",   ".cuh",   ".txt", ".json", ".c",   ".cpp",
        ".cu", ".md",  ".rst", ".csv", ".js",    ".html",  ".png", ".yaml", ".pxd", ".cmake",
        ".cc", ".inl", ".mo",  ".in",  ".jinja", ".proto", ".f90", ".pyx",  ".inc",
    };
    const char *ending = strrchr(path_name(path), '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (ending[1] == endings[i][1] && str_equal(ending, endings[i]))
            return true;
    return false;
}

bool is_package_data(const char *path)
{
    return str_glob_any(
        "*/site-packages/* */dist-packages/* */lib/python* */usr/share/* */go/src/*", path);
}

bool is_empty_tar(Source source)
{
    static const uint8_t zeros[1024];
    uint8_t buffer[sizeof zeros];
    Bytes bytes;
    Error ignored;
    return source_peek(source, 0, buffer, sizeof buffer, &bytes, &ignored) &&
           bytes_match(bytes, 0, zeros, sizeof zeros);
}
