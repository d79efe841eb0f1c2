#include "apply/lookup.h"

#include "base/secrets.h"
#include "base/text.h"
#include "catalog/wheels.h"

#include <string.h>

const Release *release_for(const Bench *bench, const ReleaseTable *table, const char *name,
                           const char *version, const char *index)
{
    const Release *found = NULL;
    Releases releases = releases_of(bench->arena, table, name);
    EACH (const Release, release, releases)
        if (release->kind == RELEASE_WHEEL && release->abi == ABI_OF_HOST &&
            str_equal(release->version, version) &&
            release_has_python(release, bench->environment->python_version) &&
            (!found || str_equal(release->index, index)))
            found = release;
    return found;
}

const char *index_of_version(const Bench *bench, const ReleaseTable *table, const char *name,
                             const char *version)
{
    if (!strchr(version, '+'))
        return NULL;
    const Release *release = release_for(bench, table, name, version, NULL);
    return release ? url_to_record(bench->arena, release->index)
                   : catalog_index_of_label(bench->arena, name, version);
}
