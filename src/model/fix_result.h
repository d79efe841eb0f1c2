/* What `cuwhy fix` did to an environment. The names are part of the JSON contract. */
#pragma once

#include "model/report.h"

typedef enum {
    OUTCOME_UNCHANGED, /* there was nothing to do */
    OUTCOME_PLANNED,
    OUTCOME_REFUSED, /* by cuwhy or by the user, before any change */
    OUTCOME_APPLIED,
    OUTCOME_BACKED_OUT,
    OUTCOME_UNDONE,
    OUTCOME_UNFINISHED, /* it is half changed, and --undo will put it back */
} FixOutcome;

typedef struct {
    FixOutcome outcome;
    const char *message;       /* what happened, or NULL */
    Report report;             /* as it is now, with the plan that was made; empty for an undo */
    const FixPlan *first_plan; /* the one that did not resolve, if the report has another */
    Verdict before;
    const char *record; /* the file that --undo would read, or NULL */
    Steps undo;         /* that command, if there is such a file */
} FixResult;
