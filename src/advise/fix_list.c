#include "advise/fix_list.h"

#include "catalog/phrases.h"

bool blames_driver(const Finding *finding)
{
    return finding->cause == CAUSE_PTX_NEWER_THAN_DRIVER || finding->cause == CAUSE_DRIVER_TOO_OLD;
}

bool is_about_build(const Finding *finding)
{
    Cause cause = finding->cause;
    bool lacks_code = cause == CAUSE_GPU_OLDER_THAN_BUILD || cause == CAUSE_GPU_NEWER_THAN_BUILD ||
                      cause == CAUSE_GPU_NOT_IN_BUILD || cause == CAUSE_JETSON_GENERIC_BUILD ||
                      cause == CAUSE_KERNEL_COMPILED_OUT;
    /* A symptom with advice of its own knows better. */
    bool has_own_advice =
        finding->topic == ABOUT_TEXT && catalog_symptom(finding->lack.symptom).advice;
    return finding->verdict == VERDICT_FAILS && !finding->is_note && !has_own_advice &&
           (lacks_code || blames_driver(finding));
}

bool is_download(const Fix *fix)
{
    return fix->kind == FIX_OTHER_BUILD || fix->kind == FIX_OTHER_RELEASE;
}

bool has_download(const Finding *finding)
{
    EACH (const Fix, fix, finding->fixes)
        if (is_download(fix))
            return true;
    return false;
}

void drop_fixes(Finding *finding, FixKind kind)
{
    size_t kept = 0;
    EACH (const Fix, fix, finding->fixes)
        if (fix->kind != kind)
            finding->fixes.items[kept++] = *fix;
    finding->fixes.count = kept;
}

void put_last(Finding *finding, FixKind kind)
{
    EACH (Fix, fix, finding->fixes)
        fix->is_last_resort |= fix->kind == kind;
}
