#include "model/requirement.h"

#include "base/bounds.h"
#include "base/pep440.h"
#include "base/text.h"

#include <string.h>

const char *normal_package_name(Arena *arena, const char *name)
{
    return str_replace(arena, str_replace(arena, str_lower(arena, name), "_", "-"), ".", "-");
}

Requirement requirement_parse(Arena *arena, const char *line)
{
    line = str_skip_space(line);
    size_t length = strcspn(line, " \t[(<>=!~;@");
    const char *rest = str_skip_space(line + length);
    if (*rest == '[')
        rest += strcspn(rest, "]");
    rest += strspn(rest, "]( \t");
    const char *marker = strchr(rest, ';');
    return (Requirement){
        .name = length ? normal_package_name(arena, arena_copy_n(arena, line, length)) : NULL,
        .specifiers =
            *rest == '@' ? "" : str_trim(arena, arena_copy_n(arena, rest, strcspn(rest, ");"))),
        .marker = marker ? arena_copy(arena, marker + 1) : NULL};
}

typedef struct {
    Arena arena;
    const char *at;
    Abi abi;
    Version python;
    unsigned depth;
} MarkerReader;

/* NULL if it is not known. */
static const char *variable_value(MarkerReader *marker, const char *name)
{
    static const struct {
        const char *name;
        const char *values[ABI_WINDOWS + 1];
    } variables[] = {{"extra", {"", "", "", ""}},
                     {"sys_platform", {NULL, "linux", "linux", "win32"}},
                     {"platform_system", {NULL, "Linux", "Linux", "Windows"}},
                     {"os_name", {NULL, "posix", "posix", "nt"}},
                     {"platform_machine", {NULL, "x86_64", "aarch64", "AMD64"}}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (str_equal(name, variables[i].name))
            return variables[i].values[marker->abi];
    return str_glob("python*_version", name) ? version_text(&marker->arena, marker->python) : NULL;
}

static const char *take_operand(MarkerReader *marker)
{
    const char *at = str_skip_space(marker->at);
    bool is_quoted = *at == '"' || *at == '\'';
    size_t length =
        is_quoted ? strcspn(at + 1, (char[]){*at, 0}) : strspn(at, "abcdefghijklmnopqrstuvwxyz_.");
    const char *word = arena_copy_n(&marker->arena, at + is_quoted, length);
    marker->at = at + is_quoted + length;
    marker->at += is_quoted && *marker->at;
    return is_quoted ? word : variable_value(marker, word);
}

static bool take(MarkerReader *marker, const char *word)
{
    const char *rest = str_after(str_skip_space(marker->at), word);
    marker->at = rest ? rest : marker->at;
    return rest != NULL;
}

static bool take_comparison(MarkerReader *marker)
{
    const char *left = take_operand(marker);
    bool is_negated = take(marker, "not");
    bool is_in = take(marker, "in");
    const char *sign = str_skip_space(marker->at);
    int length = (int)strspn(sign, "<>=!~");
    marker->at = sign + length;
    const char *right = take_operand(marker);
    if (!left || !right)
        return true;
    if (is_in)
        return (strstr(right, left) != NULL) != is_negated;
    if (is_digit(*left) && is_digit(*right))
        return pep440_allows(arena_printf(&marker->arena, "%.*s%s", length, sign, right), left);
    return str_equal(left, right) != (*sign == '!');
}

static bool take_expression(MarkerReader *marker)
{
    bool any = false;
    do {
        bool all = true;
        do {
            bool is_group = marker->depth < MAX_NESTING && take(marker, "(");
            marker->depth += is_group;
            all &= is_group ? take_expression(marker) : take_comparison(marker);
            marker->depth -= is_group && take(marker, ")");
        } while (take(marker, "and"));
        any |= all;
    } while (take(marker, "or"));
    return any;
}

bool requirement_applies(const Requirement *requirement, Abi abi, Version python)
{
    MarkerReader marker = {.at = requirement->marker, .abi = abi, .python = python};
    bool applies = !marker.at || take_expression(&marker);
    arena_free(&marker.arena);
    return applies;
}
