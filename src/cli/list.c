#include "cli/command.h"
#include "report/text.h"

static int run(Arena *arena, const Options *options)
{
    Report report;
    Error error;
    if (!job_list(arena, &options->files, &report, &error))
        return print_error(arena, options->format, error.message);
    int status = EXIT_PASSES;
    EACH (const FileReport, file, report.files)
        if (file->problem)
            status = EXIT_UNKNOWN;
    return print_report(arena, options, &report, text_list, status);
}

const Command LIST_COMMAND = {
    .name = "list",
    .question = "What GPU code is inside?",
    .takes = TAKES_PATHS | TAKES_KERNELS,
    .run = run,
    .help = "Usage: cuwhy list [OPTIONS] PATH...\n"
            "\n"
            "Shows the GPU code in files and folders: targets, PTX versions, toolkit, compression\n"
            "and sizes. sm_86 is machine code; compute_86 is PTX, which the driver compiles.\n"
            "\n"
            "Options:\n"
            "  --kernels        also show the kernel names, which takes longer\n"
            "  --deep           search all of a file for GPU code, and unpack all that is "
            "found\n" HELP_OUTPUT_OPTIONS "\n"
            "Examples:\n"
            "  cuwhy list libfoo.so\n"
            "  cuwhy list --kernels kernels.cubin\n"
            "  cuwhy list --json build/\n",
};
