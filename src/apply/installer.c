#include "apply/installer.h"

#include "base/path.h"
#include "base/secrets.h"
#include "base/text.h"
#include "machine/nvcc.h"
#include "os/runner.h"
#include "os/watch.h"

const char *installer_name(Installer installer)
{
    if (installer.manager == MANAGER_CONDA)
        return installer.program ? path_name(installer.program) : "conda";
    return installer.manager == MANAGER_UV ? "uv" : "pip";
}

Installer installer_for(const Bench *bench, Manager manager)
{
    const Environment *environment = bench->environment;
    if (manager == MANAGER_CONDA)
        return (Installer){manager, find_conda(bench->arena), environment->prefix};
    bool takes_uv =
        find_program(bench->arena, "uv") && (manager == MANAGER_UV || !environment->has_pip);
    return (Installer){.manager = takes_uv ? MANAGER_UV : MANAGER_PIP,
                       .target = environment->python};
}

static const char *program_of(Arena *arena, Installer installer)
{
    if (!installer.target)
        return NULL;
    Strings words = step_arguments(arena, &(FixStep){.action = DO_INSTALL, .installer = installer});
    return words.count ? find_program(arena, words.items[0]) : NULL;
}

bool installer_is_here(const Bench *bench, Installer installer, Error *error)
{
    if (installer.manager != MANAGER_CONDA && !bench->environment->python)
        return FAIL(error, "%s has no Python that could be run", bench->environment->prefix);
    if (installer.manager == MANAGER_PIP && !bench->environment->has_pip)
        return FAIL(error, "%s has no pip, and there is no uv on PATH", bench->environment->prefix);
    return program_of(bench->arena, installer) ||
           FAIL(error, "%s is not on PATH", installer_name(installer));
}

FixStep step_with(Arena *arena, FixStep step, Strings options)
{
    step.words = strings_copy(arena, step.words);
    strings_append(arena, &step.words, options);
    return step;
}

typedef struct {
    const Bench *bench;
    Strings *lines;
} Listener;

static void hear(void *context, const char *line)
{
    const Listener *listener = context;
    const Bench *bench = listener->bench;
    Arena scratch = {0};
    bench->console->show(bench->console->context, hide_secrets(&scratch, line));
    arena_free(&scratch);
    if (listener->lines)
        PUSH(bench->arena, *listener->lines, arena_copy(bench->arena, line));
}

static Strings arguments_with_tokens(const Bench *bench, const FixStep *step)
{
    Strings arguments = step_arguments(bench->arena, step);
    EACH (String, word, arguments)
        *word = bench->own_table ? releases_real_index(bench->own_table, *word) : *word;
    return arguments;
}

bool installer_run(const Bench *bench, FixStep step, const File *output, Strings *lines,
                   Error *error)
{
    Arena *arena = bench->arena;
    if (!installer_is_here(bench, step.installer, error))
        return false;
    if (step.installer.manager == MANAGER_CONDA && step.action == DO_INSTALL)
        step = step_with(arena, step, STRINGS(arena, "-y"));
    if (step.installer.manager == MANAGER_UV)
        step = step_with(arena, step, STRINGS(arena, "--color", "never"));
    bench->console->show_step(bench->console->context, &step);
    Run run = {.program = program_of(arena, step.installer),
               .arguments = arguments_with_tokens(bench, &step),
               .output = output,
               .on_line = hear,
               .context = &(Listener){bench, lines}};
    if (run_program(arena, &run, error))
        return true;
    error_set_kind(error, error->kind, "%s %s (%.200s)", installer_name(step.installer),
                   error->kind == ERROR_INTERRUPTED ? "was interrupted" : "failed", error->message);
    return false;
}
