#include "catalog/catalog.h"

#include "base/text.h"
#include "catalog/cells.h"
#include "model/target.h"
#include "tables.h"

#include <string.h>

/* Releases of a branch are numbered up to four above it: Windows' 576.02 belongs to 575. */
#define BRANCH_SPAN 5

#define LAST_ROW(table) (&(table).items[(table).count - 1])

static int compare_architecture(const void *arch, const void *row)
{
    return *(const int *)arch - str_number(((const ArchitecturesRow *)row)->sm);
}

Architecture catalog_architecture(int arch)
{
    const ArchitecturesRow *row =
        bsearch(&arch, ARCHITECTURES.items, ARCHITECTURES.count, sizeof *row, compare_architecture);
    if (row) {
        return (Architecture){
            .is_known = true,
            .is_tegra = str_equal(row->tegra, "yes"),
            .may_be_tegra = str_equal(row->tegra, "-"),
            .generation = cell_or_null(row->generation),
            .cards = cell_or_null(row->cards),
            .kokkos = cell_or_null(row->kokkos),
            .era = str_number(row->era),
            .family = str_number(row->family),
            .current_name = is_digit(*row->renamed_to) ? str_number(row->renamed_to) : arch,
            .first_toolkit = version_parse(row->first_toolkit),
            .last_toolkit = version_parse(row->last_toolkit),
            .first_driver = str_number(row->first_driver),
            .last_driver = str_number(row->last_driver),
        };
    }
    int last_era = str_number(LAST_ROW(ARCHITECTURES)->era);
    return (Architecture){.current_name = arch,
                          .era = arch > catalog_newest_architecture() ? last_era + 1 : 0};
}

int catalog_newest_architecture(void)
{
    return str_number(LAST_ROW(ARCHITECTURES)->sm);
}

bool catalog_is_far_older(int ptx, int cc)
{
    return catalog_architecture(cc).era - catalog_architecture(ptx).era >= 2;
}

int catalog_old_name(int arch)
{
    EACH (const ArchitecturesRow, row, ARCHITECTURES)
        if (str_number(row->renamed_to) == arch)
            return str_number(row->sm);
    return 0;
}

int catalog_chip_cc(const char *device)
{
    EACH (const ChipsRow, row, CHIPS)
        if (str_starts(device, row->chip))
            return cc_parse(row->cc);
    return 0;
}

bool catalog_tegra_gpu(const char *soc, Gpu *gpu)
{
    EACH (const TegraRow, row, TEGRA) {
        if (str_equal(soc, row->soc)) {
            *gpu = (Gpu){.name = row->name, .cc = cc_parse(row->cc)};
            return true;
        }
    }
    return false;
}

static const DriversRow *branch_row(int number)
{
    for (size_t i = DRIVERS.count; i-- > 0;)
        if (str_number(DRIVERS.items[i].branch) <= number)
            return &DRIVERS.items[i];
    return NULL;
}

Driver catalog_driver(const char *release)
{
    int number = str_number(release);
    const DriversRow *row = branch_row(number);
    if (!row)
        return (Driver){.release = release};
    bool is_beyond = number >= str_number(LAST_ROW(DRIVERS)->branch) + BRANCH_SPAN;
    return (Driver){.release = release,
                    .cuda = version_parse(row->cuda),
                    .cuda_is_at_least = is_beyond || !str_equal(row->certainty, "exact")};
}

/* Windows shows 560.94 as 32.0.15.6094: the release is in the last five digits. */
static const char *release_of_windows_version(Arena *arena, Version version, const char *last)
{
    int digits = version.patch % 10 * 10000 + str_number(last);
    return arena_printf(arena, "%d.%02d", digits / 100, digits % 100);
}

