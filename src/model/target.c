#include "model/target.h"

#include "base/vec.h"
#include "base/version.h"

int target_compare(Target a, Target b)
{
    if (a.kind != b.kind)
        return ORDER(a.kind, b.kind);
    return a.arch != b.arch ? ORDER(a.arch, b.arch) : ORDER(a.suffix, b.suffix);
}

const char *target_text(Arena *arena, Target target)
{
    static const char *const prefixes[] = {"sm", "compute", "lto", "other"};
    return arena_printf(arena, "%s_%d%.1s", prefixes[target.kind], target.arch, &target.suffix);
}

const char *code_kind_name(CodeKind kind)
{
    static const char *const names[] = {"cubin", "ptx", "lto", "other"};
    return names[kind];
}

const char *cc_text(Arena *arena, int cc)
{
    return cc ? arena_printf(arena, "%d.%d", cc / 10, cc % 10) : NULL;
}

int cc_parse(const char *text)
{
    const char *end;
    Version version = version_scan(text, &end);
    if (*end || version.parts != 2 || version.major < 1 || version.major > 99 || version.minor > 9)
        return 0;
    return version.major * 10 + version.minor;
}