bool catalog_parse_driver(Arena *arena, const char *text, Driver *driver, Error *error)
{
    const char *number = str_lower(arena, str_trim(arena, text));
    static const char *const prefixes[] = {"cuda", "r", "v"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts(number, prefixes[i]))
            number = str_skip_space(str_after(number, prefixes[i]));
    const char *end;
    Version version = version_scan(number, &end);
    if (version.parts == 3 && *end == '.' && strlen(end) == 5 && strspn(end + 1, "0123456789") == 4)
        return catalog_parse_driver(arena, release_of_windows_version(arena, version, end + 1),
                                    driver, error);
    bool is_level = version.major < 100;
    if (*end || version.parts == 0 || version.major > 999 ||
        (is_level && (version.parts == 1 || version.minor > 9)))
        return FAIL(error,
                    "\"%s\" is not a driver version. Give one like 535.161.07 or 535, or the CUDA "
                    "version that nvidia-smi prints, like 12.2",
                    text);
    *driver = is_level ? (Driver){.cuda = version_of(version.major, version.minor)}
                       : catalog_driver(number);
    if (version_compare(driver->cuda, version_parse(DRIVERS.items[0].cuda)) < 0)
        return FAIL(error, "driver %s is older than my tables, which start at %s (CUDA %s)", text,
                    DRIVERS.items[0].branch, DRIVERS.items[0].cuda);
    return true;
}

bool catalog_driver_at(size_t index, Driver *driver)
{
    if (index >= DRIVERS.count)
        return false;
    *driver = catalog_driver(DRIVERS.items[index].branch);
    return true;
}

Version catalog_branch_cuda(int branch)
{
    const DriversRow *row = branch_row(branch);
    return row ? version_parse(row->cuda) : (Version){0};
}

Version catalog_ptx_limit(Version cuda, bool *is_at_least)
{
    size_t known = 0;
    for (size_t beyond = DRIVERS.count; known < beyond;) {
        size_t middle = (known + beyond) / 2;
        if (version_compare(version_parse(DRIVERS.items[middle].cuda), cuda) <= 0)
            known = middle + 1;
        else
            beyond = middle;
    }
    Version limit = version_parse(known ? DRIVERS.items[known - 1].ptx : NULL);
    *is_at_least =
        !version_known(limit) || version_compare(version_parse(LAST_ROW(DRIVERS)->cuda), cuda) < 0;
    return limit;
}

Version catalog_toolkit_at(size_t index)
{
    return index < TOOLKITS.count ? version_parse(TOOLKITS.items[index].toolkit) : (Version){0};
}

Version catalog_toolkit_of_ptx(Version isa)
{
    EACH (const ToolkitsRow, row, TOOLKITS)
        if (version_compare(version_parse(row->ptx), isa) == 0)
            return version_parse(row->toolkit);
    return (Version){0};
}

bool catalog_writes_newer_ptx(Version toolkit, Version cuda)
{
    bool is_at_least;
    return version_known(cuda) && version_compare(catalog_ptx_limit(toolkit, &is_at_least),
                                                  catalog_ptx_limit(cuda, &is_at_least)) > 0;
}

const char *catalog_driver_floor(Version toolkit, bool windows)
{
    EACH (const ToolkitsRow, row, TOOLKITS)
        if (version_compare(version_parse(row->toolkit), toolkit) == 0)
            return windows ? row->windows_floor : row->linux_floor;
    return NULL;
}

Version catalog_feature(const char *feature)
{
    EACH (const FeaturesRow, row, FEATURES)
        if (str_equal(row->feature, feature))
            return version_parse(row->since);
    return (Version){0};
}

const char *catalog_error_text(int code)
{
    EACH (const ErrorsRow, row, ERRORS)
        if (str_number(row->code) == code)
            return row->text;
    return NULL;
}

/* Missing parts count as 0 here: 1.5 is before 1.5.1. */
static bool is_before(Version version, const char *bound)
{
    Version other = version_parse(bound);
    version.parts = other.parts = 3;
    return version_compare(version, other) < 0;
}

bool catalog_covers(const char *from, const char *before, Version version)
{
    bool is_open = str_equal(before, "-");
    if (!version_known(version))
        return is_open;
    return !is_before(version, from) && (is_open || is_before(version, before));
}
